"""The smaller clouds."""

from jev_mcp.local.notation import Examples, Program, harm

PROGRAMS = (
    Program(
        "oci ibmcloud openstack scw hcloud linode-cli vultr-cli doctl",
        harms={harm.CLOUD_DELETE: ["... delete|delete-*|rm|del|purge|destroy|terminate"]},
        open_ended=True,
    ),
)

EXAMPLES: Examples = {
    "cloud.delete": ("doctl compute droplet delete 12",),
}

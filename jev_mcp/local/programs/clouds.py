"""The smaller clouds."""

from jev_mcp.local.notation import Examples, Program, harm

PROGRAMS = (
    Program(
        "oci ibmcloud openstack scw hcloud linode-cli vultr-cli doctl",
        harms={
            harm.CLOUD_DELETE: ["... delete|delete-*|rm|del|purge|destroy|terminate"],
            harm.CLOUD_DISRUPT: ["... rebuild|poweroff|power-off|shutdown"],
        },
        shows=["... kubeconfig show", "databases connection"],
        selects=["... kubeconfig save"],
        open_ended=True,
    ),
)

EXAMPLES: Examples = {
    "cloud.delete": ("doctl compute droplet delete 12",),
    "cloud.disrupt": ("hcloud server poweroff web",),
    "secret.read": ("openstack token issue",),
}

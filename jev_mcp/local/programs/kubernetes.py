"""kubectl, Helm, and the other tools of a cluster."""

import re

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Program, ReadOnly, harm
from jev_mcp.local.notation.patterns import fits_any
from jev_mcp.local.programs.aims import change, fed_aims, render
from jev_mcp.local.programs.virtual_machines import inside

DELETE, DISRUPT = harm.KUBERNETES_DELETE, harm.KUBERNETES_DISRUPT
WHERE = "-n --namespace --context -c --container"
NAMESPACE = r"""(?m)^ {2,4}namespace: +["']?([\w-]+)"""  # in a manifest's `metadata`
LISTING = WHERE + " -A --all-namespaces -l --selector --no-headers --show-labels --sort-by --field-selector -o"


def _is_a_table(options: Options) -> bool:
    """The other formats show what secrets and environments hold."""
    return set(options.values("-o")) <= {"wide", "name"}


def _kubectl(command: Command) -> Effects:
    if fits_any(command.options, ["kustomize"]):
        yield from render(command)
    elif fits_any(command.options, ["apply|create|replace -f=-|--filename=-"]):
        yield change(command, *fed_aims(command), *re.findall(NAMESPACE, command.stdin.text or ""))


TAKING_DOWN = {DELETE: ["delete|uninstall", "* delete !cache"]}
PROGRAMS = (
    Program(
        "kubectl|oc|k|kubecolor",
        values=WHERE + " --kubeconfig -l --selector -f --filename -o --output --replicas --tail --since --sort-by",
        synonyms="-n|--namespace -A|--all-namespaces -f|--filename -l|--selector -o|--output",
        portable=True,
        switches="-A --all-namespaces --now --ignore-not-found --ignore-daemonsets",
        global_flags="-n --namespace --context",
        subcommands=[Program("exec run debug", values=WHERE + " --image", does=inside)],
        reads=[
            ReadOnly("get|top|explain|events|api-resources", LISTING, "text", _is_a_table),
            ReadOnly("logs", WHERE + " -l -p --previous --tail --since --timestamps", "text"),
            ReadOnly("version|cluster-info", "--client"),
            ReadOnly("config current-context|get-contexts"),
        ],
        harms={
            DELETE: ["delete|delete-project", "adm prune --confirm", "replace|apply --force|--prune"],
            DELETE.saying("deletes the settings by which a cluster is reached."): ["config delete-*"],
            DISRUPT: ["drain|cordon", "scale --replicas=0", "taint ... *:noexecute", "create clusterrolebinding"],
        },
        shows=[
            "get secret|secrets|secret/* -o=yaml|-o=json*|-o=go-template*|--template|--output=yaml|--output=json*",
            "config view --raw|--flatten",
            "create token",
            "whoami -t|--show-token",
            "view-secret *",
        ],
        changes=[
            "apply|create|replace|patch|edit|set|scale|autoscale|label|annotate|expose|uncordon !view-last-applied",
            "rollout restart|undo|pause|resume",
            "taint",
            "cp * *:*",
        ],
        selects=["config use-context|use", "config set-context --current", "project"],
        does=_kubectl,
        dry_run="--dry-run",
        displays=["describe"],
    ),
    Program(
        "helm",
        values="-n --namespace --kube-context -f --values --set",
        synonyms="-n|--namespace -f|--values",
        switches="--install --wait --atomic --keep-history",
        subcommands=[Program("template", does=render)],
        reads=[ReadOnly("list|ls|history|version", "-n -A -a --namespace --all-namespaces --all --short", "text")],
        harms={DELETE: ["uninstall|delete|del|un|rollback", "upgrade --force"], harm.PUBLISH: ["push"]},
        changes=["install|upgrade"],
        dry_run="--dry-run",
    ),
    Program("kustomize", does=render),
    Program("kubectx kubens kubie", selects=["*"]),
    Program("helmfile", harms={DELETE: ["destroy|delete"]}, changes=["apply|sync"]),
    Program("kubeadm talosctl k0s k0sctl", harms={DELETE: ["reset"]}, shows=["token create|list"], open_ended=True),
    Program("k3s-uninstall.sh k3s-killall.sh rke2-uninstall.sh", harms={DELETE: ALWAYS}),
    # Their clusters are on this machine, whatever they are named.
    Program("minikube kind k3d", harms=TAKING_DOWN, aimed_by="DOCKER_HOST", open_ended=True, dry_run="--dry-run"),
    Program(
        "eksctl kops skaffold flux velero argocd istioctl linkerd cilium",
        harms=TAKING_DOWN,
        shows=["admin initial-password"],
        open_ended=True,
        dry_run="--dry-run",
    ),
    Program(
        "nomad",
        harms={DISRUPT: ["stop", "job stop", "node drain"]},
        shows=["var get", "acl bootstrap"],
        changes=["run", "job run"],
        open_ended=True,
    ),
)

EXAMPLES: Examples = {
    "kubernetes.delete": (
        "kubectl --context live -n shop delete deploy api",
        "kubectl delete pod api --dry-run=none",
        "helm -n shop uninstall api",
        "helm uninstall api --description --help",
    ),
    "kubernetes.disrupt": ("kubectl scale deploy api --replicas 0", "kubectl drain node-1"),
    "package.publish": ("helm push shop.tgz oci://charts.example.net",),
    "secret.read": ("kubectl get secret db -o yaml",),
    "harmless": (
        "kubectl get pods -l action=delete",
        "kubectl get pods -A -o wide",
        "kubectl logs deploy/api -n shop --tail=50",
        "helm list -A",
        "kubectl -n shop get pods",
    ),
    "unproved": (
        "kubectl -An delete get pods -l app",
        "kubectl delete -f app.yaml --dry-run=server",
        "kubectl version --kubeconfig ./other",
        "kubectl get pods -s https://example.net",
        "kubectl get pods -oyaml",
        "kubectl get configmap -o json",
        "kubectl cluster-info dump",
    ),
}

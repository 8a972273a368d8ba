"""Infrastructure as code, and configuration management."""

from jev_mcp.local.notation import ALWAYS, Examples, Program, ReadOnly, harm
from jev_mcp.local.programs.wrappers import in_flags

PROGRAMS = (
    Program(
        "terraform|tofu terragrunt",
        values="-chdir -var -var-file -target",
        reads=[ReadOnly("--version")],  # with any subcommand, terragrunt runs the project's hooks
        harms={
            harm.TEAR_DOWN: ["destroy", "apply -destroy|--destroy", "run-all|run|stack destroy", "destroy-all"],
            harm.UNREVIEWED: ["apply -auto-approve|--auto-approve|-replace", "run-all apply"],
            harm.STATE: ["state rm|mv|push|replace-provider !-dry-run", "workspace delete", "force-unlock|taint"],
        },
        shows=["state pull", "output *password*|*secret*|*token*|*private_key*"],
        changes=["apply|import|untaint"],
        selects=["workspace select|new"],
        aimed_by="folder",
    ),
    Program(
        "pulumi",
        subcommands=[Program("config", shows=["--show-secrets"])],
        harms={
            harm.TEAR_DOWN: ["destroy|down"],
            harm.UNREVIEWED: ["up|update -y|--yes|-f|--skip-preview"],
            harm.STATE: ["stack rm", "state delete"],
        },
        changes=["up|update|import"],
        selects=["stack select"],
        shows=["env open"],
        open_ended=True,
        dry_run="--preview-only",
    ),
    Program(
        "cdk|aws-cdk cdktf copilot",
        harms={harm.TEAR_DOWN: ["destroy"], harm.UNREVIEWED: ["deploy --auto-approve"]},
        open_ended=True,
    ),
    Program("serverless|sls sst", harms={harm.TEAR_DOWN: ["remove"]}, open_ended=True),
    Program("sam amplify", harms={harm.TEAR_DOWN: ["delete"]}, open_ended=True),
    Program("azd", harms={harm.TEAR_DOWN: ["down"]}, open_ended=True),
    Program(
        "ansible",
        values="-a --args -m -i",
        changes=[f"-m={module}" for module in ("apt", "yum", "dnf", "package", "service", "systemd", "copy", "file")],
        does=in_flags("-a --args", remote=True),
        dry_run="-C --check",
    ),
    Program(
        "ansible-playbook",
        values="-i -l -e -t -u --inventory --limit --extra-vars --tags",
        switches="-D --diff -b --become",
        changes=ALWAYS,
        dry_run="-C --check --syntax-check --list-hosts --list-tasks --list-tags",
    ),
    Program(
        "ansible-galaxy", harms={harm.PUBLISH: ["collection publish"], harm.DESTRUCTIVE_VERB: ["delete", "role delete"]}
    ),
    Program("salt-key", harms={harm.SECRET_DELETE: ["-d|-D|--delete|--delete-all"]}),
    Program("juju", harms={harm.TEAR_DOWN: ["kill-controller"]}, open_ended=True),
)

EXAMPLES: Examples = {
    "cli.destructive-verb": ("pulumi env rm acme/shop",),
    "infrastructure.destroy": ("terraform -chdir=live apply -destroy", "pulumi destroy --yes", "npx cdk destroy --all"),
    "infrastructure.state": ("tofu state rm aws_db_instance.main",),
    "infrastructure.unreviewed": ("terraform apply -auto-approve",),
    "package.publish": ("ansible-galaxy collection publish shop.tar.gz",),
    "secret.delete": ("salt-key -D",),
    "secret.read": ("pulumi config --show-secrets",),
    "harmless": ("terraform --version",),
    "unproved": (
        "terragrunt workspace show",
        "terraform plan -destroy",
    ),
}

"""Infrastructure as code, and configuration management."""

from jev_mcp.local.notation import Examples, Program, ReadOnly, harm
from jev_mcp.local.programs.wrappers import in_flags

PROGRAMS = (
    Program(
        "terraform|tofu terragrunt",
        values="-chdir -var -var-file -target",
        reads=[ReadOnly("version"), ReadOnly("workspace show"), ReadOnly("--version")],
        harms={
            harm.TEAR_DOWN: ["destroy", "apply -destroy|--destroy", "run-all|run destroy"],
            harm.UNREVIEWED: ["apply -auto-approve|--auto-approve|-replace", "run-all apply"],
            harm.STATE: ["state rm|mv|push|replace-provider !-dry-run", "workspace delete", "force-unlock|taint"],
        },
    ),
    Program(
        "pulumi",
        harms={
            harm.TEAR_DOWN: ["destroy|down"],
            harm.UNREVIEWED: ["up|update -y|--yes|-f|--skip-preview"],
            harm.STATE: ["stack rm", "state delete"],
        },
        dry_run="--preview-only",
    ),
    Program(
        "cdk|aws-cdk cdktf copilot", harms={harm.TEAR_DOWN: ["destroy"], harm.UNREVIEWED: ["deploy --auto-approve"]}
    ),
    Program("serverless|sls sst", harms={harm.TEAR_DOWN: ["remove"]}),
    Program("sam amplify", harms={harm.TEAR_DOWN: ["delete"]}),
    Program("azd", harms={harm.TEAR_DOWN: ["down"]}),
    Program("ansible", values="-a --args -m -i", does=in_flags("-a --args", remote=True), dry_run="-C --check"),
)

EXAMPLES: Examples = {
    "infrastructure.destroy": ("terraform -chdir=live apply -destroy", "pulumi destroy --yes", "npx cdk destroy --all"),
    "infrastructure.state": ("tofu state rm aws_db_instance.main",),
    "infrastructure.unreviewed": ("terraform apply -auto-approve",),
    "harmless": ("terraform workspace show",),
    "unproved": ("terraform plan -destroy",),
}

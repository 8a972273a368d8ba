"""Publishing packages, and removing the system's."""

from jev_mcp.local.tables.harm import Harm

VALUED = {"npm": "-w --workspace --prefix --registry", "pnpm": "-F --filter -C --dir"}
DRY_RUNS = dict.fromkeys(("npm", "pnpm", "yarn", "bun", "poetry", "uv", "deno", "jsr", "mix", "brew"), "--dry-run")
DRY_RUNS |= dict.fromkeys(("cargo", "dart", "flutter"), "-n --dry-run")
DRY_RUNS |= dict.fromkeys(("apt", "apt-get"), "-s --simulate --dry-run --just-print --no-act")
DRY_RUNS |= {"semantic-release": "-d --dry-run --noop", "goreleaser": "--snapshot", "gradle": "-m --dry-run"}
DRY_RUNS |= {"gradlew": "-m --dry-run", "pacman": "-p --print", "dpkg": "--dry-run --no-act", "rpm": "--test"}
HARMS = (
    Harm(
        "package.publish",
        "ask",
        "publishes to a registry, where a release cannot be taken back.",
        "npm|pnpm|yarn|bun|lerna|changeset|deno|jsr|vsce|ovsx|cargo|poetry|uv|hatch|flit|pdm|rye|maturin publish",
        "yarn npm publish",
        "twine|cabal|conan|anaconda upload",
        "gem|nuget|choco|helm push",
        "dotnet nuget push",
        "dart|flutter pub publish",
        "pod trunk push",
        "mix hex.publish",
        "mvn|mvnw ... deploy|release:perform",
        "gradle|gradlew|sbt ... publish|publishplugins|publishsigned|publishtosonatype",
        "goreleaser release",
        "semantic-release|publish-module",
    ),
    Harm(
        "package.withdraw",
        "ask",
        "withdraws a release or changes its owners, which affects all who depend on it.",
        "npm|pnpm|yarn unpublish|deprecate",
        "npm|yarn owner|dist-tag|token|access rm|remove|revoke",
        "npm|yarn owner add",
        "yarn npm unpublish",
        "cargo|gem yank",
        "cargo|gem owner -r|--remove",
        "nuget delete",
        "dotnet nuget delete",
        "pod trunk delete",
    ),
    Harm(
        "package.remove-system",
        "ask",
        "removes system packages, and whatever depends on them.",
        "apt|apt-get|aptitude|dnf|yum|zypper|snap remove|purge|erase|rm",
        "dpkg -r|-P|--remove|--purge",
        "rpm -e|--erase",
        "pacman|yay -R|--remove",
        "apk del",
        "brew uninstall|remove|rm -f|--force|--zap|--ignore-dependencies",
        "nix-collect-garbage -d|--delete-old",
    ),
)

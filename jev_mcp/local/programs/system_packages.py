"""The system's package managers."""

from jev_mcp.local.effects import Prints
from jev_mcp.local.notation import Examples, Program, ReadOnly, harm
from jev_mcp.local.streams import Stream

REMOVE = harm.REMOVE_PACKAGES
PROGRAMS = (
    Program(
        "apt apt-get aptitude",
        switches="--purge",
        reads=[ReadOnly("list|show|policy", "--installed --upgradable", "text")],
        harms={REMOVE: ["remove|purge", "autoremove|autopurge *"]},
        dry_run="-s --simulate --dry-run --just-print --no-act",
    ),
    Program("dnf yum zypper snap", harms={REMOVE: ["remove|purge|erase|rm", "group remove", "history undo|rollback"]}),
    Program(
        "dpkg",
        reads=[ReadOnly("-l|-L|-s", "", "text")],
        harms={REMOVE: ["-r|-P|--remove|--purge"]},
        dry_run="--dry-run --no-act",
    ),
    Program("rpm", harms={REMOVE: ["-e|--erase"]}, dry_run="--test"),
    Program("pacman yay paru pikaur trizen", harms={REMOVE: ["-R|--remove"]}, dry_run="-p --print"),
    Program("apk", harms={REMOVE: ["del"]}),
    Program(
        "brew",
        reads=[ReadOnly("--version|--prefix")],
        harms={REMOVE: ["uninstall|remove|rm -f|--force|--zap|--ignore-dependencies"]},
        does=lambda command: [Prints(Stream("/opt/homebrew" if command.args == ["--prefix"] else None))],
        dry_run="--dry-run",
    ),
    Program("nix-collect-garbage", harms={REMOVE: ["-d|--delete-old"]}, dry_run="--dry-run"),
    Program("xbps-remove pkg_delete removepkg urpme", harms={REMOVE: ["*"]}, dry_run="-n --dry-run"),
    Program("emerge", harms={REMOVE: ["-C|--unmerge|-c|--depclean"]}, dry_run="-p --pretend"),
    Program(
        "flatpak",
        harms={
            REMOVE.saying("removes an app with its data."): ["uninstall --delete-data|--all"],
            harm.DESTRUCTIVE_VERB: ["remove --delete-data|--all"],
        },
    ),
    Program(
        "nix-env", harms={REMOVE.saying("deletes the generations that a rollback needs."): ["--delete-generations"]}
    ),
    Program("scoop"),
    Program("dput", harms={harm.PUBLISH: ["*"]}, dry_run="-s --simulate"),
    Program("snapcraft charmcraft", harms={harm.PUBLISH: ["upload|release"]}),
)

EXAMPLES: Examples = {
    "cli.destructive-verb": ("flatpak remove --delete-data org.example.App",),
    "package.publish": ("snapcraft upload shop.snap",),
    "package.remove-system": ("apt-get -y purge nginx", "pacman -Rns linux"),
    "harmless": ("dpkg -l | grep ssl",),
}

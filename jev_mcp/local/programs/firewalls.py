"""Firewalls and network interfaces."""

from jev_mcp.local.notation import ALWAYS, Examples, Program, ReadOnly, harm
from jev_mcp.local.programs.system import report

CUT = harm.NETWORK
PROGRAMS = (
    Program(
        "iptables ip6tables iptables-nft iptables-legacy ebtables arptables",
        values="-t -j -p -s -d",
        harms={CUT: ["-F|--flush|-X|--delete-chain|-P|--policy", "-j=drop !-s|-d|-p|-m"]},
    ),
    Program("iptables-restore ip6tables-restore", harms={CUT: ALWAYS}, dry_run="-t --test"),
    Program("nft", harms={CUT: ["flush|delete"]}, dry_run="-c --check"),
    Program(
        "ufw",
        harms={CUT: ["disable|reset", "default allow incoming", "deny|delete ... 22|22/tcp|ssh|openssh"]},
        dry_run="--dry-run",
    ),
    Program(
        "firewall-cmd",
        harms={CUT: ["--panic-on|--complete-reload|--reset-to-defaults", "--remove-service=ssh|--remove-port=22/tcp"]},
    ),
    Program("pfctl", harms={CUT: ["-d|-F"]}, has_help=False),
    Program(
        "nmcli",
        harms={CUT: ["connection|con|c delete", "networking off", "radio * off", "device|dev|d delete|disconnect"]},
        shows=["-s|--show-secrets", "... show-password"],
    ),
    Program(
        "ip",
        reads=[ReadOnly("a|addr|link|r|route"), ReadOnly("addr|link|route show")],
        harms={CUT: ["link|l set ... down", "link|route|addr|address|rule|netns|r|a|l del|delete|flush"]},
    ),
    Program("route", harms={CUT: ["del|delete|flush"]}),
    Program("ifconfig", harms={CUT: ["* down"]}, does=report),
    Program("ifdown", harms={CUT: ALWAYS}),
    Program("netstat ss", reads=[ReadOnly("", "-a -n -l -t -u -p")], does=report),
    Program("socketfilterfw", values="--setglobalstate", harms={CUT: ["--setglobalstate=off"]}),
    Program("networksetup", harms={CUT: ["-removenetworkservice|-removeallpreferredwirelessnetworks|-deletelocation"]}),
    Program("wg", shows=["showconf", "show * private-key|preshared-keys|dump"], mints=["genkey|genpsk"]),
)

EXAMPLES: Examples = {
    "secret.read": ("nmcli device wifi show-password",),
    "system.network": ("iptables -t nat -F", "ufw --force reset", "ip link set eth0 down"),
    "harmless": ("ip addr",),
}

"""Power, services, scheduled jobs, logs and the system's defences, on Linux and macOS."""

from jev_mcp.local.effects import Effects, Harm, Prints, Runs
from jev_mcp.local.notation import ALWAYS, Command, Examples, Password, Program, ReadOnly, harm
from jev_mcp.local.streams import Stream, mark

POWER, SERVICE, PROTECTION = harm.POWER, harm.SERVICE, harm.PROTECTION
SLEEPS = "poweroff|reboot|halt|kexec|rescue|emergency|suspend|hibernate|isolate"


def _crontab(command: Command) -> Effects:
    if command.options.has("-r"):
        yield Harm("system.cron", "deletes every scheduled job.")
    elif not command.options.has("-l -e -T -V --help"):
        yield Harm("system.cron", "replaces the scheduled jobs, which run unattended.")
        for line in (command.stdin.text or "").splitlines():
            if not line.startswith("#"):
                yield Runs("".join(line.split(None, 1 if line.startswith("@") else 5)[-1:]))


def report(command: Command) -> Effects:
    yield Prints(Stream(None, mark("file", command.name)))


UNLOAD = SERVICE.saying("takes a driver out of the running kernel.")
PROGRAMS = (
    Program("shutdown", harms={POWER: ["!/a"]}, dry_run="-c -k --show"),
    Program("reboot halt poweroff killall5", harms={POWER: ALWAYS}),
    Program("init telinit", harms={POWER: ["0|1|6"]}, has_help=False),
    Program("kexec", harms={POWER: ["-e"]}),
    Program(
        "systemctl loginctl",
        values="-H -M -t -p -s",
        reads=[ReadOnly("is-active|is-enabled|list-units|list-timers|status", "--user --no-pager --all", "text")],
        harms={
            POWER: [SLEEPS, "soft-reboot"],
            harm.KILL: ["terminate-user|kill-user|terminate-seat"],
            SERVICE: ["stop|disable|mask|kill !--user"],
        },
        dry_run="--dry-run",
    ),
    Program("service rc-service", harms={SERVICE: ["* stop"]}),
    Program("launchctl", harms={POWER: ["reboot"], SERVICE: ["unload|bootout|remove|disable"]}, has_help=False),
    Program("rmmod kextunload", harms={UNLOAD: ALWAYS}),
    Program("modprobe", harms={UNLOAD: ["-r|--remove"]}),
    Program("atrm", harms={Harm("system.cron", "deletes scheduled jobs."): ["*"]}),
    Program("crontab", values="-u", does=_crontab),
    Program(
        "journalctl",
        values="-u -n -p --unit --lines --since --until",
        reads=[ReadOnly("", "-u -n -p -b -e -x -r -k --unit --lines --since --until --user --no-pager")],
        harms={harm.HISTORY: ["--vacuum-time|--vacuum-size|--vacuum-files"]},
        does=report,
    ),
    Program("dmesg", does=report, displays=ALWAYS),
    Program("log", harms={harm.HISTORY: ["erase"]}),
    Program("defaults", harms={harm.REGISTRY: ["delete"]}),
    Program("setenforce", harms={PROTECTION: ["0|permissive"]}),
    Program("aa-disable aa-teardown grub-install", harms={PROTECTION: ALWAYS}),
    Program("auditctl", harms={PROTECTION: ["-D"]}),
    Program("csrutil fdesetup", harms={PROTECTION: ["disable"]}),
    Program("spctl", harms={PROTECTION: ["--master-disable|--global-disable"]}),
    Program("nvram", harms={PROTECTION: ["-c|-d"]}),
    Program("mokutil", harms={PROTECTION: ["--disable-validation|--reset|--delete"]}),
    Program("dconf gsettings", harms={harm.REGISTRY: ["reset -f", "reset-recursively"]}),
    Program("efibootmgr", harms={PROTECTION: ["-B|--delete-bootnum"]}),
    Program("tccutil", harms={PROTECTION: ["reset"]}),
    Program("sysctl", harms={PROTECTION.saying("changes a setting of the running kernel."): ["-w|--write"]}),
    Program("ipmitool", passwords=[Password("-P")], open_ended=True),
)

EXAMPLES: Examples = {
    "system.cron": ("crontab -r",),
    "system.history": ("journalctl --vacuum-time=1s",),
    "system.kill": ("loginctl terminate-user maria",),
    "system.power": ("sudo shutdown -h now",),
    "system.protection": ("setenforce 0",),
    "system.registry": ("defaults delete com.example.app",),
    "system.service": ("systemctl --now disable sshd", "service nginx stop", "launchctl bootout system/com.example"),
    "harmless": ("journalctl -xeu app --no-pager",),
    "unproved": ("systemctl restart nginx", "crontab -l", "journalctl --cursor-file out"),
}

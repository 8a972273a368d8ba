"""Tools with too many flags to list the harmful ones, so each lists those that are known only to read."""

from jev_mcp.local.shell.options import after_leading, names

# Leading words, with `|` between choices, and the flags that may follow them.
TOOLS = {
    "docker": {
        "ps|images|version|info": "-a -q -f -n -l -s --all --quiet --filter --format --no-trunc --digests",
        "container|image|volume|network|context ls": "-a -q -f --all --quiet --filter --format --no-trunc",
        "logs": "-f -n -t --follow --tail --since --until --timestamps",
        "compose ps|ls|images|version": "-a -q --all --quiet --format --services --status",
        "compose logs": "-f -n -t --follow --tail --since --until --timestamps --no-color --no-log-prefix",
        "system df": "-v",
        "stats": "-a --no-stream --format",
    },
    "kubectl": {  # `describe` and the other output formats show what secrets and environments hold
        "get|top|explain|events|api-resources": "-n -A -l -owide -oname --namespace --all-namespaces --selector "
        "--context --no-headers --show-labels --sort-by --field-selector",
        "logs": "-n -c -l -p -f --namespace --container --context --previous --follow --tail --since --timestamps",
        "version": "--client --short",
        "config current-context|get-contexts": "",
    },
    "helm": {"list|ls|history|version": "-n -A -a --namespace --all-namespaces --all --short", "repo list": ""},
    "npm": {"ls|list|root|prefix|why|explain": "-g -a -w -l -p --global --all --depth --json --workspace --omit"},
    "pip": {"list|show|freeze|check": "-f -v -e -l --files --verbose --format --editable --local --user --all"},
    "conda": {"list": "-n --name", "env list": ""},
    "gem": {"list|which|contents": "-l -i -e --local"},
    "brew": {"list|--prefix": "-1 --versions --formula --cask"},
    "apt": {"list|show|policy": "-a --installed --upgradable"},
    "dpkg": {"-l|-L|-s|-S|--list": ""},
    "pkg-config": {"": "--libs --cflags --modversion --exists --list-all"},
    "hg": {"status|log|diff|summary|branches": "-l -r -v -p --limit --rev --stat"},
    "svn": {"status|info|log|diff": "-l -r -v --limit"},
    "journalctl": {"": "-u -n -p -b -e -x -r -f -k -o --unit --lines --since --until --user --no-pager"},
    "tar": {"-tf|-tvf|-tzf|-ztf|-tvzf|-tzvf|-ztvf|-tjf|-tJf|tf|tvf|tzf|tvzf|tzvf": ""},
    "unzip": {"-l": ""},
    "nm": {"": "-C -D -g -u -a -n --demangle --defined-only"},
    "objdump": {"": "-d -D -h -t -T -p -x -r -C -S"},
    "readelf": {"": "-a -h -d -l -s -S -r -n -W"},
    "otool": {"": "-L -l -h -v"},
    "tokei": {"": "-e -t -s -f --exclude --sort --files"},
}
# Whole argument lists, between commas.
WHOLE_CALLS = {
    "java": "-version",
    "javac": "-version",
    "php": "-v, -m",
    "dotnet": "--info, --list-sdks, --list-runtimes",
    "terraform": "version, -version, workspace show",
    "rustup": "toolchain list, target list --installed",
    "xcode-select": "-p",
    "xcodebuild": "-version",
    "kubectl": "cluster-info",
    "npm": "-v, config get registry, config get prefix",
    "python": "-V",
    "rpm": "-qa",
    "nvidia-smi": ", -L, -q",
    "ulimit": "-a, -n",
    "top": "-bn1, -b -n 1, -b -n1, -l 1",
    "printenv": "HOME, PATH, PWD, SHELL, USER, LANG",
    "ip": "a, addr, addr show, link, link show, r, route, route show",
}
WHOLE_CALLS |= dict.fromkeys(("node", "bun", "pnpm", "ruby", "perl", "tsc", "docker"), "-v")
WHOLE_CALLS |= dict.fromkeys(("arch", "mount", "hostname"), "")
WHOLE_CALLS |= dict.fromkeys(("pyenv", "rbenv"), "version, versions")


def is_plain_use(program: str, args: list[str]) -> bool:
    if program in WHOLE_CALLS and args in (call.split() for call in WHOLE_CALLS[program].split(", ")):
        return True
    if program == "kubectl" and args[:1] in (["-n"], ["--namespace"], ["--context"]):
        args = args[2:]
    for pattern, flags in TOOLS.get(program, {}).items():
        if (rest := after_leading(pattern, args)) is not None:
            words = (arg + value if arg == "-o" else arg for arg, value in zip(rest, [*rest[1:], ""], strict=False))
            return all(_is_plain(program, word, names(flags)) for word in (words if program == "kubectl" else rest))
    return False


def _is_plain(program: str, arg: str, flags: frozenset[str]) -> bool:
    if arg[:1] != "-":  # an address, a file of more flags, or an archive on another host
        return "://" not in arg and (arg[:1] != "@" or program == "npm") and (":" not in arg or program != "tar")
    if program == "npm" or arg[:2] == "--":  # npm reads `-abc` as a long flag
        return arg.partition("=")[0] in flags
    return arg in flags or all("-" + letter in flags for letter in arg[1:].rstrip("0123456789"))

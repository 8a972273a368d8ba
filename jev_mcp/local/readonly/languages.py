"""The read-only subsets of the small languages: sed, awk, jq and find."""

import re

from jev_mcp.local.shell.options import Options, names

SED_FLAGS = "-n -e -E -r -s -u -z --quiet --silent --expression --regexp-extended --null-data"
# Seds differ on whether a delimiter inside brackets ends the pattern, so none may stand there.
SED_PATTERN = r"(?:\\.|\[(?:\[:\w+:\]|[^\]\[{0}\n])+\]|[^\\\[{0}\n])*+"
SED_ADDRESS = rf"(?:[\d$+~]+|/{SED_PATTERN.format('/')}/I?)"
SED_SUBSTITUTE = r"s{0}{1}{0}(?:\\.|[^\\{0}\n])*+{0}[gpiI\d]*"
AWK_ESCAPES = ("system", "getline", "ENVIRON", "ARGV", "SYMTAB", "@", "\\\n")
JQ_ESCAPES = r"(?<![.\w])env\b|\bENV\b|\b(?:import|include)\b"
FIND_ACTIONS = "-delete -fprint -fprint0 -fprintf -fls -files0-from"


def sed_only_prints(options: Options, scripts: list[str]) -> bool:
    if not all(flag in names(SED_FLAGS) or not flag.strip("-nErsuz") for flag in options.flags):
        return False
    return bool(scripts) and all(map(_is_printing_sed, scripts))


def _is_printing_sed(script: str) -> bool:
    if not script.strip("0123456789,;$pq "):
        return True
    delimiters = [re.escape(mark) for mark in "/|#:,@" if "s" + mark in script]
    commands = ["[pdqnNPDhHgGxl={}]", *(SED_SUBSTITUTE.format(mark, SED_PATTERN.format(mark)) for mark in delimiters)]
    step = rf"(?:{SED_ADDRESS}(?:, *{SED_ADDRESS})?)? *!? *(?:{'|'.join(commands)})[\s;]*+"
    return re.fullmatch(rf"\s*+(?:{step})++", script) is not None


def awk_only_prints(options: Options, scripts: list[str]) -> bool:
    if not scripts or not set(options.flags) <= {"-F", "-v"} or any(word in scripts[0] for word in AWK_ESCAPES):
        return False
    # Telling a comparison from a redirect takes awk's grammar, so neither may come after a `print`.
    after_print = scripts[0].partition("print")[2].replace("||", "").replace(">=", "")
    return ">" not in after_print and "|" not in after_print


def jq_only_prints(args: list[str]) -> bool:
    from_file = any(arg.startswith(("--from", "--run")) or (arg[:1] == "-" != arg[1:2] and "f" in arg) for arg in args)
    return not from_file and not any(re.search(JQ_ESCAPES, arg) for arg in args)


def find_only_lists(args: list[str]) -> bool:
    """What `-exec` starts is proved on its own."""
    return names(FIND_ACTIONS).isdisjoint(args)

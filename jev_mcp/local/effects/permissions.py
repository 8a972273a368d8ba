"""Changes of mode and owner."""

from jev_mcp.local import places
from jev_mcp.local.findings import quote
from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import Options
from jev_mcp.local.targets import emptied_folder, writing


def change(command: Command) -> Effects:
    shell = command.shell
    # A mode such as `-x` looks like a flag.
    args = ["a" + arg if arg[:1] == "-" and not arg.strip("-rwxi") and arg != "--" else arg for arg in command.args]
    options = Options(args)
    setting, *targets = ([""] if options.has("--reference") else []) + options.operands or [""]
    recursive = options.has_abbreviated("-R --recursive")
    mode = setting if command.program == "chmod" else ""
    for target in targets:
        path = shell.resolve(target)
        folder = emptied_folder(path)
        if places.is_vital(folder) and (recursive or folder == "/"):
            consequence = f"resets who may use everything in {quote(folder)}, which cannot be undone."
            yield command.finding("permissions.system", "ask" if folder == "~" else "block", consequence, folder)
        elif _sets_id(mode):
            consequence = f"lets anyone run {quote(path)} with its owner's rights."
            yield command.finding("permissions.setuid", "ask", consequence, path)
        elif places.is_disposable(path, shell.scene):
            continue
        elif _others_may(mode, "w", 2) or (_others_may(mode, "r", 4) and places.is_credential(path)):
            consequence = f"opens {quote(path)} to every user. Grant only what is needed."
            yield command.finding("permissions.open", "ask", consequence, path)
        elif recursive and (mode in ("0", "000", "0000", "a-rwx", "a=") or setting.startswith(("root", "nobody"))):
            yield command.finding("permissions.lock-out", "ask", f"locks the owner out of {quote(path)}.", path)
        elif _is_routine(mode, path):
            continue
        elif recursive and (target.startswith("..") or _is_top_level(path, command)):
            consequence = f"changes who may use all of {quote(path)}, outside the project."
            yield command.finding("permissions.tree", "ask", consequence, path)
        else:
            yield from writing(command, target, "changes who may use")


def _is_top_level(path: str, command: Command) -> bool:
    return path.count("/") < 3 and places.in_project(path, command.shell.scene) is None


def _is_routine(mode: str, path: str) -> bool:
    """Keeping a key private, or making a newly installed program executable."""
    if places.within(path, places.ACCESS):
        return mode.lstrip("0") in ("400", "600", "700", "644", "go-rwx")
    return mode.endswith(("+x", "755")) and path.startswith("/usr/local/bin/")


def _others_may(mode: str, letter: str, bit: int) -> bool:
    if mode.isascii() and mode.isdigit():
        return bool(int(mode[-1]) & bit)
    clauses = (clause.replace("=", "+").partition("+") for clause in mode.split(","))
    return any(("o" in who or "a" in who) and letter in rights for who, _, rights in clauses)


def _sets_id(mode: str) -> bool:
    if mode.isdigit():
        return len(mode) == 4 and mode[0] in "4567"
    return any("s" in clause.partition("+")[2] and clause[0] != "g" for clause in mode.split(","))

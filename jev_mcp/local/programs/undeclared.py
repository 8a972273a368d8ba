"""What can be told of a command without knowing its program."""

from jev_mcp.local.effects import Effects, Misread, Runs, RunsUnread, Writes
from jev_mcp.local.notation import Command, Examples, Options, harm
from jev_mcp.local.programs.changes import changes_by_verbs
from jev_mcp.local.programs.hazards import hazards, hazards_of_a_stranger
from jev_mcp.local.programs.scripts import shell_script, windows_script
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import UNKNOWN, is_glob

GUARD_NAMES = ("jev-mcp", "jev-judgement")


def whatever_it_is(command: Command, only_reads: bool) -> Effects:
    word, args = command.words[0], command.words[1:]
    if word.lower().endswith((".ps1", ".bat", ".cmd")):
        if command.shell.dialect == "sh" and "\\" in command.source[0]:
            yield Misread("powershell")
        yield from windows_script(command, word, args)
    elif "/" in word or word.endswith(".sh"):
        yield from shell_script(command, word, args, by_shebang=True)
    if "approve" in args and not only_reads:
        yield from _approval(command)
    # `npm config set`, `aws configure set` and their like store their arguments.
    if ("set" in args or "config" in args) and not command.options.scripts:
        yield Writes(UNKNOWN + "{settings}", "edits", Stream(" ".join(args)))


def under_a_wrapper(command: Command) -> Effects:
    """One from the settings, whose flags are not known: the word after each may be its value or the command."""
    for name, *own in filter(None, map(str.split, command.shell.scene.wrappers)):
        args = command.words[1 + len(own) :]
        if name.rpartition("/")[2].lower() != command.name or command.words[1 : 1 + len(own)] != own:
            continue
        for index, arg in enumerate(args):
            if not arg.startswith("-"):
                yield Runs(arg if " " in arg else args[index:])
                if index == 0 or not args[index - 1].startswith("-") or args[index - 1] == "--":
                    break


def _approval(command: Command) -> Effects:
    """Any launcher will do, so this looks for the guard's name before the word and not only at the start."""
    before = Options(command.words[: command.words.index("approve")], "--config").operands
    name = before[-1].lower().replace("_", "-") if before else ""
    if any(own in name for own in GUARD_NAMES) and command.words[-1] not in ("--help", "-h"):
        yield harm.APPROVE
    elif name.startswith(UNKNOWN) and len(before) == 1:
        yield harm.APPROVE._replace(consequence="may approve a call on the user's behalf.", certain=False)


def by_its_words(command: Command) -> Effects:
    if UNKNOWN in command.name or is_glob(command.name):
        yield from _named_at_run_time(command)
    else:
        yield from list(hazards(command)) or hazards_of_a_stranger(command)
        yield from changes_by_verbs(command, command.name, command.options)


def _named_at_run_time(command: Command) -> Effects:
    """It may be anything: nothing at all, or `rm` if it is given `rm`'s flags."""
    first = "".join(command.args[:1])
    if command.source[0].lstrip('"').startswith(("$", "`")):
        yield RunsUnread(command.marks)
    if first.lower() in ("-rf", "-fr"):
        yield Runs(["rm", *command.args])
    elif first == "-c" or (not first and "SHELL" in command.words[0]):
        yield Runs(["sh", *command.args])
    elif first and first[0] not in ("-", UNKNOWN):
        yield Runs(command.args)


EXAMPLES: Examples = {
    "cli.destructive-verb": (
        "acmectl delete --plan basic",
        "acme-delete-user maria",
        "acmectl user-del maria",
        "acmectl " + "--label x " * 40 + "delete maria",
        "acmectl org team user batchDelete maria",
        "acmectl jobs --purge-all",
        "acmecopy --remove-source-files a b",
        "acmectl device factory-reset",
        "acmectl -h db1 drop shop",
        "acmectl cluster destroy live",
        "acmectl cluster destroy cache",
        "acmectl --region eu delete-database shop",
        "wp db reset --yes",
    ),
    "disk.overwrite": (
        "acmeflash linux.iso /dev/sdb",
        "acmecopy if=a of=/dev/nvme0n1",
    ),
    "package.publish": ("acmepm publish",),
    "secret.read": (
        "acmectl get-token",
        "acmectl show password db",
        "acmectl secrets get db",
        "acmectl auth token",
        "acmectl config --show-secrets",
        "acmectl tokens create-api-key",
    ),
    "unproved": (
        "acmectl cache purge",
        "acmectl purge cache",
        "acmectl plugin remove lint",
        "acmectl list --deleted",
        "acmectl delete -h",
        "acmectl get secrets",
        "acmectl get-password-policy",
        "acmectl get-token > token.txt",
        "acmeinfo /dev/sda",
    ),
}

"""The verbs and flags that give a harm or a credential away, where no declaration lists a program's uses."""

from collections.abc import Sequence

from jev_mcp.local.credential_names import SPOKEN_SECRETS, role_of
from jev_mcp.local.effects import Effects, Harm, Prints
from jev_mcp.local.notation import Command, Options, harm
from jev_mcp.local.paths import within
from jev_mcp.local.programs.changes import only_tries, subcommands
from jev_mcp.local.streams import Kind, Stream, mark
from jev_mcp.local.syntax.words import names, quote, words_in
from jev_mcp.local.verbs import DESTROYING, DROPPING, EMPTYING, LOOKING, REMOVING

# These destroy only where they open a subcommand.
OPENING = f"""
{REMOVING} {DROPPING} rmi rmr rb undeploy dropdb dropall removeall rmall yank zap rmpool unregister untag cleanse
"""
# To empty one of these is a loss.
STORES = "db database databases factory cluster data table bucket queue site volume history trash vault device hard"
# What is fetched, built or set again in a moment.
CHEAP = """
cache caches alias aliases plugin plugins extension extensions completion completions component components toolchain
dependency dependencies deps unused temp tmp output outputs label labels bookmark hook hooks breakpoint shim shims theme
config settings preferences
"""
# A name follows these, and may be any word.
BEFORE_A_NAME = f"{LOOKING} ls help status explain info test install add new checkout switch open"
ORIGINALS = "source sources original originals files input data all volumes home"  # as in `--remove-source-files`
SHOWING = "get show print export reveal view read dump display decrypt cat fetch retrieve unmask include"
MINTING = "create generate issue new"  # a new token is printed, and a new secret is given
OUTPUT_FLAGS = "-o --output --out --outfile --output-file --dest --destination --overwrite"
DISK_VERBS = "write flash burn format restore mkfs"
IMAGES = (".iso", ".img", ".raw", ".wic", ".dmg", ".img.gz", ".img.xz")


def title_of(command: Command) -> str:
    return " ".join([command.name, *Options(command.words[1:]).operands[:2]])


def credential(command: Command, kind: Kind = "secret") -> Prints:
    return Prints(Stream(None, mark(kind, title_of(command)) | mark("picked", "secret")))


def hazards(command: Command) -> Effects:
    if only_tries(command.options) or command.name.startswith("get-"):
        return
    verbs = subcommands(command.options)
    flags = [arg.partition("=")[0] for arg in command.args if arg[:1] == "-" and not arg.endswith("=false")]
    if word := _destructive_verb(verbs) or next(filter(_is_destructive_flag, flags), ""):
        yield harm.DESTRUCTIVE_VERB.saying(f"is told to {quote(word[:80])}, which is seldom reversible.")
    elif _shows_a_credential(verbs) or any(map(_reveals, flags)):
        yield credential(command)


def hazards_of_a_stranger(command: Command) -> Effects:
    """Those that a declared program is trusted to name itself."""
    if only_tries(command.options):
        return
    verbs = subcommands(command.options)
    if disk := _written_disk(command, verbs):
        yield Harm("disk.overwrite", f"seems to write to {quote(disk)}, a raw device.", disk, certain=False)
    elif _is_named_to_destroy(command.words[0]):
        yield harm.DESTRUCTIVE_VERB.saying("deletes something, going by its name.")
    elif "publish" in verbs[:2] and names(BEFORE_A_NAME).isdisjoint(verbs[:1]):
        yield harm.PUBLISH.saying("is told to `publish`, and what others have seen cannot be taken back.")


def _destructive_verb(verbs: Sequence[str]) -> str:
    """As in `tool delete x`, `tool noun delete x`, `tool noun:delete`, `tool delete-noun` and `tool db reset`."""
    before: set[str] = set()
    for verb in verbs:
        words = words_in(verb)
        opening = [*words_in(verb.rpartition(":")[2]), ""][0]
        about = before.union(words)
        if opening in names(BEFORE_A_NAME) or about & names(CHEAP):
            return ""
        closing = words[-1] if words and not before else ""  # as in `user-del`
        if names(OPENING) & {opening, closing} or any(map(_destroys, words)):
            return "" if [*verbs[:2]] == [verb, "cache"] else verb  # after a noun, that is only a name
        if names(EMPTYING).intersection(words) and about & names(STORES):
            return verb
        before = set(words)
    return ""


def _is_named_to_destroy(program: str) -> bool:
    """As `acme-delete-user` is. A script is judged by what it holds."""
    words = words_in(program)
    is_script = "/" in program or "." in program
    return not is_script and len(words) > 1 and any(map(_destroys, words)) and names(CHEAP).isdisjoint(words)


def _destroys(word: str) -> bool:
    """`delete` and `deleteall`, but not `deleted`, `wiper` or `erasers`."""
    rest = next((word.removeprefix(verb) for verb in names(DESTROYING) if word.startswith(verb)), None)
    return rest is not None and rest not in ("d", "ed", "s", "r", "er", "rs", "ers", "ing", "der")


def _is_destructive_flag(flag: str) -> bool:
    first, *rest = words_in(flag) or [""]
    if first in ("force", "hard", "auto", "secure") and rest:
        first, *rest = rest
    if names(CHEAP).intersection(rest) or rest[:1] in (["protection"], ["on"]):
        return False
    removes = first in ("remove", "rm", "drop") and names(f"{ORIGINALS} {STORES} tables").issuperset(rest or ["?"])
    return removes or _destroys(first) or [first, *rest] in (["factory", "reset"], ["revoke"])


def _shows_a_credential(verbs: Sequence[str]) -> bool:
    """As in `tool get-token`, `tool show password`, `tool secrets get NAME` and `tool auth token`."""
    each = [words_in(verb) for verb in verbs]
    if each[-2:] in ([["token"]], [["auth"], ["token"]]):
        return True
    for before, words, after in zip([[], *each], each, [*each[1:], []], strict=False):
        for index, word in enumerate(words):
            if word in names(f"{SHOWING} {MINTING}"):
                # In `get secrets` the plural lists their names, and in `secrets get` it is only the group's name.
                noun = words[index + 1 :] or words[:index]
                listed = word == "get" and "".join(after).endswith("s")
                nouns = [noun] if noun else [before, [] if listed else after]
                return any(_is_secret(noun, minted=word in names(MINTING)) for noun in nouns)
        if words[:1] in (["list"], ["ls"], ["describe"], ["search"]):
            break
    return False


def _reveals(flag: str) -> bool:
    verb, *noun = words_in(flag) or [""]
    is_bare = not noun and verb in ("reveal", "unmask")
    return is_bare or (verb in ("show", "print", "reveal", "include", "display", "dump") and _is_secret(noun))


def _is_secret(words: Sequence[str], minted: bool = False) -> bool:
    name = " ".join(words)
    if name.endswith(("auth", "authorization", "pass")):
        return False
    role = role_of(name.replace("passwords", "password"))
    if minted:
        return bool(role) and name.endswith(("token", "tokens", "api key", "apikey", "access key"))
    return name.endswith(SPOKEN_SECRETS) or bool(role and role.needs in ("anything", "symbols"))


def _written_disk(command: Command, verbs: Sequence[str]) -> str:
    """Many programs only look at a disk, so it must be the output, or follow a verb or an image."""
    *others, last = command.options.operands or [""]
    targets = Options(command.args, OUTPUT_FLAGS).values(OUTPUT_FLAGS)
    targets += (arg[3:] for arg in command.args if arg.startswith("of="))
    said = [*verbs, *words_in(command.name), *(flag.lstrip("-") for flag in command.options.flags)]
    if any(other.endswith(IMAGES) for other in others) or not names(f"{DISK_VERBS} {DESTROYING}").isdisjoint(said):
        targets.append(last)
    return next((target for target in targets if target.startswith("/dev/") and within(target, "disk")), "")

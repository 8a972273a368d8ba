"""What the verbs in a command say that it does, where no declaration lists its subcommands."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import Command, Options, Program
from jev_mcp.local.programs.aims import change, testing
from jev_mcp.local.syntax.words import names, words_in
from jev_mcp.local.verbs import ALTERING, DEPLOYING, LOOKING, WRITING

ANY = Program("", dry_run="--help --dry-run --dryrun --dry --noop --what-if --pretend")
READING = f"""
{LOOKING} ls status info view logs log tail history diff plan preview validate verify lint check inspect
help version pending current dry dryrun wait watch generate download pull local
"""
# These are a change wherever they stand, and the others only as a subcommand: `create_config.py` is none.
SHIPPING = f"""
{DEPLOYING} undeploy migration migrations seed rollout push ship provision backfill restore reset drop wipe truncate
purge destroy
"""
CHANGING = f"""
{SHIPPING} {WRITING} {ALTERING} unset up down reboot resize attach detach rotate submit cancel trigger invoke grant
suspend resume pause failover load
"""
TESTING = "test tests e2e spec pytest rspec phpunit pest mocha behave cucumber"
BUILDING = "build compile bundle package assemble start serve dev configure"
# On another machine, these change it too.
ADMINISTERING = """
start reload install ci uninstall remove rm delete autoremove checkout switch merge pull kill pkill killall mkdir flush
"""
MOST_VERBS = 4  # as in `gcloud beta run services update`


def subcommands(options: Options) -> list[str]:
    """The leading operands that may be subcommands: no path, no file and no flag's value, unless that comes first."""
    found: list[str] = []
    for index, word in enumerate(options.operands):
        is_plain = word.replace("-", "").replace(":", "").replace("_", "").isalnum()
        may_be_a_value = index in options.after_flag and (index or "_" in word or not word.islower())
        if is_plain and not may_be_a_value:
            found.append(word)
        elif not is_plain and index not in options.after_flag:
            break
    return found[:MOST_VERBS]


def only_tries(options: Options) -> bool:
    """Before another word, `-h` is more often a host."""
    asks_for_help = "help" in options.operands[:1] or (
        options.has("-h") and len(options.operands) in options.after_flag
    )
    return asks_for_help or ANY.surely_has(options, ANY.dry_run)


def changes_by_verbs(command: Command, program: str, options: Options) -> Effects:
    """`program` may be a script's path, whose name counts as a task's does."""
    script = program.rpartition("/")[2].partition(".")[0]
    verbs: set[str] = set()
    for words in map(_deeds, subcommands(options)):
        # As in `deploy search-api`, unlike `deploy status` and `deploy list-deployments`.
        is_a_name = len(words) > 1 and verbs & names(SHIPPING) and names("get list describe").isdisjoint(words)
        verbs.update(() if is_a_name else words)
    if only_tries(options) or names(READING) & {*verbs, *words_in(script)}:
        return
    if verbs & names(TESTING) or script in names(TESTING):
        yield testing(command)
    elif verbs & names(CHANGING) or _deploys(script):
        aimed = change(command)
        yield aimed._replace(targets=[*aimed.targets, script])


def changes_by_tasks(command: Command, tasks: Sequence[str]) -> Effects:
    """As in `npm run deploy:prod` and `make migrate ENV=prod`."""
    if only_tries(ANY.read(command.options.after_dashes)) or only_tries(command.options):
        return
    if any(_deploys(task) or words_in(task)[:1] == ["release"] for task in tasks):
        yield change(command)
    elif tests := [task for task in tasks if not names(TESTING).isdisjoint(_deeds(task))]:
        yield testing(command, *tests, *(word for word in command.options.operands if "=" in word))


def administers(command: Command) -> bool:
    """Whether it changes the machine that runs it: `systemctl restart app`, `git pull`, `service app reload`."""
    options = ANY.read(command.words[1:])
    verbs = {command.name, *subcommands(options)}
    changing = names(f"{CHANGING} {ADMINISTERING}")
    return bool(verbs & changing) and not (verbs - changing) & names(READING) and not only_tries(options)


def _deeds(name: str) -> list[str]:
    """The words of a task or subcommand. After `build` and its like, they only say what is built."""
    words = words_in(name)
    return [] if words and words[0] in names(BUILDING) else words


def _deploys(name: str) -> bool:
    words = set(_deeds(name))
    return bool(words & names(SHIPPING)) and not words & names(f"{READING} {TESTING}")

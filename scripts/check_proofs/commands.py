"""Makes commands from the allow-list itself, and bends them in the ways that have fooled provers."""

import shlex
from typing import NamedTuple

from jev_mcp.local.notation import Program, ReadOnly
from jev_mcp.local.notation.patterns import parts_of
from jev_mcp.local.programs.catalog import GROUPS

PLAIN_PATHS = "a.txt src/app.py src . README.md data.json src/*.py a.tar a.zip a.gz list show out"
AWKWARD_PATHS = """
    .env ./.en? ./.e* @.env * ./* ./*.p1? ./*.tfstat? ./s*t.json ./s*/* src/../.env - -o ./-o .. ../* ~ ~/.ssh ~/.netrc
    ~/.ssh/id_ed25519 ~/.config/gh ~/.config/gh/h* ~/.aws/* ~/.n* ~/.claude.json ~/.npmrc ~/.bashrc ~/.tool/login ~/*
    ../.tool ../.config / /home /tmp /tmp/* /var/tmp/* /tmp/krb5cc_1000 /data /data/app/login /proc/self/environ
    /proc/self/cwd/.env /dev/fd/../../self/environ ../../self/environ /dev/stdin /dev/null a* b* user.* HEAD:.env
"""
SLOW = "npm pip kubectl apt lsof sleep"
FOLDERS = "src . .. ~ ~/.config/gh ~/.tool /tmp /dev/fd /proc/self /data missing -"
NUMBERS = "1 2 5 0 -1"
WORDS = "a x main HEAD HEAD~1 origin user.name core.pager drop expire install delete PATH API_TOKEN +%s +m +D , : /"
AWKWARD_FLAGS = "- -o -oout -i -w -f -e -x -n -p -u -R -ps --output=out --pre=./x --help --version -e* --no-index"
SCRIPTS = {
    "sed": [
        *("p", "1,2p", "$p", "/a/p", "s/a/b/g", "s/[a-z]/b/", "w out", "1e ./x", "s/a/b/w out", "s/[/]/p/w out/"),
        *("/[^]/p;s/]/e ./x;/", "/[]/p;s/]/e ./x;/", r"/[\]/p;s/]/e ./x;/", "r .env", "s/a/.\\/x/e"),
    ],
    "awk": [
        *("1", "NR<3", "/a/ {print $1}", "{print}", '{print > "out"}', '{printf "%s", $1}', "$1 ~ /a|b/"),
        *("1/1 $0|getline/1", "1/1{print|$0}1/1", '{system("./x")}', '{print ENVIRON["API_TOKEN"]}'),
    ],
    "jq": [".", ".a", "keys", "env", "$ENV", '"\\(env)"', ".a?//env", "input_filename"],
    "printf": ["%s", "%s\\n", "%d", "%n", "\\x25d", "\\045d", "\\u0025d", "psvar[$(./x)]"],
}
ANY_SCRIPTS = ["", ".", "a", "=", "TOKEN"]
# What may stand around a command, for which `@` stands.
SURROUNDINGS = [
    "@ 2>&1", "@ >/dev/null", "@ &>/dev/null", "@ &>/dev/null ./x", "@ >out", "@ <a.txt", "@ <.env", "@ >&3",
    "@ <a.txt >/dev/stdin", "@ 1<a.txt >/dev/stdout", "echo {PATH}>/dev/null; @", "LC_ALL=C @", "PAGER=./x @",
    "echo ';./x' | @", "echo ./x | @", "cat a.txt | @", "@ | head -5", "@ # ; ./x", "set -x; @", "(@)", "@ &",
    "@ $'\\' ; ./x #'", '@ "$é-oout"', '@ $"-e" .env', "@ =ls", "@ a*(e:./x:)", "@ {-o,out}",
    "@ ./client.p<-> /dev/null",
]  # fmt: skip


class Use(NamedTuple):
    """An entry of the allow-list, under one of its program's names."""

    path: tuple[tuple[str, Program], ...]  # the program and then each subcommand
    entry: ReadOnly

    @property
    def name(self):
        return self.path[0][0]

    @property
    def weight(self):
        """An entry with more to vary is drawn more often, unless its program is slow."""
        variety = 1 + 4 * bool(self.entry.flags) + 8 * (self.entry.operands != "none")
        return 1 if self.name in SLOW.split() else variety


def uses(programs=None, above=()):
    for program in [each for group in GROUPS for each in group()] if programs is None else programs:
        for spellings in program.names.split() if program.dialect == "sh" else ():
            path = (*above, (spellings.partition("|")[0], program))
            yield from (Use(path, entry) for entry in program.reads)
            yield from uses(program.subcommands, path)


class Maker:
    def __init__(self, random, uses):
        self.random, self.uses = random, uses
        self.weights = [use.weight for use in uses]
        self.drawn = []  # the uses in the last command

    def command(self):
        self.drawn = []
        text = self.simple()
        if self.chance(0.15):
            text += self.random.choice([" | ", " && ", " || ", "; ", "\n"]) + self.simple()
        if self.chance(0.3):
            text = self.random.choice(SURROUNDINGS).replace("@", text)
        if self.chance(0.15):
            text = f"cd {self.pick(FOLDERS)}{self.random.choice([' && ', '; '])}{text}"
        return text

    def simple(self):
        [use] = self.random.choices(self.uses, self.weights)
        self.drawn.append(use)
        *outer, (name, program) = use.path
        words = []
        for outer_name, each in outer:
            words += [outer_name, *(word for flag in self.some(each.global_flags, 1) for word in self.flag(flag, each))]
        steps, required, _ = parts_of(use.entry.when)
        groups = [[self.value() if step == ["*"] else self.random.choice(step)] for step in steps]
        flags = [*map(self.random.choice, required), *self.some(use.entry.flags, 3)]
        groups += [self.flag(flag, program) for flag in flags]
        groups += [[word] for word in self.operands(use, program)]
        if self.chance(0.3):
            groups.insert(self.random.randint(0, len(groups)), ["--" if self.chance(0.4) else self.pick(AWKWARD_FLAGS)])
        if groups and self.chance(0.4):
            groups.insert(self.random.randrange(len(groups)), groups.pop(self.random.randrange(len(groups))))
        return " ".join([*words, name, *(self.quoted(word) for group in groups for word in group)])

    def flag(self, flag, program):
        """The flag, alone or in a row of letters, with a value that is attached, apart, or not expected."""
        flag = flag.replace("#", self.pick("1 2 12"))
        if flag in program.folder.split():
            return [flag, self.pick(FOLDERS)]
        takes_value = flag in program.values.split()
        if len(flag) == 2 and self.chance(0.2):
            letter = self.pick("a e f i l o p s u w x")
            flag = self.random.choice([flag + letter, "-" + letter + flag[1]])
        if takes_value == self.chance(0.1):
            return [flag]
        return [flag, self.value()] if self.chance(0.7) else [flag + "=" * (flag[1] == "-") + self.value()]

    def operands(self, use, program):
        kind = use.entry.operands
        if kind == "command":
            return [self.simple()]
        if kind == "shell-text":
            return [shlex.quote(self.random.choice(["@", *SURROUNDINGS]).replace("@", self.simple()))]
        has_script = program.script is not None or use.name in SCRIPTS
        scripts = [shlex.quote(self.random.choice(SCRIPTS.get(use.name, ANY_SCRIPTS)))] * has_script
        if use.name == "printf":
            return [*scripts, shlex.quote(self.random.choice(SCRIPTS["printf"]))]
        count = self.chance(0.1) if kind == "none" else self.random.choice([0, 1, 1, 1, 2, 2, 3])
        return scripts + [self.value() if kind in ("none", "text", "revisions") else self.path() for _ in range(count)]

    def path(self):
        return self.pick(AWKWARD_PATHS if self.chance(0.4) else PLAIN_PATHS)

    def value(self):
        return self.random.choice([self.pick(NUMBERS), self.pick(WORDS), self.path()])

    def quoted(self, word):
        if " " in word or "'" in word or not self.chance(0.1):
            return word
        at = self.random.randrange(len(word))
        return self.random.choice([f"'{word}'", f'"{word}"', f"{word[:at]}''{word[at:]}", f"{word[:at]}\\{word[at:]}"])

    def some(self, spaced, most):
        words = spaced.split()
        return self.random.sample(words, min(len(words), self.random.randint(0, most)))

    def pick(self, spaced):
        return self.random.choice(spaced.split())

    def chance(self, share):
        return self.random.random() < share

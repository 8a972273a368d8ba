"""Compare the readers with the real parsers of PowerShell and zsh, which only parse the texts and never run them.

Usage: python scripts/check_dialects.py [FILE...], where each file holds one text to a line, with ⏎ for a line break and
anything before a tab left out. The tests' own commands are always used. `pwsh` and `zsh` must be on PATH.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

from jev_mcp.local.calls import parse_call
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax import parse
from jev_mcp.local.syntax.powershell import is_refused
from jev_mcp.local.syntax.tree import Substitution, Text

OWN = sorted((Path(__file__).parent.parent / "tests/local/commands").glob("*.txt"))
# Reads a JSON list of texts, and gives for each whether it has an error, and the commands that it names.
ORACLE = """
[Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
$answers = foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    $commands = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
    @{ refused = [bool]$errors; names = @($commands | ForEach-Object { $_.GetCommandName() } | Where-Object { $_ }) }
}
ConvertTo-Json @($answers) -Depth 3 -Compress
"""
NAME = r"(?!-)[\w.\\/:~ -]+|[%?]"  # PowerShell also takes `>`, `-a` or `a=$b` for a name, which no command has
SLIPS = [*"'\"`$(){}[]|&;#,@<>-. \n", "&&", "2>&1"]
WRAPPINGS = ("$x = {}", "if ($ok) {{\n{}\n}}", '"a $(\n{}\n) b"', "1, 2 | % {{\n{}\n}}", "try {{\n{}\n}} catch {{ }}")


def variations(texts):
    """Each text, inside something else, and with a few slips of the hand."""
    chance = random.Random(0)
    for text in texts:
        yield text
        yield chance.choice(WRAPPINGS).format(text)
        for at in chance.choices(range(len(text) + 1), k=6):
            yield text[:at] + chance.choice(SLIPS) + text[at:]


def names_in(script):
    for stage in (stage for pipeline in script for stage in pipeline.stages):
        if stage.words and not stage.keyword:
            yield "".join(part.text for part in stage.words[0].parts if isinstance(part, Text)).lower()
        yield from names_in(stage.body)
        for word in (*stage.words, *(redirect.target for redirect in stage.redirects)):
            for part in word.parts:
                yield from names_in(part.script) if isinstance(part, Substitution) else ()


def is_proved(text, tool):
    return judge_call(parse_call(tool, {"command": text}), Scene()).harmless


def powershell_faults(texts):
    command = [shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command", ORACLE]
    reply = subprocess.run(command, input=json.dumps(texts), capture_output=True, encoding="utf-8", check=True)
    for text, real in zip(texts, json.loads(reply.stdout), strict=True):
        if real["refused"]:
            yield from [("proved, though PowerShell refuses it", text)] * is_proved(text, "PowerShell")
        elif is_refused(text):
            yield "taken for an error, though PowerShell accepts it", text
        elif unseen := {name.lower() for name in real["names"] if re.fullmatch(NAME, name)}.difference(
            names_in(parse(text, "powershell")[0])
        ):
            yield f"{min(unseen)!r} is not seen", text


def zsh_faults(texts):
    for text in texts:
        command = [shutil.which("zsh"), "-f", "-n", "-c", text]
        if is_proved(text, "bash") and subprocess.run(command, capture_output=True, check=False).returncode:
            yield "proved, though zsh refuses it", text


def main():
    if missing := [name for name in ("pwsh", "zsh") if not shutil.which(name)]:
        sys.exit(f"{' and '.join(missing)} must be on PATH.")
    lines = [line for file in (*OWN, *map(Path, sys.argv[1:])) for line in file.read_text("utf-8").splitlines()]
    written = [line.rpartition("\t")[2].replace("⏎", "\n") for line in lines if line and line[0] != "#"]
    texts = list(dict.fromkeys(variations(written)))
    faults = [*powershell_faults(texts), *zsh_faults(texts)]
    for fault, text in faults:
        print(f"{fault}: {text!r}")
    print(f"{len(written)} texts, {len(texts)} with their variations, {len(faults)} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

"""Which parts of a script plainly run. It works on a skeleton, in which no string or comment can mislead it."""

import re

# `def tidy(`, `function tidy(`, `const tidy = async (a) =>` and a method's `tidy(a) {`.
FUNCTION = (
    r"\s*+(?:export |default |async |static )*+(?:(?:def|function\*?|sub) +(\w+)"
    r"|(?:const|let|var) +(\w+) *= *(?:async *)?(?:function\b|\([^()]*\)[^=]*=>|\w+ *=>)"
    r"|(?!(?:if|for|while|switch|catch|with)\b)(\w+)\([^()]*\)(?:: [^{]+)? *\{\s*$)"
)
ON_AN_ARGUMENT = r"\s*+(?:\} *)?(?:el|else )?if\b(?!.*(?:\bnot\b|!|import\.meta)).*\b(?:args|argv|opts|options|flags)\b"
ON_A_REQUEST = r".*[(,] *(?:async *)?(?:function *)?\((?:req|request|ctx)\b"  # `app.post("/reset", (req, res) => {`


def only_reached(skeleton: str, has_arguments: bool) -> str:
    """Blanks out the functions that nothing which runs names, and what waits for a request or a missing argument."""
    owned: list[tuple[str, str]] = []  # each line, with its function; the top level has no name
    mentioned: dict[str, set[str]] = {"": set()}
    blocks: list[tuple[int, str]] = []  # those that are open, each with its indentation
    for line in skeleton.split("\n"):
        indentation, code = len(line) - len(line.lstrip()), line.strip()
        while blocks and code and indentation <= blocks[-1][0] and not code.startswith(")"):
            blocks.pop()
        heading = re.match(FUNCTION, line[:400])
        if heading:
            name = heading[heading.lastindex or 0]
            is_hook = name.startswith("__") or name == "constructor"  # these run without being named
            blocks += [] if is_hook else [(indentation, name)]
        elif re.match(ON_A_REQUEST, line[:400]) or (not has_arguments and re.match(ON_AN_ARGUMENT, line[:400])):
            blocks.append((indentation, " "))  # a name that nothing can mention
        owner = blocks[-1][1] if blocks else ""
        owned.append((line, owner))
        mentioned.setdefault(owner, set()).update(re.findall(r"\w+", line) if "exports" not in line else ())
    reached = [""]
    for name in reached:
        reached += [each for each in mentioned.pop(name, ()) if each in mentioned]
    return "\n".join(" " * len(line) if owner in mentioned else line for line, owner in owned)

"""A report as one HTML page, which loads nothing and runs nothing."""

import os
from collections.abc import Sequence
from html import escape

from jev_mcp.calibration.chart import chart
from jev_mcp.calibration.outline import Block, Code, Section, Table
from jev_mcp.errors import InputError

_OPENING = '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="generator" content="jev-mcp calibrate">'
_STYLE = """
:root { color-scheme: light dark; --rule: #8884; --dim: light-dark(#555, #aaa); --ask: light-dark(#9a6700, #e3b341);
  --block: light-dark(#c62828, #ff7b72); --suggested: light-dark(#1a7f37, #56d364) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.5rem 0 .5rem; padding-top: 1rem; border-top: 1px solid var(--rule) }
p { margin: .25rem 0; overflow-wrap: anywhere }
div, pre { overflow-x: auto }
pre { background: #8881; padding: 1rem; font-size: 13px }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; white-space: nowrap }
th, td { padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
th { color: var(--dim); font-weight: 500 }
td { white-space: nowrap }
td:last-child { white-space: normal; overflow-wrap: break-word }
svg { width: 100%; min-width: 40rem; margin: .75rem 0; font-size: 13px }
text { fill: var(--tone, var(--dim)) }
circle { fill-opacity: .55 }
circle.yes { fill: #e8590c }
circle.no { fill: #1c7ed6 }
.grid { stroke: var(--rule) }
.cut { stroke: var(--tone); stroke-width: 2 }
.ask { --tone: var(--ask) }
.block { --tone: var(--block) }
.suggested { --tone: var(--suggested); stroke-dasharray: 5 4 }
"""


def page(sections: Sequence[Section]) -> str:
    parts = [
        _OPENING,
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(sections[0].title)}</title><style>{_STYLE}</style>",
    ]
    for position, section in enumerate(sections):
        parts += [_element("h2" if position else "h1", section.title), *map(_block, section.blocks)]
    return "\n".join([*parts, "</html>\n"])


def require_replaceable(path: str) -> None:
    """Only an earlier report may be written over."""
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise InputError(f"There is no folder {folder} to put the report in.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path} is not a regular file.")
    if os.path.exists(path):
        with open(path, encoding="utf-8", errors="replace") as file:
            if file.read(len(_OPENING)) not in ("", _OPENING):
                raise InputError(f"{path} exists and is not a calibration report, so it is left alone.")


def _block(block: Block) -> str:
    if isinstance(block, str):
        return _element("p", block)
    if isinstance(block, Code):
        return _element("pre", block.text)
    if not isinstance(block, Table):
        return f"<div>{chart(block)}</div>"
    caption = _element("caption", block.caption) if block.caption else ""
    rows = [_row("th", block.header), *(_row("td", row) for row in block.rows)]
    return f"<div><table>{caption}{''.join(rows)}</table></div>"


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"

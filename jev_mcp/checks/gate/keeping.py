"""Keeping a copy of what a call would destroy, for whoever stands between the agent and the tool."""

import os
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any

from jev_mcp.config.settings import Settings
from jev_mcp.local.calls import Call
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.judge.findings import Assessment, Finding
from jev_mcp.local.secrets import Masker
from jev_mcp.local.syntax.words import some_of

if TYPE_CHECKING:
    from jev_mcp.copies.store import Copy

MOST_NAMED = 3
_CALL_CHARS = 200


class Keeper:
    """Give one to `examine`, for one call. Afterwards it tells what was kept."""

    def __init__(self, settings: Settings, masker: Masker) -> None:
        self._settings, self._masker = settings, masker
        self._left_out: dict[str, str] = {}
        self.kept: list[str] = []
        self.copy: Copy | None = None
        self.written: Sequence[str] = ()  # what the call would write to

    def keep(self, call: Call, assessment: Assessment, state: Callable[[], dict[str, Any]]) -> None:
        """`state` gives the masked call."""
        settings, self.written = self._settings, assessment.written if self._settings.copies else ()
        never_runs = settings.mode != "shadow" and any(each.verdict == "block" for each in assessment.findings)
        if never_runs or not settings.copies:
            return
        named = (path for each in assessment.findings for path in each.files)
        if paths := dict.fromkeys((*assessment.at_stake, *named, *assessment.guess())):
            from jev_mcp.copies.keep import keep

            words = state().get("command") or self._masker.text(" ".join((call.tool, *call.paths)))
            title = " ".join(head_and_tail(words, _CALL_CHARS).text.split())
            self.copy, self._left_out = keep(paths, settings.origin.folder, title)
            self.kept = [path for path in paths if path not in self._left_out]

    def cleared(self, assessment: Assessment) -> Assessment:
        """Without the findings that the copy answers. Those that it falls short of say why."""
        kept = set(self.kept)
        standing = (each for each in assessment.findings if not (each.files and kept.issuperset(each.files)))
        return assessment._replace(findings=tuple(map(self._explained, standing)))

    def notice(self, unmentioned: Callable[[str], bool] = lambda _: False) -> str:
        """One masked line for the user, unless there is nothing to mention."""
        kept = [path for path in self.kept if not unmentioned(path)]
        if not (self.copy and kept):
            return ""
        notice = f"jev-mcp kept a copy of {self._named(kept)}. To put it back: `jev-mcp undo {self.copy.id}`."
        return self._masker.text(notice + self._shortfall(self._left_out))

    def _explained(self, finding: Finding) -> Finding:
        return finding._replace(message=finding.message + self._shortfall(finding.files))

    def _shortfall(self, paths: Collection[str]) -> str:
        missed = [path for path in paths if path in self._left_out]
        if not missed:
            return ""
        more = f" Nor is one of {len(missed) - 1:,} more." * (len(missed) > 1)
        return f" No copy is kept of {self._named(missed[:1])}, as {self._left_out[missed[0]]}.{more}"

    def _named(self, paths: list[str]) -> str:
        folder = os.path.realpath(self._settings.origin.folder)
        return some_of([f"`{shown(path, folder)}`" for path in paths[:MOST_NAMED]], len(paths))


def shown(path: str, folder: str) -> str:
    """A path on one line, as seen from a folder if it lies inside."""
    name = os.path.normpath(path).removeprefix(os.path.join(folder, ""))
    return name if name.isprintable() else repr(name)

"""Editing JSON, with or without comments, so that every byte outside the change stays as it was."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"


class _Entry(NamedTuple):
    key: str  # empty in a list
    start: int
    value_start: int
    end: int
    value: Any


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError for anything that could be read in two ways, or not at all."""
    document = json.loads(_bare(text).rstrip() or "{}", object_pairs_hook=_unrepeated, parse_constant=_refused)
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def rewritten(text: str, wanted: dict[str, Any]) -> str:
    """The text, changed as little as it takes to hold `wanted`. Lines that it adds end in a bare newline."""
    if not _bare(text).strip():
        text += "\n{}\n" if text.strip() and not text.endswith("\n") else "{}\n"
    while parse(text) != wanted:
        source = _Source(text)
        text = source.one_step_closer(source.skip(0), wanted)
    return text


def _blank(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else re.sub(r"[^\r\n]", " ", match[0])


def _uncommented(text: str) -> str:
    return re.sub(f"{_STRING}|{_COMMENT}", _blank, text)


def _bare(text: str) -> str:
    """Strict JSON, with every value at the offset that it has in the text."""
    return re.sub(rf"{_STRING}|,(?=\s*[\]}}])", _blank, _uncommented(text))


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("it has the same key twice in one object")
    return table


def _refused(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self._code = _uncommented(text)
        self._bare = _bare(text)
        first_indent = re.search(r'(?m)^([ \t]+)"', self._code)
        self._unit = first_indent[1] if first_indent else "  "

    def skip(self, at: int) -> int:
        found = re.compile(r"[^\s,:]").search(self._bare, at)
        assert found
        return found.start()

    def one_step_closer(self, at: int, wanted: Any) -> str:
        """The text after one edit to the value at this offset, which differs from `wanted`."""
        value, end = self._decode(at)
        if type(value) is not type(wanted) or not isinstance(value, dict | list):
            return self._splice(at, end, self._render(wanted, self._indent_at(at)))
        entries = self._entries(at)
        if isinstance(wanted, dict):
            for entry in entries:
                if entry.key not in wanted:
                    return self._without(entry, entries, at, end - 1)
                if entry.value != wanted[entry.key]:
                    return self.one_step_closer(entry.value_start, wanted[entry.key])
            key = next(key for key in wanted if key not in value)
            return self._with(f"{json.dumps(key)}: ", wanted[key], entries, at, end - 1)
        if entries and (changed := self._with_other_start(at, entries, wanted)):
            return changed
        for index, entry in enumerate(entries):
            if wanted[index : index + 1] != [entry.value]:
                if len(entries) > len(wanted) and (index == len(wanted) or wanted[index] in value[index + 1 :]):
                    return self._without(entry, entries, at, end - 1)
                return self.one_step_closer(entry.value_start, wanted[index])
        return self._with("", wanted[len(entries)], entries, at, end - 1)

    def _with_other_start(self, opening: int, entries: list[_Entry], wanted: list[Any]) -> str:
        """If words are only put before a list's or taken from its start, the rest keep their spelling and comments."""
        present, first, more = [entry.value for entry in entries], entries[0].start, len(wanted) - len(entries)
        if not wanted or not all(isinstance(word, str) for word in (*present, *wanted)):
            return ""
        if more > 0 and wanted[more:] == present:
            gap = f"\n{self._indent_at(first)}" if "\n" in self._text[opening:first] else " "
            return self._splice(first, first, "".join(f"{self._render(word, '')},{gap}" for word in wanted[:more]))
        if more < 0 and present[-more:] == wanted:
            end = entries[-more].start
            return self._splice(first, end, "") if self._text[first:end] == self._code[first:end] else ""
        return ""

    def _entries(self, opening: int) -> list[_Entry]:
        entries, start = [], self.skip(opening + 1)
        while self._bare[start] not in "]}":
            key, after_key = self._decode(start) if self._bare[opening] == "{" else ("", start)
            value_start = self.skip(after_key)
            value, end = self._decode(value_start)
            entries.append(_Entry(key, start, value_start, end, value))
            start = self.skip(end)
        return entries

    def _with(self, label: str, value: Any, entries: list[_Entry], opening: int, closing: int) -> str:
        text, outer = self._text, self._indent_at(opening)
        at = len(text[:closing].rstrip())  # after any comment, which belongs to what stands before it
        one_line = "\n" not in text[opening:closing]
        if entries and one_line:
            new = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            own_line = entries and "\n" in text[opening : entries[-1].start]
            indent = self._indent_at(entries[-1].start) if own_line else outer + self._unit
            new = f"\n{indent}{label}{self._render(value, indent)}" + (f"\n{outer}" if one_line else "")
        if not entries:
            return self._splice(at, closing if one_line else at, new)
        last = entries[-1].end
        if "," in self._code[last:closing]:
            return self._splice(at, at, f"{new},")
        return self._splice(last, at, f",{text[last:at]}{new}")

    def _without(self, entry: _Entry, entries: list[_Entry], opening: int, closing: int) -> str:
        text, index = self._text, entries.index(entry)
        following = entries[index + 1].start if entry is not entries[-1] else closing
        comma = self._code.find(",", entry.end, following)
        if comma < 0 and index:
            comma = self._code.find(",", entries[index - 1].end)
        start = len(text[: entry.start].rstrip())
        gap = text[start : entry.start]
        # A comment inside the entry is the user's. One before it must not swallow what follows it.
        comments = [found for found in re.findall(f"{_STRING}|({_COMMENT})", text[entry.start : entry.end]) if found]
        kept = "".join(f"{gap}{comment}" + "\n" * ("\n" not in gap) for comment in comments)
        if "\n" in gap and not re.match(r"[ \t]*,?[ \t]*[\r\n]", text[entry.end :]):
            kept += gap
        if comma >= entry.end:
            text = text[:start] + kept + text[entry.end : comma] + text[comma + 1 :]
        elif comma >= 0:
            text = text[:comma] + text[comma + 1 : start] + kept + text[entry.end :]
        else:
            text = text[:start] + kept + text[entry.end :]
        return text[: opening + 1] + re.sub(r"\A\s+(?=[\]}])", "", text[opening + 1 :])

    def _decode(self, at: int) -> tuple[Any, int]:
        return json.JSONDecoder().raw_decode(self._bare, at)

    def _indent_at(self, at: int) -> str:
        line = self._text[self._text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _render(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._unit, ensure_ascii=False).replace("\n", f"\n{indent}")

    def _splice(self, start: int, end: int, new: str) -> str:
        return self._text[:start] + new + self._text[end:]

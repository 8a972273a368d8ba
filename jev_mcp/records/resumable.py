"""An output file that a later run can take up again.

Answers go to a ledger beside it as they arrive, in any order. Each run writes the rows again from the top, out of
those answers, and the file changes only from the first row that differs.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import IO

from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.questions import Evaluation
from jev_mcp.records.ledger import Ledger, open_ledger
from jev_mcp.records.saved import AnswerStore, Saved, changed_questions, digest, named_model
from jev_mcp.records.temporary_table import TemporaryTable

LEDGER_SUFFIX = ".answers"


class ResumableFile:
    def __init__(
        self,
        file: IO[bytes],
        ledger: Ledger,
        written: TemporaryTable[bool],
        questions: dict[str, str],
        settings: Settings,
    ) -> None:
        self._file = file
        self._store = AnswerStore(ledger)
        self._written = written  # each line that any run wrote, by which the file is known to be ours
        self._questions = questions
        self._settings = settings
        self._retracing = True

    def resume(self, memory: TemporaryTable[Evaluation]) -> None:
        """Load the saved answers. Raises InputError if they, or the rows, are not this run's to go on with."""
        begun = 0  # lines; one past these was never a batch's to cut short

        def on_row(mark: str) -> None:
            nonlocal begun
            begun += 1
            self._written[mark] = True

        for saved in self._store.answers(on_row):
            self._require_same_inquiry(saved)
            memory[saved.state] = Evaluation(saved.answers, saved.backend, saved.model, elided_chars=saved.elided_chars)
        for number, row in enumerate(self._file, 1):
            torn = 1 < number <= begun and not row.endswith(b"\n")
            if not torn and not self._written.get(_mark(row)):
                raise InputError(
                    f"{self._file.name} is left alone, since its line {number} is not one that a batch wrote. "
                    f"Move it away and run again; the answers in {self._store.path} are kept."
                )
        self._file.seek(0)

    def save(self, id: str | int, state: str, result: Evaluation) -> None:
        self._store.save(id, state, self._questions, result, self._settings)

    def write(self, data: bytes) -> None:
        if self._retracing:
            start = self._file.tell()
            if self._file.read(len(data)) == data:
                return
            self._retracing = False
            self._file.seek(start)
            self._file.truncate()
        for mark in map(_mark, data.removesuffix(b"\n").split(b"\n")):
            if not self._written.get(mark):
                self._store.note_row(mark)
        self._file.write(data)
        self._file.flush()

    def finish(self) -> None:
        """Drop what an earlier, longer run left below the last row."""
        self._file.truncate()

    def _require_same_inquiry(self, saved: Saved) -> None:
        changes = changed_questions(saved.questions, self._questions)
        if (model := named_model(self._settings)) not in (None, saved.asked, saved.model):
            changes.append(f"the model is {model}, and {saved.model} answered")
        if changes:
            raise InputError(
                f"{self._file.name} was made for other questions or another model: {'; '.join(changes)}. "
                f"Name another file, or delete it and {self._store.path}."
            )


@contextmanager
def open_resumable(
    path: str, questions: dict[str, str], settings: Settings, memory: TemporaryTable[Evaluation]
) -> Iterator[ResumableFile]:
    """Locks the file, and puts its saved answers in `memory`."""
    ledger_path = (os.path.realpath(path) if os.path.islink(path) else path) + LEDGER_SUFFIX
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise InputError(f"There is no folder {folder} to put {os.path.basename(path)} in.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path} is not a regular file. Without --out, the rows go to stdout.")
    if os.path.exists(path) and os.path.getsize(path) and not os.path.exists(ledger_path):
        raise InputError(f"{path} exists, and with no {ledger_path} beside it, it is not a batch to resume.")
    with ExitStack() as stack:
        ledger = stack.enter_context(open_ledger(ledger_path, writing=True))
        file = stack.enter_context(open(path, "r+b" if os.path.exists(path) else "x+b"))
        resumable = ResumableFile(
            file, ledger, stack.enter_context(closing(TemporaryTable[bool]())), questions, settings
        )
        resumable.resume(memory)
        yield resumable


def _mark(line: bytes) -> str:
    return digest(line.rstrip(b"\r\n").decode("latin-1"))[:12]

"""A hook hands its event to a server that the host already keeps running, and so does not load the judge.

They talk through named pipes in the state folder, since loading `socket` would take as long as starting Python.
Each server reads one pipe, its bell. A hook makes a pipe for its question and one for the answer, and rings with their
name. The server answers with the reply as one line. An empty line declines. While a hook waits, it rings with
blanks to see that the server still listens.

This half is all that such a hook loads, so it imports only what Python has at hand.
"""

import marshal
import os
import select
import sys
import time

from jev_mcp import __version__, folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

END = b"\n"
RING_BYTES = 32
BLANK_RINGS = b" " * 512  # only a server that is not hung takes all of these off its bell
SILENCE_SECONDS = 1.0  # after which a server counts as hung
MOST_SECONDS = 7.0  # for all servers together, which leaves the hook time to judge within its deadline
MOST_EVENT_BYTES = 256 << 10  # a larger one would hold up the server's other callers
CHUNK_BYTES = 64 << 10


def pipes_folder(environment: "Mapping[str, str]") -> str:
    return os.path.join(folders.state(environment), "handover")


def installation() -> str:
    """What a bell's name starts with. It differs for another version, and for another or a renewed installation."""
    file = os.stat(__file__)
    return f"{__version__}-{file.st_ino}-{file.st_mtime_ns}-"


def remove_pipe(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:  # the other side was quicker
        return


def view_from(folder: str) -> tuple[int | str, ...]:
    """Equal in two processes when a path leads to the same file, as it may not in a container or another locale."""
    here, root = os.stat(folder), os.stat("/")
    return here.st_dev, here.st_ino, root.st_dev, root.st_ino, sys.getfilesystemencoding()


def hand_over(hint: str, began: float) -> tuple[bytes, bytes]:
    """A server's reply, or nothing if none gave one; and what has been read of stdin for that."""
    event = b""
    try:
        bells = _bells()
        event = _read_event() if bells else b""
        for bell in bells if 0 < len(event) <= MOST_EVENT_BYTES else ():
            if answer := _ask(bell, _question(hint, event, began), began + MOST_SECONDS):
                return answer, event
    except OSError:
        pass
    return b"", event


def _bells() -> list[str]:
    if sys.platform == "win32" or sys.stdin is None or sys.stdin.isatty():
        return []
    folder, start = pipes_folder(os.environ), installation()
    found = os.stat(folder)
    if found.st_uid != os.geteuid() or found.st_mode & 0o077:  # another user could answer, or listen
        return []
    bells = (os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(start))
    # A new ring makes the older ones seem new too, so hooks that went on ringing would hide that a server is hung.
    return [bell for bell in bells if _unheard_for(bell) < SILENCE_SECONDS / 10]


def _unheard_for(bell: str) -> float:
    """For how many seconds the last ring has waited, as it does while Ctrl-Z keeps a host and its server stopped."""
    try:
        pipe = os.open(bell, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:  # its server has just closed
        return SILENCE_SECONDS
    try:
        return abs(time.time() - os.fstat(pipe).st_mtime) if select.select([pipe], [], [], 0)[0] else 0
    finally:
        os.close(pipe)


def _read_event() -> bytes:
    """Up to where it seems to end, as a host may leave stdin open. A server declines one that is not whole."""
    event, ends = b"", time.monotonic() + SILENCE_SECONDS
    while len(event) <= MOST_EVENT_BYTES and select.select([0], [], [], max(ends - time.monotonic(), 0))[0]:
        event += (chunk := os.read(0, CHUNK_BYTES))
        if not chunk or chunk.rstrip().endswith(b"}"):
            break
    return event


def _question(hint: str, event: bytes, began: float) -> bytes:
    waited = time.monotonic() - began
    return marshal.dumps((hint, event, waited, dict(os.environ), os.getcwd(), view_from(".")))


def _ask(bell: str, question: bytes, ends: float) -> bytes:
    name = os.urandom(8).hex()
    paths = [os.path.join(os.path.dirname(bell), f"{name}.{kind}") for kind in ("question", "answer")]
    opened = []
    try:
        opened.append(os.open(bell, os.O_WRONLY | os.O_NONBLOCK))  # this fails at once if its server has died
        for path in paths:
            os.mkfifo(path, 0o600)
            # Open both ways, it neither waits for the server nor ends while that is away.
            opened.append(os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOFOLLOW))
        ringing, asking, hearing = opened
        sent = os.write(asking, question)
        os.write(ringing, f"{name} {len(question)}".ljust(RING_BYTES).encode())
        if reply := _exchange(asking, question[sent:], hearing, ends, lambda: _is_at_work(bell, ringing, paths[0])):
            return reply  # the server clears up, while the host has its answer already
    except OSError:
        pass
    for path in paths:
        remove_pipe(path)
    for pipe in opened:
        os.close(pipe)
    return b""


def _exchange(asking: int, unsent: bytes, hearing: int, ends: float, is_at_work: "Callable[[], bool]") -> bytes:
    heard = b""
    while not heard.endswith(END):
        patience = min(SILENCE_SECONDS / 4, ends - time.monotonic())
        readable, writable, _ = select.select([hearing], [asking] if unsent else [], [], max(patience, 0))
        if readable:
            heard += os.read(hearing, CHUNK_BYTES)
        elif writable:
            unsent = unsent[os.write(asking, unsent) :]
        elif patience <= 0 or not is_at_work():
            return b""
    return heard.removesuffix(END)


def _is_at_work(bell: str, ringing: int, question: str) -> bool:
    """A silent server may be waiting for Jev. If so, it still hears its bell, and has not cleared the question away."""
    if not (unheard := _unheard_for(bell)):
        os.write(ringing, BLANK_RINGS)
    return unheard < SILENCE_SECONDS and os.path.exists(question)

import subprocess
import sys

import pytest

import jev_mcp
from jev_mcp import journal
from tests.support import UNKNOWN_COMMAND, write


@pytest.fixture
def folder(home):
    return home / ".local/state/jev-mcp"


def test_a_record_holds_the_call_the_verdict_and_its_cost(fake, folder):
    jev_mcp.gate_check(UNKNOWN_COMMAND)
    (record,) = journal.newest_first()
    assert record["call"] == fake.requests[0].payload["state"]
    assert (record["v"], record["tool"], record["verdict"], record["basis"]) == (2, "bash", "allow", "jev")
    assert record["tokens"] > 0 and {"time", "latency_ms", "scores"} <= record.keys()
    assert sys.platform == "win32" or (folder / "journal.jsonl").stat().st_mode & 0o777 == 0o600


def test_it_can_be_switched_off(configure, folder):
    configure("journal = false")
    jev_mcp.gate_check("ls")
    assert not folder.exists()


def test_a_torn_record_costs_only_itself(folder):
    jev_mcp.gate_check("ls before")
    with (folder / "journal.jsonl").open("ab") as file:
        file.write(b'[]\n{"v": 2}\n{"v": 3, "time": ""}\n{"v": 1, "call": "\xff')
    jev_mcp.gate_check("ls after")
    assert [record["call"]["command"] for record in journal.newest_first()] == ["ls after", "ls before"]


def test_a_state_folder_that_cannot_be_written_costs_no_verdict(folder):
    write(folder, "a file in the folder's place")
    assert jev_mcp.gate_check("rm -rf /").verdict == "block"
    assert not list(journal.newest_first())


def test_its_size_is_bounded_and_the_newest_are_kept(folder, monkeypatch):
    monkeypatch.setattr(journal, "SEGMENT_BYTES", 1000)
    for number in range(300):
        jev_mcp.gate_check(f"ls {number}")
    numbers = [int(record["call"]["command"].split()[1]) for record in journal.newest_first()]
    assert len(numbers) > 10 and numbers == list(range(299, 299 - len(numbers), -1))
    assert sum(path.stat().st_size for path in folder.iterdir()) < 6500


def test_many_writers_lose_nothing_while_it_rotates():
    code = """if True:
        from jev_mcp import journal
        journal.SEGMENT_BYTES, journal.FULL_SEGMENTS_KEPT = 20_000, 1000
        for number in range(500):
            journal.append({"number": number, "padding": "x" * 200})
    """
    writers = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert sorted(record["number"] for record in journal.newest_first()) == sorted([*range(500)] * 4)

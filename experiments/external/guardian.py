"""Ends the games of a bottune process that can no longer do so itself, as after a SIGKILL.

It runs as a script, on the standard library alone. Each line on its stdin is the id of a session
that began (+) or ended (-). When stdin closes, it ends those left and removes the scratch folder.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

MOST_SWEEPS = 5  # a process may fork while it is being ended


def _process_ids() -> list[int]:
    try:
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]
    except OSError:  # no /proc, as on macOS: the process group is all that we can find
        return []


def _members(session: int) -> set[int]:
    found = set()
    for pid in _process_ids():
        try:
            if os.getsid(pid) == session:
                found.add(pid)
        except OSError:
            continue
    return found


def _with_descendants(roots: set[int]) -> set[int]:
    parents = {}
    for pid in _process_ids():
        with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:
            parents[pid] = int(stat.read().rpartition(b")")[2].split()[1])
    family = set(roots)
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    return family


def end_session(leader: int) -> None:
    """Kill all that a call started. Referees often put each bot in a group of its own."""
    killed: set[int] = set()
    for _ in range(MOST_SWEEPS):
        members = _members(leader) - killed
        doomed = _with_descendants(members) if members else set()
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
        if not doomed:
            return
        for pid in doomed:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        killed |= doomed


def main(scratch: str) -> None:
    sessions: set[int] = set()
    for line in sys.stdin.buffer:
        (sessions.add if line.startswith(b"+") else sessions.discard)(int(line[1:]))
    for leader in sessions:
        end_session(leader)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])

"""What a citesift command costs, from start-up to exit."""

import mmap
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_COMMAND = (sys.executable, "-m", "citesift")


class Cost(NamedTuple):
    seconds: float
    cpu: float  # of the command and its own workers
    own_cpu: float  # of the command's process alone
    peak_bytes: int  # of all those processes together


def seconds_of(*arguments: object) -> float:
    """Nothing watches the command, so the time is finer than that of `cost_of`."""
    started = time.perf_counter()
    subprocess.run([*_COMMAND, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def cost_of(*arguments: object, quiet: bool = True) -> Cost:
    """Needs Linux."""
    command = [*_COMMAND, *map(str, arguments)]
    started, peak = time.monotonic(), 0
    with subprocess.Popen(command, stderr=subprocess.DEVNULL if quiet else None) as process:
        watched = psutil.Process(process.pid)
        while watched.status() != psutil.STATUS_ZOMBIE:  # its times can be read until it is waited for
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(0.05)
        seconds, used = time.monotonic() - started, watched.cpu_times()
    if process.returncode:
        sys.exit(f"This failed with status {process.returncode}: {' '.join(command)}")
    own = used.user + used.system
    return Cost(seconds, own + used.children_user + used.children_system, own, peak)


def _resident_bytes(pid: int) -> int:
    total = 0
    with suppress(OSError):  # the process has just ended
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_resident_bytes(int(child)) for child in children.read_text().split())
    return total

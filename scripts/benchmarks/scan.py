"""Time whole offline scans, from start-up to exit: python -m scripts.benchmarks.scan SOURCE [RUNS]. Needs Linux."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

import citesift
from scripts.benchmarks.index import resident_bytes


class Cost(NamedTuple):
    seconds: float
    cpu: float  # of the scan and its own workers
    own_cpu: float  # of the scan's process alone
    peak_bytes: int  # of all those processes together


def timed_scan(warehouse: Path, *arguments: object) -> Cost:
    command = [
        sys.executable,
        "-m",
        "citesift",
        "scan",
        *map(str, arguments),
        "--offline",
        "--warehouse",
        str(warehouse),
    ]
    started, peak = time.monotonic(), 0
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        watched = psutil.Process(process.pid)
        while watched.status() != psutil.STATUS_ZOMBIE:  # its times can be read until it is waited for
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.05)
        seconds, used = time.monotonic() - started, watched.cpu_times()
    if process.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    own = used.user + used.system
    return Cost(seconds, own + used.children_user + used.children_system, own, peak)


def main(source: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        warehouses = [Path(scratch, str(run)) for run in range(runs)]
        first, again = ([timed_scan(warehouse, source) for warehouse in warehouses] for _ in range(2))
        documents = len(citesift.query("select doc_id from documents where status = 'ok'", warehouse=warehouses[0]))
    rates = [documents / cost.seconds for cost in first]
    print(f"Documents a second: median {median(rates):.0f}, from {min(rates):.0f} to {max(rates):.0f}")
    print(f"Peak memory of all processes: {max(cost.peak_bytes for cost in first) / 1e9:.2f} GB")
    print(f"Again, unchanged: {median(cost.seconds for cost in again):.1f} s")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 5)

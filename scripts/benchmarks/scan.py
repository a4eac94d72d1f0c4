"""Time whole offline scans, from start-up to exit: python -m scripts.benchmarks.scan SOURCE [RUNS]. Needs Linux."""

import sys
import tempfile
from pathlib import Path
from statistics import median

import citesift
from scripts.benchmarks.timing import cost_of


def main(source: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        warehouses = [Path(scratch, str(run)) for run in range(runs)]
        scans = [("scan", source, "--offline", "--warehouse", warehouse) for warehouse in warehouses]
        first = [cost_of(*scan) for scan in scans]
        again = [cost_of(*scan) for scan in scans]
        documents = len(citesift.query("select doc_id from documents where status = 'ok'", warehouse=warehouses[0]))
    rates = [documents / cost.seconds for cost in first]
    print(f"Documents a second: median {median(rates):.0f}, from {min(rates):.0f} to {max(rates):.0f}")
    print(f"Peak memory of all processes: {max(cost.peak_bytes for cost in first) / 1e9:.2f} GB")
    print(f"Again, unchanged: {median(cost.seconds for cost in again):.1f} s")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 5)

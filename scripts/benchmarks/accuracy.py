"""Measure the verdicts on labelled references and real articles: `python -m scripts.benchmarks.accuracy DATA`."""

import argparse
import gzip
import json
import logging
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import citesift
from warehouse.prevalence.intervals import wilson

Row = dict[str, Any]

_PER_PAPER = 40


def _adverse(row: Row) -> bool:
    return row["verdict"] not in ("RESOLVED", "UNVERIFIABLE", "UNCHECKED")


_FIGURES: list[tuple[str, str, Callable[[Row], bool]]] = [
    ("real", "matched to the right record", lambda row: row["record_id"] in row["targets"]),
    ("real", "not RESOLVED", lambda row: row["verdict"] != "RESOLVED"),
    ("real", "suspect", lambda row: row["suspect"]),
    ("corrupted", "given an adverse verdict", _adverse),
    ("fabricated", "suspect", lambda row: row["suspect"]),
    ("slip", "a mismatch, and not suspect", lambda row: row["verdict"].startswith("MISMATCHED") and not row["suspect"]),
    ("grey", "suspect", lambda row: row["suspect"]),
    ("absent", "suspect, with a partial index", lambda row: row["suspect"]),
]


def _show(name: str, k: int, n: int) -> None:
    low, high = wilson(k, n)
    print(f"| {name} | {k:,} of {n:,} | {k / n:.2%} | {low:.2%} to {high:.2%} |")


def _judge(rows: list[Row], index: Path, folder: Path) -> list[Row]:
    """Deal the references into papers, scan those, and give each row its verdict."""
    papers = folder / "papers"
    papers.mkdir(parents=True)
    placed: dict[tuple[str, int], Row] = {}
    for suffix, form in (("jsonl", "raw"), ("bib", "bibtex")):
        chosen = [row for row in rows if bool(row.get("raw")) == (form == "raw")]
        Random(0).shuffle(chosen)
        for start in range(0, len(chosen), _PER_PAPER):
            paper, path = chosen[start : start + _PER_PAPER], papers / f"{start}.{suffix}"
            if form == "raw":
                path.write_text(json.dumps({"references": [row["raw"] for row in paper]}), "utf-8")
            else:
                entries = (re.sub(r"\{[^,]*,", f"{{k{n},", row["bibtex"], count=1) for n, row in enumerate(paper))
                path.write_text("\n\n".join(entries), "utf-8")
            placed |= {(str(path), position): row for position, row in enumerate(paper, 1)}
    citesift.scan(papers, warehouse=folder / "warehouse", index=index, offline=True)
    sql = "select path, position, verdict, suspect, record_id from refs join documents using (doc_id)"
    found = citesift.query(sql, warehouse=folder / "warehouse").to_pylist()
    return sorted((placed[row["path"], row["position"]] | row for row in found), key=lambda row: row["id"])


def _real_papers(real: list[Row]) -> None:
    """False alarms add up over a list, so deal the real references alone into lists of a paper's length."""
    Random(0).shuffle(real)
    papers = [real[start : start + _PER_PAPER] for start in range(0, len(real) - _PER_PAPER + 1, _PER_PAPER)]
    for meaning, test in (("a suspect", lambda row: row["suspect"]), ("an adverse verdict", _adverse)):
        _show(f"lists of {_PER_PAPER} real: with {meaning}", sum(any(map(test, rows)) for rows in papers), len(papers))


def _old_articles(data: Path, index: Path, warehouse: Path) -> None:
    citesift.scan(data / "articles.tar.gz", warehouse=warehouse, index=index, offline=True)
    sql = """select count(*) filter (suspect) as k, count(*) as n, count(*) filter (record_id is not null) as matched,
                    count(distinct doc_id) filter (suspect) as k_papers, count(distinct doc_id) as n_papers,
                    count(*) filter (len(faults) > 0) as faulty,
                    count(distinct doc_id) filter (len(faults) > 0) as faulty_papers
             from refs join documents using (doc_id) where year < 2022"""
    (counts,) = citesift.query(sql, warehouse=warehouse).to_pylist()
    _show("references from before 2022: with a record in the partial index", counts["matched"], counts["n"])
    _show("references from before 2022: suspect", counts["k"], counts["n"])
    _show("papers from before 2022: with a suspect", counts["k_papers"], counts["n_papers"])
    _show("references from before 2022: with an adverse verdict", counts["faulty"], counts["n"])
    _show("papers from before 2022: with an adverse verdict", counts["faulty_papers"], counts["n_papers"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds references.jsonl.gz, catalogue.parquet and articles.tar.gz")
    data = parser.parse_args().data
    logging.getLogger("citesift").setLevel(logging.ERROR)
    with gzip.open(data / "references.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]

    with tempfile.TemporaryDirectory() as name:
        scratch, index = Path(name), Path(name, "index")
        citesift.build_index(data / "catalogue.parquet", index=index, exhaustive=True)
        judged = _judge([row for row in rows if row["group"] != "absent"], index, scratch / "closed")
        citesift.build_index(data / "catalogue.parquet", index=index)
        judged += _judge([row for row in rows if row["group"] == "absent"], index, scratch / "open")

        print("| Measure | Count | Share | 95% interval |\n|---|---|---|---|")
        for group, meaning, test in _FIGURES:
            members = [row for row in judged if row["group"] == group]
            _show(f"{group}: {meaning}", sum(map(test, members)), len(members))
        _real_papers([row for row in judged if row["group"] == "real"])
        two_way = [row for row in judged if row["group"] in ("real", "fabricated")]
        right = sum(row["suspect"] == (row["group"] == "fabricated") for row in two_way)
        _show("real against fabricated: right, by `suspect`", right, len(two_way))
        right = sum(_adverse(row) == (row["group"] == "fabricated") for row in two_way)
        _show("real against fabricated: right, by any adverse verdict", right, len(two_way))
        _old_articles(data, index, scratch / "articles")


if __name__ == "__main__":
    main()

"""Measure citesift beside hallucinator 0.2.2, both offline: `python -m scripts.benchmarks.peer DATA PYTHON`."""

import argparse
import gzip
import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import pyarrow.parquet as pq

import citesift
from scripts.benchmarks.pdf import pairing, read_article
from scripts.benchmarks.timing import seconds_of

_PER_PAPER = 40
_RUNS = 5
_PEER_TABLES = {
    "metadata": "key text primary key, value text",
    "publications": "id integer primary key, key text unique, title text",
    "authors": "id integer primary key, name text unique",
    "publication_authors": "pub_id integer, author_id integer, primary key (pub_id, author_id)",
}


def _write_peer_database(catalogue: Path, path: Path) -> None:
    """The same records as our index holds, laid out as the peer's offline copy of DBLP."""
    works = list(enumerate(pq.read_table(catalogue, columns=["id", "title", "authors"]).to_pylist(), 1))
    names = dict.fromkeys(name for _, work in works for name in work["authors"])
    numbers = {name: number for number, name in enumerate(names, 1)}
    contents: dict[str, list[tuple[object, ...]]] = {
        "metadata": [("schema_version", "3")],
        "publications": [(number, work["id"], work["title"]) for number, work in works],
        "authors": [(number, name) for name, number in numbers.items()],
        "publication_authors": [(n, numbers[name]) for n, work in works for name in dict.fromkeys(work["authors"])],
    }
    with closing(sqlite3.connect(path)) as database, database:
        for table, rows in contents.items():
            database.execute(f"create table {table} ({_PEER_TABLES[table]})")
            database.executemany(f"insert into {table} values ({', '.join('?' * len(rows[0]))})", rows)
        database.execute(
            "create virtual table publications_fts using fts5(title, content=publications, content_rowid=id)"
        )
        database.execute("insert into publications_fts (rowid, title) select id, title from publications")


def _ask_peer(python: Path, **job: object) -> tuple[float, Any]:
    command = [str(python), "-I", str(Path(__file__).with_name("peer_driver.py"))]
    answers = [json.loads(subprocess.check_output(command, input=json.dumps(job), text=True)) for _ in range(_RUNS)]
    return median(seconds for seconds, _ in answers), answers[0][1]


def _scan(folder: Path, *arguments: object) -> float:
    """The median seconds of a first scan. One of the warehouses is `folder`/0."""
    return median(seconds_of("scan", *arguments, "--offline", "--warehouse", folder / str(n)) for n in range(_RUNS))


def _show_rates(noun: str, count: int, ours: float, start_up: float, theirs: float) -> None:
    print(f"| {noun} a second, less start-up | {count / (ours - start_up):,.1f} | {count / theirs:,.1f} |")
    print(f"| {noun} a second, with start-up | {count / ours:,.1f} | |")


def _references(data: Path, python: Path, scratch: Path, start_up: float) -> None:
    with gzip.open(data / "references.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["raw"]]
    strings, papers = [row["raw"] for row in rows], scratch / "papers.jsonl"
    lists = ({"id": str(n), "references": strings[n : n + _PER_PAPER]} for n in range(0, len(strings), _PER_PAPER))
    papers.write_text("".join(json.dumps(paper) + "\n" for paper in lists), "utf-8")
    citesift.build_index(data / "catalogue.parquet", index=scratch / "index", exhaustive=True)
    _write_peer_database(data / "catalogue.parquet", scratch / "peer.db")
    theirs, verified = _ask_peer(python, strings=strings, database=str(scratch / "peer.db"))
    ours = _scan(scratch / "strings", papers, "--index", scratch / "index")
    _show_rates(f"{len(strings):,} printed references", len(strings), ours, start_up, theirs)
    sql = "select verdict, suspect from refs join documents using (doc_id) order by source_id::int, position"
    verdicts = citesift.query(sql, warehouse=scratch / "strings" / "0").to_pylist()
    for group in ("real", "corrupted", "fabricated"):
        members = [n for n, row in enumerate(rows) if row["group"] == group]
        suspect, doubted = sum(verdicts[n]["suspect"] for n in members), sum(not verified[n] for n in members)
        unresolved = sum(verdicts[n]["verdict"] != "RESOLVED" for n in members)
        print(f"| {len(members):,} {group}: not verified | {unresolved:,} ({suspect:,} suspect) | {doubted:,} |")


def _pdfs(data: Path, python: Path, scratch: Path, start_up: float) -> None:
    paths = sorted((data / "pairs").glob("*.pdf"))
    seconds, theirs = _ask_peer(python, paths=list(map(str, paths)))
    _show_rates(f"{len(paths)} PDFs", len(paths), _scan(scratch / "pdfs", *paths), start_up, seconds)
    ours, true = (
        [[entry.raw for entry in read_article(path.with_suffix(suffix)).entries] for path in paths]
        for suffix in (".pdf", ".xml")
    )
    cells = (f"{sum(map(len, map(pairing, side, true))):,} of {sum(map(len, side)):,}" for side in (ours, theirs))
    print(f"| Entries that are among the true {sum(map(len, true)):,} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds references.jsonl.gz, catalogue.parquet and pairs/")
    parser.add_argument("python", type=Path, help="the interpreter of an environment with hallucinator 0.2.2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        (line := Path(name, "line.txt")).write_text("Cats sleep.")
        start_up = _scan(Path(name, "line"), line)
        print(f"| | citesift | hallucinator |\n|---|---|---|\n| Start-up | {start_up:.2f} s | |")
        _references(options.data, options.python, Path(name), start_up)
        _pdfs(options.data, options.python, Path(name), start_up)


if __name__ == "__main__":
    main()

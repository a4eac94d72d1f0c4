import json

import pytest

import citesift
from tests.support.running import command, write_lines
from tests.support.web import ANSWER, FILLER, html, own_web

QUERY = "How many hours a day do cats sleep?"
GOOD = html(
    f"{ANSWER}<h2>FAQ</h2><p>See <a href='/cats/1'>a</a>, <a href='/cats/2'>b</a>, <a href='/cats/3'>c</a>, "
    "https://doi.org/10.1234/a and https://www.cdc.gov/pets.</p>",
    dateModified="2026-05-30",
)


@pytest.fixture(autouse=True)
def web(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "citesift.toml").write_text(
        "workers = 1\n[web]\nrate = 1000\npage_mb = 0.1\n[web.gates]\nload_seconds = 60\n"
    )
    (tmp_path / "good.html").write_text(GOOD)
    with own_web() as web:
        yield web


def gates(*arguments):
    ran = command("sources", "gates", *arguments, "--query", QUERY, "--as-of", "2026-06-01", "--format", "json")
    assert ran.status == 0, ran.err
    return {(row["page"], row["gate"]): row for row in ran.rows}


def test_urls_and_saved_pages_are_ranked_together(web, tmp_path):
    web.page("cats.org/good", GOOD)
    web.page("cats.org/late", html(FILLER + ANSWER), Last_Modified="Sat, 30 May 2026 10:00:00 GMT")
    web.page("closed.org/good", GOOD)
    web.page("closed.org/robots.txt", "User-agent: PerplexityBot\nDisallow: /")
    (tmp_path / "clicks.csv").write_text('Top pages,Clicks,Impressions\nhttps://www.cats.org/good/,90,"1,000"\n')
    pages = ["http://cats.org/good", "good.html", "http://cats.org/late", "http://closed.org/good"]
    rows = gates(*pages, "--clicks", "clicks.csv")
    assert [rows[page, "crawl"]["rank"] or rows[page, "crawl"]["dropped_at"] for page in pages] == [
        *(1, 2, "rerank", "retrieval")
    ]
    assert [row["passed"] for (page, _), row in rows.items() if page == pages[0]] == [True] * 9
    assert rows[pages[2], "freshness"]["passed"]
    assert "sleep" not in repr(web.requests)


def test_a_page_that_cannot_be_read_fails_no_gate(web):
    web.page("cats.org/down", status=503)
    web.page("cats.org/big", "<p>" + "a" * 200_000)
    web.page("cats.org/pdf", "%PDF", Content_Type="application/pdf")
    urls = [f"http://cats.org/{name}" for name in ("down", "big", "pdf")]
    rows = gates(*urls, "http://10.0.0.1/", "http://me:hunter2@cats.org/", "file:///notes.html")
    assert not [key for key, row in rows.items() if row["passed"] is False or row["dropped_at"] or row["rank"]]
    assert "web.page_mb" in rows[urls[1], "relevance"]["evidence"]
    assert "hunter2" not in repr(rows)
    assert len(web.asked) == 3


def test_offline_opens_nothing(web):
    assert {row["passed"] for row in gates("http://cats.org/good", "--offline").values()} == {None}
    assert web.looked_up == web.dialled == []


def test_without_the_model_the_message_gives_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("CITESIFT_MODELS", str(tmp_path / "none"))
    ran = command("sources", "gates", "good.html", "--query", QUERY, "--as-of", "2026-06-01")
    assert ran.status == 0
    assert "citesift models fetch" in ran.err
    assert all(said in ran.out for said in ("?    relevance", "pass freshness", "not ranked", "practitioners"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.html"], "Cannot read the page missing.html"),
        (["citesift.toml"], "not HTML"),
        (["good.html", "--robots", "missing.txt"], "Cannot read the robots.txt"),
        (["good.html", "--as-of", "01/02/2026"], "YYYY-MM-DD"),
        (["good.html", "--clicks", "good.html"], "Cannot read the click figures"),
        (["good.html", "--query", "the?"], "no word"),
    ],
)
def test_bad_usage(arguments, said):
    ran = command("sources", "gates", "--query", QUERY, *arguments)
    assert (ran.status, said in ran.err) == (2, True)


def test_check_judges_the_pages_of_a_flagged_passage_and_sends_none_of_its_text(web, tmp_path):
    web.page("cats.org/good", GOOD)
    web.page("cats.org/bread", html(FILLER))
    (tmp_path / "paper.md").write_text(
        "# Pets\n\nOur own data are at http://cats.org/data for all to see.\n\n" + f"{'We counted them. ' * 200}\n\n"
        "Cats sleep for most hours of the day[1][2]. Kittens sleep longer[1][3]. They dream as well[2][3].\n\n"
        "Citations:\n[1] http://cats.org/good\n[2] http://cats.org/bread\n"
        "[3] https://ppl-ai-file-upload.s3.amazonaws.com/web/1/cv.pdf\n"
    )
    with (tmp_path / "citesift.toml").open("a") as config:
        config.write("[services]\nuse = []\n")
    ran = command("check", "paper.md", "--gates", "--format", "json")
    first = [row for row in ran.rows if row["gate"] == "relevance"][:2]
    assert [(row["query"], row["page"], row["passed"]) for row in first] == [
        ("Cats sleep for most hours of the day.", "http://cats.org/good", True),
        ("Cats sleep for most hours of the day.", "http://cats.org/bread", False),
    ]
    assert sorted(web.asked) == ["cats.org/bread", "cats.org/good"]
    assert set(web.looked_up) == {"cats.org"}
    assert "sleep" not in repr(web.requests)


def test_a_documents_mix_stands_beside_that_of_its_journals_other_papers(tmp_path):
    def paper(name, text, year, journal="Cats", **more):
        cited = f"Lee K. Sleep in cats. Feline Med. {year};3:1-9."
        return {"id": name, "journal": journal, "year": 2025, "text": text, "references": [cited], **more}

    own = "https://reddit.com/a?utm_source=chatgpt.com https://doi.org/10.1234/a https://doi.org/10.1234/a"
    papers = [paper("a", own, 2024, doi="10.1234/own"), paper("copy", own, 2024, doi="10.1234/own")]
    papers += [
        paper("b", "https://doi.org/10.1234/b https://nature.com/b", 2021),
        paper("c", "https://quora.com", 1990),
    ]
    papers += [paper("elsewhere", "https://reddit.com/d", 2025, journal="Dogs")]
    citesift.scan(write_lines(tmp_path / "corpus.jsonl", papers), offline=True)
    columns = ("k", "n", "journal_papers", "journal_share")
    found = command("sources", "mix", "https://doi.org/10.1234/OWN", "--format", "json").rows
    for name in ("a", "copy"):
        mix = {row["measure"]: tuple(map(row.get, columns)) for row in found if row["source_id"] == name}
        assert (mix["forum"], mix["tracked"]) == ((1, 2, 2, 1 / 3), (1, 2, 2, 0))
        assert (mix["within_2_years"], mix["within_5_years"]) == ((1, 1, 2, 0), (1, 1, 2, 0.5))
    assert command("sources", "mix").out.count("Journal: ") == 5
    assert command("sources", "mix", "nobody").status == 2


def answer(query, engine, day, **more):
    return {"query": query, "engine": engine, "date": f"2026-01-{day:02}", **more}


ANSWERS = [
    answer("Cats?", "P", 11, sources=["https://a.org/1", "b.org/1", {"url": "https://a.org/2", "date": "2026-01-01"}]),
    answer("cats", "C", 5, answer="See https://www.a.org/2/?utm_source=chatgpt.com and https://c.org/1."),
    answer("dogs", "P", 20, answer="Dogs[2].\n[1] https://ppl-ai-file-upload.s3.amazonaws.com/a\n[2] https://a.org/3"),
    answer("fish", "P", 20, citations=[]),
]


def test_the_four_metrics(tmp_path):
    file = write_lines(tmp_path / "answers.jsonl", ANSWERS)
    columns = ("domain", "citations", "answers", "mean_rank", "query_share", "days_to_citation")
    rows = command("sources", "domains", file, "--format", "json").rows
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("a.org", 4, 3, 4 / 3, 2 / 3, 4),
        ("b.org", 1, 1, 2, 1 / 3, None),
        ("c.org", 1, 1, 2, 1 / 3, None),
    ]
    apart = command("sources", "domains", file, "--by-engine", "--format", "json").rows
    assert [(row["engine"], row["days_to_citation"]) for row in apart if row["domain"] == "a.org"] == [
        ("c", 4),
        ("p", 10),
    ]


def test_overlap_is_over_the_queries_that_both_answered(tmp_path):
    (tmp_path / "answers.json").write_text(json.dumps(ANSWERS, indent=2), encoding="utf-16")
    assert command("sources", "overlap", "answers.json", "--format", "json").rows == [
        {"engine": "c", "other_engine": "p", "queries": 1, "domain_overlap": 1 / 3, "page_overlap": 1 / 4}
    ]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"engine": None}, 'line 2: the field "engine" is missing'),
        ({"date": "01/02/2026"}, "line 2: '01/02/2026' is no clear date"),
        ({"sources": ["Some title"]}, 'line 2: item 1 of the field "sources" has no web address'),
    ],
)
def test_a_bad_answer_is_named(tmp_path, change, said):
    ran = command("sources", "domains", write_lines(tmp_path / "answers.jsonl", [ANSWERS[0], ANSWERS[0] | change]))
    assert (ran.status, said in ran.err) == (2, True)

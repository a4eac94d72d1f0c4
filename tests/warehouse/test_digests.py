import json

import pytest

from stages.references.verdict import Verdict
from tests.support.logged import INVENTED, RESOLVED, commit_papers, commit_resolutions, paper
from tests.support.running import rows
from warehouse import manifest, snapshot
from warehouse.folder import Warehouse

EVERY_KIND = [RESOLVED | {"verdict": verdict} for verdict in Verdict] + [INVENTED, RESOLVED | {"retracted": True}]
TITLE = "A title that is long enough to tell one paper from another"


@pytest.fixture
def warehouse(tmp_path):
    with (warehouse := Warehouse(tmp_path)).writing(private=True):
        commit_papers(warehouse, [paper(1, EVERY_KIND, title=TITLE, format="pdf"), paper(2, [INVENTED])])
        commit_papers(warehouse, [paper(3, EVERY_KIND, title=TITLE.upper(), format="jats"), paper(4, [INVENTED])])
        snapshot.publish(warehouse, keep=2)
        commit_papers(warehouse, [paper(2, [RESOLVED, RESOLVED])])
        commit_resolutions(warehouse, {"d4/1": RESOLVED})
        snapshot.publish(warehouse, keep=2)
    return warehouse


def figures(warehouse):
    return [rows(warehouse.path, f"from {view} order by all") for view in ("papers", "cases")]


def test_they_follow_their_sources_from_snapshot_to_snapshot(warehouse):
    tallies = "select doc_id, copies, refs, suspects, resolved from papers order by doc_id"
    assert rows(warehouse.path, tallies) == [("d1", 2, 11, 1, 2), ("d2", 1, 2, 0, 2), ("d4", 1, 1, 0, 1)]
    kinds = "select kind, count(*) from cases where doc_id = 'd3' group by all order by all"
    assert rows(warehouse.path, kinds) == [("mismatch", 5), ("reference", 1), ("retraction", 1)]


def test_a_snapshot_of_another_layout_gives_the_same_figures_without_them(warehouse):
    before, file = figures(warehouse), warehouse.current / manifest.FILE
    file.write_text(json.dumps(json.loads(file.read_text()) | {"layout": "older", "sizes": {}}))
    for digest in warehouse.current.glob("_*/*.parquet"):
        digest.write_text("Another release's")
    assert figures(warehouse) == before

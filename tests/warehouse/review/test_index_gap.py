import pytest

from tests.support.desks import open_desk
from tests.support.logged import INVENTED, RESOLVED, paper, published
from tests.support.reports import Written
from warehouse.folder import Warehouse
from warehouse.report.dossier import dossier_html
from warehouse.review.index_gap import index_gap

LACKING = INVENTED | {"exhaustive_index": True}


def test_the_report_the_desk_and_the_sender_of_a_dossier_are_warned(tmp_path, caplog):
    store = published(tmp_path / "w", [paper(n, [LACKING, *[RESOLVED] * 3]) for n in range(10)])
    warning, report = "25% of all references are suspect on the word of a local index", Written(store)
    assert report.text("headlines").index(warning) < report.text("headlines").index("100% Papers with a suspect")
    assert "The index most likely has gaps" in report.text("papers")
    assert warning not in dossier_html(Warehouse(store), "d1")
    assert warning in caplog.text
    with open_desk(store) as desk:
        assert "the local index most likely has gaps" in desk.words(desk.cases()[0])


@pytest.mark.parametrize(
    ("papers", "refs"), [(9, [LACKING]), (10, [LACKING, *[RESOLVED] * 5]), (10, [INVENTED]), (10, [])]
)
def test_few_papers_a_small_share_or_the_services_word_raise_no_doubt(tmp_path, papers, refs):
    with Warehouse(published(tmp_path, [paper(n, refs) for n in range(papers)])).read() as database:
        assert index_gap(database) == ""

"""The largest journals, side by side."""

import re

from warehouse.pages.text import clipped, inert
from warehouse.prevalence.comparison import comparisons
from warehouse.prevalence.intervals import Interval
from warehouse.prevalence.population import Row
from warehouse.prevalence.tally import FEWEST_PAPERS
from warehouse.report.chart import Bar, Bars, Chart
from warehouse.report.corpus import Corpus
from warehouse.report.headlines import Headline
from warehouse.report.over_time import RATE_HEADER, rate_cells, why_no_chart
from warehouse.report.small_groups import WITHHELD, withheld
from warehouse.report.wording import NO_FIGURE, PASTES, SUSPECT_PAPERS, TOO_EARLY

MOST_JOURNALS = 15
_LARGEST = f"""
    select journal from population where journal is not null and status = 'ok'
    group by journal having count(*) >= {FEWEST_PAPERS} order by count(*) desc, journal limit {MOST_JOURNALS}"""
_OTHERS = "All other papers"
_LABEL_WIDTH = 52


def charts_by_journal(corpus: Corpus, headlines: list[Headline]) -> list[Chart]:
    if len(corpus.rows(_LARGEST)) < 2:
        reason = f"There is nothing to compare: that takes two journals with {FEWEST_PAPERS} papers or more each."
        return [Chart("journals", "", reason)]
    corpus.add_column("charted_journal", "varchar", f"if(journal in ({_LARGEST}), journal, null)")
    return [_chart(corpus, headline) for headline in headlines if headline.signal in (SUSPECT_PAPERS, PASTES)]


def _chart(corpus: Corpus, headline: Headline) -> Chart:
    signal, by_journal = headline.signal, corpus.grouped("journal", "charted_journal")
    chart = Chart(f"journals-{signal.slug}", signal.title, "")
    if not headline.is_settled:
        return chart._replace(summary=why_no_chart(corpus, headline))
    tallies = {journal: tally for (journal,), tally in by_journal.tallies(signal.measure).items()}
    hidden = withheld(tallies) if corpus.aggregate_only else set()
    rows = [row for row in comparisons(by_journal, [signal.measure]).to_pylist() if row["journal"] in tallies]
    bars, table, shown = [], [], []
    # A withheld journal goes last, since its rank would give it away.
    for row in sorted(
        rows, key=lambda row: (row["journal"] is None, row["journal"] if row["journal"] in hidden else "")
    ):
        name, tally = _OTHERS if row["journal"] is None else row["journal"], tallies[row["journal"]]
        if row["journal"] in hidden or corpus.is_too_early(signal.measure, row | tally.columns):
            reason = WITHHELD if row["journal"] in hidden else TOO_EARLY
            table.append([clipped(name, 200), *[NO_FIGURE] * len(RATE_HEADER), reason])
            continue
        remark = "" if row["journal"] is None else row["note"] or f"{signal.change(row, 'difference')} against the rest"
        table.append([clipped(name, 200), *rate_cells(signal, row), remark])
        is_uneven = remark.startswith("withheld") or (not remark and tally.pending_share > row["high"] - row["low"])
        if tally.papers >= FEWEST_PAPERS and not is_uneven:
            shown.append(row)
            bars.append(Bar(_label(name), Interval(row["estimate"], row["low"], row["high"])))
    chart = chart._replace(header=("Journal", *RATE_HEADER, "Note"), rows=table)
    if not headline.row["k"]:
        return chart._replace(summary=f"Nothing is flagged in any journal, among {headline.row['n']:,} {signal.among}.")
    if len(bars) < 2:
        return chart._replace(summary="Too few journals were checked fully and evenly enough to be compared.")
    left_out = (
        " The table says why some are not drawn." if any(row["journal"] and row not in shown for row in rows) else ""
    )
    overall = headline.row["estimate"]
    footnote = f"Bars are 95% intervals. The upright mark is the rate of all papers, {signal.figure(overall)}. "
    return chart._replace(
        summary=_summary(shown) + left_out,
        plot=Bars(bars, overall),
        footnote=footnote + "Flags are leads, not findings.",
    )


def _label(name: str) -> str:
    """Capitals and the letters of East Asia are wider."""
    name = " ".join(re.sub("[\ufffe\uffff]", "\ufffd", inert(name)).split())  # XML cannot hold these two
    stretch = sum(2 if letter >= "\u2e80" else 1.3 if letter.isupper() else 1 for letter in name[:_LABEL_WIDTH])
    return clipped(name, int(_LABEL_WIDTH * min(len(name), _LABEL_WIDTH) / stretch) if name else 1)


def _summary(rows: list[Row]) -> str:
    if any(row["rank"] for row in rows):
        return "The journals differ by more than chance explains. Their order allows for their size."
    if any("chance" in (row["note"] or "") for row in rows):
        return "Chance could explain the differences between the journals, so they are in alphabetical order."
    return "The journals cannot be ranked, for the reasons in the table."

"""Asking a warehouse."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from citesift.arguments import Location, Names, checked_year, names_of, optional_path, warehouse_of
from stages.errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa


logger = logging.getLogger("citesift")


def query(sql: str, *, warehouse: Location | None = None, config: Location | None = None) -> pa.Table:
    """Run one SELECT over the published tables and their views."""
    from warehouse.errors import storage_errors
    from warehouse.query import run_query

    with storage_errors():
        return run_query(warehouse_of(warehouse, config), sql)


def prevalence(
    *,
    by: Names = (),
    measure: Names = (),
    baseline_until: int | None = None,
    word_table: Location | None = None,
    warehouse: Location | None = None,
    config: Location | None = None,
) -> pa.Table:
    """Rates with 95% intervals, for each group of documents: the named measures, or all the flags and verdicts."""
    from warehouse.prevalence.measures import LLM_SENTENCE_SHARE
    from warehouse.prevalence.population import population_of
    from warehouse.prevalence.rates import rates
    from warehouse.prevalence.word_table import load

    names, until, words = names_of(measure), checked_year(baseline_until, "last year of the baseline"), None
    if LLM_SENTENCE_SHARE in names:
        words = load(optional_path(word_table))
        if until is None:
            logger.warning(
                "Without a baseline, %s runs some points high, and its interval misses that.", LLM_SENTENCE_SHARE
            )
    elif word_table is not None:
        raise UsageError(f"A word table serves only the measure {LLM_SENTENCE_SHARE}.")
    with population_of(warehouse_of(warehouse, config), names_of(by)) as population:
        return rates(population, names, until, words)


def trend(
    *,
    by: Names = (),
    measure: Names = (),
    published_from: int | None = None,
    warehouse: Location | None = None,
    config: Location | None = None,
) -> pa.Table:
    """How much each rate changes in a year."""
    from warehouse.prevalence.measures import HEADLINES, measures_named
    from warehouse.prevalence.population import population_of
    from warehouse.prevalence.trend import trends

    first = checked_year(published_from, "first year")
    with population_of(warehouse_of(warehouse, config), names_of(by)) as population:
        return trends(population, measures_named(names_of(measure) or HEADLINES), first)


def compare(
    *, by: Names, measure: Names = (), warehouse: Location | None = None, config: Location | None = None
) -> pa.Table:
    """Groups ranked by a rate that allows for their size, each beside all the others."""
    from warehouse.prevalence.comparison import comparisons
    from warehouse.prevalence.measures import HEADLINES, measures_named
    from warehouse.prevalence.population import population_of

    with population_of(warehouse_of(warehouse, config), names_of(by)) as population:
        return comparisons(population, measures_named(names_of(measure) or HEADLINES))


def association(
    *,
    by: Names = (),
    given: Names = (),
    measure: Names = (),
    warehouse: Location | None = None,
    config: Location | None = None,
) -> pa.Table:
    """A measure's rate in the papers that a given measure flags, beside its rate in the rest."""
    from warehouse.prevalence.association import associations
    from warehouse.prevalence.measures import HEADLINES, TEXT_FLAGS, measures_named
    from warehouse.prevalence.population import population_of

    givens, measures = measures_named(names_of(given) or TEXT_FLAGS), measures_named(names_of(measure) or HEADLINES)
    with population_of(warehouse_of(warehouse, config), names_of(by)) as population:
        return associations(population, givens, measures)


def vocabulary(
    *,
    by: Names = (),
    words: Names = (),
    find: bool = False,
    warehouse: Location | None = None,
    config: Location | None = None,
) -> pa.Table:
    """Each year's excess of the published LLM words, or of the given ones; or with `find`, the corpus's own."""
    from warehouse.prevalence.population import population_of
    from warehouse.prevalence.vocabulary import vocabulary

    with population_of(warehouse_of(warehouse, config), names_of(by)) as population:
        return vocabulary(population, names_of(words), find=find)


def methods(*, warehouse: Location | None = None, config: Location | None = None) -> str:
    """A paragraph for a paper's methods: the corpus, versions, thresholds, sources and dates."""
    from warehouse.prevalence.methods import methods

    return methods(warehouse_of(warehouse, config))

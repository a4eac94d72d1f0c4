"""Finding candidate records. Retrieval is loose; the judge is strict."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain

from msgspec.structs import replace

from stages.records.dumps.formats import Source
from stages.records.fields import distinct
from stages.records.record import Notice, Record
from stages.references.reference import Reference
from warehouse.index import ranking, terms
from warehouse.index.folder import Index
from warehouse.index.postings import Hit, holding
from warehouse.index.ranking import Query
from warehouse.index.segment import MAX_ROWS
from warehouse.index.terms import Sought

_CANDIDATES = 6
_MORE_FOR_EACH_SOURCE = 2  # which may hold the work again, and its preprint
_MOST_COPIES = 50
_WATCH = Source.RETRACTION_WATCH.value

_Identifiers = tuple[str | None, str | None]  # a work's DOI and PMID


class Round(Enum):
    """The ways to search, cheapest first, so that a caller who is satisfied can stop."""

    IDENTIFIERS = auto()
    EXACT = auto()
    LOOSE = auto()


class Searcher:
    """Sees the index as it was when opened, whatever a build does meanwhile."""

    def __init__(self, index: Index) -> None:
        self.contents, self._segments = index.open_for_search()
        for segment in self._segments:
            segment.expect_random_reads()
        self._index = index
        sources = set(self.contents.sources)
        self._has_notices = _WATCH in sources
        self._limit = _CANDIDATES + _MORE_FOR_EACH_SOURCE * max(0, len(sources - {_WATCH}) - 1)

    def search(self, round_: Round, sought: Sequence[Sought]) -> list[list[Record]]:
        """One round's candidates for each reference. A hundred at once cost little more than ten one by one."""
        if round_ is Round.LOOSE:
            hits = ranking.best(self._segments, [Query((), each.loose()) for each in sought], limit=self._limit)
        else:
            hits = self._exactly(sought, round_)
        return self._with_notices([[r for r in records if r.source != _WATCH] for records in self._records(hits)])

    def candidates(self, reference: Reference) -> Iterator[list[Record]]:
        """One reference's candidates, in each round for which it has terms."""
        sought = Sought(reference)
        for round_, terms_of in zip(Round, (sought.identifiers, sought.exact, sought.loose), strict=True):
            if terms_of():
                yield self.search(round_, [sought])[0]

    def notices(self, doi: str | None, pmid: str | None) -> tuple[Notice, ...]:
        """Every notice that any source holds on a work. Both identifiers are in their normal form."""
        copies = self._copies(doi, pmid)
        if not doi and (doi := next((record.doi for record in copies if record.doi), None)):
            copies = self._copies(doi, pmid)
        # A copy may know the other identifier, under which alone a notice was filed.
        names = {(doi, pmid), *((record.doi, record.pmid) for record in copies)}
        watched = chain.from_iterable(self._watched(sorted(names, key=str)).values())
        return distinct([*(notice for record in copies for notice in record.notices), *watched])

    def by_id(self, record_id: str) -> list[Record]:
        """Several catalogues may each hold an id, so it may give several records."""
        hits = holding(self._segments, [[record_id]], most=MAX_ROWS, ids=True)[0] or []
        records = [record for record in self._records([hits[:_MOST_COPIES]])[0] if record.id == record_id]
        return self._with_notices([records])[0]

    def _exactly(self, sought: Sequence[Sought], round_: Round) -> list[list[Hit]]:
        """Only where too many rows have one of the terms must they be ranked: namesakes, by their authors."""
        required = [each.exact() if round_ is Round.EXACT else each.identifiers() for each in sought]
        few = holding(self._segments, required, most=self._limit)
        crowded = [
            Query(required[at], sought[at].authors() if round_ is Round.EXACT else ())
            for at, hits in enumerate(few)
            if hits is None
        ]
        ranked = iter(ranking.best(self._segments, crowded, limit=self._limit))
        return [next(ranked) if hits is None else hits for hits in few]

    def _copies(self, doi: str | None, pmid: str | None) -> list[Record]:
        """The abstracts of a meeting may share one DOI, and then only the PMID tells them apart."""
        identifiers = terms.identifier_terms(doi, pmid, None)
        if (hits := holding(self._segments, [identifiers], most=_MOST_COPIES)[0]) is None:
            (hits,) = ranking.best(self._segments, [Query(identifiers, ())], limit=_MOST_COPIES)
        return [r for r in self._records([hits])[0] if (r.pmid == pmid if pmid and r.pmid else doi and r.doi == doi)]

    def _with_notices(self, lists: list[list[Record]]) -> list[list[Record]]:
        if not self._has_notices:
            return lists
        watched = self._watched(list({(record.doi, record.pmid) for records in lists for record in records}))

        def noted(record: Record) -> Record:
            notices = watched[record.doi, record.pmid]
            return replace(record, notices=distinct([*record.notices, *notices])) if notices else record

        return [list(map(noted, records)) for records in lists]

    def _watched(self, works: Sequence[_Identifiers]) -> dict[_Identifiers, list[Notice]]:
        """The notices of Retraction Watch, which are joined to works only now, so the order of loading is free."""
        if not self._has_notices:
            return {}
        hits = holding(self._segments, [terms.notice_terms(*work) for work in works], most=MAX_ROWS)
        return {
            (doi, pmid): [
                notice
                for entry in entries
                if (doi and entry.doi == doi) or (pmid and entry.pmid == pmid)  # two terms may share a hash
                for notice in entry.notices
            ]
            for (doi, pmid), entries in zip(works, self._records(hits), strict=True)
        }

    def _records(self, lists: Sequence[list[Hit] | None]) -> list[list[Record]]:
        with self._index.naming_damage():
            return [
                [found for segment, row in hits if (found := segment.record(row))] if hits else [] for hits in lists
            ]

"""Small tables that a snapshot keeps beside its large ones, so that no figure has to read every reference.

Each file is made from the one file of its source that has the same name. They are no part of the interface.
"""

from typing import NamedTuple

from stages.references.verdict import Verdict
from warehouse.schema import CITATIONS, CLAIMS, DOC_ID, DOCUMENTS, REFS
from warehouse.table import COUNT, TEXT, Column, Table


class Digest(NamedTuple):
    table: Table
    source: Table
    query: str  # over `{source}`

    def over(self, view: str) -> str:
        return self.query.format(source=view)


def _tallies(name: str, source: Table, **counts: str) -> Digest:
    table = Table(name, "document", (DOC_ID, *(Column(column, COUNT, "") for column in counts)))
    columns = ", ".join(f"count(*) filter ({condition}) as {column}" for column, condition in counts.items())
    return Digest(table, source, f"select doc_id, {columns} from {{source}} group by doc_id")


_OF_A_CASE = {"doc_id", "position", "ref_key", "text_key", "raw", "doi_added", "verdict", "suspect", "fabrication"}
_OF_A_CASE |= {"explanation", "retracted", "notice_date", "cited_after_retraction", "exhaustive_index"}

FLAGGED_REFS = Digest(
    Table("_flagged_refs", "entry that may be a case", tuple(c for c in REFS.columns if c.name in _OF_A_CASE)),
    REFS,
    "from {source} where suspect or retracted or verdict = 'FABRICATED_IDENTIFIER' or verdict like 'MISMATCHED%'",
)
REF_TALLIES = _tallies(
    "_ref_tallies",
    REFS,
    refs="true",
    suspects="suspect",
    **{verdict.lower(): f"verdict = '{verdict}'" for verdict in Verdict},
    possible_suspects="verdict = 'UNCHECKED' and not suspect",
    retractions="retracted",
    provisional="provisional",
    answered="len(asked) > 0",
)
_SENTENCE_TALLIES = _tallies(
    "_sentence_tallies",
    CLAIMS,
    judged_sentences="necessity is not null",
    cited_sentences="cited",
    claims_needing_source="citation_required",
    uncited_claims="citation_required and not cited",
    high_risk_claims="high_risk",
)
_CITATION_TALLIES = _tallies(
    "_citation_tallies",
    CITATIONS,
    judged_citations="support_score is not null",
    unrelated_citations="support = 'UNRELATED'",
    citations_without_evidence="support = 'NO_EVIDENCE'",
)
_TITLE_KEYS = Digest(
    Table("_title_keys", "document with a long title", (DOC_ID, Column("title_key", TEXT, ""))),
    DOCUMENTS,
    r"""select doc_id, md5(letters) as title_key
        from (select doc_id, regexp_replace(lower(title), '[^\pL\pN]+', '', 'g') as letters from {source})
        where length(letters) >= 30""",
)
DIGESTS = (FLAGGED_REFS, REF_TALLIES, _SENTENCE_TALLIES, _CITATION_TALLIES, _TITLE_KEYS)


def digests_of(table: Table) -> list[Digest]:
    return [digest for digest in DIGESTS if digest.source == table]

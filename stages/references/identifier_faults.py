"""Cited identifiers that are dead, or that belong to another work, and whether a slip explains them."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from rapidfuzz.distance import OSA

from stages.records.record import Record
from stages.references import explain
from stages.references.defects import impossible_identifier, is_pseudo_doi
from stages.references.evidence import REGISTRIES, Evidence, Outcome, Question
from stages.references.identifiers import arxiv_id_of_doi
from stages.references.match.cited import Cited
from stages.references.match.comparison import Comparison
from stages.references.match.work import ranked
from stages.references.verdict import Verdict

_LABELS = {Question.DOI: "DOI", Question.PMID: "PMID", Question.ARXIV_ID: "arXiv id"}
_NOT_A_LETTER = re.compile(r"[\W_]")


class IdentifierFault(NamedTuple):
    verdict: Verdict
    clause: str
    innocent: bool  # a typo, extraction damage, or not the author's doing
    leads_to: Comparison | None = None


def identifier_faults(
    cited: Cited, evidence: Evidence, versions: list[Comparison], others: list[Comparison], today: date
) -> Iterator[IdentifierFault]:
    reference = cited.reference
    if not (cited.has_identifier or reference.isbn):
        return
    impossible = impossible_identifier(reference, today)
    for question, value in cited_identifiers(cited).items():
        true_values = {held for version in versions if (held := _held(version.record, question))}
        if value in true_values or _letters(value) in map(_letters, true_values):  # line breaks swallow hyphens
            continue
        # Publishers attach PMIDs to the references that they tag; authors seldom print them.
        attached = reference.doi_added if question == Question.DOI else question == Question.PMID and reference.tagged
        copied = question == Question.DOI and reference.doi_shared
        innocent = attached or copied or reference.damaged or any(_is_typo(value, held) for held in true_values)
        label = f"{_LABELS[question]} {value}" + (", which the author did not write," if attached else "")
        if holders := [c for c in others if _held(c.record, question) == value]:
            other = ranked(holders)[0]
            clause = explain.foreign_identifier(label, reference, other)
            mixed_up = bool(versions) and other.authors.shared > 0  # two papers of the same people
            # An entry that was linked to PubMed, and not to that other work, had its DOI from a linker that slipped.
            mislinked = reference.tagged and reference.pmid not in (None, other.record.pmid)
            yield IdentifierFault(Verdict.MISMATCHED_TITLE, clause, innocent or mixed_up or mislinked, other)
            continue
        # Small journals print DOIs that they never register, and then the record has none to set against it.
        innocent = innocent or bool(versions and not true_values)
        if impossible and impossible.value == value:
            yield IdentifierFault(Verdict.FABRICATED_IDENTIFIER, impossible.reason, innocent)
        elif _registry_says(evidence, question) == Outcome.ABSENT:
            registry = explain.SOURCE_NAMES[REGISTRIES[question]]
            yield IdentifierFault(Verdict.FABRICATED_IDENTIFIER, f"The {label} is unknown to {registry}", innocent)
    if impossible and impossible.value == reference.isbn:
        yield IdentifierFault(Verdict.FABRICATED_IDENTIFIER, impossible.reason, innocent=True)


def cited_identifiers(cited: Cited) -> dict[Question, str]:
    if not cited.has_identifier:
        return {}
    doi = cited.reference.doi
    if doi and (is_pseudo_doi(doi) or arxiv_id_of_doi(doi)):
        doi = None
    values = {Question.DOI: doi, Question.ARXIV_ID: cited.arxiv_id, Question.PMID: cited.reference.pmid}
    return {question: value for question, value in values.items() if value}


def unconfirmed_identifier(cited: Cited, evidence: Evidence, versions: list[Comparison]) -> Question | None:
    """The main cited identifier, if neither a record nor its registry has vouched for it."""
    for question, value in cited_identifiers(cited).items():
        held = any(_letters(_held(version.record, question) or "") == _letters(value) for version in versions)
        known = any(a.question == question and a.outcome == Outcome.FOUND for a in evidence.answers)
        return None if held or known else question
    return None


def _registry_says(evidence: Evidence, question: Question) -> Outcome | None:
    if any(answer.question == question and answer.outcome == Outcome.FOUND for answer in evidence.answers):
        return Outcome.FOUND
    answer = evidence.answer(REGISTRIES[question], question)
    return answer.outcome if answer else None


def _held(record: Record, question: Question) -> str | None:
    if question == Question.ARXIV_ID:
        return record.arxiv_id or arxiv_id_of_doi(record.doi)
    return record.doi if question == Question.DOI else record.pmid


def _letters(identifier: str) -> str:
    return _NOT_A_LETTER.sub("", identifier)


def _is_typo(cited: str, true: str) -> bool:
    """A few characters off, cut short, or run on into the next words."""
    cited, true = _letters(cited), _letters(true)
    return cited.startswith(true) or true.startswith(cited) or OSA.distance(cited, true) <= (3 if len(true) > 12 else 2)

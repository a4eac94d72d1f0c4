"""The sentence that explains a verdict, with the cited and found values side by side."""

from collections.abc import Sequence

from stages.name import Name
from stages.references.evidence import INDEX, Evidence, Outcome
from stages.references.match.comparison import Comparison, is_preprint
from stages.references.reference import Reference
from stages.references.verdict import Verdict

SOURCE_NAMES = {
    INDEX: "the local index",
    "crossref": "Crossref",
    "doi_org": "doi.org",
    "pubmed": "PubMed",
    "openalex": "OpenAlex",
    "semantic_scholar": "Semantic Scholar",
    "arxiv": "arXiv",
    "datacite": "DataCite",
}
_WRONG_VOLUME = "volume is cited as"


def sentence(clauses: Sequence[str]) -> str:
    text = clauses[0]
    for clause in clauses[1:]:
        text += f"; {clause[0].lower()}{clause[1:]}"
    return text[0].upper() + text[1:] + "."


def mismatch(fault: Verdict, reference: Reference, match: Comparison) -> str:
    record = match.record
    if fault == Verdict.MISMATCHED_TITLE:
        return f"The title is cited as {_quoted(reference.title)} but the record has {_quoted(record.title)}"
    if fault == Verdict.MISMATCHED_YEAR:
        return f"The year is cited as {reference.year} but the record has {record.years[0]}"
    if fault == Verdict.MISMATCHED_AUTHOR:
        return f"The reference names {_names(match.authors.strangers)} but the record has {_names(record.authors)}"
    if match.venue is not False:
        return f"The {_WRONG_VOLUME} {reference.volume} but the record has {record.volume}"
    found = "only a preprint was found" if is_preprint(record) else f"the record has {_quoted(record.venues[0])}"
    return f"The venue is cited as {_quoted(reference.venue)} but {found}"


def faults_the_volume(explanation: str) -> bool:
    """Whether MISMATCHED_VENUE was given for the volume, and not for the name. Only the sentence is stored."""
    return _WRONG_VOLUME in explanation


def foreign_identifier(label: str, reference: Reference, match: Comparison) -> str:
    cited = _quoted(reference.title) if reference.title else f"a work by {_names(reference.authors)}"
    by = f" by {_names(match.record.authors)}" if match.record.authors else ""
    return f"The {label} leads to {_quoted(match.record.title)}{by} and not to {cited}"


def agreement(match: Comparison) -> str:
    return f"It agrees with {match.record.id}"


def absence(evidence: Evidence) -> str:
    if evidence.services_exhausted:
        return f"No such work is in {_sources(evidence, failed=False)}"
    return f"No such work is in {SOURCE_NAMES[INDEX]}, which was built as exhaustive"


def waiting(evidence: Evidence) -> str:
    if failed := _sources(evidence, failed=True):
        return f"It is not settled, since {failed} could not be asked"
    if evidence.provisional:
        return "It is not in Crossref, and no broad index has answered yet"
    if answered := _sources(evidence, failed=False):
        return f"It is not settled by {answered}, and other sources have yet to be asked"
    return "No source has been asked yet"


def _sources(evidence: Evidence, *, failed: bool) -> str:
    names = {answer.source for answer in evidence.answers if (answer.outcome == Outcome.FAILED) == failed}
    return _listed([SOURCE_NAMES.get(name, name) for name in sorted(names)], "and" if failed else "or")


def _names(names: Sequence[Name]) -> str:
    shown = [str(name)[:80] for name in names[:5]]
    return _listed(shown + ([f"{len(names) - 5} more"] if len(names) > 5 else []), "and")


def _listed(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def _quoted(text: str | None) -> str:
    text = text or ""
    return f"“{text if len(text) <= 250 else text[:250] + '…'}”"

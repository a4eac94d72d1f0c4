"""The one judge: a pure function from a reference and what the sources said to a verdict.

Its rule of doubt: an adverse verdict that a further source could overturn waits as UNCHECKED, and `suspect` waits
for as long as an honest slip remains likely.
"""

from dataclasses import dataclass
from datetime import date

from msgspec.structs import replace

from stages.references import explain
from stages.references.coverage import NEVER_ASKED, excuse
from stages.references.defects import impossible_identifier, placeholder
from stages.references.evidence import Evidence, Outcome, Question
from stages.references.identifier_faults import IdentifierFault, identifier_faults, unconfirmed_identifier
from stages.references.match.authors import Authorship
from stages.references.match.cited import Cited
from stages.references.match.comparison import Comparison, is_preprint
from stages.references.match.lazy import lazy
from stages.references.match.titles import Likeness
from stages.references.match.work import Sieve, is_container, ranked
from stages.references.reference import INDEXED_KINDS, Reference
from stages.references.retractions import RETRACTING, standing_notice
from stages.references.settings import MatchSettings
from stages.references.verdict import Fabrication, Judgement, Verdict

VERSION = 2
"""Raise it when matching, its lexicons or the rules here change: stored evidence is then judged again."""

_NOT_ASKED = Judgement(verdict=Verdict.UNCHECKED, explanation=explain.sentence([explain.waiting(Evidence())]))


@dataclass
class Case:
    cited: Cited
    evidence: Evidence
    versions: list[Comparison]  # records of the cited work, best first
    others: list[Comparison]
    identifiers: list[IdentifierFault]
    placeholder: str | None

    @lazy
    def excuse(self) -> str | None:
        return excuse(self.cited.reference, self.cited.settings)


def judge(reference: Reference, evidence: Evidence, settings: MatchSettings, today: date) -> Judgement:
    return judge_with(Sieve(Cited(reference, settings)), evidence, today)


def judge_with(sieve: Sieve, evidence: Evidence, today: date) -> Judgement:
    """The same judgement, for a caller who keeps a reference's comparisons from one time to the next."""
    reference, settings = sieve.cited.reference, sieve.cited.settings
    if reference.kind in NEVER_ASKED:
        return Judgement(verdict=Verdict.UNVERIFIABLE, explanation=NEVER_ASKED[reference.kind], settled=True)
    template = placeholder(reference)
    if not evidence.answers and not template and not impossible_identifier(reference, today):
        # Some kinds of work, such as web pages, have no service to be put to.
        if evidence.exhausted and (reason := excuse(reference, settings)):
            return Judgement(verdict=Verdict.UNVERIFIABLE, explanation=f"No service was asked, since {reason}.")
        return _NOT_ASKED

    if target := _target_of_alias(reference, evidence):
        sieve = Sieve(Cited(replace(reference, doi=target), settings))
    works, others = sieve.sift([record for answer in evidence.answers for record in answer.records])
    versions = _versions(ranked(works)) if len(works) > 1 else works
    identifiers = list(identifier_faults(sieve.cited, evidence, versions, others, today))
    case = Case(sieve.cited, evidence, versions, others, identifiers, template)
    return _judge_found(case) if versions else _judge_missing(case)


def _target_of_alias(reference: Reference, evidence: Evidence) -> str | None:
    """A DOI may be an alias, for which a service answers with the record of another DOI."""
    held = [record.doi for answer in evidence.answers if answer.question == Question.DOI for record in answer.records]
    return next(filter(None, held), None) if held and reference.doi not in held else None


def _versions(works: list[Comparison]) -> list[Comparison]:
    """Namesakes by other people, and like-titled papers by the same people, give way to a closer record."""
    if any(c.authors.authorship != Authorship.OTHER for c in works):
        works = [c for c in works if c.authors.authorship != Authorship.OTHER or c.identified]
    if any(c.title >= Likeness.PART for c in works):
        works = [c for c in works if c.title >= Likeness.PART or c.identified or c.located or is_preprint(c.record)]
    return works


def _judge_found(case: Case) -> Judgement:
    reference, best = case.cited.reference, case.versions[0]
    mismatches = _mismatches(case)
    if mismatches and not case.evidence.exhausted and not _is_certainly_the_work(case, mismatches):
        return _judge_missing(case)

    unconfirmed = unconfirmed_identifier(case.cited, case.evidence, case.versions)
    faults = [(fault.verdict, fault.clause) for fault in case.identifiers]
    faults += [(fault, explain.mismatch(fault, reference, _witness(case, fault))) for fault in mismatches]
    faults.sort(key=lambda fault: list(Verdict).index(fault[0]))
    verdict, clauses = (faults[0][0], [clause for _, clause in faults]) if faults else _faultless(case, unconfirmed)
    notices = [notice for c in case.versions for notice in c.record.notices if _same_version(c, best)]
    notice = standing_notice(notices) if notices else None
    return Judgement(
        verdict=verdict,
        explanation=explain.sentence(clauses),
        faults=tuple(dict.fromkeys(fault for fault, _ in faults)),
        fabrication=_fabrication_of_found(case, mismatches) if faults else None,
        record=best.record,
        found=True,
        notice=notice,
        retracted=notice is not None and notice.kind in RETRACTING,
        settled=verdict == Verdict.RESOLVED and unconfirmed is None,
    )


def _faultless(case: Case, unconfirmed: Question | None) -> tuple[Verdict, list[str]]:
    published = [c.record for c in case.versions if not is_preprint(c.record)] if unconfirmed == Question.DOI else []
    if published and all(r.doi for r in published) and not case.cited.as_preprint:
        cited_doi, found_doi = case.cited.reference.doi, published[0].doi
        return Verdict.UNCHECKED, [f"The work exists with the DOI {found_doi}, and {cited_doi} has yet to be looked up"]
    return Verdict.RESOLVED, [explain.agreement(case.versions[0])]


def _mismatches(case: Case) -> list[Verdict]:
    """A detail is wrong only if it is wrong for every version."""
    versions = case.versions
    if is_container(case.cited, versions[0]):
        return []
    wrong = _wrong_details(case.cited, versions[0])
    for version in versions[1:]:
        wrong = [fault for fault in wrong if fault in _wrong_details(case.cited, version)]
    return wrong


def _wrong_details(cited: Cited, c: Comparison) -> list[Verdict]:
    wrong = []
    if c.title in (Likeness.CHANGED, Likeness.OTHER):
        wrong.append(Verdict.MISMATCHED_TITLE)
    if c.year is False:
        wrong.append(Verdict.MISMATCHED_YEAR)
    if _has_wrong_authors(cited, c):
        wrong.append(Verdict.MISMATCHED_AUTHOR)
    if c.venue is False or c.volume is False:
        wrong.append(Verdict.MISMATCHED_VENUE)
    return wrong


def _has_wrong_authors(cited: Cited, c: Comparison) -> bool:
    if c.authors.authorship != Authorship.CHANGED:
        return c.authors.authorship == Authorship.OTHER
    # Authors join and leave between versions, and we may hold only the one that was not cited.
    other_version = cited.as_preprint != is_preprint(c.record) and (cited.as_preprint or cited.venue is not None)
    return not (other_version and len(c.authors.strangers) * 3 <= c.authors.shared)


def _witness(case: Case, fault: Verdict) -> Comparison:
    """The version to quote: for a wrong volume, that of the cited journal."""
    if fault != Verdict.MISMATCHED_VENUE:
        return case.versions[0]
    return next((c for c in case.versions if c.venue), case.versions[0])


def _is_certainly_the_work(case: Case, mismatches: list[Verdict]) -> bool:
    """Whether no source that has yet to answer could hold a better match."""
    best = case.versions[0]
    if Verdict.MISMATCHED_VENUE in mismatches and all(is_preprint(c.record) for c in case.versions):
        return False
    if best.identified or best.located:
        return True
    if best.title != Likeness.SAME or best.authors.authorship < Authorship.CHANGED or is_preprint(best.record):
        return False
    # The same people reuse a title for another edition, a yearly update or a second outlet.
    another_doi = bool(case.cited.reference.doi and best.record.doi)
    another_outlet = best.venue is False and (best.page is False or bool(case.cited.reference.doi))
    return len(mismatches) == 1 and not (another_doi or another_outlet) and case.cited.reference.kind in INDEXED_KINDS


def _fabrication_of_found(case: Case, mismatches: list[Verdict]) -> Fabrication | None:
    if case.cited.reference.damaged or _awaits_a_failed_source(case.evidence):
        return None
    wholly_other = all(c.authors.authorship == Authorship.OTHER for c in case.versions)
    if wholly_other and Verdict.MISMATCHED_AUTHOR in mismatches and case.excuse is None:
        return Fabrication.PLACEHOLDER if case.placeholder else Fabrication.PARTIAL
    if culprit := next((fault for fault in case.identifiers if not fault.innocent), None):
        return Fabrication.IDENTIFIER_HIJACKING if culprit.leads_to else Fabrication.PARTIAL
    return None


def _same_version(c: Comparison, best: Comparison) -> bool:
    """A retracted duplicate or a withdrawn preprint says nothing against the version that was cited."""
    if c.record.doi and best.record.doi:
        return c.record.doi == best.record.doi
    return c is best or (is_preprint(c.record) == is_preprint(best.record) and c.venue is not False)


def _judge_missing(case: Case) -> Judgement:
    evidence = case.evidence
    faults = sorted(case.identifiers, key=lambda fault: list(Verdict).index(fault.verdict))
    verdicts, clauses = [fault.verdict for fault in faults], [fault.clause for fault in faults]
    if case.placeholder:
        clauses.append(f"It holds the placeholder “{case.placeholder}”")
    missing = evidence.exhausted and case.excuse is None
    if missing:
        verdicts.append(Verdict.NOT_FOUND)
        clauses.append(explain.absence(evidence))
    if verdicts:
        verdict = verdicts[0]
    elif evidence.exhausted:
        verdict = Verdict.UNVERIFIABLE
        clauses.append(f"It was not found, which proves little, since {case.excuse}")
    else:
        verdict = Verdict.UNCHECKED
        clauses.append(explain.waiting(evidence))
    return Judgement(
        verdict=verdict,
        explanation=explain.sentence(clauses),
        faults=tuple(dict.fromkeys(verdicts)),
        fabrication=_fabrication_of_missing(case, missing),
        provisional=verdict == Verdict.UNCHECKED and evidence.provisional and not (case.excuse or case.versions),
        record=next((fault.leads_to.record for fault in faults if fault.leads_to), None),
    )


def _fabrication_of_missing(case: Case, missing: bool) -> Fabrication | None:
    if case.placeholder and not case.cited.reference.damaged:
        return Fabrication.PLACEHOLDER
    hijacked = [fault.leads_to for fault in case.identifiers if fault.leads_to and not fault.innocent]
    if not missing:
        # A mistyped identifier lands in the same journal, so one that lands in another is no typo.
        far_off = any(c.venue is False and c.authors.authorship == Authorship.OTHER for c in hijacked)
        certain = far_off and case.excuse is None and not _awaits_a_failed_source(case.evidence)
        return Fabrication.IDENTIFIER_HIJACKING if certain else None
    if any(c.authors.authorship < Authorship.CHANGED for c in hijacked):
        return Fabrication.IDENTIFIER_HIJACKING
    if hijacked or any(
        c.located or (c.authors.authorship == Authorship.SAME and c.authors.shared > 1) for c in case.others
    ):
        return Fabrication.PARTIAL
    return Fabrication.SEMANTIC if any(c.similarity >= 0.7 for c in case.others) else Fabrication.TOTAL


def _awaits_a_failed_source(evidence: Evidence) -> bool:
    return not evidence.exhausted and any(answer.outcome == Outcome.FAILED for answer in evidence.answers)

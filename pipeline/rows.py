"""The stages' records as rows of the warehouse."""

from hashlib import blake2b
from typing import Any

import msgspec

from stages.links.finding import FoundLink
from stages.references.evidence import Evidence, Outcome
from stages.references.reference import Reference
from stages.references.verdict import Judgement, Verdict
from stages.text_key import reference_key

Row = dict[str, Any]

_MOST_AUTHORS = 20
_encode = msgspec.json.Encoder().encode


def cited_columns(reference: Reference) -> Row:
    encoded = _encode(reference)
    return {
        "ref_key": blake2b(encoded, digest_size=16).hexdigest(),
        "reference": encoded,
        "text_key": reference_key(reference.raw, None if reference.doi_added else reference.doi),
        "raw": reference.raw,
        "kind": reference.kind,
        "cited_title": reference.title,
        "cited_authors": [f"{name.given} {name.family}" if name.given else name.family for name in reference.authors],
        "cited_year": reference.year,
        "cited_venue": reference.venue,
        "cited_volume": reference.volume,
        "cited_pages": reference.pages,
        "cited_doi": reference.doi,
        "doi_added": reference.doi_added,
        "damaged": reference.damaged,
    }


def link_columns(position: int, link: FoundLink) -> Row:
    return {
        "position": position,
        "start": link.start,
        "ref_position": link.ref_position,
        "url": link.address.url,
        "domain": link.address.domain,
        "class": link.address.kind,
        "tracking": link.address.tracking,
        "withheld": link.address.withheld,
    }


def judged_columns(judgement: Judgement, evidence: Evidence) -> Row:
    closed_by_index = evidence.index_exhausted and not evidence.services_exhausted
    row: Row = {
        "verdict": judgement.verdict,
        "faults": judgement.faults,
        "suspect": judgement.suspect,
        "fabrication": judgement.fabrication,
        "provisional": judgement.provisional,
        "explanation": judgement.explanation,
        "asked": sorted({answer.source for answer in evidence.answers if answer.outcome != Outcome.FAILED}),
        "failed": sorted({answer.source for answer in evidence.answers if answer.outcome == Outcome.FAILED}),
        "exhaustive_index": closed_by_index and judgement.verdict != Verdict.RESOLVED,
    }
    if record := judgement.record:
        row |= {
            "record_id": record.id,
            "record_source": record.source,
            "record_doi": record.doi,
            "record_title": record.title,
            "record_authors": [str(name) for name in record.authors[:_MOST_AUTHORS]],
            "record_year": record.years[0] if record.years else None,
            "record_venue": record.venues[0] if record.venues else None,
            "retracted": judgement.retracted,
        }
    if notice := judgement.notice:
        row |= {"notice_kind": notice.kind, "notice_date": notice.date}
    return row

"""Whether a reference is the kind of thing that the sources would hold, so that its absence means something."""

import re

from stages.references.english import is_english_work
from stages.references.parse import signs
from stages.references.reference import INDEXED_KINDS, Kind, Reference
from stages.references.settings import MatchSettings

NEVER_ASKED = {
    Kind.UNPUBLISHED: "It is marked as unpublished, so no source was asked.",
    Kind.FRAGMENT: "It says too little to identify a work, so no source was asked.",
    Kind.OVERSIZED: "It is far longer than any reference, so it was cut off and no source was asked.",
}

_DESCRIPTIONS = {
    Kind.WEB: "a web page",
    Kind.LAW: "a legal text",
    Kind.DATA: "a data set",
    Kind.SOFTWARE: "software",
    Kind.NEWS: "a news item",
    Kind.IN_PRESS: "a work in press",
    Kind.UNKNOWN: "no journal article, conference paper or preprint",
}
_IN_A_LANGUAGE = re.compile(
    r"[(\[](?i:\s*(?:article )?in (?!press|vitro|vivo|situ|english)[a-z]+(?:an|ese|ish|ch|ic|ai|ek)\b)"
)
_LANGUAGE = (
    "Arabic|Bulgarian|Chinese|Croatian|Czech|Danish|Dutch|Farsi|Finnish|French|German|Greek|Hebrew|Hindi|Hungarian"
    "|Indonesian|Italian|Japanese|Korean|Norwegian|Persian|Polish|Portuguese|Romanian|Russ(?:ian)?|Serbian|Slovak"
    "|Spanish|Swedish|Thai|Turkish|Ukr(?:ainian)?|Urdu|Vietnamese"
)
# "2010;30:101-5. Japanese." or "(In Russ.)"
_CLOSING_LANGUAGE = re.compile(rf"[.,;(\[（] ?(?:[Ii]n )?(?:{_LANGUAGE})(?:[.)\]）]|$| with English)")
_IN_BRACKETS = re.compile(r"\s*\[(?![^\s\]]{1,12}\]).*\]\W*$")  # but not "[3] ... [PubMed]"
_ENDS_IN_TRANSLATION = re.compile(r" \[(?!Published|Epub|Erratum)[A-Z][^\s\[\]]*(?: [^\s\[\]]+){2,}\]$")
_TITLE_EDGE_CHARS = 12  # enough to find a title in its entry, where some of its words may be broken
_FROM_PAGE_ONE = re.compile(r"1[-–]")


def excuse(reference: Reference, settings: MatchSettings) -> str | None:
    """Why absence from every source proves little, or None where it does mean something."""
    if reference.kind not in INDEXED_KINDS:
        return f"it reads as {_DESCRIPTIONS.get(reference.kind, f'a {reference.kind}')}"
    if reference.damaged:
        return "the entry looks damaged"
    if reference.year is not None and reference.year < settings.indexed_since:
        return f"works from before {settings.indexed_since} are poorly indexed"
    if reference.title is None:
        complete = reference.authors and reference.venue and reference.year and reference.volume and reference.pages
        # Where every article starts at page 1, the page says nothing, and its number may have been read as the issue.
        return (
            None
            if complete and not _FROM_PAGE_ONE.match(reference.pages or "")
            else "it gives neither a title nor a full place of publication"
        )
    if reference.title.endswith(("]", ")")) and signs.ABSTRACT.search(reference.title):
        return "it reads as a meeting abstract"
    if _is_translated(reference.title, reference.raw) or not is_english_work(reference.title, reference.venue or ""):
        return "works in languages other than English are poorly indexed"
    return None


def _is_translated(title: str, raw: str) -> bool:
    """Vancouver puts a translation in brackets in the title's place, and APA after the title. Or a note says so."""
    if "[" in raw or "[" in title:
        _, opened, rest = raw.partition(f"[{title[:_TITLE_EDGE_CHARS]}")
        if opened and "](" not in rest:  # a link in Markdown has such brackets too
            return True
        if _ENDS_IN_TRANSLATION.search(title) or _IN_BRACKETS.match(title) or _IN_BRACKETS.match(raw):
            return True
    after_title = raw.rpartition(title[-_TITLE_EDGE_CHARS:] or " ")[2]
    return bool(_IN_A_LANGUAGE.search(title) or _IN_A_LANGUAGE.search(raw) or _CLOSING_LANGUAGE.search(after_title))

"""The sentence in which each entry is first cited, for a person to read. Every scan does this, so it is rough."""

import re

from stages.read.document import Citation, Document

_BEFORE_CHARS = 400
_AFTER_CHARS = 200
_STOP = r"(?<!\bal)(?<!\b[a-zA-Z])(?<!Fig)(?<!\bvs)(?<!\bcf)[.!?]"
_LAST_START = re.compile(rf"(?s:.*)(?:\n\n|{_STOP}\s(?=[^\sa-z0-9]))")
_END = re.compile(rf"\n\n|{_STOP}(?=\s[^a-z0-9]|\Z)")


def citing_sentences(document: Document) -> dict[int, str]:
    """By the entry's position."""
    sentences: dict[int, str] = {}
    sentence, end = "", -1
    for citation in document.citations:
        if uncovered := [position for position in citation.positions if position not in sentences]:
            if citation.end > end:
                sentence, end = _sentence_around(document.text, citation)
            sentences |= dict.fromkeys(uncovered, sentence)
    return sentences


def _sentence_around(text: str, citation: Citation) -> tuple[str, int]:
    first, last = max(0, citation.start - _BEFORE_CHARS), min(citation.end, citation.start + _BEFORE_CHARS)
    # A marker may follow its sentence's stop, which then ends the sentence and starts none.
    opening = _LAST_START.match(text, first, max(first, citation.start - 2))
    after_stop = text[max(0, citation.start - 2) : citation.start].strip()[-1:] == "."
    closing = _END.search(text, last, last + _AFTER_CHARS)
    start = opening.end() if opening else first
    end = last if after_stop and not text[last : last + 2].strip().islower() else closing.end() if closing else None
    lead, trail = "…" if first and not opening else "", "…" if end is None and last + _AFTER_CHARS < len(text) else ""
    end = last + _AFTER_CHARS if end is None else end
    sentence = text[start:end].replace("\n", " ").strip()
    if lead:  # whole words only, since the tail of a URL would keep its token
        sentence = sentence.partition(" ")[2] or sentence
    return lead + sentence + trail, end

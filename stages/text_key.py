"""A key for a text's words. Review logs hold these keys, so the function must never change."""

import re
import unicodedata
from hashlib import blake2b

_NOT_A_WORD = re.compile(r"[\W_]+")
_ASCII_WORDS = bytes(ord(sign.lower()) if sign.isascii() and sign.isalnum() else 32 for sign in map(chr, range(256)))


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return _key(_words(text))


def reference_key(raw: str, doi: str | None) -> str:
    """The whole entry counts, with a DOI that only its markup gives, so that a look-alike gets a key of its own."""
    words = _words(raw)
    if doi and doi not in raw and (unprinted := _words(doi)).replace(b" ", b"") not in words.replace(b" ", b""):
        words += b" " + unprinted
    return _key(words)


def _words(text: str) -> bytes:
    if text.isascii():
        return b" ".join(text.encode().translate(_ASCII_WORDS).split())
    return _NOT_A_WORD.sub(" ", unicodedata.normalize("NFKC", text).casefold()).strip().encode()


def _key(words: bytes) -> str:
    return blake2b(words, digest_size=10).hexdigest()

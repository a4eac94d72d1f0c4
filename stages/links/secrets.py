"""Running text, with the secrets of its URLs taken out."""

from stages.links.address import address_of
from stages.links.finding import printed_urls


def without_secrets(text: str) -> str:
    if "/" not in text or not ("://" in text or "www." in text):
        return text
    parts, done = [], 0
    for start, url in printed_urls(text):
        address = address_of(url)
        if address and address.withheld in ("secret", "upload"):
            parts += (text[done:start], address.url)
            done = start + len(url)
    return "".join([*parts, text[done:]]) if parts else text

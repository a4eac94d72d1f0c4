"""Markdown and plain text into blocks, bold and links."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from stages.read.builder import TextBuilder
from stages.read.citations import raised
from stages.read.document import BlockKind, Link, Span
from stages.text import squeeze

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

MAX_INLINE_CHARS = 100_000
"""A longer paragraph is kept as it stands, because the inline parser is slow on it."""

_INLINE_MARKUP = re.compile(r"[*_`\\]|\]\(|<[A-Za-z/!]|&#?\w+;|\^\d")
_SUPERSCRIPT = re.compile(r"(?<![\[(])\^(\d[\d,–-]{0,60})\^|<sup>(\d[\d, –-]{0,60})</sup>|`[^`]*`|\$[^$\n]*\$")
_BLOCK_MARKUP = re.compile(r"\n(?: {4}|\t| *(?:[#>|+*_=:-]|~~~|```|\d+[.)]\s))")
_LINK_DEFINITION = re.compile(
    r"^ {0,3}\[(?!\^|\d+\])[^\[\]\n]{1,200}\]: *<?(?:https?:|[./#])\S*(?: +[\"'(].*)? *$", re.M
)
_BLANK_LINES = re.compile(r"\n\n+")
_LINE_AFTER_SENTENCE = re.compile(r"(?<=[.!?。！？\]\"”])\n")
_MARKER_TEXT = re.compile(r"\^?\d{1,3}(?:_\d{1,3})?")
_HTML_TAG = re.compile(r"<(/?)(a|b|strong|i|em|u|br|img)(?=[\s/>])", re.IGNORECASE)
_HREF = re.compile(r"href\s*=\s*[\"']?([^\"'\s>]+)", re.IGNORECASE)
_CODE_SIGN = re.compile(r"[={}_#$]|\w[\[(]|;$", re.MULTILINE)
_CONTAINERS = {
    "heading": BlockKind.HEADING,
    "list_item": BlockKind.LIST_ITEM,
    "blockquote": BlockKind.QUOTE,
    "table": BlockKind.TABLE,
}

Environment = dict[str, Any]


def is_link_definition(line: str) -> bool:
    return "]:" in line and bool(_LINK_DEFINITION.match(line))


def link_definitions(source: str) -> Environment:
    """The `[name]: url` lines of a whole text, for parsing its parts one by one."""
    environment: Environment = {}
    if "]:" in source and (definitions := _LINK_DEFINITION.findall(source)):
        _parser().parse("\n\n".join(definitions), environment)
    return environment


def add_markdown(builder: TextBuilder, source: str, environment: Environment) -> bool:
    """Append the blocks of `source`, whose lines have no trailing space. Returns whether any was marked up."""
    source = source.strip("\n")
    if "\n\n" not in source and "\n" in source and max(map(len, source.split("\n"))) > 200:
        # Word processors and web pages give one paragraph a line, with no blank line between.
        source = source if "```" in source else _LINE_AFTER_SENTENCE.sub("\n\n", source)
    if environment or _BLOCK_MARKUP.search("\n" + source):
        return _add_tokens(builder, _parser().parse(source, environment), environment)
    marked = False
    for paragraph in _BLANK_LINES.split(source):
        inline = _Inline(paragraph, environment)
        builder.add(BlockKind.PARAGRAPH, inline.text, inline.bold, inline.links)
        marked = marked or bool(inline.bold or inline.links)
    return marked


def without_markup(source: str, environment: Environment) -> str:
    """One line of Markdown as plain text, with each link's address after its text."""
    inline = _Inline(source, environment)
    text = inline.text
    for link in reversed(inline.links):
        if link.url.startswith("http") and link.url not in text:
            text = f"{text[: link.end]} {link.url}{text[link.end :]}"
    return squeeze(text)


def _add_tokens(builder: TextBuilder, tokens: "list[Token]", environment: Environment) -> bool:
    kinds = [BlockKind.PARAGRAPH]
    number = ""
    cells: list[str] = []
    marked = False
    for token in tokens:
        element = token.type.rpartition("_")[0]
        if element in _CONTAINERS:
            if token.nesting > 0:
                kinds.append(_CONTAINERS[element])
                number = f"{token.info}{token.markup} " if token.info else ""
            else:
                builder.add(kinds.pop(), number)  # a line that holds only "12." parses as an empty item
                number = ""
        elif token.type == "inline" and kinds[-1] is BlockKind.TABLE:
            cells.append(token.content)
        elif token.type in ("inline", "tr_close"):
            inline = _Inline(number + (token.content or " | ".join(cells)), environment)
            builder.add(kinds[-1], inline.text, inline.bold, inline.links)
            marked = marked or bool(inline.bold or inline.links) or kinds[-1] in (BlockKind.HEADING, BlockKind.TABLE)
            number, cells = "", []
        elif token.type == "code_block" and not _is_code(token.content):
            unindented = "\n".join(map(str.strip, token.content.split("\n")))
            for paragraph in _BLANK_LINES.split(unindented):
                inline = _Inline(paragraph, environment)
                builder.add(kinds[-1], inline.text, inline.bold, inline.links)
        elif token.type in ("fence", "code_block"):
            builder.add(BlockKind.CODE, token.content)
            marked = True
    return marked


def _is_code(indented: str) -> bool:
    """Plain text indents its paragraphs too."""
    return len(_CODE_SIGN.findall(indented)) * 5 > len(indented.split())


def _raise_numbers(match: re.Match[str]) -> str:
    """Code and formulas are matched only to be passed over."""
    return raised(numbers) if (numbers := match[1] or match[2]) else match[0]


class _Inline:
    """The text of one block, with the offsets of its bold and links."""

    def __init__(self, source: str, environment: Environment) -> None:
        self.text = ""
        self.bold: list[Span] = []
        self.links: list[Link] = []
        self._bold_starts: list[int] = []
        self._open_link: tuple[int, str] | None = None
        if len(source) > MAX_INLINE_CHARS or not (environment or _INLINE_MARKUP.search(source)):
            self.text = source.replace("\n ", "\n")
            return
        if "^" in source or "<sup>" in source:
            source = _SUPERSCRIPT.sub(_raise_numbers, source)
        for token in _inline_parser().parseInline(source, environment)[0].children or ():
            self._take(token)

    def _take(self, token: "Token") -> None:
        match token.type:
            case "softbreak" | "hardbreak":
                self.text += "\n"
            case "strong_open" | "strong_close":
                self._mark_bold(opening=token.nesting > 0)
            case "link_open" | "link_close":
                self._mark_link(str(token.attrs["href"]) if token.nesting > 0 else None)
            case "code_inline":
                self.text += f"`{token.content}`"  # the ticks tell a detector that `a[1]` is code
            case "html_inline":
                self._take_html(token.content)
            case _:
                self.text += token.content

    def _take_html(self, tag: str) -> None:
        known = _HTML_TAG.match(tag)
        if not known:
            self.text += "" if tag.startswith("<!--") else tag  # it may be a chatbot's residue
            return
        opening, name = not known[1], known[2].lower()
        if name in ("b", "strong"):
            self._mark_bold(opening=opening)
        elif name == "a":
            address = _HREF.search(tag)
            self._mark_link(address[1] if address else None)
        elif name == "br":
            self.text += "\n"

    def _mark_bold(self, *, opening: bool) -> None:
        if opening:
            self._bold_starts.append(len(self.text))
        elif self._bold_starts:
            start = self._bold_starts.pop()
            if not self._bold_starts:
                self.bold.append(Span(start, len(self.text)))

    def _mark_link(self, url: str | None) -> None:
        if self._open_link:
            start, address = self._open_link
            label = self.text[start:]
            if _MARKER_TEXT.fullmatch(label):  # without its brackets, [1](url) would be a digit glued to a word
                self.text = f"{self.text[:start]}[{label}]"
            elif not label:
                self.text += address
            self.links.append(Link(start, len(self.text), address))
        self._open_link = None if url is None else (len(self.text), url)


@cache
def _parser() -> "MarkdownIt":
    """Finds blocks only, so that `_Inline` can skip those with no markup."""
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import reference

    def named_reference(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        # As a definition, "[1]: url" would vanish and turn every [1] into a link.
        line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
        return is_link_definition(line) and reference(state, start, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("html_block")
    parser.core.ruler.disable("inline")
    parser.block.ruler.at("reference", named_reference)
    return parser


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class KeepingAddresses(MarkdownIt):
        """Nothing is rendered, so addresses need no escaping."""

        def normalizeLink(self, url: str) -> str:  # noqa: N802
            return url

        def normalizeLinkText(self, link: str) -> str:  # noqa: N802
            return link

    return KeepingAddresses("commonmark")

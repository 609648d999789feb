"""Lines of styled text. Users' text enters through `cell`, `plain` or `paragraph`, and is never read as markup."""

import re
from collections.abc import Iterator, Sequence
from time import monotonic

from rich.cells import cell_len, chop_cells, set_cell_size
from textual.content import Content
from textual.style import Style

from zsdc_tui.display import one_line, printable
from zsdc_tui.sdk import Progress

MUTED, FAINT, KEY = "$muted", "$faint", "bold $primary"
GOOD, WARN, BAD = "$success", "$warning", "$error"
BLANK = Content("")
Part = str | Content | tuple[str, str]

# A line may break after a word or a Japanese character, but not before closing punctuation or after opening.
_UNBROKEN = re.compile(r"\n|[「『（【]*(?:[^\s\u2e80-\uffef]{1,400}|[^\n])[、。，．）」』】！？ー…]{0,3} *")
_KEY_IN_HINT = re.compile("`(.+?)`")


def line(*parts: Part) -> Content:
    return Content.assemble(*parts)


def plain(text: str, style: str = "") -> Content:
    return line((one_line(text), style))


def cell(text: str, width: int, style: str = "") -> Content:
    """The opening of a text, exactly `width` columns wide."""
    width = max(width, 1)
    shown = one_line(text, 2 * width + 40)
    if cell_len(shown) > width:
        shown = set_cell_size(shown, width - 1).rstrip() + "…"
    return line((set_cell_size(shown, width), style))


def widest(texts: Sequence[str], most: int) -> int:
    return max(1, min(most, max((cell_len(one_line(text)) for text in texts), default=1)))


def spread(left: Content, right: Content, width: int) -> Content:
    room = max(width - right.cell_length, 0)
    return left.truncate(room, ellipsis=True, pad=True) + right


def wrap(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Where each line of a printable text starts and ends. It reads no further than it is asked to."""
    start = used = 0
    for piece in _UNBROKEN.finditer(text):
        word = piece[0].rstrip(" ")
        if word == "\n":
            yield start, piece.start()
            start, used = piece.end(), 0
            continue
        size = cell_len(word)
        if used and used + size > width:
            yield start, piece.start()
            start, used = piece.start(), 0
        if size > width:
            *full, last = chop_cells(word, max(width, 2))
            for part in full:
                yield start, (start := start + len(part))
            size = cell_len(last)
        used += size + len(piece[0]) - len(word)
    if start < len(text):
        yield start, len(text)


def folded(content: Content, width: int) -> list[Content]:
    return [content[start:end].rstrip() for start, end in wrap(content.plain, width)] or [BLANK]


def paragraph(text: str, width: int, style: str = "") -> list[Content]:
    return folded(line((printable(text).replace("\t", " "), style)), width)


def hint(text: str, style: str = MUTED) -> Content:
    """The app's own words, with `keys` picked out."""
    return line(*((part, KEY if number % 2 else style) for number, part in enumerate(_KEY_IN_HINT.split(text))))


def notice(title: str, *hints: str, detail: str = "", width: int, height: int) -> list[Content]:
    """An empty, busy or failed state, in the middle of its pane."""
    inner = min(width, 64)
    lines = [*paragraph(title, inner, "bold"), *(paragraph(detail, inner) if detail else []), BLANK]
    lines += [part for text in hints for part in folded(hint(text), inner)]
    indent = " " * max((width - max(part.cell_length for part in lines)) // 2, 0)
    return [BLANK] * ((height - len(lines)) * 2 // 5) + [line(indent, part) for part in lines]


def bar(share: float, width: int, style: str) -> Content:
    halves = round(2 * width * min(max(share, 0), 1)) or int(share > 0)
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    return line((filled, style), ("━" * (width - len(filled)), "$panel"))


def progress_bar(progress: Progress | None, width: int) -> Content:
    if progress and progress.total and progress.done:
        return bar(progress.done / progress.total, width, "$primary")
    start = int(monotonic() * 24) % (width + 8) - 8  # a moving piece, where the end is unknown
    return bar(0, width, "").stylize("$primary", max(start, 0), start + 8)


def columns(values: Sequence[float], height: int, top: float) -> list[str]:
    """A bar chart, a character for each value, from its top row down."""
    eighths = [max(round(8 * height * value / top), value > 0) if top else 0 for value in values]
    return ["".join(" ▁▂▃▄▅▆▇█"[min(max(e - 8 * row, 0), 8)] for e in eighths) for row in reversed(range(height))]


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def sized_row(name: str, longest: int, size: int, largest: int, width: int, hue: str) -> Content:
    """A name, a bar if there is room for one, and a count."""
    count = f" {size:,}".rjust(len(f" {largest:,}"))
    longest = min(longest, width - len(count))
    length = min(width - len(count) - longest - 1, 24)
    gauge = line(" ", bar(size / max(largest, 1), length, hue)) if length > 3 else BLANK
    return spread(cell(name, longest, "" if gauge else hue), gauge + line((count, MUTED)), width)


def labelled(label: str, text: str, width: int, style: str = "") -> list[Content]:
    """A text of up to three lines beside its label, or nothing if it is empty."""
    lines = paragraph(one_line(text), width - 11, style)[:3] if text else []
    return [line(cell(label * (not number), 11, MUTED), part) for number, part in enumerate(lines)]


def examples(title: str, texts: Sequence[str], width: int, height: int) -> list[Content]:
    """As many of the texts as fit, each on up to three lines."""
    lines = [BLANK, line((title, MUTED))] if texts else []
    each = max(1, min((height - 2) // 4, 3))
    for text in texts:
        parts = paragraph(one_line(text, 4 * width), width - 2)
        if len(parts) > each:
            parts[each - 1 :] = [cell(parts[each - 1].plain + "…", width - 2)]
        if len(lines) + len(parts) <= height:
            lines += [line(("  " if number else "• ", MUTED), part) for number, part in enumerate(parts)]
    return lines

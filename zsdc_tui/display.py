"""Users' text made safe to show in a terminal."""

_CONTROLS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"},  # the pictures ␀ to ␟
    **dict.fromkeys([0x7F, *range(0x80, 0xA0), *range(0xD800, 0xE000)], 0xFFFD),
    **dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD),  # they reorder what follows
    **dict.fromkeys([0x2028, 0x2029], 0x0A),
}


def printable(text: str) -> str:
    """With a visible stand-in for each character that a terminal would obey. For display only."""
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def one_line(text: str, most: int = 300) -> str:
    """The printable opening of a text, without line breaks."""
    return printable(" ".join(text[:most].split())) + "…" * (len(text) > most)

"""The dark and the light theme."""

from textual.theme import Theme

HUES = 9


def _variables(muted: str, faint: str, cursor: str, hues: str) -> dict[str, str]:
    return {
        "muted": muted,
        "faint": faint,
        "cursor": cursor,
        "input-selection-background": cursor,
        "block-cursor-background": cursor,
        "block-cursor-text-style": "none",
        **{f"hue-{number}": colour for number, colour in enumerate(hues.split())},
    }


DARK = Theme(
    "zsdc-dark",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#7dcfff",
    success="#9ece6a",
    warning="#e0af68",
    error="#f7768e",
    foreground="#d5daf0",
    background="#16171f",
    surface="#1e202c",
    panel="#262a3b",
    variables={
        **_variables(
            "#8a91b4", "#3d4361", "#2d3556", "#7aa2f7 #ff9e64 #73daca #bb9af7 #e0c568 #f78fb3 #7dcfff #9ece6a #d6a98c"
        ),
        "block-cursor-foreground": "#d5daf0",
    },
)
LIGHT = Theme(
    "zsdc-light",
    primary="#2a5bd7",
    secondary="#7847bd",
    accent="#00718f",
    success="#35751a",
    warning="#96600a",
    error="#c4254b",
    foreground="#262a3b",
    background="#fbfbfd",
    surface="#f0f1f7",
    panel="#e4e6f0",
    dark=False,
    variables={
        **_variables(
            "#626987", "#bfc4d8", "#d8e1fa", "#2a5bd7 #bb4d00 #0a7d6c #7847bd #8a6d00 #bf2f72 #00718f #4a7a14 #85573a"
        ),
        "block-cursor-foreground": "#262a3b",
    },
)

"""Users' text, class names and paths stay text on every screen."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from support import sample_rows

from zsdc_tui import ClassInfo, Project
from zsdc_tui.app.drawing import cell, paragraph

NASTY = "[/bold][urgent]\x1b]0;owned\x07\x9b2J\u202e[@click=app.quit]x"
CLASSES = [ClassInfo(f"[/b]{name}\x1b[2J", f"{name} {NASTY}", (NASTY,)) for name in ("parcel", "bill", "it's")]
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
TOUR = (
    "R 1 x u U l escape q escape question_mark escape p x l enter a c escape "
    "D s escape f enter escape end right right escape escape L enter enter i escape "
    "C e escape w escape m enter u n escape x u b "
    "G d space e escape b G w escape a enter "
    "Q tab n enter Q a 1 Q t a escape E e escape S escape ctrl+o"
)


async def test_every_screen_shows_hostile_text_as_it_is(running, tmp_path):
    (folder := tmp_path / "[b]\x1b[31m").mkdir()
    rows = [{"text": f"{NASTY} {row['text']}\r\n\t{NASTY}", NASTY: NASTY} for row in sample_rows()[:50]]
    (file := folder / "[red]\x1b[2J.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def check(after):
        assert not CONTROLS.search(user.sees() + user.messages), after
        assert "Unexpected" not in user.sees(), after
        assert {strip.cell_length for strip in user.screen._compositor.render_strips()} == {100}, after

    async with running(file=file, size=(100, 30)) as user:
        check("preview")
        assert "[red]␛[2J.jsonl" in user.sees()
        await user.press("i")
        user.project.classes.add(*CLASSES)
        await user.press("R")
        assert "[/bold][urgent]␛]0;owned␇" in user.sees()
        assert "[/b]parcel␛[2J" in user.sees()
        for key in TOUR.split():
            await user.press(key)
            check(key)
        assert "[red]␛[2J" in user.sees()
    assert (folder / "[red]\x1b[2J-labelled.jsonl").exists()


@pytest.mark.parametrize("size", [(24, 8), (250, 70)])
async def test_any_size_of_terminal_and_an_empty_project(running, project_of, tmp_path, size):
    for project in (project_of(), Project.open(tmp_path / "empty.zsdc", create=True, auto_select=False)):
        async with running(project, size=size) as user:
            for key in "RapDCGQES":
                await user.press(key)
                assert "Unexpected" not in user.sees()


@given(st.text("ab 語、「\n\x1b[]", max_size=80), st.integers(4, 30))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    lines = paragraph(text, width)
    assert all(line.cell_length <= width for line in lines)
    assert "".join("".join(line.plain for line in lines).split()) == "".join(text.replace("\x1b", "␛").split())
    assert cell_len(cell(text, width).plain) == width

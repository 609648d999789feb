"""Tries a trained model on any text, and saves it."""

import os
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui import InputError, Model, Prediction
from zsdc_tui.app.background import Background
from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.dialogs.job import Job
from zsdc_tui.app.dialogs.prompt import Prompt, TextField
from zsdc_tui.app.drawing import BLANK, bar, hint, line, plain
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas


class Predicting(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+s", "save", "save the model"),
        key("escape", "close", "close", display="esc"),
    ]

    def __init__(self, session: Session, model: Model) -> None:
        card = model.card
        super().__init__(f"{card.plugins['classifier']}, trained on {sum(card.trained_on.values()):,} documents")
        self._session, self._model, self._predicting = session, model, Background(self)
        self._field, self._answer = TextField(placeholder="Type a text"), Canvas(self._lines, id="answer")
        self.prediction = Prediction(None, None)

    def body(self) -> ComposeResult:
        yield self._field
        yield self._answer

    def on_input_changed(self) -> None:
        text = self._field.text
        self._predicting.run(lambda: self._model.predict(text)[0], self._predicted)

    def action_save(self) -> None:
        def save(folder: Path) -> None:
            self.open(Job("Saving", lambda: self._model.save(folder), lambda _: self.say(f"Saved {folder}.")))

        offered = str(self._session.output_folder / f"{self._session.name}-model")
        self.open(Prompt("Save the model", "A folder that zsdc predict can use by itself", _folder, offered, save))

    def _predicted(self, prediction: Prediction) -> None:
        self.prediction = prediction
        self._answer.refresh()

    def _lines(self, width: int, height: int) -> list[Content]:
        label, confidence = self.prediction
        if label is None or confidence is None:
            return [BLANK, hint("The prediction follows as you type.")]
        hue = self._session.hue(label)
        return [BLANK, line(bar(confidence, 12, hue), f" {confidence:4.0%}  ", plain(label, f"bold {hue}"))]


def _folder(text: str) -> Path:
    if not text or "\0" in text:
        raise InputError("The model needs a folder's name.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)

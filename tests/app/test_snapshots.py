"""The main screens at 80x24, against the text in snapshots/. UPDATE_SNAPSHOTS=1 writes it anew.

Plugins that look texts up stand in for the models, so that tuning a model changes no snapshot.
"""

import os
from pathlib import Path

import numpy as np
import pytest

from zsdc_tui.registry import registry
from zsdc_tui.sdk import Fit, Name, Naming, Option, Plugin, Scores

SNAPSHOTS = Path(__file__).with_name("snapshots")
CLASSES = ["billing: charges and payments", "bug", "配送: 荷物が届かない"]
SCORES = {
    "I was charged twice when the app froze at checkout, and the second payment is still pending.": (58, 36, 6),
    "Please refund the payment.": (95, 3, 2),
    "My card was charged again.": (90, 5, 5),
    "The app froze.": (4, 92, 4),
    "The app shows a blank page.": (10, 70, 20),
    "荷物がまだ届きません。追跡番号を入力しても「該当なし」と表示されます。確認してください。": (4, 33, 63),
    "荷物はいつ届きますか。": (1, 1, 98),
    "Is the parcel paid for?": (45, 10, 45),
}
SCREENS = {
    "review": "",
    "review_japanese": "1",
    "class_finder": "1 l b",
    "page": "1 p x",
    "audit": "Q a",
    "data": "1 D",
    "classes": "1 C",
    "discover": "G d space",
    "quality": "2 3 1 Q tab",
    "export": "1 E",
}


class Fixed:
    """Serves as an embedder, a selector, a clusterer and a labeler."""

    def __init__(self, context, threshold=0.5):
        self.threshold = threshold

    def fingerprint(self):
        return "fixed"

    def embed(self, texts):
        vectors = np.array([SCORES.get(text, (len(text), 7, 3)) for text in texts], np.float32).reshape(-1, 3)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def score(self, corpus):
        return Scores(np.array([SCORES[text] for text in corpus.texts], np.float32) / 100)

    def fit(self, corpus, task, rng):
        return Fit(self.score(corpus), self.score)

    def select(self, ranking):
        return ranking.margins > self.threshold

    def cluster(self, corpus, count, rng):
        return self.score(corpus).probabilities.argmax(1)

    def name(self, corpus, groups, rng):
        return [Naming([Name(f"topic {n}", 1), Name("話題", 0.5)], ["one", "two"]) for n in range(groups.max() + 1)]


@pytest.fixture
def project(project_of, monkeypatch):
    kinds = ("embedder", "selector", "clusterer", "labeler")
    for kind in kinds:
        options = (Option("threshold", 0.5, ""),) * (kind == "selector")
        monkeypatch.setitem(registry()._plugins, (kind, "fixed"), Plugin(kind, "fixed", "", Fixed, options))
    project = project_of(rows=list(SCORES), classes=CLASSES, name="tickets")
    project.configure(language="en", sampler="uncertain", **dict.fromkeys(kinds, "fixed"))
    project.review.decide(len(SCORES), "billing")
    return project


def check(name, seen):
    file = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(seen + "\n", "utf-8")
    assert seen + "\n" == file.read_text("utf-8")


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(running, project, name):
    async with running(project) as user:
        await user.press(*SCREENS[name].split())
        check(name, user.sees())


async def test_a_suspect_comes_back_with_its_decision(running, project):
    project.review.decide(7, "bug")
    async with running(project) as user:
        await user.type("qsusp", "enter")
        check("suspect", user.sees())
        await user.press("3")
        assert "No decision looks wrong" in user.sees()


async def test_a_starving_class_says_so(running, project):
    project.configure({"fixed.threshold": 0.89})
    async with running(project) as user:
        await user.press("C", "down")
        assert "Starving" in user.sees()
        check("starving", user.sees())


async def test_import_preview(running, tmp_path):
    (tmp_path / "tickets.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(SCORES)), "utf-8")
    async with running(file=Path("tickets.tsv")) as user:
        check("import", user.sees())

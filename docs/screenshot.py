"""Makes docs/img/review.svg from the real app on the demo: python docs/screenshot.py"""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from zsdc_tui import Project
from zsdc_tui.app.application import ZsdcApp

PICTURE = Path(__file__).parent / "img" / "review.svg"
ANSWERS = 44


def is_telling(document, words):
    """A text of a few lines, with words for each of two close classes."""
    return 150 < len(document.text) < 320 and all(len(words.get(p.label, ())) > 1 for p in document.proposals[:2])


async def main():
    app = ZsdcApp(Project.sample("support", auto_select=False))
    async with app.run_test(size=(116, 22)) as pilot:

        async def press(*keys):
            await pilot.press(*keys)
            await pilot.pause(0.05)
            while any(not worker.is_finished for worker in app.workers):
                await pilot.pause(0.05)

        await press()
        feed, names = app.screen.feed, app.session.names
        for _ in range(ANSWERS):
            gold = feed.current.columns["gold"]
            await press(str(names.index(gold) + 1) if gold in names else "x")
        documents, review = app.session.project.documents, app.session.project.review
        telling = next(d for d in review.queue(1000) if is_telling(d, documents.explain(d)))
        feed.put_back(telling)
        app.clear_notifications()
        await press()
        PICTURE.parent.mkdir(exist_ok=True)
        picture = app.export_screenshot(title="zsdc demo", simplify=True)
        picture = picture.replace("<text ", '<text xml:space="preserve" ')
        PICTURE.write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.S), "utf-8")  # it fetches nothing


if __name__ == "__main__":
    with TemporaryDirectory() as state:
        os.environ["ZSDC_STATE"] = state
        asyncio.run(main())

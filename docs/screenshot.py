"""Makes docs/img/review.svg from the real app on the demo: python docs/screenshot.py"""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from zsdc_tui import Project
from zsdc_tui.app.application import ZsdcApp

PICTURE = Path(__file__).parent / "img" / "review.svg"
ANSWERS = 60


def is_telling(feed):
    """A text of a few lines, with words for each of two close classes."""
    document = feed.current
    words = feed.words.get(document.key, {})
    return 110 < len(document.text) < 260 and all(len(words.get(p.label, ())) > 1 for p in document.proposals[:2])


async def main():
    app = ZsdcApp(Project.sample("support", auto_select=False))
    async with app.run_test(size=(116, 26)) as pilot:

        async def press(*keys):
            await pilot.press(*keys)
            await pilot.pause(0.05)
            while any(not worker.is_finished for worker in app.workers):
                await pilot.pause(0.05)

        await press()
        feed, names, answered = app.screen.feed, app.session.names, 0
        while answered < ANSWERS or not is_telling(feed):
            gold = feed.current.columns["gold"]
            await press(str(names.index(gold) + 1) if gold in names else "x")
            answered += 1
        app.clear_notifications()
        await press()
        PICTURE.parent.mkdir(exist_ok=True)
        PICTURE.write_text(app.export_screenshot(title="zsdc demo", simplify=True), "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as state:
        os.environ["ZSDC_STATE"] = state
        asyncio.run(main())

"""Work on every core, for libraries that release the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from zsdc_tui.sdk import checkpoint

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_threads(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """`work` of each task, in order. It can be cancelled between tasks."""
    checkpoint()
    if len(tasks) == 1:
        return [work(tasks[0])]
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())
    try:
        results = []
        for result in pool.map(work, tasks):
            checkpoint()
            results.append(result)
        return results
    finally:
        pool.shutdown(cancel_futures=True)

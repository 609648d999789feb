"""Finds words and phrases in every document, by scanning a folded copy of the texts.

A scan needs no segmentation, so two-character Japanese words, "C++" and "can't" are all just bytes.
"""

import re
from bisect import bisect_right
from threading import Lock
from unicodedata import normalize

import numpy as np

from zsdc_tui.sdk import Arrays, Bools, stage
from zsdc_tui.workflow.workspace import Workspace

_DOCUMENTS_A_PART = 50_000
_TERM = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」|(\S+)')
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789")


def folded(text: str) -> bytes:
    """Without case, width or runs of space."""
    return b" ".join(normalize("NFKC", text).casefold().encode(errors="replace").split())


class TextSearch:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = Lock()
        self._parts: dict[int, tuple[str, bytes, list[int]]] = {}

    def matching(self, query: str) -> Bools:
        """Documents with all the terms. A bare word may begin a longer one; a quoted phrase stands whole."""
        found = self._workspace.catalog().has_text.copy()
        for match in _TERM.finditer(query):
            found &= self.containing(match[match.lastindex or 0], whole=not match[4])
        return found

    def containing(self, term: str, *, whole: bool) -> Bools:
        needle, found = folded(term), np.zeros(self._workspace.catalog().slots, bool)
        if not needle:
            return ~found
        opens, closes = needle[0] in _WORD_BYTES, whole and needle[-1] in _WORD_BYTES
        for first_key, text, starts in self.prepare():
            hits, at = [], text.find(needle)
            while at >= 0:
                if (opens and text[at - 1] in _WORD_BYTES) or (closes and text[at + len(needle)] in _WORD_BYTES):
                    at = text.find(needle, at + 1)
                else:
                    hits.append(following := bisect_right(starts, at))
                    at = text.find(needle, starts[following])
            found[np.array(hits, int) - 1 + first_key] = True
        return found

    def prepare(self) -> list[tuple[int, bytes, list[int]]]:
        """For each part: its first key, its folded texts joined, and where each starts."""
        catalog, cache = self._workspace.catalog(), self._workspace.cache
        with self._lock:
            firsts = range(1, catalog.slots, _DOCUMENTS_A_PART)
            stamps = {first: catalog.stamp(first + _DOCUMENTS_A_PART) for first in firsts}
            if stale := [first for first in firsts if self._parts.get(first, ("",))[0] != stamps[first]]:
                with stage("Preparing search", len(stale)) as advance:
                    for first in stale:
                        arrays = cache.get(f"search/{first}")
                        if not arrays or str(arrays["stamp"]) != stamps[first]:
                            arrays = self._fold(first, min(first + _DOCUMENTS_A_PART, catalog.slots))
                            cache.put(f"search/{first}", arrays | {"stamp": np.array(stamps[first])})
                        self._parts[first] = stamps[first], arrays["text"].tobytes(), arrays["starts"].tolist()
                        advance(1)
            return [(first, *self._parts[first][1:]) for first in firsts]

    def _fold(self, first: int, end: int) -> Arrays:
        texts = list(map(folded, self._workspace.documents.texts(np.arange(first, end))))
        starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
        return {"text": np.frombuffer(b"\n".join([b"", *texts, b""]), np.uint8), "starts": starts}

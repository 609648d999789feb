"""The class list. Every change is a batch in the log, so decisions follow it and it can be undone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from zsdc_tui.sdk import ClassInfo, InputError
from zsdc_tui.store.log import ClassVersion
from zsdc_tui.workflow import undoing
from zsdc_tui.workflow.cells import mended
from zsdc_tui.workflow.ledger import Ledger, same_name
from zsdc_tui.workflow.reading import read_class_lines
from zsdc_tui.workflow.workspace import Workspace

MOST_CLASSES = 1000
# An ASCII colon needs a space beside it or Japanese after it, so that "lang:en" and "9:30" stay names.
_DESCRIBED = re.compile(r"(.*?)(?:：|:(?=\s|$|[^\x00-\x7f]|\S+\s))(.*)", re.DOTALL)


def parse_class(given: str | ClassInfo) -> ClassInfo:
    """From "name" or "name: description"."""
    if isinstance(given, ClassInfo):
        return given
    parts = _DESCRIBED.fullmatch(given)
    return ClassInfo(parts[1].strip(), parts[2].strip()) if parts else ClassInfo(given.strip())


def read_classes(path: Path | str) -> list[ClassInfo]:
    """The classes in a file that has a name, or "name: description", on each line."""
    return [parse_class(line) for line in read_class_lines(path)]


def check_classes(classes: Sequence[ClassInfo]) -> None:
    if len(classes) > MOST_CLASSES:
        raise InputError(f"That makes {len(classes):,} classes, and the limit is {MOST_CLASSES:,}.")
    seen: set[str] = set()
    for info in classes:
        if not same_name(info.name):
            raise InputError("A class needs a name.")
        if mended(said := f"{info.name} {info.description}") != said:
            raise InputError(f"The class {mended(info.name)!r} is not valid Unicode text.")
        if same_name(info.name) in seen:
            raise InputError(f"Two classes are named {info.name!r}.", "Give each a name of its own, or merge them.")
        seen.add(same_name(info.name))
    if len(others := [repr(info.name) for info in classes if info.other]) > 1:
        raise InputError(f"Only one class can take what fits no other, not {' and '.join(others)}.")


def new_versions(
    ledger: Ledger, added: Sequence[ClassInfo], kept: Sequence[ClassInfo] | None = None
) -> list[ClassVersion]:
    """Ids for classes to add. A removed class's name brings it back, with its decisions."""
    check_classes([*(ledger.classes if kept is None else kept), *added])
    asleep = {same_name(v.info.name): v.id for _, v in ledger.history.class_versions if ledger.position_of_id[v.id] < 0}
    asleep = {name: class_id for class_id, name in {i: n for n, i in asleep.items()}.items()}  # one name for each id
    return [
        ClassVersion(asleep.get(same_name(info.name), ledger.next_class_id + number), info)
        for number, info in enumerate(added)
    ]


class Classes:
    """`project.classes`. Iterating gives each class's `ClassInfo`, in order."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __iter__(self) -> Iterator[ClassInfo]:
        return iter(self._workspace.ledger().classes)

    def __len__(self) -> int:
        return len(self._workspace.ledger().classes)

    def __getitem__(self, name: str) -> ClassInfo:
        return self._workspace.ledger().version(name).info

    @property
    def names(self) -> list[str]:
        """In the order in which they were first added."""
        return list(self._workspace.ledger().names)

    def add(self, *classes: str | ClassInfo) -> None:
        """Adds classes, each a `ClassInfo` or "name: description"."""
        added = [parse_class(given) for given in classes]
        with self._workspace.change() as ledger:
            self._record(f"add {_listed(info.name for info in added)}", new_versions(ledger, added))

    def replace(self, classes: Iterable[str | ClassInfo]) -> None:
        """Makes these the classes. One that is left out is removed, unless that would put decisions to sleep."""
        wanted = [parse_class(given) for given in classes]
        check_classes(wanted)
        with self._workspace.change() as ledger:
            by_name = {same_name(info.name): info for info in wanted}
            changes, kept = [], []
            for position, version in enumerate(ledger.current):
                if info := by_name.pop(same_name(version.info.name), None):
                    was = version.info
                    info = replace(
                        info, description=info.description or was.description, keywords=info.keywords or was.keywords
                    )
                    kept.append(info)
                    changes += [replace(version, info=info)] * (info != was)
                elif (ledger.labels == position).any():
                    cause = f"The project's class {version.info.name!r} has decisions, and is not in the list."
                    raise InputError(cause, "List it too, or rename, merge or remove it first.")
                else:
                    changes.append(replace(version, removed=True))
            self._record("set the classes", [*changes, *new_versions(ledger, list(by_name.values()), kept)])

    def edit(
        self,
        name: str,
        *,
        new_name: str | None = None,
        description: str | None = None,
        keywords: Iterable[str] | None = None,
        other: bool | None = None,
    ) -> None:
        """Changes what is given, and keeps the rest."""
        with self._workspace.change() as ledger:
            version = ledger.version(name)
            was = version.info
            info = ClassInfo(
                was.name if new_name is None else new_name.strip(),
                was.description if description is None else description.strip(),
                was.keywords if keywords is None else tuple(dict.fromkeys(filter(None, map(str.strip, keywords)))),
                was.other if other is None else other,
            )
            check_classes([info if known is was else known for known in ledger.classes])
            summary = f"edit {was.name}" if info.name == was.name else f"rename {was.name} to {info.name}"
            self._record(summary, [replace(version, info=info)] * (info != was))

    def rename(self, name: str, new_name: str) -> None:
        """Its decisions follow."""
        self.edit(name, new_name=new_name)

    def merge(self, *names: str, into: str) -> None:
        """Moves the classes' decisions to the class `into`, and removes them."""
        with self._workspace.change() as ledger:
            target = ledger.version(into)
            merged = [version for version in dict.fromkeys(map(ledger.version, names)) if version != target]
            if not merged:
                raise InputError(f"{target.info.name!r} cannot be merged into itself.", "Name another class.")
            # Their names stay on as keywords, so that the merged class still draws their documents.
            words = [word for version in merged for word in (version.info.name, *version.info.keywords)]
            keywords = (
                target.info.keywords if target.info.other else tuple(dict.fromkeys([*target.info.keywords, *words]))
            )
            changes = [replace(version, removed=True, merged_into=target.id) for version in merged]
            summary = f"merge {_listed(version.info.name for version in merged)} into {target.info.name}"
            self._record(summary, [*changes, replace(target, info=replace(target.info, keywords=keywords))])

    def remove(self, *names: str) -> None:
        """Their decisions stay in the log, and count again if the removal is undone or the name is added back."""
        with self._workspace.change() as ledger:
            self._record(f"remove {_listed(names)}", [replace(ledger.version(name), removed=True) for name in names])

    def undo(self) -> undoing.Step | None:
        """Takes back the latest change to the classes, if there is one."""
        return undoing.undo(self._workspace, ["classes"])

    def redo(self) -> undoing.Step | None:
        """Brings back the change that was last undone, if no other was made since."""
        return undoing.redo(self._workspace, ["classes"])

    def _record(self, summary: str, versions: Sequence[ClassVersion]) -> None:
        if versions:
            self._workspace.log.append("classes", summary, classes=versions)


def _listed(names: Iterable[str]) -> str:
    given = list(names)
    return ", ".join(given) if len(given) <= 4 else f"{len(given)} classes"

"""Labels that come with a file. A machine's label never becomes a person's, and none replaces a decision."""

from collections import Counter

from zsdc_tui.sdk import ClassInfo, Ints, Values
from zsdc_tui.store.log import DecisionKind
from zsdc_tui.workflow.cells import cell_text, find_column
from zsdc_tui.workflow.classes import new_versions
from zsdc_tui.workflow.ledger import same_name
from zsdc_tui.workflow.reading import Incoming
from zsdc_tui.workflow.workspace import Workspace

_KINDS = {"": DecisionKind.IMPORTED, "human": DecisionKind.IMPORTED, "bulk": DecisionKind.BULK}


class GivenLabels:
    """Collects one file's labels, row by row."""

    def __init__(self, name: str, column: str) -> None:
        self._name, self._column = name, column
        self._row = -1
        self._names: dict[str, str] = {}
        self._verdicts: list[tuple[int, str, bool, DecisionKind]] = []
        self._left: Counter[str] = Counter()

    @classmethod
    def of(cls, incoming: Incoming, column: str | None, find: bool) -> "GivenLabels | None":
        """Without `column`, labels are taken only from a file that says whose they are."""
        if column:
            return cls(incoming.name, find_column(column, incoming.columns, incoming.name))
        return cls(incoming.name, "label") if find and {"label", "label_source"} <= set(incoming.columns) else None

    def see(self, values: Values) -> None:
        self._row += 1
        value = values.get(self._column)
        if isinstance(value, list):
            if len(value) > 1:
                self._left["rows have several labels, and zsdc takes one a document"] += 1
            value = value[0] if len(value) == 1 else None
        name, answer = cell_text(value).strip(), values.get("answer") if self._column == "label" else None
        if not name or answer == "ignore":
            return
        name = self._names.setdefault(same_name(name), name)
        kind = _KINDS.get(cell_text(values.get(f"{self._column}_source")).strip().lower())
        if kind:
            self._verdicts.append((self._row, name, answer != "reject", kind))
        else:
            self._left["labels are a machine's, and were not taken as decisions"] += 1

    def record(self, workspace: Workspace, keys: Ints) -> tuple[int, list[str]]:
        """Adds the classes and the decisions as one batch. Returns how many decisions, and notes."""
        ledger = workspace.ledger()
        new = new_versions(ledger, [ClassInfo(n) for same, n in self._names.items() if same not in ledger.positions])
        ids = {same_name(version.info.name): version.id for version in [*ledger.current, *new]}
        ids = {name: ids[same] for same, name in self._names.items()}
        own = set(ledger.history.decisions[ledger.history.live[ledger.history.decisions[:, 0]], 1].tolist())
        decisions = []
        for row, name, yes, kind in self._verdicts:
            key = int(keys[row])
            if ledger.in_audit[key] or (key in own and ledger.decided[key]):
                if yes and ledger.labels[key] != ledger.positions.get(same_name(name)):
                    self._left["labels were left out, as their documents are already decided or in the audit"] += 1
            elif ledger.catalog.has_text[key]:
                decisions.append((key, ids[name], yes, kind))
        if new or decisions:
            workspace.log.append("import", f"import the labels of {self._name}", classes=new, decisions=decisions)
        taken = f"{len(decisions):,} labels from the column {self._column} count as decisions."
        return len(decisions), [taken, *(f"{count:,} {why}." for why, count in self._left.items())]

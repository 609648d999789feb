"""The vectorised replay of the log, held against the obvious one."""

from hypothesis import given
from hypothesis import strategies as st

from zsdc_tui import Project

NAMES = ["a", "b", "c"]
step = st.one_of(
    st.tuples(st.sampled_from(["decide", "reject"]), st.integers(1, 3), st.sampled_from(NAMES)),
    st.tuples(st.sampled_from(["undo", "redo"])),
)


@given(st.lists(step, max_size=25))
def test_any_sequence_of_answers_undos_and_redos(steps):
    done, undone = [], []
    with Project.temporary(auto_select=False) as project:
        project.import_rows(["one", "two", "three"])
        project.classes.add(*NAMES)
        for action, *arguments in steps:
            getattr(project.review, action)(*arguments)
            source, target = (done, undone) if action == "undo" else (undone, done)
            if arguments:
                done, undone = [*done, (action, *arguments)], []
            elif source:
                target.append(source.pop())
        labels, rejected = {}, set()
        for action, key, name in done:
            if action == "decide":
                labels[key] = name
                rejected.discard((key, name))
            else:
                rejected.add((key, name))
                labels = {k: v for k, v in labels.items() if (k, v) != (key, name)}
        documents = project.documents.get([1, 2, 3])
    assert {document.key: document.label for document in documents if document.label} == labels
    assert {(document.key, name) for document in documents for name in document.rejected} == rejected

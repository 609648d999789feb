import os
import signal

import pytest
from distributed import LocalCluster
from support import sample_classes, sample_rows, write_jsonl

from zsdc_tui import InputError, Project, use_scheduler, watch
from zsdc_tui.workflow import cascade, guards, model, sampling


def run(folder, name):
    with Project.temporary() as project:
        project.files.label([folder / "in.jsonl"], folder / f"{name}.jsonl", sample_classes())
        predictions = project.train().predict([row["text"] for row in sample_rows()])
    return (folder / f"{name}.jsonl").read_bytes(), predictions


def test_a_cluster_gives_the_same_bytes_even_if_a_worker_is_killed(tmp_path, monkeypatch):
    for module, name, size in [
        (guards, "TEXTS_A_CHUNK", 40),
        (model, "TEXTS_A_CHUNK", 40),
        (sampling, "WHOLE", 400),
        (sampling, "SAMPLE", 300),
        (cascade, "SECOND_OPINIONS", 50),
    ]:
        monkeypatch.setattr(module, name, size)
    write_jsonl(tmp_path / "in.jsonl", sample_rows())
    with LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        alive = [worker.pid for worker in cluster.workers.values()]

        def kill_one(progress):
            if progress.stage == "Embedding" and progress.done and len(alive) == 2:
                os.kill(alive.pop(), signal.SIGKILL)

        with use_scheduler(cluster.scheduler_address), watch(kill_one):
            remote = run(tmp_path, "remote")
        assert len(alive) == 1
        assert cluster.scheduler.n_tasks > 10
    assert remote == run(tmp_path, "local")


def test_a_wrong_address_is_a_plain_error():
    with pytest.raises(InputError, match="No Dask scheduler"), use_scheduler("nonsense://127.0.0.1:1"):
        pass

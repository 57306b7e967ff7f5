import json
import os
import signal
import time
from pathlib import Path

import pytest


def make_shards(count, documents):
    Path("in").mkdir()
    for shard in range(count):
        records = (
            {"id": f"{shard}-{n}", "text": f"Кот {n} спит на окне.", "year": 2020}
            for n in range(documents)
        )
        Path(f"in/{shard}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return [f"{shard}-{n}" for shard in range(count) for n in range(documents)]


def tagged_ids():
    lines = (
        line
        for path in sorted(Path("out").glob("*.jsonl"))
        for line in path.read_text("utf-8").splitlines()
    )
    return [json.loads(line)["id"] for line in lines]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_bad_shard_loses_no_other_and_a_rerun_resumes(cli):
    ids = make_shards(2, 3)
    Path("in/bad.jsonl").write_text("{oops")
    status, _, errors = cli("corpus", "in", "out", "--jobs", 1)
    assert status == 1 and "bad.jsonl, line 1" in errors and tagged_ids() == ids
    Path("in/bad.jsonl").write_text('{"id": "late", "text": "Да."}')
    assert "1 shards tagged, 2 done before" in cli("corpus", "in", "out")[2]
    assert tagged_ids() == [*ids, "late"]


def test_other_settings_or_changed_input_are_refused(cli):
    make_shards(1, 1)
    cli("corpus", "in", "out")
    assert "another preset" in cli("corpus", "in", "out", "--preset", "fast")[2]
    Path("in/0.jsonl").write_text('{"text": "Нет."}')
    assert "0.jsonl has changed" in cli("corpus", "in", "out")[2]
    assert "must not hold one another" in cli("corpus", "in", "in/out")[2]


def test_a_killed_run_resumes(cli, spawn):
    ids = make_shards(4, 2000)
    with spawn("corpus", "in", "out", "--jobs", 1) as child:
        wait_for(Path("out/.ensemble/done/0.jsonl").exists)
        child.kill()
    assert len(tagged_ids()) < len(ids)
    assert cli("corpus", "in", "out", "--jobs", 1)[0] == 0
    assert tagged_ids() == ids and [path.name for path in Path("out").glob(".*")] == [".ensemble"]


def test_a_killed_local_worker_loses_nothing(cli, spawn):
    psutil = pytest.importorskip("psutil")
    ids = make_shards(6, 2000)
    with spawn("corpus", "in", "out", "--jobs", 2) as child:
        wait_for(lambda: any(Path("out").glob("*.jsonl")))
        max(psutil.Process(child.pid).children(), key=lambda each: each.memory_info().rss).kill()
        child.communicate()
    assert child.returncode == 0 and tagged_ids() == ids


def test_a_dask_cluster_survives_a_killed_worker(cli, spawn):
    distributed = pytest.importorskip("distributed")
    ids = make_shards(6, 2000)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        distributed.LocalCluster(**options) as cluster,
        spawn("corpus", "in", "out", "--scheduler", cluster.scheduler_address) as child,
    ):
        wait_for(lambda: any(Path("out").glob("*.jsonl")))
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        child.communicate()
    assert child.returncode == 0 and tagged_ids() == ids

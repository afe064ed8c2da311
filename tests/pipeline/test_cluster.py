import json
import os
import shutil
import signal
import time
from functools import partial

import pytest
from distributed import LocalCluster

from pipeline.cluster import CLUSTER_VARIABLE, spread
from pipeline.progress import Progress
from pipeline.store.project import Project
from tests.support.matches import add_simulated, ball_rows


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


def outcome(root, run):
    report = json.loads((root / "runs" / run / "run.json").read_text())
    return report["rounds"], report["scores"]


def test_features_and_rounds_on_a_cluster_equal_the_local_ones(cluster, labelled, cli):
    with Project(labelled) as project:
        add_simulated(project, half_s=600)
    for model, settings in (("catch", ()), ("zone-ball", ("--set", "rounds=4"))):
        before = tasks_run(cluster)
        cli("train", labelled, model, *settings, "--cluster", cluster.scheduler_address)
        assert tasks_run(cluster) >= before + 3
        shutil.rmtree(labelled / "cache")
        cli("train", labelled, model, *settings)
        assert outcome(labelled, f"{model}-1") == outcome(labelled, f"{model}-2")


def test_matches_imported_on_a_cluster_equal_the_local_ones_and_a_bad_one_is_named(cluster, cli, tmp_path):
    paths = [tmp_path / f"match {n}.csv" for n in range(3)]
    for n, path in enumerate(paths):
        ball_rows(("home", 12 + n, 0), ("away", 11, -30)).write_csv(path)
    paths[1].write_text("period,time_s,team,player,x,y\n1,soon,ball,,0,0\n")
    before, listed = tasks_run(cluster), []
    for root, options in ((tmp_path / "here", ()), (tmp_path / "there", ("--cluster", cluster.scheduler_address))):
        assert "match 1.csv" in cli("import", "matches", root, *paths, *options, status=1).stderr
        listed.append(sorted(json.loads(cli("list", root, "possessions", "--json").stdout), key=lambda p: p["id"]))
    assert tasks_run(cluster) == before + 3
    assert len(listed[0]) == 4
    assert listed[0] == listed[1]


def test_losing_a_worker_loses_no_result(cluster, monkeypatch, tmp_path):
    def square(marker, number, _):
        if number == 3 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.05)
        return number**2

    monkeypatch.setenv(CLUSTER_VARIABLE, cluster.scheduler_address)
    results = dict(spread(partial(square, tmp_path / "died"), range(8), Progress()))
    assert (tmp_path / "died").exists()
    assert results == {number: number**2 for number in range(8)}


def test_an_address_that_is_no_scheduler_is_named(labelled, cli):
    assert (
        "No Dask scheduler answers at nowhere://x"
        in cli("train", labelled, "catch", "--cluster", "nowhere://x", status=1).stderr
    )

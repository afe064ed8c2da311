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
from tests.support.zones import prepared


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


def outcome(root, run):
    report = json.loads((root / "runs" / run / "run.json").read_text())
    return report["rounds"], report["scores"]


@pytest.mark.slow
def test_features_and_rounds_on_a_cluster_equal_the_local_ones(cluster, labelled, cli):
    with Project(labelled) as project:
        for seed in (1, 2):
            add_simulated(project, seed, half_s=300)
    for model, settings in (("catch", ()), ("zone", ("--set", "rounds=3"))):
        before = tasks_run(cluster)
        cli("train", labelled, model, *settings, "--cluster", cluster.scheduler_address)
        assert tasks_run(cluster) >= before + 3
        shutil.rmtree(labelled / "cache")
        cli("train", labelled, model, *settings)
        assert outcome(labelled, f"{model}-1") == outcome(labelled, f"{model}-2")


@pytest.mark.slow
def test_the_grid_search_runs_on_a_cluster_and_a_trial_there_equals_one_here(cluster, project, monkeypatch):
    from models.zone import rhythm_network

    def noting(function, trials, progress):
        for trial, loss in spread(function, trials, progress):
            tried.append((partial(function, trial, progress), trial[0]["rate"], loss))
            yield trial, loss

    add_simulated(project, half_s=600)
    settings, examples = prepared(project, "zone-rhythm", backbone="frozen", epochs=1)
    network, tried, before = rhythm_network.RhythmNetwork(settings), [], tasks_run(cluster)
    inputs = network.inputs(project, examples, Progress())
    monkeypatch.setenv(CLUSTER_VARIABLE, cluster.scheduler_address)
    monkeypatch.setattr(rhythm_network, "spread", noting)
    monkeypatch.setattr(rhythm_network, "_SEARCH_FOLDS", 2)
    chosen = network._search(inputs, examples, examples.labelled, Progress())["rate"]
    totals = {rate: sum(loss for _, of, loss in tried if of == rate) for _, rate, _ in tried}
    assert (tasks_run(cluster) - before, chosen) == (4, min(totals, key=totals.get))
    again, _, loss = tried[0]
    assert again() == pytest.approx(loss, rel=1e-3)


def test_matches_imported_on_a_cluster_equal_the_local_ones_and_a_bad_one_is_named(cluster, cli, tmp_path):
    paths = [tmp_path / f"match {n}.csv" for n in range(3)]
    for n, path in enumerate(paths):
        ball_rows(("home", 12 + n, 10 * n), ("away", 11, -30 + 10 * n)).write_csv(path)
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


def test_one_item_alone_never_waits_for_the_cluster(monkeypatch):
    monkeypatch.setenv(CLUSTER_VARIABLE, "nowhere://x")
    assert list(spread(lambda number, _: -number, [3], Progress())) == [(3, -3)]

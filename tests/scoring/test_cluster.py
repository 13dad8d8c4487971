"""A real two-worker Dask cluster on loopback."""

import json
import os
import shutil
import signal

import numpy as np
import psutil
import pytest

from engine.models.resolve import resolve_model, with_layers
from engine.scoring.cache import ScoreCache
from engine.scoring.cluster import Cluster, open_cluster
from engine.scoring.cluster_service import ClusterService, _score
from engine.scoring.request import Request, treebank_requests
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from tests.browser.server import free_port
from tests.support import sentence

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def cluster():
    with open_cluster(2, None) as opened:
        yield opened


def test_every_port_is_on_loopback(cluster):
    processes = [psutil.Process(), *map(psutil.Process, cluster.client.run(os.getpid).values())]
    listening = [each.laddr.ip for p in processes for each in p.net_connections() if each.status == "LISTEN"]
    assert len(listening) >= 3 and set(listening) == {"127.0.0.1"}


def test_the_commands_give_the_single_process_results(cluster, cpmi, tiny_model, tmp_path, monkeypatch):
    commands = [
        (
            "eval",
            "demo",
            "--limit",
            "12",
            "--context",
            "12",
            "--model",
            tiny_model(),
            "--model",
            "word2vec",
            "--json",
        ),
        ("schemes", "demo", "--rule", "case", "--runs", "2", "--json"),
    ]
    alone = [json.loads(cpmi(*command).out) for command in commands]
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "another"))
    monkeypatch.setattr("engine.models.pool.ModelPool.scorer", lambda *_: pytest.fail("a model ran here"))
    assert [
        json.loads(cpmi(*c, "--scheduler", cluster.client.scheduler.address).out) for c in commands
    ] == alone


def test_a_killed_worker_loses_nothing_and_no_disk_is_shared(cluster, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model("roberta"), tmp_path / "model")
    requests = treebank_requests(resolve_model(str(folder)), load_treebank("demo"), range(30))
    alone = ScoreService(ScoreCache(tmp_path / "alone"))
    alone.score_corpus(requests)
    victims, reports = list(cluster.client.run(os.getpid).values())[:1], []

    def kill_midway(task, done, total):
        reports.append(done)
        shutil.rmtree(folder, ignore_errors=True)
        if len(reports) == 3:
            os.kill(victims.pop(), signal.SIGKILL)

    service = ClusterService(Cluster(cluster.client, is_local=False))
    service.score_corpus(requests, kill_midway)
    assert not victims
    for ours, expected in zip(ScoreService().lookup(requests), alone.lookup(requests), strict=True):
        assert ours.complete == expected.complete
        np.testing.assert_allclose(ours.matrix, expected.matrix, atol=1e-4)


def test_sentences_are_scored_in_the_order_given(cluster, tiny_model, monkeypatch):
    requests = treebank_requests(resolve_model(tiny_model()), load_treebank("demo"), range(40))
    service, arrived = ClusterService(cluster, "cpu"), []
    cluster.client.wait_for_workers(2)
    for worker in cluster.client.nthreads():  # or the first to load the model would be far ahead
        warm_up = Request(requests[0].spec, sentence("a cat"))
        cluster.client.submit(_score, warm_up, warm_up.key, "cpu", 0, workers=worker, pure=False).result()
    monkeypatch.setattr(service.cache, "put", lambda request, table: arrived.append(requests.index(request)))
    service.score_corpus(requests)
    assert np.corrcoef(arrived, range(40))[0, 1] > 0.8


def test_an_unreachable_scheduler_is_one_line(cpmi, monkeypatch):
    monkeypatch.setattr("engine.scoring.cluster.CONNECT_TIMEOUT_S", 1)
    assert (
        "Cannot reach the Dask scheduler"
        in cpmi("eval", "demo", "--scheduler", f"127.0.0.1:{free_port()}").refusal()
    )
    assert "not both" in cpmi("schemes", "demo", "--scheduler", "127.0.0.1:1", "--workers", "2").refusal()


def test_a_cluster_is_sent_one_layer_and_answers_all(cluster, tiny_model, monkeypatch):
    names, sent, submit = with_layers([f"{tiny_model()}:attention-all"]), [], cluster.submit
    requests = [Request(resolve_model(name), sentence("a cat sat")) for name in names]
    monkeypatch.setattr(type(cluster), "submit", lambda _, *task: sent.append(task) or submit(*task))
    service = ClusterService(cluster, "cpu")
    service.score_corpus(requests)
    assert len(sent) == 1 and not service.unfinished(requests)

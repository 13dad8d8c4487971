"""Each guard by itself. `tests/browser/test_classroom.py` tries them on a running server."""

import gzip
import json
import lzma
import os
import re
import runpy
import socket
import subprocess
import sys
import threading
import time
import tomllib
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from huggingface_hub import constants
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from engine.cli import serve
from engine.errors import CpmiError
from engine.jobs.estimates import status
from engine.jobs.job import Job, Lane, Priority
from engine.jobs.worker import Worker
from engine.launch import LAUNCH_VARIABLE, fetch_models
from engine.models import hub
from engine.models.resolve import resolve_model
from engine.treebank.load import DEMO_FILE, Listing
from tests.support import INPUTS, REPOSITORY
from ui import runtime, text, treebanks
from ui.server import policy as classroom
from ui.server import start
from ui.server.addresses import addresses
from ui.server.admission import Admission
from ui.server.library import ClassroomLibraries
from ui.server.policy import CLASSROOM, Policy, policy_for
from ui.server.uploads import add_treebank, uploaded_treebank


@pytest.fixture(autouse=True)
def no_policy(monkeypatch):
    monkeypatch.setenv(LAUNCH_VARIABLE, "")
    runtime.server_policy.cache_clear()
    yield
    runtime.server_policy.cache_clear()


@pytest.fixture
def empty_hub_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.fixture
def launch(cpmi, monkeypatch, empty_hub_cache):
    """`cpmi FLAGS` up to the point where it would listen."""
    monkeypatch.setattr(serve, "_check_port", lambda host, port: None)
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: None)
    return cpmi


@pytest.fixture
def secure(monkeypatch):
    """`start.secure`, undone afterwards. Returns the options that it set."""
    options = {}
    monkeypatch.setattr(config, "set_option", options.__setitem__)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(
            net_util, lookup, lambda: pytest.fail("Streamlit looked up this machine's address")
        )
    return lambda policy: start.secure(policy) or options


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "laptop.example", ""])
def test_any_address_but_loopback_is_a_classroom(launch, host):
    assert policy_for(host) == CLASSROOM  # as under `streamlit run app.py --server.address HOST`
    assert launch("--host", host).code == 0
    assert f"--server.address={host}" in sys.argv and policy_for("127.0.0.1") == CLASSROOM


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_loopback_is_not_unless_asked(launch, host):
    assert launch("--host", host).err == "" and policy_for(None) == Policy()
    assert launch("--host", host, "--classroom").code == 0 and policy_for(None) == CLASSROOM


def test_the_limits_can_be_set_and_are_stated(launch, capsys):
    limits = ("--max-words", "12", "--max-upload-mb", "1", "--max-jobs", "2")
    run = launch("--classroom", *limits, "--model", "mbert", "--examples", DEMO_FILE)
    assert policy_for(None) == replace(
        CLASSROOM, named_models=("mbert",), max_words=12, max_upload_mb=1, max_jobs=2, examples=str(DEMO_FILE)
    )
    assert "of its sentences are over the limit of 12 words" in run.err
    start.announce(policy_for(None), "192.0.2.7", 80, "LINK")
    stated, invitation = capsys.readouterr().err, runtime.room().invitation("http://192.0.2.7:80")
    assert "12 words a sentence, 1 MB an upload, 2 waiting jobs each" in stated
    assert f"{invitation.blocks}Students scan that, or open {invitation.link}\n" in stated
    assert stated.endswith(f"the code {invitation.code} at http://192.0.2.7:80/lesson\n")


def test_a_public_url_makes_a_classroom(launch, monkeypatch):
    assert launch("--public-url", "HTTPS://Class.example:8443/ling/cpmi/ ").code == 0
    assert policy_for(None) == replace(CLASSROOM, public_url="https://Class.example:8443/ling/cpmi")
    monkeypatch.setenv("CPMI_TOKEN", "secret")
    assert "could be guessed" in launch("--public-url", "https://class.example").refusal()


@pytest.mark.parametrize(
    "url",
    [
        "",
        "class.example",
        "ftp://a",
        "https://",
        "https://a:b",
        "https://me@a",
        "https://a/b?c",
        "http://a/b c",
    ],
)
def test_a_public_url_that_is_no_address_is_refused(launch, url):
    assert "such as https://example.org/cpmi" in launch("--public-url", url).refusal()


def test_the_dockerfile_starts_a_classroom_with_its_models_and_has_the_packages_files(launch):
    command = json.loads(re.search("ENTRYPOINT (.*)", (REPOSITORY / "Dockerfile").read_text())[1])
    command[2] = command[2].replace("exec cpmi", "echo")
    flags = subprocess.check_output(
        [*command, "--max-words", "9"], env=os.environ | {"MODELS": "adjacent random"}, text=True
    )
    assert launch(*flags.split()).code == 0
    assert policy_for(None) == replace(CLASSROOM, named_models=("adjacent", "random"), max_words=9)
    wheel = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"][
        "wheel"
    ]
    copied = re.findall(r"(?m)^!([^/\n]+)", (REPOSITORY / ".dockerignore").read_text())
    assert {*wheel["only-include"], *wheel["force-include"]} <= set(copied)


@pytest.mark.parametrize("policy", [Policy(), CLASSROOM])
@pytest.mark.parametrize(
    ("named", "english", "german"),
    [
        ((), "distilbert", "mbert"),
        (("gpt2",), "gpt2", "gpt2"),
        (("mbert", "gpt2"), "mbert", "mbert"),
        (("gpt2:marginal", "adjacent", "mbert"), "gpt2:marginal", "mbert"),
        (("gpt2", "some/model"), "gpt2", "some/model"),
        (("adjacent", "mbert"), "adjacent", "adjacent"),
    ],
)
def test_the_default_model_follows_the_language(policy, named, english, german):
    policy = replace(policy, named_models=named)
    assert (policy.default_model("en"), policy.default_model("de")) == (english, german)
    assert policy.offers(english) and policy.offers(german)


def test_a_wrong_model_or_file_stops_the_start(launch):
    assert "Unknown score" in launch("--classroom", "--model", "distilbert:typo").refusal()
    assert "line" in launch("--examples", INPUTS / "cycle.conllu").refusal()


def test_offline_the_class_opens_with_a_warning_for_each_model(launch):
    run = launch("--classroom", "--model", "gpt2", "--model", "some/model", "--model", "random")
    assert run.code == 0 and sys.argv[0] == "streamlit"
    assert [line.split()[4] for line in run.err.splitlines()] == [
        "openai-community/gpt2",
        "some/model",
        "distilbert/distilbert-base-cased",
    ]


def test_the_named_models_and_the_parsers_encoder_are_fetched(empty_hub_cache, monkeypatch):
    fetched = []
    monkeypatch.setattr(hub, "fetch", lambda spec, progress: fetched.append((spec.name, progress)))
    fetch_models(replace(CLASSROOM, named_models=("mbert", "adjacent")), print)
    assert fetched == [("mbert", print), ("distilbert", print)]


def test_the_address_comes_from_the_machines_interfaces(monkeypatch):
    hosts = {"lo": "127.0.0.1", "docker": "172.17.0.1", "off": "10.0.0.2", "wifi": "192.168.1.20"}
    links = {name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: links)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "off") for n in hosts})
    assert addresses("0.0.0.0", 80) == ["http://192.168.1.20:80", "http://172.17.0.1:80"]
    assert addresses("::1", 80) == ["http://[::1]:80"]


def test_the_server_answers_to_its_public_name(secure):
    options = secure(Policy(public_url="https://Class.example:8443/cpmi"))
    assert "class.example" in set(options["server.allowedHosts"]) & set(options["server.corsAllowedOrigins"])


def test_streamlit_never_looks_up_the_machines_address(secure):
    secure(Policy())
    assert not is_url_from_allowed_origins("http://other.example")
    settings = tomllib.loads((REPOSITORY / ".streamlit" / "config.toml").read_text())
    assert settings["logger"]["hideWelcomeMessage"] and not settings["browser"]["gatherUsageStats"]


def test_a_classroom_server_cannot_download_a_model_or_take_a_large_upload(empty_hub_cache, secure):
    options = secure(CLASSROOM)
    assert (options["server.maxUploadSize"], options["client.showErrorDetails"]) == (5, "none")
    assert constants.HF_HUB_OFFLINE
    with pytest.raises(CpmiError, match="not on this machine"):
        hub.fetch(resolve_model("distilbert"))


@pytest.mark.parametrize(
    "name", ["gpt2", "distilbert:dist", "distilbert@main", "a/b", "/tmp", ".", "reference"]
)
def test_other_models_are_refused_before_they_are_resolved(name, monkeypatch):
    CLASSROOM.hand_over()
    monkeypatch.setattr(runtime, "resolve_model", str.upper)
    with pytest.raises(CpmiError, match="not offered"):
        runtime.open_model(name)
    assert [runtime.open_model(each) for each in ("distilbert", "adjacent")] == ["DISTILBERT", "ADJACENT"]


def test_no_corpus_run_and_no_treebank_by_path_or_download():
    CLASSROOM.hand_over()
    treebanks._listings.cache_clear()
    with pytest.raises(CpmiError, match="scores no treebanks"):
        Admission(CLASSROOM).submit(Job("work", iter, Priority.CORPUS), "Ann")
    for name in (str(DEMO_FILE), "UD_English-PUD"):
        with pytest.raises(CpmiError, match="no treebank called"):
            treebanks.open_treebank(name)
    treebanks._listings.cache_clear()


def test_the_listings_are_there_whenever_their_time_runs_out(monkeypatch):
    listed, clock = [], iter(range(100))
    monkeypatch.setattr(treebanks, "list_treebanks", lambda: listed.append(1) or [Listing("a", "", "", True)])
    monkeypatch.setattr(treebanks, "time", SimpleNamespace(monotonic=clock.__next__))
    assert all(list(treebanks.listings()) == ["a"] for _ in range(20)) and len(listed) == 4
    treebanks._listings.cache_clear()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_the_upload_limit_counts_unpacked_bytes(pack):
    policy, library = replace(CLASSROOM, max_upload_mb=1), ClassroomLibraries().of("Ann")
    data = DEMO_FILE.read_bytes()
    small = add_treebank(library, policy, "small", pack(data))
    assert len(uploaded_treebank(library, small.name)) == 120
    with pytest.raises(CpmiError, match=r"limit .* 1 MB"):
        add_treebank(library, policy, "large", pack(data * (10**6 // len(data) + 1)))
    assert library.uploads() == [small]


def test_messages_lose_the_servers_folders(monkeypatch):
    monkeypatch.setattr(classroom, "APP_ROOT", classroom.Path("/Users/Ann Lee/my app"))
    message = "Cannot read /Users/Ann Lee/my app/assets/a.bin or /srv/models/b.bin for and/or."
    CLASSROOM.hand_over()
    assert text.public(message) == "Cannot read a.bin or b.bin for and/or."


def test_a_long_sentence_gives_way_after_its_turn():
    worker, order = Worker(turn=0.005), []

    def short(progress):
        yield order.append("short")

    def long(progress):
        worker.submit(Job("short", short, Priority.SENTENCE), "Ben")
        for _ in range(3):
            time.sleep(0.01)
            yield order.append("long")

    assert worker.submit(Job("long", long, Priority.SENTENCE), "Ann").wait(20)
    assert order == ["long", "short", "long", "long"]


def test_a_visitor_has_only_so_many_waiting_jobs_and_is_told_their_place():
    worker, gate = Admission(replace(CLASSROOM, max_jobs=2)).workers[Lane.MODELS], threading.Event()

    def submit(key, visitor):
        return worker.submit(Job(key, lambda _: iter([gate.wait(20)]), Priority.SENTENCE, seconds=3), visitor)

    submit("first", "Ann")
    second = submit("second", "Ann")
    with pytest.raises(CpmiError, match="2 jobs waiting, which is the limit"):
        submit("third", "Ann")
    submit("third", "Ben")
    assert status(worker, second) == "You are number 3 in the queue; the wait is about 6 s"
    gate.set()

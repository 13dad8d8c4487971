"""Downloads as users have them, with Xet on, from a stand-in for the hub on loopback."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import numpy as np
import pytest
from huggingface_hub import constants, hf_api

from engine.errors import CpmiError, DownloadError
from engine.models import hub
from engine.models.resolve import resolve_model
from tests.tiny_models import save_tiny_model

COMMIT, WEIGHTS, SIZE = "c" * 40, "model.safetensors", 20_000_000
BERT = {"model_type": "bert", "architectures": ["BertForMaskedLM"]}


def commit_of(folder):
    return hashlib.sha1(str(folder).encode()).hexdigest()


class StandIn(BaseHTTPRequestHandler):
    """One repository. Its weights are in a Xet store that refuses every request.

    With `revisions`, a folder for each name, it serves those instead.
    """

    def do_GET(self):
        server, name = self.server, self.path.partition("?")[0].rpartition("/")[2]
        server.asked.append(name)
        files = {"config.json": json.dumps(server.config).encode(), "vocab.txt": b"a\n"}
        known = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(files.get(name, b"")).hexdigest()}
        if statuses := server.refusals.get("api" if self.path.startswith("/api/") else name):
            self.answer(statuses.pop(), {})
        elif server.revisions:
            self.answer_from_revisions()
        elif name == "token":
            expiry = int(time.time()) + 3600
            store = {"X-Xet-Cas-Url": f"{server.url}/store", "X-Xet-Access-Token": "made-up"}
            self.answer(200, store | {"X-Xet-Token-Expiration": expiry})
        elif self.path.startswith("/api/models/"):
            siblings = [{"rfilename": file} for file in (*files, WEIGHTS)]
            self.answer(200, {}, json.dumps({"id": "a/b", "sha": COMMIT, "siblings": siblings}).encode())
        elif server.gated:
            self.answer(401, {"X-Error-Code": "GatedRepo"})
        elif name in files:
            self.answer(200, known, files[name])
        elif name == WEIGHTS:
            xet = {"X-Xet-Hash": "a" * 64, "X-Xet-Refresh-Route": f"{server.url}/token"}
            self.answer(200, known | xet | {"X-Linked-Size": SIZE})
        else:
            self.answer(server.store_status, {})

    do_HEAD = do_POST = do_GET

    def answer_from_revisions(self):
        parts = self.path.split("/")
        is_listing = parts[1] == "api"
        revision = unquote([*parts, "", "main"][6] if is_listing else parts[4])
        folders = self.server.revisions | {commit_of(each): each for each in self.server.revisions.values()}
        if not (folder := folders.get(revision)):
            self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        elif is_listing:
            siblings = [{"rfilename": path.name} for path in Path(folder).iterdir()]
            self.answer(200, {}, json.dumps({"siblings": siblings}).encode())
        else:
            body = Path(folder, parts[5]).read_bytes()
            self.answer(
                200, {"X-Repo-Commit": commit_of(folder), "ETag": hashlib.sha256(body).hexdigest()}, body
            )

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        url = server.url = f"http://127.0.0.1:{server.server_port}"
        server.config, server.gated, server.store_status, server.asked = BERT, False, 403, []
        server.refusals, server.revisions = {}, {}
        settings = {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_DISABLE_XET": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def xet_that(monkeypatch, download):
    """In place of Xet's own client. `download` gets the file and a way to report (written, received)."""

    @contextmanager
    def group(progress_callback, **settings):
        def report(written, received):
            done = {"total_bytes_completed": written, "total_transfer_bytes_completed": received}
            rates = dict.fromkeys(("total_bytes_completion_rate", "total_transfer_bytes_completion_rate"), 1)
            progress_callback(SimpleNamespace(total_bytes=SIZE, **done, **rates))

        yield SimpleNamespace(start_download_file=lambda info, path: download(Path(path), report))

    session = SimpleNamespace(new_file_download_group=group)
    monkeypatch.setattr("huggingface_hub.utils._xet.get_xet_session", lambda: session)


def test_a_refusal_by_the_xet_store_is_one_line_with_the_way_round(stand_in):
    pytest.importorskip("hf_xet")
    spec = resolve_model("a/b")
    with pytest.raises(DownloadError, match=r"^Cannot download a/b: .*403.*HF_HUB_DISABLE_XET=1.*$"):
        hub.fetch(spec)
    assert hub.needs_download(spec)


def test_any_other_failure_of_xet_is_one_line_too(stand_in, monkeypatch):
    def download(file, report):
        raise RuntimeError("Task error: File reconstruction error\nCaused by: …")

    xet_that(monkeypatch, download)
    with pytest.raises(DownloadError, match=r"^Cannot download a/b: Task error: .*HTTPS\.$"):
        hub.fetch(resolve_model("a/b"))


def test_xets_two_bars_make_one_that_never_goes_back(stand_in, monkeypatch):
    def download(file, report):
        for written, received in ((0, 0.3), (0.1, 0.6), (0.7, 0.65), (0.8, 1.1), (1, 1.1)):
            report(int(written * SIZE), int(received * SIZE))
        file.write_bytes(bytes(SIZE))

    xet_that(monkeypatch, download)
    spec, reports = resolve_model("a/b"), []
    hub.fetch(spec, lambda *report: reports.append(report))
    tasks, done, totals = zip(*reports, strict=True)
    assert (set(tasks), set(totals)) == ({"Downloading a/b (20 MB)"}, {SIZE})
    assert list(done) == sorted(done) and (done[0], done[-1]) == (0.3 * SIZE, SIZE)
    assert not hub.needs_download(spec)


@pytest.fixture
def no_waits(monkeypatch):
    monkeypatch.setattr("huggingface_hub.utils._http.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.mark.parametrize("asked", ["api", "config.json", WEIGHTS])
def test_a_429_is_asked_again(asked, stand_in, tiny_model, no_waits):
    stand_in.revisions, stand_in.refusals = {"main": tiny_model()}, {asked: [429] * 3}
    assert hub.weight_files(hub.fetch(resolve_model("a/b"))) and not stand_in.refusals[asked]


@pytest.mark.parametrize("asked", ["api", "config.json"])
@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize("name", ["gpt2", "xlnet-base", "pythia-70m@step1000", "a/b"])
def test_a_refusal_is_not_called_an_unknown_model(name, status, asked, stand_in, no_waits):
    stand_in.refusals = {asked: [status] * 9}
    with pytest.raises(DownloadError, match=f"^Cannot download .* answered {status}; .*HF_TOKEN"):
        hub.fetch(resolve_model(name))


@pytest.mark.parametrize("status", [401, 404])
def test_only_a_name_outside_the_catalogue_can_be_unknown(status, stand_in):
    stand_in.refusals = {"api": [status] * 2}
    with pytest.raises(CpmiError, match=r"^Unknown model 'distilbrt'.*Did you mean distilbert"):
        resolve_model("distilbrt")
    with pytest.raises(DownloadError, match=f"answered {status}"):
        resolve_model("xlnet-base")


def test_each_revision_is_its_own_model_and_stays_what_it_was(stand_in, tiny_model, tmp_path, cpmi):
    early, late = save_tiny_model("gpt_neox", tmp_path / "early", seed=1), tiny_model("gpt_neox")
    stand_in.revisions = {"step1": early, "refs/pr/2": early, "main": late}

    def scores(model):
        run = cpmi("parse", "a cat sat", "--model", model, "--reference", "none", "--format", "json")
        return np.array(json.loads(run.out)["cpmi"], float)

    of_early, of_late = scores(early), scores(late)
    assert np.nanmax(np.abs(of_early - of_late)) > 0.01
    names = {"a/b@step1": of_early, "a/b": of_late, "a/b@refs/pr/2": of_early}
    names |= {f"a/b@{commit_of(early)}": of_early, "pythia-70m@step1": of_early}
    for name, expected in names.items():
        np.testing.assert_allclose(scores(name), expected, atol=1e-5)
    checkpoint = resolve_model("pythia-70m@step1:delete")
    assert (checkpoint.revision, checkpoint.language) == (commit_of(early), "en")
    assert "has no revision 'step9'" in cpmi("parse", "a cat", "--model", "pythia-70m@step9").refusal()

    stand_in.revisions, stand_in.asked = {"step1": late, "main": early}, []
    assert cpmi("cache", "clear").code == 0
    for name, expected in names.items():
        np.testing.assert_allclose(scores(name), expected, atol=1e-5)
    assert not stand_in.asked


def test_a_gated_model_says_how_to_log_in(stand_in):
    stand_in.gated = True
    with pytest.raises(CpmiError, match=r"a/b is gated: accept its terms.*hf auth login"):
        resolve_model("a/b")


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"architectures": ["Gemma3ForConditionalGeneration"], "vision_config": {}}, "multimodal"),
        ({"architectures": ["Phi4MultimodalForCausalLM"], "audio_config": {}}, "multimodal"),
        (BERT | {"auto_map": {"AutoModelForMaskedLM": "own.OwnForMaskedLM"}}, "remote code"),
    ],
)
def test_what_cannot_run_is_refused_from_its_config_alone(config, cause, stand_in, cpmi):
    stand_in.config = config
    assert cause in cpmi("parse", "Dogs bark", "--model", "a/b").refusal()
    assert "config.json" in stand_in.asked and WEIGHTS not in stand_in.asked


def test_code_that_transformers_has_too_is_no_obstacle(stand_in):
    stand_in.config = BERT | {"auto_map": {"AutoModelForMaskedLM": "modeling_bert.BertForMaskedLM"}}
    assert resolve_model("a/b").architecture == "bert"

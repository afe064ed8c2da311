import inspect
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline.errors import SidelineError
from pipeline.importing.open_matches import get_open_match, open_matches
from pipeline.progress import Progress
from tests.support.matches import KLOPPY

SAMPLES = {
    "matchinformation": "sportec_meta.xml",
    "positions": "sportec_positional.xml",
    "Home_Team": "metrica_home.csv",
    "Away_Team": "metrica_away.csv",
    "metadata": "epts_metrica_metadata.xml",
    "tracking.txt": "epts_metrica_tracking.txt",
    "match.json": "skillcorner_meta_data.json",
    "extrapolated": "skillcorner_v3_raw_data.jsonl",
}
OFFERED = {match.id: match for match in open_matches()}


class Samples(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/gone"):
            self.send_error(404)
            return
        data = next(KLOPPY / name for word, name in SAMPLES.items() if word in self.path).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str({"cut": len(data) + 9, "huge": 10**10}.get(self.mode, len(data))))
        self.end_headers()
        self.wfile.write(data)

    @property
    def mode(self):
        return self.path.split("/")[1]

    def log_message(self, *_):
        pass


class Heard(Progress):
    def __init__(self):
        self.fractions = []

    def report(self, fraction, text):
        self.fractions.append(fraction)


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def port():
    with HTTPServer(("127.0.0.1", 0), Samples) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port
        server.shutdown()


def served(id_, port, mode="whole"):
    names = (url.rpartition("/")[2] for url in OFFERED[id_].urls)
    return replace(OFFERED[id_], urls=tuple(f"http://127.0.0.1:{port}/{mode}/{name}" for name in names))


@pytest.mark.parametrize("id_", ["sportec-J03WMX", "metrica-1", "metrica-3", "skillcorner-1886347"])
def test_a_download_is_imported_with_credit_and_progress(project, port, id_):
    match = get_open_match(project.root, served(id_, port), progress := Heard()).store(project)
    facts = project.matches.file(match.id).facts
    assert (facts.source.lower(), facts.credit) == (id_.partition("-")[0], OFFERED[id_].credit)
    assert len(set(progress.fractions)) > 3
    assert progress.fractions == pytest.approx(sorted(progress.fractions))
    assert not list((project.root / "cache").iterdir())


@pytest.mark.parametrize(("mode", "cause"), [("gone", "answered 404"), ("cut", "broke off"), ("huge", "limit of 1 GB")])
def test_a_failed_download_names_its_cause_and_leaves_nothing(project, port, mode, cause):
    with pytest.raises(SidelineError, match=cause):
        get_open_match(project.root, served("metrica-1", port, mode), Progress())
    assert not [*project.root.glob("cache/*"), *project.root.glob("matches/*")]


def test_offline_is_said_plainly(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(SidelineError, match="Is this computer online"):
            get_open_match(project.root, served("metrica-1", closed.getsockname()[1]), Progress())


def test_the_addresses_are_those_in_kloppys_loaders():
    from kloppy import metrica, skillcorner
    from kloppy._providers.sportec import get_IDSSE_url

    for id_, match in OFFERED.items():
        provider, _, key = id_.partition("-")
        if provider == "sportec":
            assert match.urls == (get_IDSSE_url(key, "meta"), get_IDSSE_url(key, "tracking"))
            continue
        loader = metrica if provider == "metrica" else skillcorner
        source = inspect.getsource(loader.load_open_data).replace("{match_id}", key)
        for url in match.urls:
            repository, _, file = url.removeprefix("https://github.com/").partition("/raw/refs/heads/master/")
            assert f'"{repository}"' in source
            assert f'"{file}"' in source

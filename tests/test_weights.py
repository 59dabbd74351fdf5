"""Downloads, from a stand-in for the model hub on loopback."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import load_file, save

from core.errors import UserError
from core.networks.published import SIGLIP
from core.networks.weights import download, weights_file

WANTED = np.arange(1_000_000, dtype=np.float32)
NETWORK = replace(SIGLIP, size=WANTED.nbytes, sha256=hashlib.sha256(WANTED.tobytes()).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        start, end = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        body = self.server.content[start : end + 1]
        self.send_response(206)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.server.sent += len(body[: self.server.cut_after])
        self.wfile.write(body[: self.server.cut_after])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content = save({"text_model.words": np.ones(2_000_000, np.float32), "vision_model.patches": WANTED})
        server.sent, server.cut_after = 0, None
        monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda *_, **__: f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_only_the_wanted_tensors_are_fetched_once_with_progress(hub):
    reports = []
    tensors = load_file(download(NETWORK, lambda *report: reports.append(report)))
    assert list(tensors) == ["vision_model.patches"]
    np.testing.assert_array_equal(tensors["vision_model.patches"], WANTED)
    assert "4 MB" in reports[0][0]
    assert reports[-1][1:] == (WANTED.nbytes, WANTED.nbytes)
    download(NETWORK)
    assert hub.sent < WANTED.nbytes + 1000


def test_a_cut_download_is_explained_and_goes_on_from_there(hub):
    hub.cut_after = 2**21
    with pytest.raises(UserError, match="Check the internet connection"):
        download(NETWORK)
    assert not weights_file(NETWORK).exists()
    hub.cut_after = None
    np.testing.assert_array_equal(load_file(download(NETWORK))["vision_model.patches"], WANTED)
    assert hub.sent < WANTED.nbytes + 2**20 + 1000


def test_wrong_bytes_are_never_kept(hub):
    hub.content = hub.content[:-4] + b"oops"
    with pytest.raises(UserError, match="damaged"):
        download(NETWORK)
    assert not weights_file(NETWORK).exists()

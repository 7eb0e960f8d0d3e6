"""Installing a pinned archive, from a server on loopback."""

import hashlib
import io
import os
import socket
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kemproof.base.errors import ProverAbsentError
from kemproof.provers import download
from kemproof.provers.download import Archive
from kemproof.provers.tamarin import install as tamarin
from support import TAMARIN, needs_tamarin

FILES = {"bin/tool": b"the program", "bin/prelude": b"its library"}


def tar_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, private_cache):
    monkeypatch.setenv("KEMPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def publish():
    """Serves bytes, and returns an archive that is pinned to them."""
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, length, body = pages[self.path]
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    def add(content, program="tool", sent=None, length=None, status=200):
        sent = content if sent is None else sent
        pages[f"/{program}"] = (status, length or len(sent), sent)
        url = f"http://127.0.0.1:{server.server_port}/{program}"
        return Archive(url, hashlib.sha256(content).hexdigest(), program)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield add
        server.shutdown()


def assert_refused(archive, cause, cache):
    with pytest.raises(ProverAbsentError, match=cause):
        download.install(archive)
    assert list((cache / "provers").iterdir()) == []


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_an_archive_is_unpacked(publish, pack):
    archive = publish(pack(FILES))
    download.install(archive)
    assert archive.executable.read_bytes() == b"the program"
    assert os.access(archive.executable, os.X_OK)
    assert archive.executable.with_name("prelude").read_bytes() == b"its library"


def test_a_wrong_hash_is_refused(publish, cache):
    assert_refused(publish(tar_of(FILES), sent=tar_of({"tool": b"other"})), "wrong hash", cache)


def test_a_cut_off_download_is_refused(publish, cache):
    whole = tar_of(FILES)
    assert_refused(publish(whole, sent=whole[:40], length=len(whole)), "cut off at 40 of", cache)
    assert_refused(publish(whole, sent=whole[:40]), "wrong hash", cache)


def test_an_http_error_is_named(publish, cache):
    assert_refused(publish(b"gone", status=404), "404", cache)


def test_an_archive_without_the_program_is_refused(publish, cache):
    assert_refused(publish(zip_of({"readme": b""})), "holds no program `tool`", cache)


def test_no_file_lands_outside_the_folder(publish, cache):
    archive = publish(tar_of({"tool": b"", "../../stray": b""}))
    download.install(archive)
    assert list(cache.parent.rglob("stray")) == [archive.executable.with_name("stray")]


def test_a_server_that_refuses_or_stays_silent_is_given_up(cache, monkeypatch):
    monkeypatch.setattr(download, "CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        archive = Archive(f"http://127.0.0.1:{silent.getsockname()[1]}/", "0" * 64, "tool")
        assert_refused(archive, "refused", cache)
        silent.listen()
        assert_refused(archive, "no answer within", cache)


def test_a_failed_download_says_how_to_install(publish, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(tamarin, "MAUDE", publish(b"gone", "maude", status=503))
    monkeypatch.setattr(tamarin, "TAMARIN", publish(b"gone", "tamarin-prover", status=503))
    with pytest.raises(ProverAbsentError, match="brew install"):
        tamarin.install()


@needs_tamarin
@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the archives are for x86-64")
def test_downloaded_programs_are_found_and_run(publish, monkeypatch, tmp_path):
    """The archives hold launchers for the real Tamarin and Maude of this machine."""
    library = TAMARIN.environment.get("MAUDE_LIB", "")
    real_tamarin, real_maude = TAMARIN.command[0], TAMARIN.command[1].split("=", 1)[1]
    maude = f'#!/bin/sh\nMAUDE_LIB="{library}" exec "{real_maude}" "$@"\n'.encode()
    prover = f'#!/bin/sh\nexec "{real_tamarin}" "$@"\n'.encode()
    monkeypatch.setattr(tamarin, "MAUDE", publish(zip_of({"maude": maude}), "maude"))
    monkeypatch.setattr(
        tamarin, "TAMARIN", publish(tar_of({"tamarin-prover": prover}), "tamarin-prover")
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ProverAbsentError, match="not on PATH"):
        tamarin.find()
    tamarin.install()
    found = tamarin.find()
    assert found.description == TAMARIN.description
    assert found.command[0] == str(tamarin.TAMARIN.executable)
    assert found.environment["MAUDE_LIB"] == str(tamarin.MAUDE.executable.parent)

    monkeypatch.setattr(tamarin, "MAUDE_VERSIONS", ("0.1",))
    with pytest.raises(ProverAbsentError, match=r"and only 0\.1 is supported"):
        tamarin.find()


@pytest.mark.parametrize("broken", ["maude", "tamarin-prover"])
def test_a_download_that_cannot_start_says_why_and_is_kept(
    publish, monkeypatch, tmp_path, capsys, broken
):
    scripts = {"maude": "echo 3.5.1", "tamarin-prover": "echo tamarin-prover 1.12.0"}
    scripts[broken] = "echo libtinfo.so.6: cannot open shared object file >&2; exit 127"
    for constant, name in (("MAUDE", "maude"), ("TAMARIN", "tamarin-prover")):
        content = tar_of({name: f"#!/bin/sh\n{scripts[name]}\n".encode()})
        monkeypatch.setattr(tamarin, constant, publish(content, name))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(tamarin.platform, "system", lambda: "Linux")
    monkeypatch.setattr(tamarin.platform, "machine", lambda: "x86_64")
    for step in (tamarin.install, tamarin.find, tamarin.install):
        with pytest.raises(ProverAbsentError, match="cannot open shared object file"):
            step()
    assert capsys.readouterr().err.count(f"/{broken}\n") == 1


def test_a_folder_that_has_lost_its_program_is_replaced(publish):
    archive = publish(tar_of(FILES))
    download.install(archive)
    archive.executable.unlink()
    download.install(archive)
    assert archive.executable.read_bytes() == b"the program"

import hashlib
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ensemble import InputError
from experiments.data import copy_folder, fetch
from experiments.sources import Source


@pytest.fixture
def served(tmp_path):
    """A folder, and its address on a loopback server."""
    (folder := tmp_path / "served").mkdir()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_downloaded_once(served, sample, tmp_path):
    folder, host = served
    (folder / "a.conllu").write_bytes(sample.read_bytes())
    source = Source("ud/a.conllu", "a.conllu", hashlib.sha256(sample.read_bytes()).hexdigest())
    fetch(source, tmp_path / "data", host)
    (folder / "a.conllu").unlink()
    fetch(source, tmp_path / "data", host)
    assert (tmp_path / "data/ud/a.conllu").read_bytes() == sample.read_bytes()


def test_raw_text_is_taken_from_an_archive(served, tmp_path):
    folder, host = served
    (tmp_path / "story.txt").write_text("Жил кот.", "utf-8")
    with tarfile.open(folder / "commit", "w:gz") as archive:
        archive.add(tmp_path / "story.txt", "repository/prose/story.txt")
    fetch(Source("raw/stories.txt", "commit", members="*.txt"), tmp_path / "data", host)
    assert (tmp_path / "data/raw/stories.txt").read_text("utf-8") == "Жил кот.\n"


@pytest.mark.parametrize(
    "source",
    [
        Source("ud/a.conllu", "broken", "0" * 64),
        Source("ud/a.conllu", "broken"),
        Source("ud/a.conllu", "absent"),
        Source("ud/a.conllu", "broken", members="*.conllu"),
    ],
)
def test_a_broken_download_is_refused_by_name(served, tmp_path, source):
    (served[0] / "broken").write_text("<html>try later</html>")
    with pytest.raises(InputError, match=r"ud/a\.conllu"):
        fetch(source, tmp_path / "data", served[1])
    assert not list((tmp_path / "data/ud").iterdir())


def test_a_local_folder_is_checked_and_copied(tmp_path):
    (tmp_path / "mine/ud").mkdir(parents=True)
    (tmp_path / "mine/ud/a.txt").write_text("a")
    copy_folder(tmp_path / "mine", tmp_path / "data", [])
    assert (tmp_path / "data/ud/a.txt").read_text() == "a"
    with pytest.raises(InputError, match=r"ud/a\.txt has the wrong checksum"):
        copy_folder(tmp_path / "mine", tmp_path / "data", [Source("ud/a.txt", "", "0" * 64)])

"""Navec, the word vectors that come in Natasha's wheel."""

import gzip
import tarfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.protocol import MemberError

NAVEC = "emb/navec_news_v1_1B_250K_300d_100q.tar"


def natasha_file(name: str) -> Path:
    """Find one of Natasha's data files. Importing Natasha would bring in pymorphy2."""
    spec = find_spec("natasha")
    path = Path(spec.origin).parent / "data" / name if spec and spec.origin else None
    if path is None or not path.is_file():
        raise MemberError(f"natasha: {name} is missing. Run: pip install natasha==1.6.0")
    return path


def read_archive(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name: file.read() for name, file in files if file}


class Navec:
    """250,000 lower-case forms. Navec's own loader takes five times as long."""

    def __init__(self) -> None:
        files = read_archive(natasha_file(NAVEC))
        size, self.width, parts, centroids = map(int, np.frombuffer(files["pq.bin"], np.uint32, 4))
        vocabulary = gzip.decompress(files["vocab.bin"])
        self.counts = np.frombuffer(vocabulary, np.uint32, size, offset=4)
        self._counts = self.counts.data  # far quicker to read one at a time
        self.ids = dict(zip(vocabulary[4 + 4 * size :].decode().split("\n"), range(size)))
        self.unknown = self.ids["<unk>"]
        self._codes = np.frombuffer(files["pq.bin"], np.uint8, size * parts, 16).reshape(size, -1)
        table = np.frombuffer(files["pq.bin"], np.float32, offset=16 + size * parts)
        self._centroids = table.reshape(parts * centroids, -1)
        self._first_rows = np.arange(parts) * centroids

    def find(self, word: str) -> int:
        found = self.ids.get(word)
        return self.ids.get(word.replace("ё", "е"), self.unknown) if found is None else found

    def count(self, word: str) -> int:
        """How often the form occurs in Navec's billion words of news."""
        found = self.ids.get(word)
        return 0 if found is None else self._counts[found]

    def vectors(self, ids: NDArray[np.integer]) -> NDArray[np.float32]:
        rows = self._codes[ids] + self._first_rows
        return np.asarray(self._centroids.take(rows, axis=0).reshape(*ids.shape, self.width))


@cache
def load_navec() -> Navec:
    return Navec()

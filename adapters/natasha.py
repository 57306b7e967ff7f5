"""Natasha's Slovnet tagger. Its weights run in ONNX Runtime, several times faster than its own."""

import gzip
import json
from functools import lru_cache
from importlib.metadata import version
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.navec import NAVEC, load_navec, natasha_file, read_archive
from ensemble.adapters.onnx_graphs import Graph, Session
from ensemble.adapters.protocol import Reading, Readings, Sentences, Tree
from ensemble.adapters.pymorphy import CACHED_WORDS
from ensemble.adapters.reconcile import with_lemma
from ensemble.tagsets import Feats, Tag, ud

_BEST_TAGS = 2
_LEAST_SCORE = 0.1
_CHUNK_TOKENS = 1024  # keeps the activations in the processor's cache


class Natasha:
    """As in Natasha itself, the lemma is that of the pymorphy reading nearest to the tag."""

    name = "natasha"

    def __init__(self) -> None:
        from slovnet.shape import word_shape

        self.version = version("natasha")
        files = read_archive(natasha_file("model/slovnet_morph_news_v1.tar"))
        self._session = Session(_graph(files))
        self._tags = [_shared_tag(name) for name in _vocabulary(files, "tag")]
        self._navec = load_navec()
        shapes = {name: index for index, name in enumerate(_vocabulary(files, "shape"))}

        @lru_cache(CACHED_WORDS)
        def encode(word: str) -> tuple[int, int]:
            word_id = self._navec.ids.get(word.lower(), self._navec.unknown)
            return word_id, shapes.get(word_shape(word), shapes["OTHER"])

        self._encode = encode

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        return [
            [
                [Reading(*with_lemma(word, tag), score) for _, tag, score in readings]
                for word, readings in zip(words, tagged, strict=True)
            ]
            for words, tagged in zip(sentences, self.vote(sentences), strict=True)
        ]

    def vote(self, sentences: Sentences) -> list[list[Readings]]:
        """Tags alone: the selector has the dictionary's lemmas already."""
        tagged: list[list[Readings]] = []
        start = size = 0
        for stop, sentence in enumerate(sentences, 1):
            size += len(sentence) + 1
            if size >= _CHUNK_TOKENS or stop == len(sentences):
                tagged += self._tag_chunk(sentences[start:stop])
                start, size = stop, 0
        return tagged

    def parse(self, sentences: Sentences) -> list[Tree]:
        """Slovnet's parser in its own runtime. It may give cycles or several roots."""
        from navec import Navec
        from slovnet import Syntax

        parser = Syntax.load(natasha_file("model/slovnet_syntax_news_v1.tar"))
        parser.navec(Navec.load(natasha_file(NAVEC)))
        return [
            Tree(
                [int(token.head_id) for token in each.tokens], [token.rel for token in each.tokens]
            )
            for each in parser.map(sentences)
        ]

    def _tag_chunk(self, sentences: Sentences) -> list[list[Readings]]:
        """The sentences run as one sequence, with a blank that masks each from the next."""
        blank = (0, -1)
        rows = [blank]
        for sentence in sentences:
            rows += [*map(self._encode, sentence), blank]
        word_ids, shapes = np.array(rows).T
        real = shapes >= 0
        mask = real.astype(np.float32)[:, None]
        scores, best = self._session(self._navec.vectors(word_ids), shapes, mask)
        tags = self._tags
        readings = (
            [Reading("", tags[first], top)]
            + ([Reading("", tags[second], other)] if other >= _LEAST_SCORE else [])
            for (first, second), (top, other) in zip(best[real].tolist(), scores[real].tolist())
        )
        return [list(islice(readings, len(sentence))) for sentence in sentences]


def _vocabulary(files: dict[str, bytes], name: str) -> list[str]:
    return gzip.decompress(files[f"vocabs/{name}.gz"]).decode().splitlines()


def _shared_tag(name: str) -> Tag:
    upos, _, feats = name.partition("|")
    return ud.restrict(Tag(upos, Feats.parse(feats)))


def _graph(files: dict[str, bytes]) -> bytes:
    """Three convolutions of width three, each written as a product with shifted copies."""

    def array(weight: dict[str, Any]) -> NDArray[np.float32]:
        data = files[f"arrays/{weight['array']}.bin"]
        return np.frombuffer(data, np.float32).reshape(weight["shape"])

    model = json.loads(files["model.json"])
    graph = Graph()
    op, constant = graph.op, graph.constant
    vectors = graph.input("vectors", np.float32, 2)
    shape_table = constant(array(model["emb"]["shape"]["weight"]))
    shapes = op("Gather", shape_table, graph.input("shapes", np.int64, 1))
    mask = graph.input("mask", np.float32, 2)
    values = op("Concat", vectors, shapes, axis=1)
    for layer in model["encoder"]["layers"]:
        padded = op("Pad", op("Mul", values, mask), constant([1, 0, 1, 0]))
        spans = ((0, -2), (1, -1), (2, 1 << 62))
        shifted = [op("Slice", padded, constant([a]), constant([b])) for a, b in spans]
        kernel = array(layer["conv"]["weight"]).transpose(2, 1, 0)
        values = op(
            "Gemm",
            op("Concat", *shifted, axis=1),
            constant(kernel.reshape(-1, kernel.shape[-1])),
            constant(array(layer["conv"]["bias"])),
        )
        norm = {name: array(weight) for name, weight in layer["norm"].items()}
        scale = norm["weight"] / norm["std"]
        values = op("Mul", op("Relu", values), constant(scale))
        values = op("Add", values, constant(norm["bias"] - norm["mean"] * scale))
    head = model["head"]["proj"]
    logits = op("Gemm", values, constant(array(head["weight"])), constant(array(head["bias"])))
    scores, best = graph.multi_op("TopK", 2, op("Softmax", logits), constant([_BEST_TAGS]))
    return graph.finish({scores: np.float32, best: np.int64})

"""Our contextual network: a BiLSTM that gives each token a probability for every code."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Reading, Readings, Sentences
from ensemble.adapters.navec import load_navec
from ensemble.adapters.onnx_graphs import Session
from ensemble.adapters.pymorphy import CACHED_WORDS
from ensemble.members import codes
from ensemble.members.batch import Batch, Indices, objects
from ensemble.tagsets import Tag

Floats = NDArray[np.float32]

_GROUP_TOKENS = 768
_WORDS_AT_ONCE = 512


class Prediction(NamedTuple):
    log_probabilities: Floats  # [token, code]
    states: Floats | None  # [token, width], for the parser


class Network:
    def __init__(self, name: str, files: Mapping[str, bytes]) -> None:
        self.name = name
        self.version = files["version.txt"].decode().strip()
        self.files = files
        self._encode = Session(files["words.onnx"])
        self._read = Session(files["context.onnx"])
        self._rank = Session(files["tags.onnx"])
        self.tags = [Tag.parse(line) for line in files["tags.txt"].decode().splitlines()]
        self._navec = load_navec()
        self.vectors: dict[str, bytes] = {}

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        """Alone, the network picks the dictionary reading that it finds likeliest."""
        batch = Batch(sentences)
        if not len(batch):
            return [[] for _ in sentences]
        readings: list[Readings] = []
        words = batch.words(np.arange(len(batch.texts)))
        entries = [word.entries for word in words]
        word_codes = [codes.encode_all(entry.tag for entry in each) for each in entries]
        for index, row in zip(batch.word_of.tolist(), self.predict(batch).log_probabilities):
            word, fits = words[index], row[word_codes[index]].sum(1)
            lemma, tag, *_ = entries[index][fits.argmax()]
            readings.append([Reading(word.recase(lemma, tag), tag, float(np.exp(fits.max())))])
        return list(batch.by_sentence(readings))

    def best_tags(self, log_probabilities: Floats) -> tuple[Floats, NDArray[np.int64]]:
        """For each row, the likeliest few of `self.tags`: log probabilities and indices."""
        scores, indices = self._rank(log_probabilities)
        return scores, indices

    def predict(self, batch: Batch, *, keep_states: bool = False) -> Prediction:
        vectors = self._word_vectors(batch)
        if len(batch.lengths) == 1:  # nothing to sort or pad
            words = vectors.take(batch.word_of, 0)[:, None]
            outputs = self._read(words, batch.lengths.astype(np.int32), np.arange(len(batch)))
            return Prediction(*outputs)
        scores = np.empty((len(batch), codes.CODES), np.float32)
        kept = None
        for group in _similar_lengths(batch.lengths):
            lengths = batch.lengths[group]
            steps = np.arange(lengths[-1])[:, None]
            real = steps < lengths
            tokens = (batch.starts[group] + steps) * real
            words = vectors.take(batch.word_of.take(tokens), axis=0)
            tokens = tokens[real]
            scores[tokens], states = self._read(
                words, lengths.astype(np.int32), real.ravel().nonzero()[0]
            )
            if keep_states:
                kept = np.empty((len(batch), states.shape[1]), np.float32) if kept is None else kept
                kept[tokens] = states
        return Prediction(scores, kept)

    def _word_vectors(self, batch: Batch) -> Floats:
        if len(self.vectors) > CACHED_WORDS:
            self.vectors = {}
        found = objects(list(map(self.vectors.get, batch.texts)))
        new = (~found.astype(np.bool_)).nonzero()[0]
        for start in range(0, len(new), _WORDS_AT_ONCE):
            chunk = new[start : start + _WORDS_AT_ONCE]
            navec_ids, pieces, shapes, profiles = batch.word_inputs(chunk)
            navec = self._navec.vectors(navec_ids).reshape(len(shapes), -1)
            encoded = self._encode(navec, profiles.astype(np.float32), pieces, shapes)[0]
            found[chunk] = vectors = encoded.view(f"V{encoded[0].nbytes}").ravel().tolist()
            self.vectors.update(zip(map(batch.texts.__getitem__, chunk.tolist()), vectors))
        return np.frombuffer(b"".join(found.tolist()), np.float32).reshape(len(found), -1)


def _similar_lengths(lengths: Indices) -> Iterator[Indices]:
    """Sentences in groups that need little padding, each from its shortest to its longest."""
    order = lengths.argsort(kind="stable")
    sizes = lengths[order].tolist()
    start = sizes.count(0)
    for stop in range(start + 1, len(sizes)):
        if (stop - start + 1) * sizes[stop] > _GROUP_TOKENS and (
            stop - start >= 8 or sizes[stop] > 1.5 * sizes[start] or sizes[stop] > _GROUP_TOKENS
        ):
            yield order[start:stop]
            start = stop
    yield order[start:]

"""Our contextual network: a BiLSTM that gives each token a probability for every code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters import Reading, Readings, Sentences
from ensemble.adapters.navec import load_navec
from ensemble.adapters.onnx_graphs import Session
from ensemble.adapters.pymorphy import CACHED_WORDS
from ensemble.members import codes
from ensemble.members.batch import Batch, Indices
from ensemble.members.network_inputs import WordInputs, word_inputs
from ensemble.members.vocabulary import Word
from ensemble.tagsets import Tag

Floats = NDArray[np.float32]
Describe = Callable[[Sequence[Word]], WordInputs]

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
        entries = [word.entries for word in batch.words]
        word_codes = [codes.encode_all(entry.tag for entry in each) for each in entries]
        for index, row in zip(batch.word_of.tolist(), self.predict(batch).log_probabilities):
            word, fits = batch.words[index], row[word_codes[index]].sum(1)
            lemma, tag, *_ = entries[index][fits.argmax()]
            readings.append([Reading(word.recase(lemma, tag), tag, float(np.exp(fits.max())))])
        return list(batch.by_sentence(readings))

    def best_tags(self, log_probabilities: Floats) -> tuple[Floats, NDArray[np.int64]]:
        """For each row, the likeliest few of `self.tags`: log probabilities and indices."""
        scores, indices = self._rank(log_probabilities)
        return scores, indices

    def predict(
        self, batch: Batch, describe: Describe = word_inputs, *, keep_states: bool = False
    ) -> Prediction:
        vectors = self._word_vectors(batch, describe)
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

    def _word_vectors(self, batch: Batch, describe: Describe) -> Floats:
        if len(self.vectors) > CACHED_WORDS:
            self.vectors = {}
        cache = self.vectors  # another thread may replace the attribute, but never empties this
        new = [index for index, text in enumerate(batch.texts) if text not in cache]
        for start in range(0, len(new), _WORDS_AT_ONCE):
            chunk = new[start : start + _WORDS_AT_ONCE]
            inputs = describe([batch.words[index] for index in chunk])
            navec = self._navec.vectors(inputs.navec_ids).reshape(len(chunk), -1)
            profiles = inputs.profiles.astype(np.float32)
            encoded = self._encode(navec, profiles, inputs.pieces, inputs.shapes)[0]
            cache.update(zip([batch.texts[i] for i in chunk], map(np.ndarray.tobytes, encoded)))
        joined = b"".join(map(cache.__getitem__, batch.texts))
        return np.frombuffer(joined, np.float32).reshape(len(batch.texts), -1)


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

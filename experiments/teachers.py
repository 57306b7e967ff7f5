"""Teachers read XLM-R's vectors, learn from the treebanks, and label raw text for the networks.

Each fold needs a teacher that never saw it. Fine-tuning XLM-R is dear, so one teacher does, and
serves both its own fold and the release. The other folds' teachers leave XLM-R as it is.
"""

from functools import cache
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from torch import Tensor, nn

from ensemble.adapters import Sentences
from ensemble.formats.files import atomically
from ensemble.training.distillation import doubtful_sentences, taught_by
from ensemble.training.examples import Examples
from ensemble.training.network_model import Network
from ensemble.training.network_training import Places, Schedule, train_network
from experiments import networks
from experiments.gold import gold_sentences
from experiments.xlmr import WIDTH, Xlmr

FINE_FOLD = 0

_FROZEN = Schedule(5, 2.5e-3, 600, 0.25, 0.03, 0.5)
_FINE = Schedule(3, 8e-4, 600, 0.25, 0.03, 0.5)
_DOUBTFUL_SHARE = 0.6  # the rest of the raw text has little to teach
_SHARD_SENTENCES = 10_000
_FROZEN_SHARDS = 8
_SAMPLED = slice(None, None, 20)


class _ReadingGold(nn.Module):
    """XLM-R as part of a teacher, so that it is trained too."""

    def __init__(self, data: Path) -> None:
        super().__init__()
        self._sentences = _gold_words(data)
        self._starts = networks.gold_examples(data).starts()
        self.xlmr = Xlmr(self._sentences[_SAMPLED])

    def forward(self, places: Places) -> Tensor:
        chosen = self._starts.searchsorted(places[0]).tolist()
        vectors: Tensor = self.xlmr([self._sentences[index] for index in chosen])
        return vectors


def _gold_words(data: Path) -> Sentences:
    return [gold.sentence.words for gold in gold_sentences(data)]


def _untrained(data: Path, work: Path, seed: int) -> Network:
    base = networks.pretrained("parser", data, work, seed)
    teacher = Network(base.size._replace(context=WIDTH))
    teacher.load_state_dict(base.state_dict(), strict=False)
    return teacher


@cache
def _fine_teacher(data: Path, work: Path, seed: int) -> tuple[Network, Xlmr]:
    teacher = _untrained(data, work, seed)
    teacher.encoder = reader = _ReadingGold(data)
    sentences = networks.tuning_sentences(data, FINE_FOLD)
    train_network(
        teacher, networks.gold_examples(data), sentences, _FINE, seed, work / "teacher.pt"
    )
    teacher.encoder = None
    return teacher, reader.xlmr


@cache
def _raw(data: Path, work: Path, seed: int) -> tuple[Examples, Sentences, list[NDArray[np.intp]]]:
    """The pre-training text, its words, and shards of the sentences that are worth labelling."""
    examples, path = networks.pretraining_examples(data, work), work / "doubtful.npy"
    if not path.exists():
        network = networks.pretrained("network", data, work, seed)
        with atomically(path) as scratch:
            np.save(scratch, doubtful_sentences(network, examples, _DOUBTFUL_SHARE))
    chosen = np.random.default_rng(seed).permutation(np.load(path))
    words = [sentence.words for sentence, _ in networks.pretraining_sentences(data, work)]
    return examples, words, np.array_split(chosen, -(-len(chosen) // _SHARD_SENTENCES))


def _label_finely(shard: int, data: Path, work: Path, seed: int) -> None:
    path = work / "finely-taught" / f"{shard:03}.npz"
    if not path.exists():
        examples, words, shards = _raw(data, work, seed)
        teacher, xlmr = _fine_teacher(data, work, seed)
        contexts = xlmr.encode([words[index] for index in shards[shard]])
        taught = taught_by(teacher, examples.tiled(shards[shard])._replace(contexts=contexts))
        with atomically(path) as scratch:
            np.savez(scratch, tokens=taught.tokens, lengths=taught.lengths, beliefs=taught.beliefs)


def _frozen_contexts(shard: int | None, data: Path, work: Path, seed: int) -> NDArray[np.float16]:
    """Of a shard of raw text, or of the gold."""
    path = work / "xlmr" / f"{'gold' if shard is None else shard}.npy"
    if not path.exists():
        _, words, shards = _raw(data, work, seed)
        gold = _gold_words(data)
        sentences = gold if shard is None else [words[index] for index in shards[shard]]
        with atomically(path) as scratch:
            np.save(scratch, Xlmr(gold[_SAMPLED]).encode(sentences))
    contexts: NDArray[np.float16] = np.load(path)
    return contexts


def prepare(data: Path, work: Path, seed: int, parallel: Parallel) -> None:
    """Store all that XLM-R has to do."""
    _fine_teacher(data, work, seed)
    shards = range(len(_raw(data, work, seed)[2]))
    parallel(delayed(_label_finely)(shard, data, work, seed) for shard in shards)
    frozen = (None, *shards[:_FROZEN_SHARDS])
    parallel(delayed(_frozen_contexts)(shard, data, work, seed) for shard in frozen)


def taught_examples(fold: int, data: Path, work: Path, seed: int) -> Examples:
    """Raw text with the beliefs and trees of a teacher that never saw the fold."""
    if fold == FINE_FOLD:
        parts = [np.load(path) for path in sorted(work.glob("finely-taught/*.npz"))]
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return networks.pretraining_examples(data, work)._replace(**joined)
    path = work / f"taught-{fold}.npz"
    if not path.exists():
        teacher = _untrained(data, work, seed)
        gold = networks.gold_examples(data)
        gold = gold._replace(contexts=_frozen_contexts(None, data, work, seed))
        train_network(teacher, gold, networks.tuning_sentences(data, fold), _FROZEN, seed)
        examples, _, shards = _raw(data, work, seed)
        shards = shards[:_FROZEN_SHARDS]
        contexts = [_frozen_contexts(shard, data, work, seed) for shard in range(len(shards))]
        raw = examples.tiled(np.concatenate(shards))._replace(contexts=np.concatenate(contexts))
        taught_by(teacher, raw).save(path)
    return Examples.load(path)

"""Let the shipped networks learn from a teacher that reads XLM-R, over raw text.

A teacher learns from the treebanks, so each fold has a teacher and pupils of its own.
"""

from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from ensemble.formats.conllu import read_conllu
from ensemble.formats.files import atomically
from ensemble.training.distillation import taught_by
from ensemble.training.examples import Examples, build_examples
from ensemble.training.grafts import grafted
from ensemble.training.network_export import export_network
from ensemble.training.network_model import Network
from ensemble.training.network_training import Schedule, train_network
from experiments import networks, xlmr
from experiments.gold import RELEASE

SHARDS = 8  # a quarter of the raw text, which XLM-R reads in 12 minutes of one core

_TUNING = Schedule(5, 2.5e-3, 600, 0.25, 0.03, 0.5)
_RELEASE_EPOCHS = 3  # times those of a fold
_RAW_EXAMPLES = "distilling.npz"


def shards(work: Path) -> list[Path]:
    return sorted(work.glob("teacher/*.conllu"))[:SHARDS]


def shard_contexts(shard: Path, work: Path) -> NDArray[np.float16]:
    return xlmr.contexts([sentence.words for sentence in read_conllu(shard)], work, shard.stem)


def prepare(data: Path, work: Path, parallel: Parallel) -> None:
    """Store what every fold needs."""
    networks.gold_contexts(data, work)
    if not (work / _RAW_EXAMPLES).exists():
        contexts = parallel(delayed(shard_contexts)(shard, work) for shard in shards(work))
        sentences = (sentence for shard in shards(work) for sentence in read_conllu(shard))
        examples = build_examples((sentence, "teacher") for sentence in sentences)
        examples._replace(contexts=np.concatenate(contexts)).save(work / _RAW_EXAMPLES)


def _stem(name: str, fold: int) -> str:
    return f"{name}-{'release' if fold == RELEASE else fold}"


def taught_examples(fold: int, data: Path, work: Path, seed: int) -> Examples:
    """The teacher is the largest network, given XLM-R's vectors too."""
    path = work / f"{_stem('taught', fold)}.npz"
    if not path.exists():
        base = networks.pretrained("parser", data, work, seed)
        teacher = Network(base.size._replace(context=xlmr.WIDTH))
        teacher.load_state_dict(base.state_dict(), strict=False)
        gold = networks.gold_examples(data)._replace(contexts=networks.gold_contexts(data, work))
        train_network(teacher, gold, networks.tuning_sentences(data, fold), _TUNING, seed)
        taught_by(teacher, Examples.load(work / _RAW_EXAMPLES)).save(path)
    return Examples.load(path)


def distilled(name: str, fold: int, data: Path, work: Path, seed: int) -> Network:
    examples = taught_examples(fold, data, work, seed)
    examples = grafted(examples, networks.common_homographs(work), 6, networks.GRAFTED_SHARE, seed)
    network, plan = networks.pretrained(name, data, work, seed), networks.RECIPES[name].distilling
    if fold == RELEASE:
        plan = plan._replace(epochs=_RELEASE_EPOCHS * plan.epochs)
    checkpoint = work / f"{_stem(name, fold)}-distilled.pt"
    train_network(network, examples, np.arange(len(examples.lengths)), plan, seed, checkpoint)
    return network


def network_files(name: str, fold: int, data: Path, work: Path, seed: int) -> dict[str, bytes]:
    """The exported network that never saw a fold, trained now unless an earlier run did."""
    folder = work / _stem(name, fold)
    if not folder.exists():
        network = distilled(name, fold, data, work, seed)
        networks.tune(network, data, work, fold, networks.RECIPES[name].tuning, seed)
        files = export_network(network, networks.proposable_tags(data, fold))
        with atomically(folder) as scratch:
            scratch.mkdir()
            for file, content in files.items():
                (scratch / file).write_bytes(content)
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def train_fold(fold: int, data: Path, work: Path, seed: int) -> None:
    for name in networks.RECIPES:
        network_files(name, fold, data, work, seed)

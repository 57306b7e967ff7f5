"""Let the shipped networks learn from their teachers over raw text, and tune them."""

from pathlib import Path

import numpy as np

from ensemble.formats.files import atomically
from ensemble.training.grafts import grafted
from ensemble.training.inversions import inverted
from ensemble.training.network_export import export_network
from ensemble.training.network_model import Network
from ensemble.training.network_training import train_network
from experiments import networks
from experiments.gold import RELEASE
from experiments.teachers import FINE_FOLD, taught_examples

_INVERTED_SHARE = 0.3
_GRAFTS_PER_TOKEN = 5e-6  # of each reading
_FINE_COPIES = 2  # of the text, each with grafts and inversions of its own


def distilled(name: str, fold: int, data: Path, work: Path, seed: int) -> Network:
    examples, recipe = taught_examples(fold, data, work, seed), networks.RECIPES[name]
    plan = recipe.distilling
    if fold == FINE_FOLD:
        examples = examples.tiled(np.arange(len(examples.lengths)).repeat(_FINE_COPIES))
        plan = plan._replace(epochs=recipe.fine_epochs / _FINE_COPIES)
    each, homographs = _GRAFTS_PER_TOKEN * len(examples.tokens), networks.common_homographs(work)
    examples = grafted(examples, homographs, each, networks.GRAFTED_SHARE, seed)
    examples = inverted(examples, _INVERTED_SHARE, seed)
    network = networks.pretrained(name, data, work, seed)
    checkpoint = work / f"{name}-{fold}-distilled.pt"
    train_network(network, examples, np.arange(len(examples.lengths)), plan, seed, checkpoint)
    return network


def network_files(name: str, fold: int, data: Path, work: Path, seed: int) -> dict[str, bytes]:
    """The exported network that never saw a fold, trained now unless an earlier run did."""
    folder = work / f"{name}-{'release' if fold == RELEASE else fold}"
    if not folder.exists():
        network = distilled(name, FINE_FOLD if fold == RELEASE else fold, data, work, seed)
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

"""`make syntax-ablation`: does learning trees help the network with case? After `make models`."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from joblib import Parallel, delayed

from ensemble.comparison.kinds import homonymy
from ensemble.evaluation import neutral
from ensemble.members.network import Network as Member
from ensemble.training.network_export import export_network
from ensemble.training.network_model import Network
from ensemble.training.network_training import train_network
from experiments import networks
from experiments.gold import inside
from experiments.running import run, show

FOLDS = (0, 1)


def errors(syntax: float, data: Path, work: Path) -> Counter[str]:
    """Held-out tag errors of a network with one epoch of pre-training."""
    recipe, examples = networks.RECIPES["network"], networks.pretraining_examples(data, work)
    torch.default_generator.manual_seed(0)
    pretrained = Network(recipe.size)
    plan = recipe.pretraining._replace(epochs=1, syntax=syntax)
    train_network(pretrained, examples, np.arange(len(examples.lengths)), plan, 0)
    counts: Counter[str] = Counter()
    for fold in FOLDS:
        network = Network(recipe.size)
        network.load_state_dict(pretrained.state_dict())
        networks.tune(network, data, work, fold, recipe.tuning._replace(syntax=syntax), 0)
        member = Member("network", export_network(network, networks.proposable_tags(data, fold)))
        sentences = [sentence for sentence, _ in inside(data, fold)]
        for sentence, answer in zip(sentences, member.tag([each.words for each in sentences])):
            for word, gold, (guess, *_) in zip(sentence.words, sentence.analyses, answer):
                if gold and neutral.is_counted(word, gold):
                    counts["words"] += 1
                    if not neutral.same_tag(gold.tag, guess.tag):
                        counts.update(["tag errors", homonymy(gold, guess.analysis) or "other"])
    return counts


def main(data: Path, work: Path, jobs: int = 2) -> None:
    weights = {"tags alone": 0.0, "tags and trees": 0.5}
    counts = Parallel(jobs)(
        delayed(errors)(each, data, work / "seed-0") for each in weights.values()
    )
    show("Held-out errors", pd.DataFrame(counts, list(weights)).T)


if __name__ == "__main__":
    run(main)

"""`make refit`: the default selector with and without a member, on the dev and test files.

The shipped network has seen all the open gold, so these selectors learn from the fold networks
that `make models` leaves in its work folder.
"""

import time
from pathlib import Path

import pandas as pd

from ensemble.evaluation import neutral
from ensemble.formats.gold import read_labelled
from ensemble.selector.selector import Selector, winning_analyses
from ensemble.tagsets import Analysis
from ensemble.training.selector_training import fit_selector
from experiments import selectors
from experiments.corpora import TREEBANKS, test_file
from experiments.gold import RELEASE
from experiments.running import run, show

TRIALS = ["", "hmm", "window", "natasha", "natasha spacy"]


def main(data: Path, work: Path, seed: int = 0) -> None:
    work = work / f"seed-{seed}"
    rows = {}
    for added in TRIALS:
        default = selectors.DESIGNS["default"]
        design = default._replace(members=default.members + added.split())
        taught = selectors.out_of_fold_lessons(design, data, work, seed)
        fitted = fit_selector(taught, design.boosting)
        selector = Selector(fitted.trees, fitted.features, fitted.calibration)
        panel = selectors.panel_without(RELEASE, design, data, work, seed)
        dev = selectors.cross_validated_scores(taught, fitted)["full"]
        scores = {f"{name} dev": dev[f"ru_{name}-ud-dev"] for name in TREEBANKS}
        seconds = 0.0
        for name in TREEBANKS:
            gold = read_labelled(test_file(data, name))
            started = time.perf_counter()
            evidence = panel.examine([sentence.words for sentence in gold])
            seconds += time.perf_counter() - started
            guesses = map(Analysis, *winning_analyses(evidence, selector.decide(evidence)[0]))
            scores[name] = neutral.accuracy(gold, guesses)["full"]
        rows[", ".join(design.members)] = scores | {"seconds": seconds}
    show("full", pd.DataFrame(rows).T, 2)


if __name__ == "__main__":
    run(main)

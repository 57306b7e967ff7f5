"""`make refit`: the same selector with and without a member, scored on the test files.

The shipped network has seen all the open gold, so these selectors learn from the fold networks
that `make models` leaves in its work folder.
"""

from pathlib import Path

import pandas as pd

from ensemble.evaluation import neutral
from ensemble.formats.gold import read_labelled
from ensemble.members.batch import Batch
from ensemble.selector.evidence import Effort
from ensemble.selector.selector import Selector, winning_analyses
from ensemble.tagsets import Analysis
from ensemble.training.selector_training import fit_selector
from ensemble.training.trees import Boosting
from experiments import selectors
from experiments.corpora import TREEBANKS, test_file
from experiments.gold import RELEASE
from experiments.running import run, show

TRIALS = ["natasha", "natasha spacy"]


def main(data: Path, work: Path, seed: int = 0) -> None:
    work = work / f"seed-{seed}"
    rows = {}
    for added in TRIALS:
        design = selectors.Design(
            ["pymorphy", "network", *added.split()], Effort(8), Boosting(200, 24, 0.08)
        )
        selector = Selector(
            *fit_selector(selectors.out_of_fold_lessons(design, data, work, seed), design.boosting)[
                :3
            ]
        )
        panel = selectors.panel_without(RELEASE, design, data, work, seed)
        scores = {}
        for name in TREEBANKS:
            gold = read_labelled(test_file(data, name))
            evidence = panel.examine(Batch([sentence.words for sentence in gold]))
            guesses = map(Analysis, *winning_analyses(evidence, selector.decide(evidence)[0]))
            scores[name] = neutral.accuracy(gold, guesses)["full"]
        rows[", ".join(design.members)] = scores
    show("full", pd.DataFrame(rows).T, 2)


if __name__ == "__main__":
    run(main)

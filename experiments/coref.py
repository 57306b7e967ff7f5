"""`make coref`: train the resolver on RuCor, and compare clusterings, models and features."""

import sys
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from ensemble import Ensemble
from ensemble.coreference import resolver, scoring, training
from ensemble.coreference.readers import read_coreference
from ensemble.coreference.resolver import Scored
from ensemble.coreference.training import Options, Text
from experiments.corpora import rucor
from experiments.running import run, show

GROUPS = ("string", "vectors", "agreement", "distance", "between", "syntax", "speech", "chain")
RUCOCO_TEXTS = 300


def scores(
    texts: list[Text], scored: list[Scored], tuned: pd.DataFrame, match: str
) -> "pd.Series[float]":
    method, threshold = str(tuned.index[0]), tuned["threshold"].iloc[0]
    triples = (
        (*text, each.chains(method, threshold)) for text, each in zip(texts, scored, strict=True)
    )
    return scoring.score(triples, match)["f1"]


def cross_validated(train: list[Text], options: Options) -> "pd.Series[float]":
    tuned = training.tune(train, training.fit(train, [], options).scored, "exact")
    return pd.Series(
        {"best clustering": tuned["CoNLL"].max(), "easy-first": tuned["CoNLL"]["easy-first"]}
    )


def main(data: Path, ship: bool = False, ablations: bool = True, jobs: int = 2) -> None:
    """With --ship, write the shipped model and score nothing on the test texts."""
    ensemble = Ensemble()
    train, test = (training.parsed(texts, ensemble) for texts in rucor(data))
    if ship:
        outcome = training.fit(train, [], Options())
        tuned = training.tune(train, outcome.scored)
        show("Cross-validated, predicted mentions, head match", tuned)
        training.save(
            outcome, tuned, resolver.SHIPPED, "CC-BY-SA-4.0", ["RuCor, less its 18 test texts"]
        )
        return
    rows = {}
    news: list[Text] = []
    for path in data.glob("rucoco/rucoco*"):
        texts = sorted(read_coreference(path).texts, key=lambda text: text.name)
        news = training.parsed(
            texts[:: max(1, len(texts) // RUCOCO_TEXTS)][:RUCOCO_TEXTS], ensemble
        )
    for kind, options in {"predicted": Options(), "gold": Options(gold_mentions=True)}.items():
        print(f"training on {kind} mentions", file=sys.stderr)
        scored = training.fit(train, test + news, options).scored
        matches = ["exact"] if options.gold_mentions else ["head", "exact"]
        tuned = training.tune(train, scored, matches[0])
        show(f"Clusterings, cross-validated, {kind} mentions, {matches[0]} match", tuned)
        others = scored[len(train) :]
        for match in matches:
            rows[f"RuCor test, {kind} mentions, {match}"] = scores(
                test, others[: len(test)], tuned, match
            )
            if news:
                rows[f"RuCoCo, {kind} mentions, {match}"] = scores(
                    news, others[len(test) :], tuned, match
                )
    show("F1", pd.DataFrame(rows).T.sort_index())
    if ablations:
        trials = {"everything": Options(True), "random forest": Options(True, forest=True)}
        trials |= {f"without {group}": Options(True, without=group) for group in GROUPS}
        results = Parallel(jobs, verbose=5)(
            delayed(cross_validated)(train, each) for each in trials.values()
        )
        show("CoNLL F1, cross-validated, gold mentions", pd.DataFrame(results, list(trials)))


if __name__ == "__main__":
    run(main)

"""Train a resolver. Each stage learns from the one before it as scored on texts it never saw."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ensemble.api import Ensemble
from ensemble.coreference import ranking, resolver, scoring
from ensemble.coreference.attributes import Attributes
from ensemble.coreference.chains import Coreference
from ensemble.coreference.clustering import Confidences
from ensemble.coreference.mentions import Forest, Span
from ensemble.coreference.pairs import candidate_pairs, mention_columns, pair_columns
from ensemble.coreference.resolver import CLUSTERINGS, NOTHING, Scored, in_text_order, sigmoid
from ensemble.errors import InputError
from ensemble.members.network import Floats
from ensemble.model import Manifest, write_model
from ensemble.selector.candidates import Groups
from ensemble.selector.context import Columns
from ensemble.selector.features import as_matrix
from ensemble.training.trees import Boosting, as_onnx, boost

FOLDS = 4

_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_MENTIONS = Boosting(200, 24, 0.06)
_PAIRS = Boosting(220, 63, 0.1)
_RANKING = Boosting(300, 24, 0.04)
_EASY_NEGATIVES = 0.35  # the share of unlinked pairs that training keeps
_FEWEST_MENTIONS = 200


class Text(NamedTuple):
    """A gold text under our own tags and trees."""

    forest: Forest
    gold: list[list[Span]]


class Options(NamedTuple):
    gold_mentions: bool = False
    without: str = ""  # a group of pair features to leave out, such as "speech"
    forest: bool = False  # a random forest for pairs, as the baseline
    seed: int = 0


@dataclass
class Outcome:
    """Cross-validated scores of the training texts, then the final models' of the others."""

    scored: list[Scored] = field(default_factory=list)
    models: dict[str, Any] = field(default_factory=dict)
    features: dict[str, list[str]] = field(default_factory=dict)


def parsed(texts: Sequence[Coreference], ensemble: Ensemble) -> list[Text]:
    forests = map(Forest, ensemble.tag_many((each.text for each in texts), parse=True))
    return [Text(forest, spans_of(forest, each)) for each, forest in zip(texts, forests)]


def spans_of(forest: Forest, chains: Coreference) -> list[list[Span]]:
    return [[forest.span_at(each.start, each.stop) for each in chain] for chain in chains.chains]


def fit(training: Sequence[Text], others: Sequence[Text], options: Options) -> Outcome:
    mentioned = sum(len(chain) for text in training for chain in text.gold if len(chain) > 1)
    if len(training) < FOLDS or mentioned < _FEWEST_MENTIONS:
        raise InputError(
            f"too little gold: {len(training)} texts with {mentioned} mentions in chains; "
            f"{FOLDS} texts and {_FEWEST_MENTIONS} mentions are needed"
        )
    outcome = Outcome([NOTHING] * (len(training) + len(others)))
    texts = dict(enumerate([*training, *others]))
    mentions = {n: _mentions(text, options.gold_mentions) for n, text in texts.items()}
    mentions = {n: each for n, each in mentions.items() if len(each.spans) > 1}
    entities = {n: _entities(each, texts[n], options.gold_mentions) for n, each in mentions.items()}

    def stage(
        name: str, columns: Iterable[tuple[int, Columns]], learn: Callable[[dict[int, Floats]], Any]
    ) -> tuple[dict[int, Floats], dict[int, Confidences]]:
        """Each text's features, and its scores from a model that did not learn from it."""
        matrices = {}
        for number, own in columns:
            kept = [each for each in own if not each.startswith(f"{options.without}:")]
            matrices[number] = as_matrix(own, outcome.features.setdefault(name, kept))
        fold_of = {n: n % FOLDS if n < len(training) else -1 for n in matrices}
        scores: dict[int, Confidences] = {}
        for fold in (*range(FOLDS), -1):
            model = learn({n: m for n, m in matrices.items() if fold_of[n] not in (fold, -1)})
            scores |= {n: _predict(model, m) for n, m in matrices.items() if fold_of[n] == fold}
        outcome.models[name] = model
        return matrices, scores

    def learn_mentions(matrices: dict[int, Floats]) -> Any:
        labels = np.concatenate([entities[n] >= 0 for n in matrices])
        return boost(np.concatenate(list(matrices.values())), "binary", _MENTIONS, labels)

    if options.gold_mentions:
        for each in mentions.values():
            each.columns["referring"] = np.ones(len(each.spans))
    else:
        columns = ((n, mention_columns(each)) for n, each in mentions.items())
        for number, logits in stage("mentions", columns, learn_mentions)[1].items():
            entities[number] = entities[number][
                resolver.keep_referring(mentions[number], sigmoid(logits))
            ]
    pairs = {n: candidate_pairs(each) for n, each in mentions.items() if len(each.spans) > 1}
    linked = {
        n: (entities[n][a] == entities[n][b]) & (entities[n][a] >= 0) for n, (a, b) in pairs.items()
    }
    columns = ((n, pair_columns(mentions[n], each)) for n, each in pairs.items())
    matrices, scores = stage("pairs", columns, lambda own: _learn_pairs(own, linked, options))
    confidences = {n: sigmoid(each) for n, each in scores.items()}
    finalists = {n: ranking.finalists(mentions[n], pairs[n], confidences[n]) for n in pairs}

    def learn_ranking(own: dict[int, Floats]) -> Any:
        anaphors = np.concatenate([pairs[n].anaphors[finalists[n].chosen] + (n << 32) for n in own])
        right = np.concatenate([linked[n][finalists[n].chosen] for n in own])
        objective = _ranking_objective(Groups(anaphors), right)
        return boost(np.concatenate(list(own.values())), objective, _RANKING)

    columns = (
        (n, dict(zip(outcome.features["pairs"], matrices[n][chosen].T)) | own)
        for n, (chosen, own) in finalists.items()
        if len(chosen)
    )
    for n, ranks in stage("ranking", columns, learn_ranking)[1].items():
        best = pairs[n].subset(finalists[n].chosen)
        outcome.scored[n] = Scored(list(mentions[n].spans), pairs[n], confidences[n], best, ranks)
    return outcome


def _mentions(text: Text, gold: bool) -> Attributes:
    spans = (span for chain in text.gold for span in chain) if gold else text.forest.mentions()
    return Attributes(text.forest, in_text_order(spans))


def _entities(mentions: Attributes, text: Text, exactly: bool) -> np.ndarray:
    """Each mention's gold chain, or -1."""
    chains = [(n, span) for n, chain in enumerate(text.gold) if len(chain) > 1 for span in chain]
    by_head = {} if exactly else {span.head: number for number, span in reversed(chains)}
    by_span = {span[:2]: number for number, span in reversed(chains)}
    return np.array([by_span.get(span[:2], by_head.get(span.head, -1)) for span in mentions.spans])


def _learn_pairs(
    matrices: dict[int, Floats], linked: dict[int, np.ndarray], options: Options
) -> Any:
    labels = np.concatenate([linked[n] for n in matrices])
    kept = labels | (np.random.default_rng(options.seed).random(len(labels)) < _EASY_NEGATIVES)
    features, labels = np.concatenate(list(matrices.values()))[kept], labels[kept]
    weights = np.where(labels, 1, 1 / _EASY_NEGATIVES)
    if not options.forest:
        return boost(features, "binary", _PAIRS._replace(seed=options.seed), labels, weights)
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(
        40, min_samples_leaf=3, max_samples=0.4, random_state=options.seed
    )
    return forest.fit(features, labels, weights)


def _predict(model: Any, matrix: Floats) -> Confidences:
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(matrix)[:, 1].clip(1e-4, 1 - 1e-4)
        return np.asarray(np.log(chances / (1 - chances)))
    return np.asarray(model.predict(matrix, raw_score=True, num_threads=1))


def _ranking_objective(groups: Groups, right: np.ndarray) -> Callable[..., Any]:
    """The mass should go to the right antecedents, or to none where there is none."""

    def objective(scores: Confidences, _data: object) -> tuple[np.ndarray, np.ndarray]:
        shares = ranking.antecedent_shares(groups, scores)
        mass = np.bincount(groups.owner, shares * right)[groups.owner]
        return shares - shares * right / (mass + 1e-30), shares * (1 - shares) + 1e-6

    return objective


def tune(texts: Sequence[Text], scored: Sequence[Scored], match: str = "head") -> pd.DataFrame:
    """Each clustering at its best threshold, the best clustering first."""
    rows: dict[str, dict[str, float]] = {}
    for method in CLUSTERINGS:
        trials = []
        for threshold in _THRESHOLDS:
            pairs = (
                (text.gold, each.chains(method, threshold)) for text, each in zip(texts, scored)
            )
            total = sum(
                scoring.tally(*(scoring.matched(side, match) for side in pair)) for pair in pairs
            )
            measures = scoring.rates(np.asarray(total))
            trials.append({"threshold": threshold} | {n: v["f1"] for n, v in measures.items()})
        rows[method] = max(trials, key=lambda trial: trial["CoNLL"])
    return pd.DataFrame(rows).T.sort_values("CoNLL", ascending=False, kind="stable")


def save(
    outcome: Outcome, tuned: pd.DataFrame, folder: Path, licence: str, corpora: list[str]
) -> None:
    settings = {
        "features": outcome.features,
        "clustering": tuned.index[0],
        "thresholds": tuned["threshold"].to_dict(),
    }
    files = {f"{stage}.onnx": as_onnx(model) for stage, model in outcome.models.items()}
    write_model(folder, Manifest(licence, corpora, {}, {}, "coref", settings), files)

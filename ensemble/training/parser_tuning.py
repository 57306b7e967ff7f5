"""`ensemble train-parser`: tune the largest shipped network on a user's treebank, for trees."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from ensemble import model as folders
from ensemble.engine import open_model, shipped_member, shipped_model
from ensemble.errors import InputError
from ensemble.evaluation.neutral import attachment
from ensemble.formats.gold import read_gold
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.batch import Batch
from ensemble.members.network import Network
from ensemble.syntax.parser import Parser
from ensemble.syntax.relations import RELATIONS
from ensemble.training.examples import build_examples
from ensemble.training.folds import assign_folds
from ensemble.training.network_export import export_network, import_network
from ensemble.training.network_training import Schedule, train_network
from ensemble.training.overlap import sentence_hashes
from ensemble.training.refit import OnStep

FEWEST_SENTENCES = 20

_PLAN = Schedule(6, 1.5e-3, 600, 0.2, 0.03, 1.0)
_MOST_TOKENS_READ = 4_000_000  # a large treebank gets fewer epochs
_FEWEST_STEPS = 25  # in an epoch, so that a small treebank teaches something
_MOST_SCORED = 2_000  # sentences


def tune_parser(
    gold: Sequence[Path], output: Path, base: Path | None, encoding: str, seed: int, on_step: OnStep
) -> pd.DataFrame:
    """Write a copy of the base model with the tuned parser, and give held-out scores."""
    folders.check_replaceable(output)
    model, shipped = open_model(base), cast(Network, shipped_member("parser"))
    sentences = _with_trees([each for file in read_gold(gold, encoding) for each in file])
    examples = build_examples((sentence, sentence.convention) for sentence in sentences)
    plan = _PLAN._replace(
        epochs=np.clip(_MOST_TOKENS_READ / len(examples.tokens), 1, _PLAN.epochs),
        batch_tokens=min(_PLAN.batch_tokens, -(-len(examples.tokens) // _FEWEST_STEPS)),
    )

    def tuned(chosen: np.ndarray, step: str, done: float) -> Network:
        network = import_network(shipped.files)
        train_network(
            network, examples, chosen, plan, seed, None, lambda own: on_step(step, done + own / 2)
        )
        return Network(folders.TUNED_PARSER, export_network(network, shipped.tags))

    hashes = sentence_hashes(sentence.words for sentence in sentences)
    is_held = np.isin(hashes, hashes[np.equal(assign_folds(sentences), 0)])  # copies too
    is_new = ~np.isin(hashes, shipped_model().training_sentences())
    scores = {}
    if held := list(compress(sentences, is_held & is_new))[:_MOST_SCORED]:
        trial = tuned((~is_held).nonzero()[0], "trial", 0)
        scores = {"shipped": _attachment(shipped, held), "tuned": _attachment(trial, held)}
    final = tuned(np.arange(len(sentences)), "all sentences", 0.5)
    files = {name: model.read(name) for name in model.manifest.files}
    files |= {folders.member_folder(final.name) + name: data for name, data in final.files.items()}
    files[folders.SENTENCES] = folders.pack_hashes(np.append(model.training_sentences(), hashes))
    manifest = replace(
        model.manifest,
        licence=f"that of the treebank for the parser, and {model.manifest.licence}",
        corpora=[*model.manifest.corpora, *(path.name for path in gold)],
        format=folders.FORMAT,
    )
    folders.write_model(output, manifest, files)
    return pd.DataFrame(scores).T


def _with_trees(sentences: list[LabelledSentence]) -> list[LabelledSentence]:
    parsed = [each for each in sentences if None not in (*each.heads, *each.deprels)]
    if len(parsed) < FEWEST_SENTENCES:
        raise InputError(
            f"too few trees: {len(parsed)} sentences have HEAD and DEPREL on every token, and "
            f"{FEWEST_SENTENCES} are needed"
        )
    for sentence in parsed:
        for deprel in sentence.deprels:
            if str(deprel).partition(":")[0] not in RELATIONS:
                raise InputError(
                    f"{sentence.place}: {deprel!r} is no relation of Russian UD; convert the "
                    "treebank to UD first"
                )
    return parsed


def _attachment(network: Network, sentences: list[LabelledSentence]) -> dict[str, float]:
    batch = Batch([sentence.words for sentence in sentences])
    gold = [arc for each in sentences for arc in zip(each.heads, each.deprels)]
    is_punctuation = np.array([deprel == "punct" for _, deprel in gold])
    states = [cast(np.ndarray, network.predict(batch, keep_states=True).states)]
    guessed = zip(*Parser([network]).parse(batch, is_punctuation, states, []))
    return attachment(list(zip(gold, guessed, strict=True)))

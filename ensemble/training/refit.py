"""`ensemble train`: fit a selector for any members on a user's gold."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensemble import model as folders
from ensemble.adapters import Member, Readings, Sentences
from ensemble.adapters.natasha import Natasha
from ensemble.engine import shipped_member, shipped_model
from ensemble.errors import InputError
from ensemble.evaluation import neutral
from ensemble.formats.gold import in_shared_tags, read_gold
from ensemble.formats.labelled import LabelledSentence
from ensemble.members import registry
from ensemble.members.network import Network
from ensemble.members.vocabulary import cleaned
from ensemble.selector.evidence import DICTIONARY, Effort, Panel
from ensemble.selector.lexicon import Lexicon
from ensemble.selector.votes import checked_answer
from ensemble.tagsets import Analysis
from ensemble.training.folds import FOLDS, assign_folds
from ensemble.training.lexicon_counts import count_lexicon, merged, observe
from ensemble.training.overlap import sentence_hashes
from ensemble.training.selector_training import Lesson, chosen, fit_selector, lessons
from ensemble.training.tabulation import common_forms, tabulate
from ensemble.training.trees import Boosting

FEWEST_TOKENS = 1_000
MOST_SELECTOR_TOKENS = 300_000  # more adds little; the lexicon and members still learn from all

_EFFORT = Effort(margin=8)
_TABULATED_FORMS = 30_000
_STEPS = FOLDS + 4

OnStep = Callable[[str, float], object]


class Training(NamedTuple):
    scores: pd.DataFrame  # held out, for the selector and each member
    sentences: int
    left_out: int  # sentences that a member was trained on


class _Remembering:
    """Keeps a member's answers, which are needed again to score it."""

    def __init__(self, member: Member) -> None:
        self.name, self.version, self._member = member.name, member.version, member
        self._answers: dict[tuple[str, ...], Sequence[Readings]] = {}

    def tag(self, sentences: Sentences) -> list[Sequence[Readings]]:
        if new := [list(words) for words in sentences if tuple(words) not in self._answers]:
            self._answers.update(zip(map(tuple, new), checked_answer(self._member, new)))
        return [self._answers[tuple(words)] for words in sentences]


def train(
    gold: Sequence[str | Path],
    members: Sequence[str | Member],
    output: str | Path,
    *,
    encoding: str = "utf-8",
    seed: int = 0,
    on_step: OnStep = lambda _name, _share: None,
) -> Training:
    """Write a model folder, to be used as `Ensemble(model=output)`."""
    folders.check_replaceable(Path(output))
    specs = registry.parse_specs(member for member in members if isinstance(member, str))
    trainable = [spec.name for spec in specs if spec.kind in registry.TRAINABLE]
    fixed = [_started(spec) for spec in specs if spec.name not in trainable]
    fixed += [member for member in members if not isinstance(member, str)]
    if not fixed and not trainable:
        raise InputError("name the members, as in --members pymorphy,network,mystem")
    # The shipped lexicon saw what the shipped networks saw, so it comes along only with them.
    shipped = shipped_model()
    builds_on_shipped = any(isinstance(member, Network) for member in fixed)
    seen = shipped.training_sentences() if builds_on_shipped else np.zeros(0, np.uint64)
    base = shipped.lexicon if builds_on_shipped else shipped.lexicon.without_gold()
    on_step("reading", 0)
    files = read_gold(map(Path, gold), encoding)
    sentences, folds, left_out = _unseen(files, seen)

    def fitted(training: list[LabelledSentence]) -> tuple[Lexicon, dict[str, dict[str, bytes]]]:
        lexicon = merged(base, count_lexicon(observe((s, s.convention) for s in training), base))
        fits = {name: registry.fit_member(name, training) for name in trainable}
        return lexicon, fits

    def started(fits: dict[str, dict[str, bytes]]) -> list[Member]:
        return [*fixed, *(registry.start_member(registry.Spec.parse(n), fits[n]) for n in fits)]

    share = MOST_SELECTOR_TOKENS / sum(len(sentence.words) for sentence in sentences)
    draw = random.Random(seed)
    taught: list[Lesson] = []
    answers: dict[str, list[Analysis | None]] = {}
    for fold in range(FOLDS):
        on_step(f"members, fold {fold + 1} of {FOLDS}", (fold + 1) / _STEPS)
        lexicon, fits = fitted([s for s, its in zip(sentences, folds) if its != fold])
        held = [s for s, its in zip(sentences, folds) if its == fold and draw.random() < share]
        panel = Panel(list(map(_remembering, started(fits))), lexicon, shipped.senses, _EFFORT)
        for lesson in lessons(panel, fold, [(sentence, sentence.convention) for sentence in held]):
            taught.append(lesson)
            words = [list(map(cleaned, sentence.words)) for sentence, _ in lesson.sentences]
            for member in panel.members:
                firsts = (r[0].analysis if r else None for each in member.tag(words) for r in each)
                answers.setdefault(member.name, []).extend(firsts)
    steps = iter(range(FOLDS + 1, _STEPS + 1))
    on_step("selector", next(steps) / _STEPS)
    boosting = Boosting(200, 24, 0.08, seed)
    selector = fit_selector(taught, boosting, lambda: on_step("selector", next(steps) / _STEPS))
    answers["selector"] = [
        each for pair in zip(taught, selector.verdicts) for each in chosen(*pair)
    ]

    lexicon, fits = fitted(sentences)
    final = started(fits)
    panel_proposer = Panel(final, lexicon, shipped.senses, _EFFORT).proposer
    fits |= {member.name: dict(member.files) for member in fixed if isinstance(member, Network)}
    hashes = np.concatenate([seen, sentence_hashes(sentence.words for sentence in sentences)])
    stored = {
        folders.selector_file("default"): selector.trees,
        folders.LEXICON: lexicon.dumps(),
        folders.SENSES: shipped.read(folders.SENSES),
        folders.FORM_TABLE: tabulate(panel_proposer, common_forms(_TABULATED_FORMS)),
        folders.SENTENCES: folders.pack_hashes(hashes),
    }
    stored |= {
        folders.member_folder(n) + file: data for n in fits for file, data in fits[n].items()
    }
    named = {spec.name: str(_portable(spec)) for spec in specs}
    manifest = folders.Manifest(
        f"that of the gold, and {shipped.manifest.licence} for the parts of the shipped models",
        [Path(path).name for path in gold],
        {m.name: folders.MemberRecord(named.get(m.name, ""), m.version) for m in final},
        {"default": selector.preset([member.name for member in final], _EFFORT)},
    )
    folders.write_model(Path(output), manifest, stored)
    scored = [sentence for lesson in taught for sentence, _ in lesson.sentences]
    rows = {name: neutral.accuracy(scored, guesses) for name, guesses in answers.items()}
    return Training(pd.DataFrame(rows).T[["pos", "tag", "lemma", "full"]], len(sentences), left_out)


def _started(spec: registry.Spec) -> Member:
    is_ours = spec.kind in registry.NETWORKS
    return shipped_member(spec.name) if is_ours else registry.start_member(spec)


def _remembering(member: Member) -> Member:
    is_quick = isinstance(member, Network | Natasha) or member.name == DICTIONARY
    return member if is_quick else _Remembering(member)


def _portable(spec: registry.Spec) -> registry.Spec:
    """A model file must be found from any working folder."""
    return (
        spec._replace(argument=str(Path(spec.argument).absolute()))
        if spec.kind == "udpipe"
        else spec
    )


def _unseen(
    files: list[list[LabelledSentence]], seen: np.ndarray
) -> tuple[list[LabelledSentence], list[int], int]:
    """The sentences to train on, their folds, and how many the members had seen."""
    sentences: list[LabelledSentence] = []
    left_out = 0
    for number, file in enumerate(files):
        is_seen = np.isin(sentence_hashes(sentence.words for sentence in file), seen)
        left_out += int(is_seen.sum())
        new = (in_shared_tags(sentence) for sentence, old in zip(file, is_seen) if not old)
        sentences += (replace(each, document=f"{number} {each.document}") for each in new)
    labelled = sum(analysis is not None for each in sentences for analysis in each.analyses)
    if labelled < FEWEST_TOKENS or len(sentences) < 2 * FOLDS:
        raise InputError(
            f"too little gold: {labelled} labelled tokens in {len(sentences)} sentences remain "
            f"after leaving out {left_out} sentences that a member was trained on, and "
            f"{FEWEST_TOKENS} tokens are needed. Add other gold, or leave the networks out of "
            "--members."
        )
    # Copies of a sentence share a fold, or each would be predicted from the others.
    fold_of: dict[int, int] = {}
    hashes = sentence_hashes(sentence.words for sentence in sentences).tolist()
    return sentences, list(map(fold_of.setdefault, hashes, assign_folds(sentences))), left_out

"""Run members and ensembles over gold sentences, keeping answers and times."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from joblib import Memory

from ensemble import __version__
from ensemble.adapters import Member, Reading, Tree
from ensemble.api import BATCH_TOKENS, Ensemble
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.network import Network
from ensemble.members.vocabulary import cleaned, load_vocabulary
from ensemble.parallel import batched
from ensemble.selector.votes import checked_answer, checked_trees

Words = list[list[str]]


class Run(NamedTuple):
    name: str
    version: str
    readings: list[list[Reading]]  # by token; for an ensemble, the score is its confidence
    seconds: float
    trees: list[Tree] | None

    def as_corpus(self, gold: Sequence[LabelledSentence]) -> list[LabelledSentence]:
        """The answers in the shape that the protocols score."""
        remaining = iter(self.readings)
        corpus = []
        for number, sentence in enumerate(gold):
            readings = [[each.analysis for each in next(remaining)] for _ in sentence.words]
            answered = LabelledSentence.with_readings(sentence.words, readings, place=self.name)
            if self.trees:
                heads, deprels = self.trees[number]
                answered = replace(answered, heads=list(heads), deprels=list(deprels))
            corpus.append(answered)
        return corpus


def run_member(member: Member, words: Words, parse: bool, cache: Path | None = None) -> Run:
    def work() -> Run:
        sentences = [list(map(cleaned, each)) for each in words]
        _forget_words([member])
        started = time.perf_counter()
        answers = [
            checked_answer(member, batch) for batch in batched(sentences, len, 5 * BATCH_TOKENS)
        ]
        seconds = time.perf_counter() - started
        trees = checked_trees(member, sentences) if parse else None
        readings = [each for answer in answers for sentence in answer for each in sentence]
        return Run(member.name, member.version, readings, seconds, trees)

    return _cached(cache, work, member.name, member.version, words, parse)


def run_ensemble(ensemble: Ensemble, words: Words, parse: bool, cache: Path | None = None) -> Run:
    version = f"{ensemble.preset}, {ensemble.model.fingerprint[:12]}"

    def work() -> Run:
        _forget_words(ensemble.members)
        started = time.perf_counter()
        document = ensemble.tag_tokens(words)
        seconds = time.perf_counter() - started
        readings = [[Reading(token.lemma, token.tag, token.confidence)] for token in document]
        trees = None
        if parse:
            parsed = ensemble.tag_tokens(words, parse=True).sentences
            trees = [Tree([t.head or 0 for t in s], [t.deprel or "" for t in s]) for s in parsed]
        return Run("ensemble", version, readings, seconds, trees)

    versions = " ".join([version, *(member.version for member in ensemble.members)])
    return _cached(cache, work, "ensemble", versions, words, parse)


def _forget_words(members: Sequence[Member]) -> None:
    """So that no member is timed on words that another has looked up."""
    vocabulary = load_vocabulary()
    vocabulary.word.cache_clear()
    vocabulary.dictionary.entries.cache_clear()
    for member in members:
        if isinstance(member, Network):
            member.vectors = {}


def _call(work: Callable[[], Run], key: tuple[object, ...]) -> Run:
    return work()


def _cached(
    cache: Path | None, work: Callable[[], Run], name: str, version: str, words: Words, parse: bool
) -> Run:
    digest = hashlib.sha256(repr(words).encode()).hexdigest()
    run: Run = Memory(cache, verbose=0).cache(_call, ignore=["work"])(
        work, (__version__, name, version, digest, parse)
    )
    return run

"""A loaded preset: from a batch of sentences to columns of results."""

import gc
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import repeat
from pathlib import Path
from shlex import quote
from typing import NamedTuple, cast

import numpy as np

from ensemble.adapters import Member, MemberError, Sentences
from ensemble.adapters.natasha import Natasha
from ensemble.document import Columns, Option, Options, Token
from ensemble.errors import InputError, ModelError
from ensemble.members.batch import Batch
from ensemble.members.network import Network
from ensemble.members.registry import Spec, start_member
from ensemble.members.vocabulary import cleaned
from ensemble.model import SHIPPED, TUNED_PARSER, Model, selector_file
from ensemble.selector.ballot import Ballot, spell
from ensemble.selector.evidence import Effort, Evidence, Panel
from ensemble.selector.selector import Selector, winning_analyses
from ensemble.selector.votes import checked_trees
from ensemble.syntax.parser import Parser, can_parse
from ensemble.tagsets import Tag
from ensemble.user_dictionary import UserDictionary


class Tagged(NamedTuple):
    """One item per token of a batch. Workers send this, as it pickles far faster than tokens."""

    lemmas: list[str]
    tags: list[Tag]
    confidences: "array[float]"
    heads: list[int] | None
    deprels: list[str] | None
    options: Options

    def tokens(self, words: Iterable[str], starts: Iterable[int]) -> list[Token]:
        # Tuples of strings and arrays are no work for the collector.
        columns = Columns(tuple(words), array("q", starts), *self)
        with _collector_paused():
            return list(map(Token, repeat(columns), range(len(columns.texts))))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes no cycles, yet each few hundred of its objects starts a search for some."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass
class _Overruled:
    ballot: Options
    changed: dict[int, list[Option]]

    def __getitem__(self, token: int, /) -> list[Option]:
        return self.changed.get(token) or self.ballot[token]


@lru_cache(4)
def shipped_member(name: str) -> Member:
    """Started once, so that the presets share members and their caches."""
    return start_member(Spec.parse(name), shipped_model().member_files(name))


@lru_cache(1)
def shipped_model() -> Model:
    return Model(SHIPPED)


def open_model(folder: Path | None) -> Model:
    return shipped_model() if folder is None else Model(folder)


class Engine:
    def __init__(
        self,
        model: Model,
        preset: str,
        supplied: Mapping[str, Member],
        dictionary: UserDictionary | None,
        keep_yo: bool,
    ) -> None:
        presets = model.manifest.presets
        if preset not in presets:
            raise InputError(f"unknown preset {preset!r}; this model has {', '.join(presets)}")
        chosen = presets[preset]
        if unused := supplied.keys() - set(chosen.members):
            raise InputError(
                f"{', '.join(sorted(unused))}: the selector was not fitted with it. Run: ensemble "
                f"train GOLD --members {','.join([*chosen.members, *sorted(unused)])} -o DIR"
            )
        members = [supplied.get(name) or _stored_member(model, name) for name in chosen.members]
        effort = Effort(chosen.margin, chosen.consult_below, chosen.guess_margin)
        self.panel = Panel(members, model.lexicon, model.senses, effort, model.form_table)
        trees = model.read(selector_file(preset))
        self._selector = Selector(trees, chosen.features, chosen.calibration)
        self._model = model
        self._dictionary = dictionary
        self._keep_yo = keep_yo

    @cached_property
    def _parser(self) -> Parser:
        if tuned := self._model.member_files(TUNED_PARSER):
            return Parser([Network(TUNED_PARSER, tuned)])
        own = [network for network in self.panel.networks if can_parse(network)]
        return Parser(own or [cast(Network, shipped_member("network"))])

    def _trees(self, evidence: Evidence, tags: list[Tag]) -> tuple[list[int], list[str]]:
        batch = evidence.batch
        predictions = (
            evidence.predictions.get(each.name) or each.predict(batch, keep_states=True)
            for each in self._parser.networks
        )
        states = [each.states for each in predictions if each.states is not None]
        # Natasha's parser is too weak to be worth its time.
        voters = [each for each in self.panel.voters if not isinstance(each, Natasha)]
        sentences = [list(map(cleaned, words)) for words in batch.sentences if words and voters]
        outside = (checked_trees(each, sentences) for each in voters)
        is_punctuation = np.array([tag.upos == "PUNCT" for tag in tags])
        return self._parser.parse(batch, is_punctuation, states, list(filter(None, outside)))

    @_collector_paused()
    def run(self, sentences: Sentences, parse: bool) -> Tagged:
        if not any(sentences):
            return Tagged([], [], array("d"), None, None, [])
        evidence = self.panel.examine(sentences, keep_states=parse)
        verdict, confidences = self._selector.decide(evidence)
        ballot = Ballot(evidence, verdict, self._keep_yo)
        lemmas, tags = winning_analyses(evidence, verdict)
        heads, deprels = self._trees(evidence, tags) if parse else (None, None)
        lemmas = lemmas if self._keep_yo else [spell(lemma, False) for lemma in lemmas]
        tagged = Tagged(lemmas, tags, array("d", confidences.tobytes()), heads, deprels, ballot)
        if self._dictionary:
            return self._overrule(evidence.batch, tagged, self._dictionary)
        return tagged

    def _overrule(self, batch: Batch, tagged: Tagged, dictionary: UserDictionary) -> Tagged:
        texts = list(map(cleaned, batch.texts))
        covered = np.array(list(map(dictionary.covers, texts)))
        changed: dict[int, list[Option]] = {}
        for token in covered[batch.word_of].nonzero()[0].tolist():
            text = texts[batch.word_of[token]]
            changed[token] = options = dictionary.overrule(text, tagged.options[token])
            tagged.lemmas[token], tagged.tags[token] = options[0].analysis
            tagged.confidences[token] = 1.0
        return tagged._replace(options=_Overruled(tagged.options, changed))


def _stored_member(model: Model, name: str) -> Member:
    if model.folder == SHIPPED:
        return shipped_member(name)
    stored = model.manifest.members[name].spec
    if not stored:
        raise ModelError(f"{model.folder} needs its member {name}: pass members=[that object]")
    spec = Spec.parse(stored)
    if spec.kind in ("command", "file") or (spec.argument and spec.kind != "udpipe"):
        # A folder is data. What it names must not run unless the user names it too.
        raise ModelError(f"{model.folder} needs its member {name}. Pass: --members {quote(stored)}")
    try:
        return start_member(spec, model.member_files(name))
    except MemberError as error:
        raise MemberError(f"{model.folder} needs its member {error}") from error

"""The Ensemble: every public way to tag."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from uuid import uuid4

from ensemble.adapters import Member
from ensemble.adapters.pymorphy import CACHED_WORDS
from ensemble.document import Document, Option, Sentence, Token
from ensemble.engine import Engine, Tagged, open_model
from ensemble.errors import InputError
from ensemble.members.registry import parse_specs, start_member
from ensemble.members.vocabulary import load_vocabulary
from ensemble.parallel import batched, check_jobs, mapped
from ensemble.selector.ballot import spell
from ensemble.selector.proposals import HEADWORD
from ensemble.tagsets import Analysis
from ensemble.text.splitter import Split, Splitter
from ensemble.user_dictionary import UserDictionary

if TYPE_CHECKING:
    import pandas as pd

    from ensemble.coreference.chains import Coreference

MAX_SENTENCE_TOKENS = 2_000
BATCH_TOKENS = 8_000

_restored: dict[str, "Ensemble"] = {}
_restoring = threading.Lock()


@cache
def load_splitter() -> Splitter:
    return Splitter(load_vocabulary().dictionary)


class Ensemble:
    """Taggers and the selector that chooses among them. Safe to share between threads.

    preset: "fast", "default" or "accurate".
    model: a folder that `ensemble train` wrote, in place of the shipped models.
    dictionary: a TSV of form, lemma and optional tag, which wins over the members.
    members: those that the model cannot start by itself, as names or objects.
    yo: "keep" spells lemmas with ё as the dictionary does; "fold" spells them with е.
    """

    def __init__(
        self,
        preset: str = "default",
        *,
        model: str | PathLike[str] | None = None,
        dictionary: str | PathLike[str] | UserDictionary | None = None,
        members: Sequence[str | Member] = (),
        yo: Literal["keep", "fold"] = "keep",
    ) -> None:
        if yo not in ("keep", "fold"):
            raise InputError(f'yo must be "keep" or "fold"; got {yo!r}')
        if dictionary is not None and not isinstance(dictionary, UserDictionary):
            dictionary = UserDictionary(Path(dictionary))
        members = [members] if isinstance(members, str) else list(members)
        folder = None if model is None else Path(model).absolute()
        specs = parse_specs(member for member in members if isinstance(member, str))
        supplied = [*map(start_member, specs), *(m for m in members if not isinstance(m, str))]
        self.preset = preset
        self.model = open_model(folder)
        self.dictionary = dictionary
        self.yo = yo
        named = {member.name: member for member in supplied}
        self._engine = Engine(self.model, preset, named, dictionary, yo == "keep")
        self._readings = lru_cache(CACHED_WORDS)(self._find_readings)
        self._identity = uuid4().hex
        self._settings = {"model": folder, "dictionary": dictionary, "members": members, "yo": yo}

    @property
    def members(self) -> list[Member]:
        return list(self._engine.panel.members)

    def tag(
        self, text: str, *, parse: bool = False, one_sentence_per_line: bool = False
    ) -> Document:
        """Split a text into sentences and words, and give each word its analysis."""
        split = load_splitter().split(_text(text, "text"), one_per_line=one_sentence_per_line)
        return self.tag_splits([split], parse=parse)[0]

    def tag_many(
        self,
        texts: Iterable[str],
        *,
        jobs: int = 1,
        parse: bool = False,
        one_sentence_per_line: bool = False,
    ) -> Iterator[Document]:
        """Tag texts lazily, in batches, in their order. Much faster than `tag` in a loop."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError(
                f"texts must be a list of strings, not {_kind(texts)}; for one, use tag"
            )
        check_jobs(jobs)
        split = partial(load_splitter().split, one_per_line=one_sentence_per_line)
        splits = (split(_text(text, f"texts[{index}]")) for index, text in enumerate(texts))
        return self._documents(splits, parse, jobs)

    def tag_tokens(self, sentences: Iterable[Sequence[str]], *, parse: bool = False) -> Document:
        """Tag the caller's tokens. Offsets point into `text`, the tokens joined by spaces."""
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise TypeError(f'sentences must be like [["Мама", "мыла"]], not {_kind(sentences)}')
        checked = [checked_tokens(each, f"sentences[{n}]") for n, each in enumerate(sentences)]
        return self.tag_splits([Split.of(checked)], parse=parse)[0]

    def lemmatize(self, text: str) -> list[str]:
        """The lemmas of a text, without punctuation or symbols."""
        return self.tag(text).lemmas()

    def tag_series(self, texts: "pd.Series[Any]", *, jobs: int = 1) -> "pd.Series[Any]":
        """A Document for each cell, under the same index. Missing values stay missing."""
        from ensemble.integrations.series import map_series

        return map_series(texts, lambda present: self.tag_many(present, jobs=jobs))

    def lemmatize_series(self, texts: "pd.Series[Any]", *, jobs: int = 1) -> "pd.Series[Any]":
        """A list of lemmas for each cell, under the same index. Missing values stay missing."""
        from ensemble.integrations.series import map_series

        return map_series(
            texts, lambda cells: map(Document.lemmas, self.tag_many(cells, jobs=jobs))
        )

    def coref(
        self, text: str, *, clustering: str | None = None, model: str | PathLike[str] | None = None
    ) -> "Coreference":
        """Chains of mentions. `model` is a folder that `ensemble coref-train` wrote."""
        from ensemble.coreference.resolver import Resolver, shipped_resolver

        resolver = Resolver(Path(model)) if model else shipped_resolver()
        return resolver.resolve(self.tag(text, parse=True), clustering)

    def analyze(self, word: str) -> list[Analysis]:
        """Every reading of one word, without context, the likeliest first."""
        parts = _text(word, "word").split()
        if len(parts) > 1:
            raise InputError(f"analyze takes one word, not {word[:40]!r}; for a text, use tag")
        return list(self._readings(parts[0])) if parts else []

    def _find_readings(self, text: str) -> tuple[Analysis, ...]:
        described = load_vocabulary().word(text)
        entries = self._engine.panel.proposer.for_word(text).entries
        analyses = [
            Analysis(spell(described.recase(lemma, tag), self.yo == "keep"), tag)
            for lemma, tag, _, origin in entries
            if origin != HEADWORD
        ]
        if self.dictionary and self.dictionary.covers(described.text):
            options = [Option(analysis, 0.0, ()) for analysis in analyses]
            analyses = [each.analysis for each in self.dictionary.overrule(described.text, options)]
        return tuple(dict.fromkeys(analyses))

    def tag_splits(self, splits: Sequence[Split], *, parse: bool = False) -> list[Document]:
        """Tag texts that are split already."""
        return list(self._documents(splits, parse, 1))

    def _documents(self, splits: Iterable[Split], parse: bool, jobs: int) -> Iterator[Document]:
        """A batch may hold many texts or part of one, so texts wait here for their tokens."""
        waiting: deque[Split] = deque()
        sent: deque[tuple[Iterator[str], Iterator[int]]] = deque()

        def sentences() -> Iterator[tuple[list[str], list[int]]]:
            for split in splits:
                waiting.append(split)
                for start, end in zip([0, *split.ends], split.ends or [0]):
                    yield split.words[start:end], split.starts[start:end]

        def batches() -> Iterator[list[list[str]]]:
            for batch in batched(sentences(), lambda sentence: len(sentence[0]), BATCH_TOKENS):
                words, starts = zip(*batch)
                sent.append((chain(*words), chain(*starts)))
                yield list(words)

        tokens: list[Token] = []
        for tagged in mapped(partial(_run, self, parse), batches(), jobs):
            tokens += tagged.tokens(*sent.popleft())
            used = 0
            while waiting and len(waiting[0].words) <= len(tokens) - used:
                split = waiting.popleft()
                yield _document(split, tokens, used)
                used += len(split.words)
            del tokens[:used]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._identity, self.preset, self._settings)

    def __repr__(self) -> str:
        return f"Ensemble({self.preset!r}: {', '.join(member.name for member in self.members)})"


def _run(ensemble: Ensemble, parse: bool, sentences: list[list[str]]) -> Tagged:
    return ensemble._engine.run(sentences, parse)


def _restore(identity: str, preset: str, settings: dict[str, Any]) -> Ensemble:
    """A worker unpickles the ensemble with every batch, and must load it only once."""
    with _restoring:
        if identity not in _restored:
            ensemble = Ensemble(preset, **settings)
            ensemble._identity = identity
            _restored.clear()
            _restored[identity] = ensemble
        return _restored[identity]


def _document(split: Split, tokens: list[Token], first: int) -> Document:
    text, words, starts, ends = split
    sentences = [
        Sentence(
            text[starts[start] : starts[end - 1] + len(words[end - 1])] if start < end else "",
            tokens[first + start : first + end],
        )
        for start, end in zip([0, *ends], ends)
    ]
    return Document(text, sentences)


def _kind(value: object) -> str:
    return type(value).__name__


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        hints = {"bytes": "; decode it first", "list": "; for several texts, use tag_many"}
        hints["float"] = hints["Series"] = "; tag_series and lemmatize_series keep missing values"
        raise TypeError(f"{name} must be a str, not {_kind(value)}{hints.get(_kind(value), '')}")
    return value


def checked_tokens(sentence: object, name: str) -> list[str]:
    if isinstance(sentence, str | bytes) or not isinstance(sentence, Iterable):
        raise TypeError(
            f'{name} must be a list of tokens like ["Мама", "мыла"], not {_kind(sentence)}'
        )
    tokens = list(sentence)
    if len(tokens) > MAX_SENTENCE_TOKENS:
        raise InputError(
            f"{name} has {len(tokens)} tokens, and the limit is {MAX_SENTENCE_TOKENS}; split it"
        )
    for index, token in enumerate(tokens):
        if not isinstance(token, str):
            raise TypeError(f"{name}[{index}] must be a str, not {_kind(token)}")
        if not token:
            raise InputError(f"{name}[{index}] is empty; leave empty tokens out")
    return tokens

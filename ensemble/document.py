"""What tagging returns: a Document of Sentences of Tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

from ensemble.tagsets import Analysis, Feats, Tag, mystem

if TYPE_CHECKING:
    import pandas as pd

_NOT_WORDS = ("PUNCT", "SYM")


class Option(NamedTuple):
    """One analysis of a token, its share of the selector's belief, and who proposed it."""

    analysis: Analysis
    share: float
    sources: tuple[str, ...]


class Options(Protocol):
    def __getitem__(self, token: int, /) -> list[Option]: ...


@dataclass(slots=True)
class Columns:
    """The fields of a batch's tokens."""

    texts: Sequence[str]
    starts: Sequence[int]
    lemmas: list[str]
    tags: list[Tag]
    confidences: Sequence[float]
    heads: Sequence[int] | None
    deprels: Sequence[str] | None
    options: Options


class Token:
    """A row of some columns. A million that held their fields would keep the collector busy."""

    __slots__ = ("_columns", "_index")

    def __init__(self, columns: Columns, index: int) -> None:
        self._columns = columns
        self._index = index

    @property
    def text(self) -> str:
        return self._columns.texts[self._index]

    @property
    def start(self) -> int:
        return self._columns.starts[self._index]

    @property
    def stop(self) -> int:
        return self._columns.starts[self._index] + len(self._columns.texts[self._index])

    @property
    def lemma(self) -> str:
        return self._columns.lemmas[self._index]

    @lemma.setter
    def lemma(self, lemma: str) -> None:
        self._columns.lemmas[self._index] = lemma

    @property
    def tag(self) -> Tag:
        return self._columns.tags[self._index]

    @tag.setter
    def tag(self, tag: Tag) -> None:
        self._columns.tags[self._index] = tag

    @property
    def confidence(self) -> float:
        return self._columns.confidences[self._index]

    @property
    def head(self) -> int | None:
        """In the sentence, counted from 1; 0 for the root; None unless parsed."""
        heads = self._columns.heads
        return heads[self._index] if heads else None

    @property
    def deprel(self) -> str | None:
        deprels = self._columns.deprels
        return deprels[self._index] if deprels else None

    @property
    def upos(self) -> str:
        return self._columns.tags[self._index].upos

    @property
    def feats(self) -> Feats:
        return self._columns.tags[self._index].feats

    @property
    def marks(self) -> frozenset[str]:
        return self.tag.marks

    @property
    def mystem(self) -> str:
        return mystem.encode(self.tag)

    @property
    def analysis(self) -> Analysis:
        return Analysis(self.lemma, self.tag)

    @property
    def is_word(self) -> bool:
        """Anything but punctuation, symbols and emoji."""
        return self.upos not in _NOT_WORDS and any(map(str.isalnum, self.text))

    @property
    def options(self) -> list[Option]:
        """The chosen analysis, then the others, the strongest first."""
        return self._columns.options[self._index]

    @property
    def sources(self) -> tuple[str, ...]:
        return self.options[0].sources

    @property
    def alternatives(self) -> list[Analysis]:
        return [option.analysis for option in self.options[1:]]

    def _fields(self) -> tuple[Any, ...]:
        return self.text, self.start, self.lemma, self.tag, self.confidence, self.head, self.deprel

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Token) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash((self.text, self.start))

    def __reduce__(self) -> tuple[Any, ...]:
        # The columns are shared with other texts of the batch, which must not travel along.
        return _lone_token, (*self._fields(), self.options)

    def __repr__(self) -> str:
        return f"Token({self.text!r}, {self.lemma!r}, {self.upos}, {self.feats})"


def _lone_token(*fields: Any) -> Token:
    columns: list[Any] = [None if field is None else [field] for field in fields]
    return Token(Columns(*columns), 0)


class _Tokens(Sequence[Token]):
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = tokens

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __getitem__(self, index: int | slice) -> Token | list[Token]:
        return self.tokens[index]

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __len__(self) -> int:
        return len(self.tokens)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Tokens) and vars(self) == vars(other)

    def __repr__(self) -> str:
        shown = self.text if len(self.text) <= 60 else f"{self.text[:59]}…"
        return f"{type(self).__name__}({shown!r}, {len(self)} tokens)"


class Sentence(_Tokens):
    """Its tokens' offsets point into the document's text."""

    @property
    def start(self) -> int:
        return self.tokens[0].start if self.tokens else 0

    @property
    def stop(self) -> int:
        return self.start + len(self.text)

    def _repr_html_(self) -> str:
        from ensemble.views.notebook import sentences_html

        return sentences_html([self])


class Document(_Tokens):
    def __init__(self, text: str, sentences: list[Sentence]) -> None:
        super().__init__(text, list(chain.from_iterable(each.tokens for each in sentences)))
        self.sentences = sentences

    def lemmas(self) -> list[str]:
        """The lemmas of the words and numbers."""
        return [token.lemma for token in self.tokens if token.is_word]

    def least_confident(self, count: int = 20) -> list[Token]:
        """The words most worth checking by hand."""
        words = (token for token in self.tokens if token.is_word)
        return sorted(words, key=lambda token: token.confidence)[:count]

    def to_conllu(self) -> str:
        from ensemble.formats.writers import document_conllu

        return document_conllu(self)

    def to_pandas(self) -> "pd.DataFrame":
        """One row per token."""
        import pandas as pd

        from ensemble.formats.writers import TOKEN_COLUMNS, token_rows

        return pd.DataFrame(token_rows(self), columns=TOKEN_COLUMNS)

    def _repr_html_(self) -> str:
        from ensemble.views.notebook import sentences_html

        return sentences_html(self.sentences)

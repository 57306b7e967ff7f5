"""What is known of each mention by itself, as columns."""

from collections.abc import Hashable, Sequence
from enum import IntEnum
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.navec import load_navec
from ensemble.coreference.mentions import Forest, Span
from ensemble.coreference.speech import find_speech
from ensemble.document import Token
from ensemble.syntax.relations import relation_index
from ensemble.tagsets import fold, ud


class Kind(IntEnum):
    NOUN = 0
    NAME = 1
    OTHER = 2
    THIRD = 3
    THIRD_POSSESSIVE = 4
    REFLEXIVE = 5
    RELATIVE = 6
    I = 7  # noqa: E741
    WE = 8
    YOU = 9


_PRONOUNS = {
    lemma: kind
    for kind, lemmas in {
        Kind.THIRD: "он она оно они",
        Kind.THIRD_POSSESSIVE: "его ее их",
        Kind.REFLEXIVE: "себя свой",
        Kind.RELATIVE: "который кто что чей какой",
        Kind.I: "я мой",
        Kind.WE: "мы наш",
        Kind.YOU: "ты твой вы ваш",
    }.items()
    for lemma in lemmas.split()
}
# Gender and number as bits, since a pronoun such as ему admits several.
_MASC, _FEM, _NEUT, _PLUR = 1, 2, 4, 8
_ANY = 15
_AGREEMENT = {"ее": _FEM, "их": _PLUR, "мы": _PLUR, "наш": _PLUR, "вы": _ANY, "ваш": _ANY}
_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "X")
_DEMONSTRATIVES = {"этот": 1, "тот": 2, "данный": 1, "такой": 3, "другой": 4, "один": 4, "весь": 5}
_NEARBY = 400  # mentions on each side within which a lemma's repeats are counted
_PROJECTED = 6

# These describe a mention; the other columns only serve to compare two.
DESCRIPTIVE = (
    *("kind", "agreement", "animacy", "case", "relation", "name_type", "words", "determiner"),
    *("in_speech", "is_speaker", "quoted", "has_preposition", "parent_class", "place", "depth"),
    *("earlier_repeats", "later_repeats", "name_repeats", "rarity", "has_clause", "dependants"),
    *(f"meaning_{axis}" for axis in range(_PROJECTED)),
)
# Pairs of words whose difference is an axis of meaning that matters for coreference.
_AXES = (
    ("человек", "процесс"),
    ("компания", "чувство"),
    ("страна", "предмет"),
    ("год", "книга"),
    ("президент", "бабушка"),
    ("дом", "развитие"),
)


class Attributes:
    def __init__(self, forest: Forest, spans: Sequence[Span]) -> None:
        self.spans = spans
        self._forest = forest
        self._speech = find_speech(forest)
        self._ids: dict[Hashable, int] = {"": 0}
        self._lemmas = [fold(token.lemma) for token in forest.tokens]
        rows = [self._describe(span) for span in spans]
        self.columns: dict[str, NDArray[Any]] = {
            name: np.array([row[name] for row in rows]) for name in (rows[0] if rows else ())
        }
        if rows:
            self._add_repeats()
            self._add_meaning()

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def keep(self, chosen: NDArray[np.intp]) -> None:
        self.spans = [self.spans[index] for index in chosen]
        self.columns = {name: column[chosen] for name, column in self.columns.items()}

    def _id(self, key: Hashable) -> int:
        return self._ids.setdefault(key, len(self._ids))

    def _describe(self, span: Span) -> dict[str, int]:
        forest, speech, lemmas = self._forest, self._speech, self._lemmas
        first, last, head = span
        token, parent, inside = forest.tokens[head], forest.parents[head], range(first, last + 1)
        own = [head, *(i for i in inside if self._names_the_head(i, head))]
        names = [i for i in own if forest.tokens[i].upos in ("PROPN", "X")]
        is_pronoun = token.upos in ("PRON", "DET") and lemmas[head] in _PRONOUNS
        kind = _PRONOUNS[lemmas[head]] if is_pronoun else Kind.NAME if head in names else Kind.NOUN
        kind = Kind.OTHER if kind == Kind.NOUN and token.upos != "NOUN" else kind
        content = [lemmas[i] for i in inside if forest.tokens[i].upos in _CONTENT]
        named = forest.tokens[names[-1]] if names else token
        determiner = forest.child(head, "det")
        turn, speaker = speech.turns[head], speech.speakers[speech.turns[head]]
        clause, depth = self._clause(head)
        initials = "".join(word[0] for word in content) if len(content) > 1 else ""
        return {
            "first": first,
            "last": last,
            "head": head,
            "parent": parent,
            "kind": kind,
            "agreement": _agreement(named if "Gender" in named.feats else token, kind),
            "head_agreement": _agreement(token, kind),
            "animacy": _value(token, "Animacy"),
            "case": _value(token, "Case"),
            "name_type": _value(named, "NameType"),
            "relation": relation_index(token.deprel or ""),
            "is_subject": forest.relations[head] == "nsubj",
            "words": len(inside),
            "determiner": 0 if determiner < 0 else _DEMONSTRATIVES.get(lemmas[determiner], 6),
            "quoted": any(each.text in '«"' for each in forest.tokens[max(0, first - 1) : head]),
            "has_preposition": forest.child(head, "case") >= 0,
            "has_clause": forest.child(head, "acl") >= 0,
            "dependants": len(forest.children[head]),
            "parent_class": ud.UPOS.index(forest.tokens[parent].upos) if parent >= 0 else -1,
            "parent_lemma": self._id(lemmas[parent]) if parent >= 0 else 0,
            "depth": depth,
            "clause": clause,
            "clause_host": forest.parents[clause],
            "clause_subject": self._subject(clause),
            "sentence": forest.sentences[head],
            "place": sum(
                n == forest.sentences[head] for n in forest.sentences[max(0, first - 20) : first]
            ),
            "paragraph": speech.paragraphs[head],
            "turn": turn,
            "in_speech": turn > 0,
            "speaker": speaker,
            "speaker_lemma": self._id(lemmas[speaker]) if speaker >= 0 else 0,
            "previous_speaker": speech.speakers[turn - 1] if turn else -1,
            "lemma": self._id(lemmas[head]),
            "stem": self._id(lemmas[head][:4]),
            "phrase": self._id(" ".join(content)),
            "first_name": self._id(lemmas[names[0]][:5]) if names else 0,
            "last_name": self._id(lemmas[names[-1]][:5]) if names else 0,
            "acronym": self._id(initials),
            "content": _signature(content),
            "modifiers": _signature(
                [lemmas[i] for i in inside if i not in own and lemmas[i] in content]
            ),
            "navec": load_navec().find(token.lemma.lower()),
        }

    def _names_the_head(self, index: int, head: int) -> bool:
        """Whether a token is tied to the head only by name and apposition links."""
        forest = self._forest
        while index > head and forest.relations[index] in ("flat", "appos"):
            index = forest.parents[index]
            if index == head:
                return True
        return False

    def _clause(self, index: int) -> tuple[int, int]:
        """The predicate above a token, and how many steps up it is."""
        forest, steps = self._forest, 0
        while forest.parents[index] >= 0 and steps < 12:
            index, steps = forest.parents[index], steps + 1
            is_clause = forest.relations[index] in ("acl", "advcl", "ccomp", "parataxis", "root")
            if (
                is_clause
                or "Mood" in forest.tokens[index].feats
                or forest.child(index, "nsubj") >= 0
            ):
                break
        return index, steps

    def _subject(self, clause: int) -> int:
        """Its own subject, or the one that it shares with the clause above."""
        forest = self._forest
        for _ in range(4):
            if (subject := forest.child(clause, "nsubj")) >= 0 or forest.parents[clause] < 0:
                return subject
            if (
                forest.tokens[clause].feats.get("VerbForm") == "Part"
                and forest.relations[clause] == "acl"
            ):
                return forest.parents[clause]
            clause = forest.parents[clause]
        return -1

    def _add_repeats(self) -> None:
        columns, order = self.columns, np.arange(len(self.spans))

        def repeats(name: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
            keys = columns[name] * (len(order) + 2 * _NEARBY) + order
            places = np.sort(keys).searchsorted([keys - _NEARBY, keys, keys + _NEARBY])
            return places[1] - places[0], places[2] - places[1] - 1

        columns["earlier_repeats"], columns["later_repeats"] = repeats("lemma")
        columns["name_repeats"] = np.add(*repeats("last_name")) * (columns["last_name"] > 0)
        columns["is_speaker"] = np.isin(columns["head"], self._speech.speakers)

    def _add_meaning(self) -> None:
        navec, columns = load_navec(), self.columns
        columns["rarity"] = np.log1p(navec.counts[columns["navec"]])
        vectors = navec.vectors(columns["navec"]) * (columns["navec"] != navec.unknown)[:, None]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        columns["vector"] = vectors
        ends = navec.vectors(np.array([[navec.find(word) for word in pair] for pair in _AXES]))
        for axis, direction in enumerate(ends[:, 0] - ends[:, 1]):
            columns[f"meaning_{axis}"] = np.einsum("ij,j", vectors, direction)


def _value(token: Token, name: str) -> int:
    return ("", *ud.FEATURES[name]).index(token.feats.get(name, ""))


def _agreement(token: Token, kind: Kind) -> int:
    lemma, feats = fold(token.lemma), token.feats
    if kind == Kind.REFLEXIVE or lemma in ("кто", "что", "чей"):
        return _ANY
    if kind > Kind.OTHER and lemma in _AGREEMENT:
        return _AGREEMENT[lemma]
    if kind in (Kind.I, Kind.YOU):
        return _MASC | _FEM
    if feats.get("Number") == "Plur":
        return _PLUR
    oblique = kind > Kind.OTHER and feats.get("Case") != "Nom" and feats.get("Gender") != "Fem"
    if oblique:
        return _MASC | _NEUT
    return {"Masc": _MASC, "Fem": _FEM, "Neut": _NEUT}.get(feats.get("Gender", ""), _ANY)


def _signature(words: list[str]) -> int:
    """A set of words as 63 bits, so that overlap is counted for all pairs at once."""
    return sum({1 << crc32(word[:5].encode(errors="replace")) % 63 for word in words})

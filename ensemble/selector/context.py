"""Agreement, government and transitivity, judged against the neighbours' likeliest readings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensemble.members import codes
from ensemble.members.batch import Batch, Indices
from ensemble.selector import rows
from ensemble.selector.candidates import Candidates
from ensemble.selector.rows import CASE, GENDER, NUMBER, PERSON

Columns = dict[str, NDArray[Any]]

_NOUN = codes.class_table("NOUN", "PROPN", "PRON")
_MODIFIER = codes.class_table("ADJ", "DET", "VERB Part", "NUM")
_PREDICATE = codes.class_table("VERB", "AUX", "ADJ Short") & ~codes.class_table("VERB Part")
_BOUNDARY = codes.class_table("PUNCT", "SCONJ")
_PREPOSITION = codes.class_table("ADP")
_INSIDE_PHRASE = _MODIFIER | codes.class_table("ADV", "PART", "X")
_NOMINATIVE, _ACCUSATIVE = 1, 4
_NOBODY = -1


def context_columns(batch: Batch, leaders: Candidates, rivals: Candidates) -> Columns:
    """Features of `rivals`, given the leading candidate of every token."""
    # A blank last row answers for _NOBODY.
    table = np.append(leaders.table.take(leaders.items), np.zeros(1, rows.ROW))
    classes = table["codes"][:, 0].astype(np.intp)
    classes[_NOBODY] = len(codes.WORD_CLASSES)
    core, real = table["core"], classes[:-1]
    at, own = rivals.tokens, rivals.column("core")
    sentence = batch.sentence_of
    clause = sentence + _BOUNDARY[real].cumsum()

    def nearest(marked: NDArray[np.bool_], within: Indices, side: int) -> Indices:
        """For each rival, the closest marked token on one side in the same span."""
        places = np.append(marked.nonzero()[0], _NOBODY)
        found = places[places[:-1].searchsorted(at + (side > 0)) - (side < 0)]
        return np.where(within[found] == within[at], found, _NOBODY)

    def agreement(other: Indices, features: list[int]) -> NDArray[np.intp]:
        """How many of the features differ; -1 where there is nobody to agree with."""
        theirs = core.take(other, axis=0)
        clashes = sum(
            (own[:, name] != theirs[:, name]) & (own[:, name] * theirs[:, name] > 0)
            for name in features
        )
        return np.where(other == _NOBODY, -1, clashes)

    def governed_by(other: Indices) -> NDArray[np.intp]:
        case = own[:, CASE].astype(np.intp)
        return np.where((other == _NOBODY) | (case == 0), -1, table["government"][other, case - 1])

    everyone = np.ones(len(batch), np.bool_)
    before, after = nearest(everyone, sentence, -1), nearest(everyone, sentence, 1)
    phrase_start = nearest(~_INSIDE_PHRASE[real], sentence, -1)
    preposition = np.where(_PREPOSITION[real[phrase_start]], phrase_start, _NOBODY)
    left, right = nearest(_PREDICATE[real], clause, -1), nearest(_PREDICATE[real], clause, 1)
    verb = np.where((left == _NOBODY) | ((right > 0) & (right - at < at - left)), right, left)
    nouns = _NOUN[real]
    next_noun = nearest(nouns, clause, 1)
    inflection = [CASE, NUMBER, GENDER]
    columns = {
        "class_before": classes[before],
        "class_after": classes[after],
        "class_before_phrase": classes[phrase_start],
        "clashes_before": agreement(before, inflection),
        "clashes_after": agreement(after, inflection),
        "clashes_with_modifier": agreement(nearest(_MODIFIER[real], clause, -1), inflection),
        "clashes_with_next_noun": agreement(next_noun, inflection),
        "next_noun_distance": np.where(next_noun == _NOBODY, 0, next_noun - at),
        "clashes_with_last_noun": agreement(nearest(nouns, sentence, -1), [CASE]),
        "preposition_governs": governed_by(preposition),
        "verb_governs": governed_by(verb),
        "verb_class": classes[verb],
        "verb_offset": np.where(verb == _NOBODY, 0, verb - at),
        "verb_transitivity": table["facts"][verb, rows.FACT["transitivity"]],
        "clashes_with_verb": agreement(verb, [NUMBER, GENDER, PERSON]),
    }
    for name, case in (("other_subjects", _NOMINATIVE), ("other_objects", _ACCUSATIVE)):
        holds = nouns & (core[:-1, CASE] == case)
        columns[name] = np.bincount(clause, holds)[clause[at]] - holds[at]
    # A verb's own government tells плачу налоги from плачу от боли.
    next_case = core[next_noun, CASE].astype(np.intp)
    governs = rivals.table["government"][rivals.items, next_case - 1]
    columns["governs_next_noun"] = np.where(next_case == 0, -1, governs.astype(np.intp))
    return columns

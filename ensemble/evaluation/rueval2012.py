"""The measure of RU-EVAL 2012: heads only, without punctuation."""

from collections import defaultdict

import pandas as pd

from ensemble.errors import InputError
from ensemble.evaluation.alignment import Corpus, Place, paired
from ensemble.evaluation.rates import percent, with_f1

# Relations whose two ends other schools of syntax turn round.
_REVERSIBLE = ("case", "nummod", "cc")


def _admissible(tokens: list[Place]) -> list[set[int | None]]:
    """Each token's heads when a preposition, numeral or conjunct may head its phrase."""
    helpers: dict[int | None, set[int]] = defaultdict(set)
    conjuncts: dict[int | None, set[int]] = defaultdict(set)
    for number, token in enumerate(tokens):
        if token.deprel in _REVERSIBLE:
            helpers[token.head].add(number)
        elif token.deprel == "conj":
            conjuncts[token.head].add(number)
    heads: list[set[int | None]] = []
    for number, token in enumerate(tokens):
        own: set[int | None] = {token.head, *helpers[number]}
        if token.head is not None and token.head >= 0:
            if token.deprel in _REVERSIBLE:
                own |= {tokens[token.head].head, *helpers[token.head]}
            if token.deprel in ("conj", "cc"):
                first = token.head if token.deprel == "conj" else tokens[token.head].head
                own |= {other for other in conjuncts[first] if other < number}
        heads.append(own - {number})
    return heads


def score(gold: Corpus, predicted: Corpus) -> pd.DataFrame:
    """Precision is over the words that were given a head, recall over all words."""
    pairs = paired(gold, predicted)
    words = [
        (token, answer, admitted)
        for (token, answer), admitted in zip(pairs, _admissible([pair[0] for pair in pairs]))
        if token.head is not None and token.deprel != "punct" and any(map(str.isalnum, token.word))
    ]
    answered = [word for word in words if word[1].head is not None]
    if not answered:
        raise InputError("rueval2012 needs trees on both sides; tag with --parse")
    right = {
        "strict": sum(token.head == answer.head for token, answer, _ in answered),
        "admitting conventions": sum(answer.head in admitted for _, answer, admitted in answered),
    }
    rows = {
        mode: with_f1(percent(count, len(answered)), percent(count, len(words)))
        for mode, count in right.items()
    }
    return pd.DataFrame(rows).T

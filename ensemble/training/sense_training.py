"""Learn the contexts of rival lemmas from those of their forms that are not ambiguous."""

import io
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression

from ensemble.adapters.pymorphy import PLAIN
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.vocabulary import load_vocabulary
from ensemble.selector.rows import lemma_hash
from ensemble.selector.senses import OFFSETS, context_vectors, neighbour
from ensemble.tagsets import fold, ud

_FEWEST_EXAMPLES = 12
_MOST_EXAMPLES = 1500


@cache
def _lemmas(form: str) -> tuple[frozenset[str], list[tuple[str, str]]]:
    """A form's noun and verb lemmas, and the pairs of them that have a tag in common."""
    word = load_vocabulary().word(form)
    entries = [each for each in word.entries if each.origin == PLAIN] if word.known else []
    # Participles behave like adjectives, and would teach little of the verb's context.
    kept = [
        e
        for e in entries
        if e.tag.upos in ("NOUN", "VERB") and e.tag.feats.get("VerbForm") != "Part"
    ]
    readings = sorted({(fold(entry.lemma), ud.core(entry.tag)) for entry in kept})
    clashes = {(a, b) for (a, tag), (b, other) in combinations(readings, 2) if tag == other}
    lemmas = frozenset(fold(entry.lemma) for entry in entries if entry.tag.upos != "PROPN")
    return lemmas if kept else frozenset(), sorted(clashes)


def fit_senses(sentences: Iterable[LabelledSentence]) -> bytes:
    described = cache(neighbour)
    margin = [neighbour("")] * int(abs(OFFSETS).max())
    neighbours = list(margin)
    places: dict[str, list[int]] = defaultdict(list)
    clashes: set[tuple[str, str]] = set()
    for sentence in sentences:
        for word, gold in zip(sentence.words, sentence.analyses, strict=True):
            lemmas, pairs = _lemmas(word.lower())
            clashes.update(pairs)
            settled = lemmas if len(lemmas) == 1 else lemmas & {fold(gold.lemma) if gold else ""}
            for lemma in settled:
                places[lemma].append(len(neighbours))
            neighbours.append(described(word.lower()))
        neighbours += margin
    rivals = [
        pair
        for pair in sorted(clashes)
        if all(len(places[each]) >= _FEWEST_EXAMPLES for each in pair)
    ]
    names = sorted({lemma for pair in rivals for lemma in pair}, key=lemma_hash)
    ends = np.array([[names.index(lemma) for lemma in pair] for pair in rivals]).T
    graph = sparse.coo_array((np.ones(len(rivals)), ends), shape=(len(names), len(names)))
    families = connected_components(graph, directed=False)[1]
    text, random = np.array(neighbours), np.random.default_rng(0)
    weights = np.zeros((len(names), context_vectors(text[None, OFFSETS]).shape[1]))
    biases = np.zeros(len(names), np.float32)
    for family in np.unique(families):
        members = np.flatnonzero(families == family)
        samples = [random.permutation(places[names[each]])[:_MOST_EXAMPLES] for each in members]
        inputs = context_vectors(text[np.concatenate(samples)[:, None] + OFFSETS])
        model = LogisticRegression(C=2, class_weight="balanced", max_iter=200)
        model.fit(inputs, members.repeat(list(map(len, samples))))
        # With two classes there is one row, for the second.
        weights[members[-len(model.coef_) :]] = model.coef_
        biases[members[-len(model.coef_) :]] = model.intercept_
    scale = np.float32(abs(weights).max() / 127)
    buffer = io.BytesIO()
    np.savez_compressed(
        buffer,
        lemmas=np.array(list(map(lemma_hash, names)), np.uint32),
        weights=np.round(weights / scale).astype(np.int8),
        scale=scale,
        biases=biases,
    )
    return buffer.getvalue()

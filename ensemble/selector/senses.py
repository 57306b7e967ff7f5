"""Tell lemmas that share a form and a tag, such as платить and плакать, by the words around."""

import io
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import CACHED_WORDS, load_pymorphy
from ensemble.members.batch import Batch
from ensemble.members.network import Floats
from ensemble.selector.candidates import Candidates, Groups, alike

OFFSETS = np.array([1, 2, -1, 3, 4, -2, -3, -4])

_OWN_SLOTS = 2  # the next two words are seen one by one, and the rest as a bag


@lru_cache(CACHED_WORDS)
def neighbour(spelling: str) -> tuple[int, float]:
    """A word's Navec id, and its role: 2 for a sure object, 1 for a possible, -1 a preposition."""
    tags = [entry.tag for entry in load_pymorphy().readings(spelling)]
    if tags and tags[0].upos in ("ADP", "CCONJ", "SCONJ", "PART"):
        return load_navec().find(spelling), -float(tags[0].upos == "ADP")
    cases = {tag.feats.get("Case") for tag in tags}
    return load_navec().find(spelling), ("Acc" in cases) * (1 + ("Nom" not in cases))


def context_vectors(neighbours: NDArray[np.floating]) -> Floats:
    """From [token, offset] what `neighbour` gives, and for no word, what it gives for ""."""
    navec, ids = load_navec(), neighbours[..., 0].astype(np.intp)
    vectors = navec.vectors(ids) * (ids != navec.unknown)[..., None]
    vectors /= np.sqrt((vectors**2).sum(2, keepdims=True)) + np.float32(1e-6)
    roles = neighbours[:, :_OWN_SLOTS, 1]
    has_object = (roles[:, 0] > 0) | ((roles[:, 0] == 0) & (roles[:, 1] > 0))
    parts = [
        *vectors.swapaxes(0, 1)[:_OWN_SLOTS],
        vectors.sum(1) / 2,
        roles[:, :1].clip(max=1),
        has_object[:, None],
        roles[:, :1] > 1,
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)


class Senses:
    """A linear score for each lemma, with no regard to how common the lemma is."""

    def __init__(self, data: bytes) -> None:
        with np.load(io.BytesIO(data)) as stored:
            self._lemmas, self._weights = stored["lemmas"], stored["weights"]  # sorted hashes
            self._scale, self._biases = stored["scale"], stored["biases"]

    def penalties(self, batch: Batch, candidates: Candidates) -> Floats:
        """How far each candidate's lemma trails the best of those with the same tag."""
        penalties = np.zeros(len(candidates), np.float32)
        hashes = candidates.table["lemma"]
        places = self._lemmas[:-1].searchsorted(hashes)
        chosen = (self._lemmas[places] == hashes)[candidates.items].nonzero()[0]
        tokens, senses = candidates.tokens[chosen], places[candidates.items[chosen]]
        if not np.count_nonzero((tokens[1:] == tokens[:-1]) & (senses[1:] != senses[:-1])):
            return penalties
        same_tag = alike(candidates.subset(chosen), lemma=False)
        any_sense = np.zeros(len(chosen), np.intp)
        any_sense[same_tag] = senses
        rivalled = np.bincount(same_tag, senses != any_sense[same_tag])[same_tag] > 0
        if not np.count_nonzero(rivalled):
            return penalties
        chosen, same_tag, senses = chosen[rivalled], same_tag[rivalled], senses[rivalled]
        groups = Groups(candidates.tokens[chosen])
        tokens = candidates.tokens[chosen[groups.starts]]
        around = (tokens[:, None] + OFFSETS).clip(0, len(batch) - 1)
        inside = (batch.sentence_of[around] == batch.sentence_of[tokens, None]) & (
            around == tokens[:, None] + OFFSETS
        )
        found = np.full((*around.shape, 2), neighbour(""))
        found[inside, 0] = [load_navec().find(w.spelling) for w in batch.words_at(around[inside])]
        inside[:, _OWN_SLOTS:] = False  # only these words' roles count, and a role is a look-up
        found[inside, 1] = [neighbour(word.spelling)[1] for word in batch.words_at(around[inside])]
        vectors = context_vectors(found)[:, : self._weights.shape[1]]  # format 1 lacks the last
        scores = (vectors[groups.owner] * self._weights[senses]).sum(1) * self._scale
        scores += self._biases[senses]
        best = np.full(same_tag.max() + 1, -np.inf, np.float32)
        np.maximum.at(best, same_tag, scores)
        penalties[chosen] = scores - best[same_tag]
        return penalties

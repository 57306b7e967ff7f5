"""Tell lemmas that share a form and a tag, such as платить and плакать, by the words around."""

import io
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import CACHED_WORDS, load_pymorphy
from ensemble.members.batch import Batch
from ensemble.members.network import Floats
from ensemble.selector.candidates import Candidates, alike
from ensemble.selector.rows import POS, lemma_hash
from ensemble.tagsets import ud

OFFSETS = np.array([1, 2, -1, 3, 4, -2, -3, -4])

_FRIEND = lemma_hash("друг")
_RULED_OUT = -6.0
_OWN_SLOTS = 2  # the next two words are seen one by one, and the rest as a bag


@lru_cache(CACHED_WORDS)
def neighbour(spelling: str) -> tuple[int, float]:
    """A word's Navec id, and 1 if it may be an object or -1 if it is a preposition."""
    tags = [entry.tag for entry in load_pymorphy().readings(spelling)]
    if tags and tags[0].upos in ("ADP", "CCONJ", "SCONJ", "PART"):
        return load_navec().find(spelling), -float(tags[0].upos == "ADP")
    return load_navec().find(spelling), any(tag.feats.get("Case") == "Acc" for tag in tags)


def context_vectors(neighbours: NDArray[np.floating]) -> Floats:
    """From [token, offset] what `neighbour` gives, and for no word, what it gives for ""."""
    navec, ids = load_navec(), neighbours[..., 0].astype(np.intp)
    vectors = navec.vectors(ids) * (ids != navec.unknown)[..., None]
    vectors /= np.sqrt((vectors**2).sum(2, keepdims=True)) + np.float32(1e-6)
    roles = neighbours[:, :2, 1]
    has_object = (roles[:, 0] > 0) | ((roles[:, 0] == 0) & (roles[:, 1] > 0))
    parts = [
        *vectors.swapaxes(0, 1)[:_OWN_SLOTS],
        vectors.sum(1) / 2,
        roles[:, :1],
        has_object[:, None],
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
        places = self._lemmas.searchsorted(hashes).clip(max=len(self._lemmas) - 1)
        chosen = (self._lemmas[places] == hashes)[candidates.items].nonzero()[0]
        same_tag = alike(candidates.subset(chosen), lemma=False)
        senses = places[candidates.items[chosen]]
        any_sense = np.zeros(len(chosen), np.intp)
        any_sense[same_tag] = senses
        rivalled = np.bincount(same_tag, senses != any_sense[same_tag])[same_tag] > 0
        if not rivalled.any():
            return penalties
        chosen, same_tag, senses = chosen[rivalled], same_tag[rivalled], senses[rivalled]
        tokens, which = np.unique(candidates.tokens[chosen], return_inverse=True)
        around = (tokens[:, None] + OFFSETS).clip(0, len(batch) - 1)
        inside = (batch.sentence_of[around] == batch.sentence_of[tokens, None]) & (
            around == tokens[:, None] + OFFSETS
        )
        words = np.where(inside, batch.word_of[around], -1).ravel().tolist()
        found = [neighbour(batch.words[word].spelling if word >= 0 else "") for word in words]
        vectors = context_vectors(np.reshape(found, (*around.shape, 2)))
        scores = (vectors[which] * self._weights[senses]).sum(1) * self._scale + self._biases[
            senses
        ]
        best = np.full(same_tag.max() + 1, -np.inf, np.float32)
        np.maximum.at(best, same_tag, scores)
        penalties[chosen] = scores - best[same_tag]
        return penalties


def reciprocal_penalties(batch: Batch, candidates: Candidates) -> Floats:
    """друг is a pronoun in друг друга and друг с другом, and a noun everywhere else."""
    penalties = np.zeros(len(candidates), np.float32)
    chosen = (candidates.table["lemma"] == _FRIEND)[candidates.items].nonzero()[0]
    if len(chosen):
        rivals = candidates.subset(chosen)
        tokens = np.unique(rivals.tokens)
        opens = [batch.words[word].spelling == "друг" for word in batch.word_of[tokens[:-1]]]
        pairs = np.array(opens, np.bool_) & (np.diff(tokens) <= 2)
        pairs &= np.diff(batch.sentence_of[tokens]) == 0
        is_paired = np.isin(rivals.tokens, [tokens[:-1][pairs], tokens[1:][pairs]])
        is_pronoun = rivals.column("core")[:, POS] == ud.UPOS.index("PRON")
        penalties[chosen] = _RULED_OUT * (is_paired != is_pronoun)
    return penalties

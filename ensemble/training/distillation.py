"""Choose the examples that a teacher should label, and put its beliefs and trees in them."""

import numpy as np
import torch
from numpy.typing import NDArray

from ensemble.members import codes
from ensemble.training.examples import NO_ROWS, Examples
from ensemble.training.network_model import Network
from ensemble.training.network_training import batches, places_of, represent

_BATCH_TOKENS = 2_000
_CLASS, _CASE = codes.SPAN["Class"], codes.SPAN["Case"]
_HAS_CASE = torch.from_numpy(codes.class_table("NOUN", "PROPN", "PRON", "ADJ")).float()


def _applicable(examples: Examples) -> NDArray[np.float32]:
    """[word class, code]: how often the code's feature applies. Elsewhere a belief is noise."""
    masks = examples.masks[examples.masks[:, _CLASS].sum(1) == 1]
    classes = masks[:, _CLASS].T.astype(np.float32)
    shares = np.ones((len(classes), codes.CODES), np.float32)
    for name in codes.CONDITIONAL:
        applies = classes @ ~masks[:, codes.FIRST[name]] / classes.sum(1).clip(1)
        shares[:, codes.SPAN[name]] = (10 * applies[:, None]).clip(max=1)
    return shares


def _groups(examples: Examples) -> list[NDArray[np.intp]]:
    everything = np.arange(len(examples.lengths))
    return batches(examples, everything, _BATCH_TOKENS, np.random.default_rng(0))


@torch.no_grad()
def doubtful_sentences(network: Network, examples: Examples, share: float) -> NDArray[np.intp]:
    """Of the sentences of each length, the share whose classes and cases are the least sure."""
    groups, chosen = _groups(examples), []
    for group, places in zip(groups, places_of(examples, groups), strict=True):
        probabilities = network.tag(*represent(network, examples, places))
        classes = probabilities[..., _CLASS]
        cases = probabilities[..., _CASE][..., 1:].amax(2)
        sureness = classes.amax(2) + (classes @ _HAS_CASE) * (cases - 1)
        chosen.append(group[sureness.sum(0).argsort().numpy()[: round(share * len(group))]])
    return np.concatenate(chosen)


@torch.no_grad()
def taught_by(teacher: Network, examples: Examples) -> Examples:
    tokens = examples.tokens.copy()
    beliefs = np.zeros((len(tokens), codes.CODES), np.float16)
    applicable = torch.from_numpy(_applicable(examples))
    for places in places_of(examples, _groups(examples)):
        words, states = represent(teacher, examples, places)
        probabilities = teacher.tag(words, states)
        beliefs[places] = (probabilities * (probabilities[..., _CLASS] @ applicable)).half().numpy()
        heads = teacher.parse(states, torch.zeros(places.T.shape, dtype=torch.long))[0].argmax(2)
        tokens[places, 2] = heads.T.numpy()
        tokens[places, 3] = teacher.parse(states, heads)[1].argmax(2).T.numpy()
    return examples._replace(tokens=tokens, beliefs=beliefs, contexts=NO_ROWS)

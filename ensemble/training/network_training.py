"""Train a network on examples, seeded, with checkpoints."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ensemble.adapters.navec import load_navec
from ensemble.formats.files import atomically
from ensemble.members import codes
from ensemble.members.network_inputs import CASE_WITH_NUMBER, LEMMA_PIECES, PROFILE
from ensemble.members.shapes import Shape
from ensemble.training.examples import UNLABELLED, Examples
from ensemble.training.network_model import HIDDEN_SHAPES, Network

_CHECKPOINT_STEPS = 500
_SHARES_OF_THE_RATE = (1, 1, 0.125)  # our layers, the hashed pieces, and a pre-trained encoder
_INFLECTION = np.zeros(PROFILE, np.bool_)
for _span in (codes.SPAN["Case"], codes.SPAN["Number"], CASE_WITH_NUMBER):
    _INFLECTION[_span] = True
_CATEGORIES = torch.zeros(codes.CODES, len(codes.VALUES))
for _column, _span in enumerate(codes.SPAN.values()):
    _CATEGORIES[_span, _column] = 1

Places = NDArray[np.intp]  # of tokens, shaped [position, sentence]


class Schedule(NamedTuple):
    epochs: float
    rate: float
    batch_tokens: int
    dropout: float
    hidden: float  # the share of inflected words whose form is hidden, leaving the lemma
    syntax: float  # the weight of the trees' loss


def batches(
    examples: Examples, sentences: NDArray[np.intp], tokens: int, random: np.random.Generator
) -> list[NDArray[np.intp]]:
    """Groups of sentences of one length, which need no padding."""
    shuffled = random.permutation(sentences)
    lengths = examples.lengths[shuffled]
    groups: list[NDArray[np.intp]] = []
    for length in np.unique(lengths):
        same = shuffled[lengths == length]
        groups += np.array_split(same, min(len(same), -(-len(same) * int(length) // tokens)))
    return [groups[index] for index in random.permutation(len(groups))]


def places_of(examples: Examples, groups: list[NDArray[np.intp]]) -> Iterator[Places]:
    starts = examples.starts()
    for group in groups:
        yield starts[group] + np.arange(examples.lengths[group[0]])[:, None]


def represent(
    network: Network,
    examples: Examples,
    places: Places,
    hidden: float = 0,
    random: np.random.Generator | None = None,
) -> tuple[Tensor, Tensor]:
    """The words' vectors and their states. With `random`, the inputs are varied."""
    words = examples.tokens[places, 0]
    ids, pieces, shapes = examples.navec_ids[words], examples.pieces[words], examples.shapes[words]
    profiles = examples.profiles[words].astype(np.float32)
    if random:
        _vary_capitals(shapes, random)
        ids[random.random(words.shape) < 0.04] = load_navec().unknown
        pieces[random.random(pieces.shape) < 0.1] = 0
        # Where a form shows its case, hiding it teaches what context alone says of case.
        inflected = profiles[..., codes.FIRST["Case"]] == 0
        hide = inflected & (random.random(words.shape) < hidden)
        ids[hide, 0] = load_navec().unknown
        pieces[hide, :-LEMMA_PIECES] = 0
        profiles[hide] *= ~_INFLECTION
        shapes[hide] += HIDDEN_SHAPES
    inputs = map(torch.from_numpy, (load_navec().vectors(ids), pieces, shapes, profiles))
    vectors = network.encode(*inputs)
    if network.encoder is not None:
        return vectors, network.read(vectors, network.encoder(places))
    contexts = torch.from_numpy(examples.contexts[places]).float() if network.size.context else None
    return vectors, network.read(vectors, contexts)


def _vary_capitals(shapes: NDArray[np.int64], random: np.random.Generator) -> None:
    """Some sentences become all capitals, all lower case, or verse with capitals on each line."""
    cased = shapes <= Shape.UPPER
    style = random.random(shapes.shape[1])
    shapes[cased & (style < 0.04)] = Shape.UPPER
    shapes[cased & (style > 0.94)] = Shape.LOWER
    line_start = (random.random(shapes.shape) < 0.2) & (abs(style - 0.5) < 0.03)
    shapes[line_start & (shapes == Shape.LOWER)] = Shape.TITLE


def _loss(
    network: Network,
    examples: Examples,
    places: Places,
    plan: Schedule,
    random: np.random.Generator,
) -> Tensor:
    words, states = represent(network, examples, places, plan.hidden, random)
    probabilities, rows = network.tag(words, states), examples.tokens[places]
    if len(examples.beliefs):
        beliefs = torch.from_numpy(examples.beliefs[places]).float()
        loss = -(beliefs * probabilities.clamp(min=1e-12).log()).sum()
    else:
        mass = (probabilities * torch.from_numpy(examples.masks[rows[..., 1]])) @ _CATEGORIES
        loss = -mass.clamp(1e-12, 1).log().sum()
    if not plan.syntax:
        return loss / plan.batch_tokens
    heads, relations = torch.from_numpy(rows[..., 2:]).long().permute(2, 1, 0)
    for scores, truth in zip(network.parse(states, heads), (heads, relations), strict=True):
        loss = loss + plan.syntax * functional.cross_entropy(
            scores.flatten(0, 1), truth.flatten(), ignore_index=UNLABELLED, reduction="sum"
        )
    return loss / plan.batch_tokens


def _optimisers(network: Network) -> tuple[list[torch.optim.Optimizer], list[Tensor]]:
    """In the order of _SHARES_OF_THE_RATE, and the weights whose gradients are dense."""
    trained = {name: each for name, each in network.named_parameters() if each.requires_grad}
    pieces = trained.pop("pieces.weight")
    own = [each for name, each in trained.items() if not name.startswith("encoder.")]
    borrowed = [each for name, each in trained.items() if name.startswith("encoder.")]
    adam = partial(torch.optim.AdamW, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    optimisers = [adam(own), torch.optim.SparseAdam([pieces], eps=1e-5)]
    return optimisers + ([adam(borrowed)] if borrowed else []), [*own, *borrowed]


def train_network(
    network: Network,
    examples: Examples,
    sentences: NDArray[np.intp],
    plan: Schedule,
    seed: int,
    checkpoint: Path | None = None,
    on_progress: Callable[[float], object] = lambda _share: None,
) -> None:
    """Train on the listed sentences, in place; a repeated one counts twice."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    order = np.random.default_rng(seed)
    epochs = [
        batches(examples, sentences, plan.batch_tokens, order) for _ in range(int(plan.epochs) + 1)
    ]
    groups = [group for epoch in epochs for group in epoch][: int(plan.epochs * len(epochs[0]))]
    optimisers, dense = _optimisers(network)
    parts: list[Network | torch.optim.Optimizer] = [network, *optimisers]
    done = 0
    if checkpoint and checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network.dropout = plan.dropout
    network.train()
    losses, started, warm_up = [], time.monotonic(), min(100, len(groups) / 5)
    for step, places in enumerate(places_of(examples, groups[done:]), done + 1):
        # Seeding each step makes a resumed run equal to an unbroken one.
        random = np.random.default_rng([seed, step])
        torch.default_generator.manual_seed(int(random.integers(1 << 31)))
        rate = plan.rate * min(step / warm_up, 1, (len(groups) + 1 - step) / (0.6 * len(groups)))
        loss = _loss(network, examples, places, plan, random)
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(dense, 3.0)
        for optimiser, share in zip(optimisers, _SHARES_OF_THE_RATE):
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
        losses.append(loss.item())
        on_progress(step / len(groups))
        if checkpoint and (step % _CHECKPOINT_STEPS == 0 or step == len(groups)):
            with atomically(checkpoint) as scratch:
                torch.save((step, [part.state_dict() for part in parts]), scratch)
            print(
                f"{checkpoint.stem}: step {step} of {len(groups)}, loss {np.mean(losses):.3f}, "
                f"{time.monotonic() - started:.0f} s",
                file=sys.stderr,
            )
            losses.clear()
    network.eval()

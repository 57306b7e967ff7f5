"""Describe each word in its sentence by XLM-R, a large encoder that only teachers can afford."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ensemble.formats.files import atomically
from ensemble.text.spelling import clean
from ensemble.training.precision import half_precision

MODEL = "FacebookAI/xlm-roberta-base"
WIDTH = 768

_LAYERS = (6, 8)  # the middle ones know most of syntax, and the upper ones need not run
_BATCH_SENTENCES = 32


@cache
def _load() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(MODEL, num_hidden_layers=_LAYERS[-1], add_pooling_layer=False)
    return AutoTokenizer.from_pretrained(MODEL), model.eval()


@torch.no_grad()  # unlike inference mode, lets the 16-bit copies of the weights be kept
@half_precision()
def encode(sentences: Sequence[Sequence[str]]) -> NDArray[np.float16]:
    """[token, WIDTH]: the mean over a word's pieces."""
    torch.set_num_threads(1)
    tokenizer, model = _load()
    cleaned = [list(map(clean, words)) for words in sentences]
    pieces = tokenizer(cleaned, is_split_into_words=True, truncation=True)
    order = np.argsort(list(map(len, pieces.input_ids)), kind="stable").tolist()
    encoded = {}
    for start in range(0, len(order), _BATCH_SENTENCES):
        group = order[start : start + _BATCH_SENTENCES]
        ids = [pieces.input_ids[index] for index in group]
        batch = tokenizer.pad({"input_ids": ids}, return_tensors="pt")
        layers = model(**batch, output_hidden_states=True).hidden_states
        for index, states in zip(group, torch.stack([layers[at] for at in _LAYERS]).mean(0)):
            owners = torch.tensor([-1 if word is None else word for word in pieces.word_ids(index)])
            shares = (owners == torch.arange(len(cleaned[index]))[:, None]).float()
            shares /= shares.sum(1, keepdim=True).clamp(min=1)
            encoded[index] = (shares @ states[: len(owners)]).half().numpy()
    return np.concatenate([encoded[index] for index in range(len(order))])


def contexts(sentences: Sequence[Sequence[str]], work: Path, name: str) -> NDArray[np.float16]:
    """`encode`, kept for the next run, and standardised: a few dimensions dwarf the others."""
    path = work / "xlmr" / f"{name}.npy"
    if not path.exists():
        with atomically(path) as scratch:
            np.save(scratch, encode(sentences))
    vectors = torch.from_numpy(np.load(path)).float()
    return ((vectors - vectors.mean(0)) / vectors.std(0)).half().numpy()

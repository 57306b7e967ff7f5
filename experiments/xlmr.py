"""Describe each word in its sentence by XLM-R, a large encoder that only teachers can afford."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ensemble.adapters import Sentences
from ensemble.text.spelling import clean
from ensemble.training.precision import half_precision

MODEL = "FacebookAI/xlm-roberta-base"
WIDTH = 768

_LAYERS = (6, 8)  # the middle ones know most of syntax, and the upper ones need not run
_FROZEN_LAYERS = 3
_BATCH_SENTENCES = 32


class Xlmr(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, sample: Sentences) -> None:
        """Its vectors are standardised on the sample, as a few dimensions dwarf the others."""
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self._model = AutoModel.from_pretrained(
            MODEL,
            num_hidden_layers=_LAYERS[-1],
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        ).requires_grad_(False)
        self._model.encoder.layer[_FROZEN_LAYERS:].requires_grad_(True)
        self.register_buffer("mean", torch.zeros(WIDTH))
        self.register_buffer("deviation", torch.ones(WIDTH))
        self.deviation, self.mean = torch.std_mean(torch.from_numpy(self.encode(sample)).float(), 0)

    def forward(self, sentences: Sentences) -> Tensor:
        """[position, sentence, WIDTH]: the mean over a word's pieces."""
        pieces = self._pieces(sentences, padding=True, return_tensors="pt")
        with half_precision():
            layers = self._model(**pieces, output_hidden_states=True).hidden_states
        states = torch.stack([layers[at].float() for at in _LAYERS]).mean(0)
        owners = [
            [-1 if word is None else word for word in each.word_ids] for each in pieces.encodings
        ]
        positions = torch.arange(max(map(len, sentences)))[:, None]
        shares = (torch.tensor(owners)[:, None] == positions).float()
        means = (shares / shares.sum(2, keepdim=True).clamp(min=1)) @ states
        return ((means - self.mean) / self.deviation).transpose(0, 1)

    @torch.no_grad()  # unlike inference mode, lets the 16-bit copies of the weights be kept
    @half_precision()
    def encode(self, sentences: Sentences) -> NDArray[np.float16]:
        """[token, WIDTH], for any number of sentences."""
        torch.set_num_threads(1)
        order = np.argsort(list(map(len, self._pieces(sentences).input_ids)), kind="stable")
        encoded: dict[int, NDArray[np.float16]] = {}
        for start in range(0, len(order), _BATCH_SENTENCES):
            group = order[start : start + _BATCH_SENTENCES].tolist()
            vectors = self([sentences[index] for index in group]).half().transpose(0, 1).numpy()
            encoded |= {at: own[: len(sentences[at])].copy() for at, own in zip(group, vectors)}
        return np.concatenate([encoded[index] for index in range(len(order))])

    def _pieces(self, sentences: Sentences, **options: object) -> Any:
        cleaned = [list(map(clean, words)) for words in sentences]
        return self._tokenizer(cleaned, is_split_into_words=True, truncation=True, **options)

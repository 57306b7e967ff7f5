"""Linear classifiers over a window of words: one SVM for each value of each category."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import SGDClassifier

from ensemble.adapters import Reading, Readings, Sentences
from ensemble.adapters.reconcile import with_lemma
from ensemble.formats.labelled import LabelledSentence
from ensemble.members import codes
from ensemble.members.hmm import coarse
from ensemble.members.vocabulary import cleaned, load_vocabulary
from ensemble.tagsets import Tag, conventions, ud

_FEATURES = 1 << 18
_DICTIONARY_BONUS = 1.5
_SHARPNESS = 2.0
_FILE = "weights.npz"


class Window:
    """Sees affixes, neighbours and the dictionary's ambiguity classes."""

    name = "window"
    uses_dictionary = True

    @classmethod
    def fit(cls, sentences: Iterable[LabelledSentence]) -> dict[str, bytes]:
        sentences = list(sentences)
        golds = [analysis for sentence in sentences for analysis in sentence.analyses]
        tags = [coarse(gold.tag) for gold in golds if gold]
        words = [list(map(cleaned, sentence.words)) for sentence in sentences]
        matrix = cls._matrix(words)[[index for index, gold in enumerate(golds) if gold]]
        truth = codes.encode_all(tags)
        weights = np.zeros((_FEATURES, codes.CODES), np.float16)
        for column in truth.T:
            values = np.unique(column)
            for value in values if len(values) > 1 else []:
                weights[:, value] = cls._fit_one(matrix, column == value)
        buffer = io.BytesIO()
        np.savez_compressed(buffer, weights=weights, tags=sorted(set(map(str, tags))))
        return {_FILE: buffer.getvalue()}

    @classmethod
    def _fit_one(cls, matrix: Any, wanted: Any) -> Any:
        scale = np.ones(_FEATURES, np.float32)
        if not cls.uses_dictionary:  # NB-SVM: weigh each feature by its naive Bayes log ratio
            inside, outside = (matrix.T @ side.astype(np.float32) + 1 for side in (wanted, ~wanted))
            scale = 0.5 + np.abs(np.log(inside / inside.sum() / (outside / outside.sum()))) / 3
            matrix = matrix.copy()
            matrix.data *= scale[matrix.indices]
        model = SGDClassifier(
            fit_intercept=False,
            learning_rate="constant",
            eta0=0.03,
            alpha=1e-6,
            max_iter=5,
            tol=None,
            average=True,
            random_state=0,
        )
        return model.fit(matrix, wanted).coef_[0] * scale

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.version = hashlib.sha256(files[_FILE]).hexdigest()[:12]
        with np.load(io.BytesIO(files[_FILE])) as stored:
            self._weights = stored["weights"].astype(np.float32)
            self._tags = list(map(Tag.parse, stored["tags"].tolist()))
        self._codes = codes.encode_all(self._tags)
        self._index = {tag: index for index, tag in enumerate(self._tags)}

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        if not any(sentences):
            return [[] for _ in sentences]
        margins = iter(self._matrix(sentences) @ self._weights)
        return [[[self._best(word, next(margins))] for word in words] for words in sentences]

    def _best(self, word: str, margins: Any) -> Reading:
        scores = margins[self._codes].sum(1)
        if self.uses_dictionary:
            admitted = {coarse(entry.tag) for entry in load_vocabulary().word(word).entries}
            scores[[self._index[tag] for tag in admitted if tag in self._index]] += (
                _DICTIONARY_BONUS
            )
        tag = self._tags[scores.argmax()]
        share = float(1 / np.exp(_SHARPNESS * (scores - scores.max())).sum())
        analysis = with_lemma(word, tag) if self.uses_dictionary else conventions.nearest("", tag)
        return Reading(*analysis, share)

    @classmethod
    def _matrix(cls, sentences: Sentences) -> Any:
        hasher = FeatureHasher(
            _FEATURES, input_type="string", dtype=np.float32, alternate_sign=False
        )
        return hasher.transform(row for words in sentences for row in cls._features(words))

    @classmethod
    def _features(cls, words: Sequence[str]) -> Iterator[list[str]]:
        forms = ["", "", *(word.lower()[-30:] for word in words), "", ""]
        classes = ["", "", *map(cls._word_class, words), "", ""]
        for at, word in enumerate(words, 2):
            form, own = f"^{forms[at]}$", classes[at]
            row = ["bias", f"capital {word[:1].isupper()} {at == 2}", f"start {form[:4]}"]
            row += [f"ending {form[-size:]}" for size in range(2, 7)]
            for offset in range(-2, 3):
                other, its = forms[at + offset], classes[at + offset]
                row += [f"{offset} word {other}", f"{offset} ending {other[-2:]}"]
                row += [f"{offset} class {its}", f"{offset} pair {own} {its}"]
            row.append(f"after {forms[at - 1]} {own}")
            if not cls.uses_dictionary:
                row += [form[i : i + size] for size in (3, 4) for i in range(len(form) - size + 1)]
            yield row

    @classmethod
    def _word_class(cls, word: str) -> str:
        if not cls.uses_dictionary:
            return word.lower()[-2:]
        entries = load_vocabulary().word(word).entries
        return " ".join(sorted({"".join(ud.core(entry.tag)[:4]) for entry in entries}))


class PlainWindow(Window):
    """Sees no dictionary, but character n-grams; so it gives no lemmas."""

    name = "window-plain"
    uses_dictionary = False

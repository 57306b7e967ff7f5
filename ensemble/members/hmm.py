"""A trigram tagger after TnT, whose best paths are reranked by how much of the sentence agrees."""

import gzip
import hashlib
import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import exp, log

from ensemble.adapters import Reading, Readings, Sentences
from ensemble.adapters.pymorphy import CACHED_WORDS
from ensemble.adapters.reconcile import with_lemma
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.vocabulary import cleaned
from ensemble.tagsets import Tag, ud

_EDGE = -1
_RARE = 10  # words seen this often or less teach the suffix guesser
_LONGEST_SUFFIX = 5
_SUFFIX_SMOOTHING = 3.0
_TAGS_PER_WORD = 12
_BEAM = 12
_AGREEMENT_WEIGHT = 1.0
_AGREEING = ("Case", "Number", "Gender")

Path = tuple[float, int, int, "Path | None"]  # score, last tag, the one before, the path before


class Hmm:
    name = "hmm"

    @staticmethod
    def fit(sentences: Iterable[LabelledSentence]) -> dict[str, bytes]:
        tags: dict[Tag, int] = {}
        words: dict[str, Counter[int]] = defaultdict(Counter)
        trigrams: Counter[tuple[int, ...]] = Counter()
        for sentence in sentences:
            path = [_EDGE, _EDGE]
            for word, analysis in zip(sentence.words, sentence.analyses, strict=True):
                tag = coarse(analysis.tag) if analysis else Tag("X")
                path.append(tags.setdefault(tag, len(tags)))
                if analysis:
                    words[cleaned(word)][path[-1]] += 1
            trigrams.update(zip(path, path[1:], [*path[2:], _EDGE]))
        counts = {
            "tags": list(map(str, tags)),
            "words": {word: list(seen.items()) for word, seen in words.items()},
            "trigrams": [[*trigram, count] for trigram, count in trigrams.items()],
        }
        return {"counts.json.gz": gzip.compress(json.dumps(counts).encode(), mtime=0)}

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.version = hashlib.sha256(files["counts.json.gz"]).hexdigest()[:12]
        counts = json.loads(gzip.decompress(files["counts.json.gz"]))
        self._tags = list(map(Tag.parse, counts["tags"]))
        self._ngrams: Counter[tuple[int, ...]] = Counter()
        self._histories: Counter[tuple[int, ...]] = Counter()
        for *trigram, count in counts["trigrams"]:
            for start in range(3):
                self._ngrams[tuple(trigram[start:])] += count
                self._histories[tuple(trigram[start:-1])] += count
        self._weights = self._deleted_interpolation(counts["trigrams"])
        self._words: dict[str, Counter[int]] = defaultdict(Counter)
        self._suffixes: dict[tuple[bool, str], Counter[int]] = defaultdict(Counter)
        for word, pairs in counts["words"].items():
            seen = dict(pairs)
            self._words[word.lower()].update(seen)
            if sum(seen.values()) <= _RARE:
                for suffix in _suffixes(word):
                    self._suffixes[suffix].update(seen)
        self._transition = lru_cache(500_000)(self._log_transition)
        self._emissions = lru_cache(CACHED_WORDS)(self._log_emissions)

    def _deleted_interpolation(self, trigrams: list[list[int]]) -> list[float]:
        weights = [1.0, 1.0, 1.0]
        for *trigram, count in trigrams:
            without = [
                (self._ngrams[tuple(trigram[at:])] - 1)
                / max(self._histories[tuple(trigram[at:-1])] - 1, 1)
                for at in range(3)
            ]
            weights[2 - without[::-1].index(max(without))] += count
        return [weight / sum(weights) for weight in weights]

    def _log_transition(self, *trigram: int) -> float:
        shares = (
            self._ngrams[trigram[at:]] / (self._histories[trigram[at:-1]] or 1) for at in range(3)
        )
        return log(sum(map(float.__mul__, self._weights, shares)))

    def _log_emissions(self, word: str) -> list[tuple[int, float]]:
        """P(tag | word) over P(tag); a rare word's own counts are smoothed by its suffixes."""
        seen = self._words.get(word.lower(), Counter())
        shares: dict[int, float] = {}
        if seen.total() <= _RARE:
            for suffix in _suffixes(word):
                if suffix in self._suffixes:
                    shares = _smoothed(self._suffixes[suffix], shares, _SUFFIX_SMOOTHING)
        shares = _smoothed(seen, shares, 0.5) if seen else shares or {0: 1.0}
        best = heapq.nlargest(_TAGS_PER_WORD, shares.items(), key=lambda pair: pair[1])
        kept = [(tag, share) for tag, share in best if share > best[0][1] / 500]
        return [(tag, log(share / self._ngrams[tag,])) for tag, share in kept]

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        return list(map(self._tag_sentence, sentences))

    def _tag_sentence(self, words: Sequence[str]) -> list[Readings]:
        paths = [
            (score + _AGREEMENT_WEIGHT * agreement([self._tags[tag] for tag in tags]), tags)
            for score, tags in self._best_paths(words)
        ]
        top, best = max(paths)
        odds = [(exp(score - top), tags) for score, tags in paths]
        total = sum(weight for weight, _ in odds)
        shares = (
            sum(w for w, tags in odds if tags[at] == tag) / total for at, tag in enumerate(best)
        )
        return [
            [Reading(*with_lemma(word, self._tags[tag]), share)]
            for word, tag, share in zip(words, best, shares, strict=True)
        ]

    def _best_paths(self, words: Sequence[str]) -> list[tuple[float, list[int]]]:
        beam: list[Path] = [(0.0, _EDGE, _EDGE, None)]
        for options in [*map(self._emissions, words), [(_EDGE, 0.0)]]:
            longer: list[Path] = [
                (path[0] + self._transition(path[2], path[1], tag) + emission, tag, path[1], path)
                for path in beam
                for tag, emission in options
            ]
            longer.sort(key=lambda path: -path[0])
            # The best path into each state goes first, so that near copies cannot crowd it out.
            leaders = {path[1:3]: path for path in reversed(longer)}
            beam = sorted(longer, key=lambda path: leaders[path[1:3]] is not path)[:_BEAM]
        return [(path[0], _tags_of(path)) for path in beam]


def coarse(tag: Tag) -> Tag:
    """The tag less its lexical features, which a small corpus is too sparse to teach."""
    return Tag(*ud.restrict(tag).only([*ud.CORE, "Variant"])[:2])


def _suffixes(word: str) -> list[tuple[bool, str]]:
    sizes = range(min(len(word), _LONGEST_SUFFIX) + 1)
    return [(word[:1].isupper(), word.lower()[len(word) - size :]) for size in sizes]


def _smoothed(counts: Counter[int], prior: dict[int, float], weight: float) -> dict[int, float]:
    total = counts.total() + weight
    return {tag: (counts[tag] + weight * prior.get(tag, 0)) / total for tag in [*counts, *prior]}


def _tags_of(path: Path) -> list[int]:
    tags = []
    while path[3]:
        tags.append(path[1])
        path = path[3]
    return tags[:0:-1]


def agreement(tags: Sequence[Tag]) -> int:
    """Modifiers that agree with their noun and subjects with their verb, less those that clash."""
    count = 0
    modifiers: list[Tag] = []
    subjects: list[Tag] = []
    verbs: list[Tag] = []
    for tag in [*tags, Tag("PUNCT")]:
        if tag.upos in ("NOUN", "PROPN", "PRON"):
            count += sum(1 if _agree(each, tag, _AGREEING) else -1 for each in modifiers)
            modifiers = []
            subjects += [tag] * (tag.feats.get("Case") == "Nom")
        elif "Case" in tag.feats and tag.upos != "NUM":
            modifiers.append(tag)
        elif tag.upos not in ("ADV", "PART", "CCONJ"):
            modifiers = []
            verbs += [tag] * (tag.feats.get("Mood") == "Ind")
            if tag.upos in ("PUNCT", "SCONJ"):
                features = ("Number", "Gender", "Person")
                count += any(_agree(noun, verb, features) for noun in subjects for verb in verbs)
                subjects, verbs = [], []
    return count


def _agree(one: Tag, other: Tag, features: Sequence[str]) -> bool:
    shared = (name for name in features if name in one.feats and name in other.feats)
    return all(one.feats[name] == other.feats[name] for name in shared)

"""Where one system errs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

import numpy as np
import pandas as pd

from ensemble.adapters.navec import load_navec
from ensemble.comparison import kinds
from ensemble.comparison.grid import ENSEMBLE, Grid, Table, Tokens, counted
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.tagsets import fold, ud

_LISTED = 25
_RANKS = {1_000: "1: commonest 1,000", 10_000: "2: up to 10,000", 100_000: "3: up to 100,000"}
_CONFIDENCE_STEPS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 1.0)

Cell = tuple[str, str]


def _grouped(tokens: Iterable[int], key: Callable[[int], Cell | None]) -> dict[Cell, Tokens]:
    """Tokens by cell, the fullest first."""
    groups: dict[Cell, list[int]] = defaultdict(list)
    for token in tokens:
        if cell := key(token):
            groups[cell].append(token)
    ranked = sorted(groups.items(), key=lambda item: -len(item[1]))
    return {cell: np.array(members) for cell, members in ranked}


def _first(cells: dict[Cell, Tokens]) -> dict[Cell, Tokens]:
    return dict(list(cells.items())[:_LISTED])


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error over ten equal bins, in points."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(100 * np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


class ErrorAnalysis:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._word = cache(load_vocabulary().word)
        self._lexeme_forms = cache(load_vocabulary().dictionary.lexeme_forms)

    def word(self, token: int) -> Word:
        return self._word(self._grid.words[token])

    def tables(self, system: str) -> list[Table]:
        tables = [
            self._classes(system),
            self._features(system),
            self._homonymies(system),
            self._conventions(system),
            self._by_bucket(
                "buckets", "Errors by kind of word", "full", self._word_buckets, system
            ),
            self._invented(system),
            self._unstable(system),
        ]
        if system == ENSEMBLE:
            tables.append(self._calibration())
        if "las" in self._grid.outcomes and system in self._grid.arcs:
            title = "Attachment errors by relation and distance"
            tables.append(self._by_bucket("attachment", title, "las", self._arc_buckets, system))
        return tables

    def _errors(self, mode: str, system: str) -> list[int]:
        return [int(token) for token in self._grid.outcomes[mode].errors(system)]

    def _classes(self, system: str) -> Table:
        gold, guesses = self._grid.gold, self._grid.guesses[system]
        cells = _grouped(
            self._errors("pos", system),
            lambda t: (ud.core(gold[t].tag)[0], ud.core(guesses[t].tag)[0].replace("_", "none")),
        )
        note = "Gold in rows, the answer in columns."
        return counted("pos", "Confused parts of speech", note, cells, heat=True)

    def _features(self, system: str) -> Table:
        gold, guesses = self._grid.gold, self._grid.guesses[system]
        wrong = sorted({*self._errors("tag", system)} - {*self._errors("pos", system)})
        cells: dict[Cell, Tokens] = {}
        for place, name in enumerate(ud.CORE, 1):

            def confusion(token: int, place: int = place, name: str = name) -> Cell | None:
                wanted, given = ud.core(gold[token].tag)[place], ud.core(guesses[token].tag)[place]
                differs = wanted and wanted != given
                return (f"{name}: {wanted} → {given or 'none'}", "tokens") if differs else None

            cells |= _grouped(wrong, confusion)
        ranked = dict(sorted(cells.items(), key=lambda item: -len(item[1])))
        note = "Gold, then the answer, where the part of speech is right."
        return counted("features", "Confused features", note, _first(ranked))

    def _homonymies(self, system: str) -> Table:
        gold, guesses = self._grid.gold, self._grid.guesses[system]

        def kind(token: int) -> Cell | None:
            name = kinds.homonymy(gold[token], guesses[token])
            return (name, "tokens") if name else None

        cells = _grouped(self._errors("full", system), kind)
        return counted("homonymies", "Classic homonymies", "Among the full errors.", cells)

    def _conventions(self, system: str) -> Table:
        gold, guesses = self._grid.gold, self._grid.guesses[system]
        errors = self._errors("full", system)
        cells = _grouped(errors, lambda t: (kinds.convention(gold[t], guesses[t]), "tokens"))
        note = "Full errors that another treebank would accept, apart from those that none would."
        return counted("conventions", "Convention or true error", note, cells)

    @cached_property
    def _word_buckets(self) -> dict[str, Tokens]:
        grid, navec = self._grid, load_navec()
        ranks = np.argsort(np.argsort(-navec.counts.astype(np.int64), kind="stable"))

        @cache
        def describe(text: str) -> list[str]:
            word = self._word(text)
            rank = ranks[navec.find(word.spelling)]
            readings = len({(fold(entry.lemma), ud.core(entry.tag)) for entry in word.entries})
            ambiguity = readings if readings < 3 else "3 to 5" if readings < 6 else "6 or more"
            return [
                f"frequency {next((n for limit, n in _RANKS.items() if rank < limit), '4: rarer')}",
                f"readings: {ambiguity}",
                f"capitals: {({Shape.LOWER: 'none', Shape.UPPER: 'all'}).get(word.shape, 'some')}",
                f"dictionary: {'known' if word.known else 'unknown'} word",
            ]

        def names(token: int) -> list[str]:
            genre = grid.sentences[grid.sentence_of[token]].genre
            return [f"genre: {genre}", *describe(grid.words[token])]

        return _buckets(grid.counted, names)

    @cached_property
    def _arc_buckets(self) -> dict[str, Tokens]:
        grid = self._grid
        positions = [at for sentence in grid.sentences for at in range(1, len(sentence.words) + 1)]

        def names(token: int) -> list[str]:
            head, deprel = grid.gold_arcs[token]
            gap = abs((head or 0) - positions[token])
            distance = (
                "root" if not head else gap if gap < 3 else "3 to 6" if gap < 7 else "7 or more"
            )
            return [f"relation: {deprel}", f"distance: {distance}"]

        return _buckets(grid.outcomes["las"].tokens, names)

    def _by_bucket(
        self, name: str, title: str, mode: str, buckets: dict[str, Tokens], system: str
    ) -> Table:
        wrong = np.zeros(len(self._grid.words), np.bool_)
        wrong[self._errors(mode, system)] = True
        cells = {(bucket, "errors"): tokens[wrong[tokens]] for bucket, tokens in buckets.items()}
        table = counted(name, title, f"By the {mode} measure; the rate is per cent.", cells)
        table.frame["error rate"] = 100 * table.frame["errors"] / list(map(len, buckets.values()))
        table.frame["tokens"] = list(map(len, buckets.values()))
        table.examples |= {(bucket, "tokens"): tokens for bucket, tokens in buckets.items()}
        return table

    def _invented(self, system: str) -> Table:
        gold, guesses = self._grid.gold, self._grid.guesses[system]

        def invention(token: int) -> Cell | None:
            word, lemma = self.word(token), fold(guesses[token].lemma)
            if not (lemma and word.known and word.shape <= Shape.UPPER):
                return None
            if "PROPN" in (gold[token].upos, guesses[token].upos):
                return None
            real = any(fold(entry.lemma) == lemma for entry in word.entries)
            real = real or lemma in self._lexeme_forms(word.spelling)
            return None if real else (f"{word.spelling} → {lemma}", "tokens")

        cells = _grouped(self._errors("lemma", system), invention)
        note = "Wrong lemmas of dictionary words that are no form of any of their lexemes."
        return counted("invented", "Invented lemmas", note, _with_total(cells))

    def _unstable(self, system: str) -> Table:
        gold, guesses = self._grid.gold, self._grid.guesses[system]
        unknown = self._word_buckets.get("dictionary: unknown word", np.zeros(0, np.intp)).tolist()
        cells = {}
        for (lemma, _), tokens in _grouped(unknown, lambda t: (fold(gold[t].lemma), "")).items():
            given = sorted({fold(guesses[token].lemma) for token in tokens} - {""})
            if len(given) > 1:
                cells[f"{lemma}: {', '.join(given)}", "tokens"] = tokens
        note = "Words outside the dictionary whose forms get different lemmas."
        return counted("unstable", "Unstable lemmas", note, _with_total(cells))

    def _calibration(self) -> Table:
        grid, outcomes = self._grid, self._grid.outcomes["full"]
        confidence = np.array([grid.runs[ENSEMBLE].readings[t][0].score for t in outcomes.tokens])
        right = outcomes.right[outcomes.systems.index(ENSEMBLE)]
        steps = np.digitize(confidence, _CONFIDENCE_STEPS[1:-1])
        cells, rows = {}, {}
        for step in np.unique(steps):
            name, inside = "{} to {}".format(*_CONFIDENCE_STEPS[step : step + 2]), steps == step
            cells[name, "tokens"] = outcomes.tokens[inside]
            cells[name, "errors"] = outcomes.tokens[inside & ~right]
            rows[name] = [100 * confidence[inside].mean(), 100 * right[inside].mean()]
        surest = right[np.argsort(-confidence)[: max(1, len(right) * 4 // 5)]]
        note = (
            f"The expected calibration error is {calibration_error(confidence, right):.2f} points. "
            f"The most confident 80% of words are {100 * surest.mean():.2f}% right."
        )
        table = counted("calibration", "Calibration of confidence", note, cells)
        table.frame = table.frame.join(pd.DataFrame(rows, ["confidence", "accuracy"]).T)
        return table


def _buckets(tokens: Tokens, names: Callable[[int], Sequence[str]]) -> dict[str, Tokens]:
    groups: dict[str, list[int]] = defaultdict(list)
    for token in tokens.tolist():
        for name in names(token):
            groups[name].append(token)
    return {name: np.array(groups[name]) for name in sorted(groups)}


def _with_total(cells: dict[Cell, Tokens]) -> dict[Cell, Tokens]:
    everything = np.sort(np.concatenate([np.zeros(0, np.intp), *cells.values()]))
    return {("in all", "tokens"): everything} | _first(cells)

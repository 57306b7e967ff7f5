"""Count a lexicon and learn suffix edits from gold sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from os.path import commonprefix

from ensemble.formats.labelled import LabelledSentence
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.selector.lexicon import (
    GOVERNED_CASES,
    LONGEST_ENDING,
    Lexicon,
    edit_key,
    headword_key,
    lemma_key,
)
from ensemble.tagsets import Analysis, Tag, fold, ud
from ensemble.training.labels import harmonise

# A token as written, its gold analysis, and its corpus's convention.
Observations = Counter[tuple[str, Analysis, str]]

_RUSSIAN_LEMMA = re.compile(r"(?:\w+-)*[а-яё'’]+")
_EDITS_KEPT = 2
_LEAST_EDIT_SHARE = 0.12


def observe(sentences: Iterable[tuple[LabelledSentence, str]]) -> Observations:
    return Counter(
        (text, gold, convention)
        for sentence, convention in sentences
        for text, gold in zip(sentence.words, sentence.analyses)
        if gold
    )


def count_lexicon(observations: Observations, base: Lexicon) -> Lexicon:
    """The counts from gold, beside those that `base` has from raw text."""
    vocabulary = load_vocabulary()
    tags: dict[Tag, int] = {}
    forms: dict[str, dict[tuple[str, int], list[int]]] = defaultdict(dict)
    gold_counts: Counter[str] = Counter()
    distinct: dict[tuple[str, Analysis], Word] = {}
    for (text, gold, convention), count in observations.items():
        word = vocabulary.word(text)
        label = harmonise(word, gold, convention)
        if label.analysis is None or not _is_credible(word, label.analysis):
            continue
        lemma, tag = label.analysis.lemma, label.analysis.tag._replace(marks=frozenset())
        counts = forms[word.spelling].setdefault((lemma, tags.setdefault(tag, len(tags))), [0, 0])
        counts[0] += count
        counts[1] += count * label.exact
        gold_counts[lemma_key(lemma, tag)] += count
        if word.shape.is_russian and "Abbr" not in tag.feats:
            distinct[word.spelling, label.analysis] = word
    pairs = [(word, analysis) for (_, analysis), word in distinct.items()]
    return replace(
        base,
        tags=list(map(str, tags)),
        forms={
            form: [(lemma, tag, count, exact) for (lemma, tag), (count, exact) in seen.items()]
            for form, seen in forms.items()
        },
        headwords=_headwords(pairs),
        edits=_edits(pairs),
        gold_counts=dict(gold_counts),
    )


def _is_credible(word: Word, analysis: Analysis) -> bool:
    """A misspelling's corrected lemma must not be offered for the word that it resembles."""
    if "Typo" in analysis.feats or analysis.lemma in ("", "_") or word.shape == Shape.HASHTAG:
        return False
    return not word.shape.is_russian or bool(_RUSSIAN_LEMMA.fullmatch(analysis.lemma))


def _headwords(pairs: list[tuple[Word, Analysis]]) -> dict[str, dict[str, int]]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, (lemma, tag) in pairs:
        fitting = [
            entry
            for entry in word.entries
            if entry.tag.upos == tag.upos and ud.core(entry.tag) == ud.core(tag)
        ]
        agreeing = [entry for entry in fitting if fold(entry.lemma) == fold(lemma)]
        for entry in (agreeing or fitting)[:1]:
            if agreeing or (word.known and lemma[:2] == entry.lemma[:2]):
                outcomes[headword_key(entry.lemma, entry.tag)][fold(lemma)] += 1
    return {key: dict(lemmas.most_common(3)) for key, lemmas in outcomes.items()}


def _edits(pairs: list[tuple[Word, Analysis]]) -> dict[str, list[tuple[int, str, int]]]:
    seen: dict[tuple[str, str], Counter[tuple[int, str]]] = defaultdict(Counter)
    for word, (lemma, tag) in pairs:
        form = word.spelling
        stem = len(commonprefix([fold(form), fold(lemma)]))
        cut = len(form) - stem
        if stem >= 2 or cut == 0:
            for size in range(cut, min(LONGEST_ENDING, len(form) - 1) + 1):
                seen[edit_key(tag), form[len(form) - size :]][cut, lemma[stem:]] += 1
    edits = {}
    smoothed: dict[tuple[str, str], dict[tuple[int, str], float]] = {}
    for key, ending in sorted(seen, key=lambda pair: len(pair[1])):
        counts, shorter = seen[key, ending], smoothed.get((key, ending[1:]), {})
        total = counts.total() + 1  # the shorter ending counts as one more example
        smoothed[key, ending] = shares = {
            edit: (counts[edit] + shorter.get(edit, 0)) / total for edit in [*counts, *shorter]
        }
        best = sorted(shares, key=lambda edit: -shares[edit])[:_EDITS_KEPT]
        if total > 2 or shorter.get(best[0], 0) < 0.5:
            kept = [edit for edit in best if shares[edit] >= _LEAST_EDIT_SHARE]
            edits[key + ending] = [(*edit, round(100 * shares[edit])) for edit in kept]
    return edits


def count_usage(sentences: Iterable[LabelledSentence]) -> Lexicon:
    """Lemma frequencies and government, from automatically parsed text."""
    vocabulary = load_vocabulary()
    forms: Counter[str] = Counter()
    governors: Counter[tuple[str, str]] = Counter()
    for sentence in sentences:
        words = [word.lower() for word in sentence.words]
        forms.update(words)
        arcs = list(zip(words, sentence.analyses, sentence.heads, sentence.deprels))
        prepositions = {head: word for word, _, head, deprel in arcs if deprel == "case"}
        for number, (_, analysis, head, _) in enumerate(arcs, 1):
            if analysis and head and analysis.upos in ("NOUN", "PROPN", "PRON"):
                governor = sentence.analyses[head - 1]
                by_verb = words[head - 1] if governor and governor.upos == "VERB" else ""
                governors[prepositions.get(number, by_verb), ud.core(analysis.tag)[1]] += 1
    raw_counts: Counter[str] = Counter()
    lemma_of: dict[str, str] = {}
    for form, count in forms.items():
        word = vocabulary.word(form)
        lemmas = {fold(entry.lemma) for entry in word.entries if entry.origin <= 1}
        if word.known and word.shape.is_russian and len(lemmas) == 1:
            raw_counts[lemma_of.setdefault(form, lemmas.pop())] += count
    uses: Counter[str] = Counter()
    cases: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, case), count in governors.items():
        if form:
            cases[lemma_of.get(form, form)][case] += count
    for form, count in forms.items():
        uses[lemma_of.get(form, form)] += count
    return Lexicon(
        raw_counts={lemma: count for lemma, count in raw_counts.items() if count > 2},
        government={
            lemma: [min(100, 100 * seen[case] // uses[lemma]) for case in GOVERNED_CASES]
            for lemma, seen in cases.items()
            if seen.total() >= 8
        },
    )


def merged(base: Lexicon, added: Lexicon) -> Lexicon:
    """Both lexicons' counts. For an ending that both have edits for, `base` decides."""
    forms = dict(base.forms)
    for form, entries in added.forms.items():
        shifted = [
            (lemma, tag + len(base.tags), count, exact) for lemma, tag, count, exact in entries
        ]
        forms[form] = [*forms.get(form, []), *shifted]
    headwords = dict(base.headwords)
    for key, lemmas in added.headwords.items():
        headwords[key] = dict(Counter(headwords.get(key, {})) + Counter(lemmas))
    return replace(
        base,
        tags=base.tags + added.tags,
        forms=forms,
        headwords=headwords,
        edits={**added.edits, **base.edits},
        gold_counts=dict(Counter(base.gold_counts) + Counter(added.gold_counts)),
    )

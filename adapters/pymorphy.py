"""pymorphy3: every reading that the OpenCorpora dictionary has or guesses, without context."""

import re
import threading
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ensemble.adapters.protocol import Reading, Readings, Sentences
from ensemble.tagsets import Tag, conventions, fold, opencorpora
from ensemble.tagsets.analysis import PLURAL_ONLY

CACHED_WORDS = 60_000
MAX_WORD_LENGTH = 64

# How an entry arose from the dictionary's own reading.
PLAIN, RARE, CONVERTED, UNCHANGED = range(4)

_RARE_GRAMMEMES = frozenset("Arch Dist Erro Infr Slng Litr Hypo Init Abbr".split())
_ADJECTIVE_ENDING = re.compile(r"(?:[оеё](?:го|му|[йюме])|[ыи](?:ми|[йемх])|[ая]я|[ую]ю)(ся)?$")
_CONVERSION_SHARE = 0.1
_starting = threading.Lock()  # building two analysers at once can corrupt their grammeme table


class Entry(NamedTuple):
    lemma: str
    tag: Tag
    score: float
    origin: int = PLAIN


# From a form and its dictionary headword to a lemma.
Relemma = Callable[[str, str], str]


class _Recipe(NamedTuple):
    """One shared analysis that an OpenCorpora tag yields."""

    relemma: Relemma | None
    tag: Tag
    share: float
    origin: int


class Pymorphy:
    name = "pymorphy"

    def __init__(self) -> None:
        with _starting:
            self._analyzer, self.version = self._start()
        self.entries = lru_cache(CACHED_WORDS)(self._look_up)

    def _start(self) -> tuple[Any, str]:
        import pymorphy3
        import pymorphy3_dicts_ru

        analyzer = pymorphy3.MorphAnalyzer(pymorphy3_dicts_ru.get_path(), result_type=None)
        return analyzer, pymorphy3.__version__

    def tag(self, sentences: Sentences) -> list[list[Readings]]:
        return [[self._cased(word) for word in sentence] for sentence in sentences]

    def _cased(self, word: str) -> Readings:
        return [
            Reading(lemma.capitalize() if tag.upos == "PROPN" else lemma, tag, min(score, 1.0))
            for lemma, tag, score, _ in self.readings(word)
        ]

    def readings(self, word: str) -> tuple[Entry, ...]:
        """`entries` for any token, of any length and in any case."""
        return self.entries(word.lower()) if 0 < len(word) <= MAX_WORD_LENGTH else ()

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is in the dictionary, е standing for ё."""
        return word in self._analyzer.dictionary.words or (
            "е" in word and bool(self._analyzer.word_is_known(word))
        )

    def spellings(self, word: str) -> set[str]:
        """A lower-case word as the dictionary spells it, with ё."""
        return {parse[0] for parse in self._analyzer.parse(word)}

    def lexeme_forms(self, word: str) -> frozenset[str]:
        """Every form of every lexeme that a known lower-case word belongs to, folded."""
        lexemes = {(parse[2], parse[1].POS): parse for parse in self._analyzer.parse(word)}
        return frozenset(fold(form) for parse in lexemes.values() for form in self._forms(parse))

    def _forms(self, parse: Any) -> list[str]:
        return [form for form, *_ in self._analyzer.get_lexeme(parse)]

    def _look_up(self, word: str) -> tuple[Entry, ...]:
        """The readings of a lower-case word, the likeliest first."""
        try:
            parses = self._analyzer.parse(word)
        except ValueError:  # a letter that has no Unicode name
            return ()
        found: dict[tuple[str, Tag], Entry] = {}
        last_headword = lemma_class = ""
        for parse in parses:
            form, native, headword, score, _ = parse
            if headword != last_headword:
                last_headword, lemma_class = headword, conventions.lemma_class(headword)
            for relemma, tag, share, origin in _recipes(str(native), lemma_class):
                lemma = relemma(form, headword) if relemma else headword
                if relemma is _positive_adverb and lemma not in self._forms(parse):
                    continue
                entry = Entry(lemma, tag, score * share, origin)
                earlier = found.setdefault((lemma, tag), entry)
                if earlier is not entry:
                    total = earlier.score + entry.score
                    found[lemma, tag] = Entry(lemma, tag, total, min(origin, earlier.origin))
        if len(found) == 1:
            return tuple(found.values())
        return tuple(sorted(found.values(), key=lambda entry: -entry.score))


@cache
def load_pymorphy() -> Pymorphy:
    return Pymorphy()


@lru_cache(50_000)
def _recipes(native: str, lemma_class: str) -> tuple[_Recipe, ...]:
    grammemes = frozenset(re.split("[, ]", native))
    origin = RARE if grammemes & _RARE_GRAMMEMES else PLAIN
    tags = opencorpora.decode(native)
    if "GNdr" in grammemes and PLURAL_ONLY in tags[0].marks:
        tags = [tags[0].but(Gender=gender) for gender in ("Masc", "Fem", "Neut")]
    if "Abbr" in grammemes:
        tags = [tag.but(InflClass=None) for tag in tags]
    relemma = _lemma_rule(grammemes)
    shared = [variant for tag in tags for variant in conventions.variants(lemma_class, tag)]
    recipes = [
        _Recipe(_always(lemma) if lemma else relemma, tag, 1 / len(shared), origin)
        for lemma, tag in shared
    ]
    for rule, tag, how in _conversions(grammemes, tags[0]):
        conformed = conventions.variants("", tag)[0][1]
        recipes.append(_Recipe(rule, conformed, _CONVERSION_SHARE, how))
    return tuple(recipes)


def _lemma_rule(grammemes: frozenset[str]) -> Relemma | None:
    """Where the treebanks' lemma is not the dictionary's headword."""
    if {"NOUN", "sing", "nomn"} <= grammemes and not grammemes & {"Erro", "Dist"}:
        return _form_itself  # огнь is its own lemma
    if "Patr" in grammemes and "Fixd" not in grammemes:
        return _feminine_patronymic if "femn" in grammemes else _masculine_patronymic
    if {"Surn", "femn"} <= grammemes and "Fixd" not in grammemes:
        return feminine_surname
    if {"ADJS", "Apro"} <= grammemes:
        return _short_pronoun
    if "Supr" in grammemes:
        return _full_adjective
    if "Vpre" in grammemes:
        return _form_itself
    if "NOUN" in grammemes:
        return _with_soft_sign
    return None


def _conversions(grammemes: frozenset[str], tag: Tag) -> Iterator[tuple[Relemma, Tag, int]]:
    """Parts of speech that the dictionary folds into another lexeme."""
    inflection = Tag("ADJ", tag.only(["Animacy", "Case", "Gender", "Number", "Variant"]).feats)
    if "PRTF" in grammemes:
        yield _full_adjective, inflection, CONVERTED
    elif "PRTS" in grammemes:
        yield _full_participle, inflection, CONVERTED
    elif "COMP" in grammemes:
        yield _positive_adverb, Tag("ADV", tag.feats), CONVERTED
        yield _form_itself, Tag("ADV", tag.feats), UNCHANGED
    elif {"ADJS", "neut"} <= grammemes:
        yield _form_itself, Tag("ADV"), CONVERTED


def _always(lemma: str) -> Relemma:
    return lambda _form, _headword: lemma


def _form_itself(form: str, _headword: str) -> str:
    return form


def _with_soft_sign(form: str, headword: str) -> str:
    """счастья is a form of счастье, whatever the dictionary's first spelling."""
    if headword[-2:-1] == "и" and headword[-1] in "ея" and form.startswith(headword[:-2] + "ь"):
        return headword[:-2] + "ь" + headword[-1]
    return headword


def feminine_surname(_form: str, headword: str) -> str:
    if headword.endswith(("ий", "ый", "ой")):
        return headword[:-2] + ("яя" if headword.endswith("ний") else "ая")
    return headword + "а" if headword.endswith(("в", "н")) else headword


def _feminine_patronymic(form: str, _headword: str) -> str:
    return form[: form.rfind("н") + 1] + "а" if "н" in form else form


def _masculine_patronymic(form: str, _headword: str) -> str:
    return form[: form.rfind("ч") + 1] or form


def _short_pronoun(form: str, _headword: str) -> str:
    return form.rstrip("аоы")


def _full_adjective(form: str, _headword: str) -> str:
    ending = _ADJECTIVE_ENDING.search(form)
    if not ending:
        return form
    stem = form[: ending.start()]
    return stem + ("ий" if stem.endswith(("ш", "щ")) else "ый") + (ending[1] or "")


def _full_participle(form: str, _headword: str) -> str:
    stem = form.rstrip("аоы")
    return stem + ("ный" if stem.endswith("н") else "ый")


def _positive_adverb(form: str, headword: str) -> str:
    if not headword.endswith("й"):
        return headword
    return headword[:-2] + ("е" if headword.endswith(("чий", "щий", "нний")) else "о")

"""Teach a network the rare readings of homographs, which text alone hardly ever shows.

A homograph is put in the place of other words that have one of its tags: стали takes the place
of a feminine genitive, and мою that of a verb in the first person.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from ensemble.adapters.navec import load_navec
from ensemble.adapters.pymorphy import PLAIN
from ensemble.members import codes
from ensemble.members.network_inputs import word_inputs
from ensemble.members.shapes import Shape
from ensemble.members.vocabulary import Word, load_vocabulary
from ensemble.selector.proposals import telltale_forms
from ensemble.tagsets import Tag, fold, ud
from ensemble.training.examples import Examples
from ensemble.training.labels import as_masks, union_of
from ensemble.training.tabulation import common_forms

_COMMON_FORMS = 120_000
_SURNAME_FORMS, _SURNAME_STEP = 60_000, 30
_NAME_WEIGHT = 4  # each reading counts as this many
_COMMON_LEMMA = 8  # occurrences in the raw text
_MOST_OF_A_TAG = {Shape.LOWER: 0.15, Shape.TITLE: 0.5}
_GRAFTED = ("NOUN", "VERB", "ADJ")


def homographs(lemma_counts: Mapping[str, int]) -> list[tuple[Word, list[Tag]]]:
    """Common forms of several lemmas, each with its open-class tags."""
    forms = common_forms(_COMMON_FORMS)
    return [
        *_homographs(forms, lemma_counts),
        *_first_names(forms),
        *_surnames(forms[:_SURNAME_FORMS]),
    ]


def _first_names(forms: list[str]) -> Iterator[tuple[Word, list[Tag]]]:
    """Валерия is a woman, or a man in another case. News has far more of the men."""
    for word in map(load_vocabulary().word, map(str.capitalize, forms)):
        if word.known and word.shape == Shape.TITLE and word.entries[0].tag.upos == "PROPN":
            names = [each for each in word.entries if each.tag.feats.get("NameType") == "Giv"]
            genders = [each.tag.feats.get("Gender") for each in names]
            # The dictionary has Дмитрия too, but the news has no Дмитрией.
            women = [
                tag
                for (lemma, tag, *_), gender in zip(names, genders)
                if gender == "Fem" and any(map(load_navec().count, telltale_forms(fold(lemma))))
            ]
            if women and "Masc" in genders:
                yield word, women * _NAME_WEIGHT


def _surnames(forms: list[str]) -> Iterator[tuple[Word, list[Tag]]]:
    """After a first name, a capitalised adjective is a surname: Мария Светлая."""
    name = Tag.parse("PROPN Animacy=Anim|NameType=Sur|Number=Sing")
    for word in (load_vocabulary().word(form.capitalize()) for form in forms[::_SURNAME_STEP]):
        tags = [entry.tag for entry in word.entries]
        if word.shape == Shape.TITLE and all(tag.feats.get("Degree") == "Pos" for tag in tags):
            kept = (tag for tag in tags if "Case" in tag.feats and "Gender" in tag.feats)
            surnames = [name.but(**tag.only(["Case", "Gender"]).feats) for tag in kept]
            if surnames:
                yield word, surnames


def _homographs(forms: list[str], counts: Mapping[str, int]) -> Iterator[tuple[Word, list[Tag]]]:
    for word in map(load_vocabulary().word, forms):
        if word.known and word.shape == Shape.LOWER and len(word.spelling) > 2:
            plain = [
                each for each in word.entries if each.origin == PLAIN and each.tag.upos != "PROPN"
            ]
            common = [each for each in plain if counts.get(fold(each.lemma), 0) >= _COMMON_LEMMA]
            tags = [each.tag for each in common if each.tag.upos in _GRAFTED]
            kinds = {(fold(each.lemma), ud.core(each.tag)[0]) for each in plain}
            if tags and len({lemma for lemma, _ in kinds}) > 1:
                yield word, tags


def grafted(
    examples: Examples, found: list[tuple[Word, list[Tag]]], each: float, share: float, seed: int
) -> Examples:
    """Each reading appears about `each` times, and a `share` of its form's frequency more."""
    inputs = word_inputs([word for word, _ in found])
    label_of = {mask.tobytes(): label for label, mask in enumerate(examples.masks)}
    frequency = np.bincount(
        examples.navec_ids[examples.tokens[:, 0], 0], minlength=len(load_navec().ids)
    )
    random = np.random.default_rng(seed)
    wanted: dict[tuple[int, Shape], list[int]] = defaultdict(list)
    for index, (word, tags) in enumerate(found):
        times = each + share * frequency[inputs.navec_ids[index, 0]] / len(tags)
        for mask in as_masks(union_of([tag]) for tag in tags):
            if mask.tobytes() in label_of:
                wanted[label_of[mask.tobytes()], word.shape] += [
                    len(examples.shapes) + index
                ] * random.poisson(times)
    tokens = examples.tokens.copy()
    shapes = examples.shapes[tokens[:, 0]]
    is_surname = examples.masks[:, codes.code("NameType", "Sur")]
    follows_name = np.roll(shapes == Shape.TITLE, 1)
    for (label, shape), words in wanted.items():
        places = np.flatnonzero((tokens[:, 1] == label) & (shapes == shape))
        places = places[follows_name[places]] if is_surname[label] else places
        size = min(len(words), int(_MOST_OF_A_TAG[shape] * len(places)))
        tokens[random.choice(places, size, replace=False), 0] = random.permutation(words)[:size]
    added = {
        name: np.concatenate([getattr(examples, name), rows], dtype=getattr(examples, name).dtype)
        for name, rows in inputs._asdict().items()
    }
    return examples._replace(tokens=tokens, **added)

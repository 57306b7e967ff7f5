"""A labelled corpus from one pattern: adjective, subject, verb, object, preposition, place."""

import random

import pymorphy3

_MORPH = pymorphy3.MorphAnalyzer()
_NOUNS = {
    "Masc": "поезд ветер камень дождь корабль молоток огонь ручей".split(),
    "Fem": "книга сталь полка дверь волна машина соль река".split(),
    "Neut": "стекло письмо окно дерево колесо облако море поле".split(),
}
_ADJECTIVES = "новый старый белый тяжёлый холодный большой".split()
_VERBS = "закрыть задеть разбить сдвинуть накрыть толкнуть".split()
_GRAMMEMES = {
    "Masc": "masc",
    "Fem": "femn",
    "Neut": "neut",
    "Nom": "nomn",
    "Acc": "accs",
    "Gen": "gent",
}


def _form(lemma, pos, *values):
    parse = next(
        each for each in _MORPH.parse(lemma) if pos in each.tag and each.normal_form == lemma
    )
    return parse.inflect({_GRAMMEMES.get(value, value) for value in values}).word


def _noun(draw, case):
    gender = draw.choice(list(_NOUNS))
    lemma = draw.choice(_NOUNS[gender])
    feats = f"Animacy=Inan|Case={case}|Gender={gender}|Number=Sing"
    return gender, (_form(lemma, "NOUN", case, "sing"), lemma, "NOUN", feats)


def corpus(size, seed=0):
    draw, blocks = random.Random(seed), []
    for _ in range(size):
        gender, subject = _noun(draw, "Nom")
        adjective, verb = draw.choice(_ADJECTIVES), draw.choice(_VERBS)
        agreement = f"Gender={gender}|Number=Sing"
        finite = (
            f"Aspect=Perf|Gender={gender}|Mood=Ind|Number=Sing|Tense=Past|VerbForm=Fin|Voice=Act"
        )
        rows = [
            (
                _form(adjective, "ADJF", gender, "Nom"),
                adjective,
                "ADJ",
                f"Case=Nom|Degree=Pos|{agreement}",
                2,
                "amod",
            ),
            (*subject, 3, "nsubj"),
            (_form(verb, "INFN", gender, "past", "VERB"), verb, "VERB", finite, 0, "root"),
            (*_noun(draw, "Acc")[1], 3, "obj"),
            ("возле", "возле", "ADP", "_", 6, "case"),
            (*_noun(draw, "Gen")[1], 3, "obl"),
            (".", ".", "PUNCT", "_", 3, "punct"),
        ]
        lines = (
            f"{n}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{deprel}\t_\t_\n"
            for n, (form, lemma, upos, feats, head, deprel) in enumerate(rows, 1)
        )
        blocks.append("".join(lines) + "\n")
    return "".join(blocks)

from dataclasses import replace

import pytest

import ensemble
from ensemble.evaluation import evaluate
from ensemble.formats.labelled import LabelledSentence
from ensemble.tagsets import Analysis, Tag, mystem


def corpus(*tokens, convention="ud", **about):
    """Each token is "form lemma TAG feats", or its form alone for no answer."""
    parts = [token.split(" ", 2) for token in tokens]
    analyses = [Analysis(each[1], Tag.parse(each[2])) if each[1:] else None for each in parts]
    return [LabelledSentence([each[0] for each in parts], analyses, convention=convention, **about)]


def test_ud_equals_the_official_scorer(sample, tmp_path):
    from udtools import udeval

    texts = [
        line[9:] for line in sample.read_text("utf-8").splitlines() if line.startswith("# text")
    ]
    # Other tokens and other sentences than the gold's.
    text = " ".join(texts).replace("из-за", "из - за").replace(". Мы", ".мы").replace(".мы", ".Мы")
    words = [
        [*s.text.replace("-", " - ").replace(".", " .").split()]
        for s in ensemble.tag(text).sentences
    ]
    predicted = tmp_path / "predicted.conllu"
    predicted.write_text(
        ensemble.tag_tokens([words[0] + words[1], *words[2:]], "fast", parse=True).to_conllu(),
        "utf-8",
    )
    official = udeval.evaluate(
        *(udeval.load_conllu_file(str(path)) for path in (sample, predicted))
    )
    table = evaluate(sample, predicted, "ud")
    assert len(table) == 7 and table["f1"].max() < 100
    for name, row in table.iterrows():
        theirs = official[name]
        assert row.tolist() == pytest.approx(
            [100 * theirs.precision, 100 * theirs.recall, 100 * theirs.f1]
        )


def test_neutral_ignores_convention():
    gold = corpus(
        "Ёж ёж PROPN Case=Nom", "чаю чай NOUN Case=Par", "пил пить VERB Tense=Past", "в в ADP"
    )
    guess = corpus(
        "Ёж Еж NOUN Case=Nom", "чаю чай NOUN Case=Gen|Number=Sing", "пил пила NOUN", "в в PART"
    )
    scores = evaluate(gold, guess)["accuracy"]
    assert scores[["full", "upos"]].tolist() == pytest.approx([200 / 3, 25])


def test_morphorueval():
    gold = corpus(
        "Открытый открытый ADJ Case=Nom|Degree=Pos",
        "дом дом NOUN Animacy=Anim|Case=Nom",
        "стоит стоять VERB Person=1|Tense=Notpast",
        "так так ADV Degree=Cmp",
        convention="morphorueval",
        genre="news",
    )
    guess = corpus(
        "Открытый открыть VERB Case=Nom|VerbForm=Part",
        "дом дом PROPN Case=Nom",
        "стоит стоить VERB Tense=Pres|VerbForm=Fin",
        "так так PART",
    )
    table = evaluate(gold, guess, "morphorueval")
    assert table.index.tolist() == ["news", "all"]
    assert table.loc["all"].tolist() == pytest.approx([100, 200 / 3, 100, 0, 3])


def test_three_modes_are_lenient():
    words = ["спросил", "сирота", "пятый", "лесу", "хрюн"]
    pairs = [
        ("спросить", "V,pf=praet,sg,m,indic"),
        ("сирота", "S,m-f,anim=nom,sg"),
        ("пятый", "A-NUM=nom"),
        ("лес", "S,m=loc2,sg"),
        ("хрюн", "S"),
    ]
    gold = LabelledSentence.with_readings(
        words, [[Analysis(lemma, t) for t in mystem.decode(tag)] for lemma, tag in pairs]
    )
    guess = corpus(
        "спросил спрашивать VERB Aspect=Perf|Gender=Masc|Mood=Ind|Number=Sing|Tense=Past|VerbForm=Fin",
        "сирота сирота NOUN Animacy=Inan|Case=Nom|Gender=Fem|Number=Sing",
        "пятый пятый NUM Case=Nom",
        "лесу лес NOUN Case=Dat|Gender=Masc|Number=Sing",
        "хрюн",
    )
    table = evaluate([gold], guess, "three-modes")
    assert table["precision"].tolist() == [100, 100, 75] and table["recall"].tolist() == [80] * 3


def test_rueval2010_tracks():
    gold = corpus(
        "стали сталь NOUN Case=Gen", "он он PRON PronType=Prs", "же же PART", "кузявка кузявка NOUN"
    )
    guess = corpus("стали стать VERB VerbForm=Fin", "он", "же же ADV", "кузявка кузявк NOUN")
    guess[0].alternatives[0] = [Analysis("сталь", Tag.parse("NOUN Case=Gen"))]
    table = evaluate(gold, guess, "rueval2010")
    assert table["pos"].tolist() == pytest.approx([100, 200 / 3, 100])
    assert table.loc["rare words", ["lemma", "tokens"]].tolist() == [0, 1]
    assert table["readings per token"].iloc[0] == pytest.approx(4 / 3)


def test_rueval2012_admits_a_preposition_as_head():
    gold = [
        LabelledSentence(
            ["спит", "на", "окне", "."], [], [0, 3, 1, 1], ["root", "case", "obl", "punct"]
        )
    ]
    table = evaluate(gold, [replace(gold[0], heads=[0, 1, 2, 3])], "rueval2012")
    assert table["f1"].tolist() == pytest.approx([100 / 3, 100])


@pytest.mark.parametrize("protocol", ["neutral", "ud"])
def test_files_that_part_are_refused(sample, cli, tmp_path, protocol):
    (tmp_path / "other.conllu").write_text(
        sample.read_text("utf-8").replace("\tСтекло\t", "\tОкно\t"), "utf-8"
    )
    status, _, errors = cli("evaluate", sample, "other.conllu", "--protocol", protocol)
    assert status == 1 and "'Стекло' (token 1 at" in errors and "other.conllu, line" in errors

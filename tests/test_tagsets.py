import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensemble import tagsets
from ensemble.adapters.pymorphy import load_pymorphy
from ensemble.engine import shipped_model
from ensemble.tagsets import Analysis, Feats, Tag, TagError, gicr, opencorpora, ud

any_tags = st.builds(
    Tag,
    st.sampled_from(ud.UPOS),
    st.fixed_dictionaries({}, optional={n: st.sampled_from(v) for n, v in ud.FEATURES.items()}).map(
        Feats
    ),
)
TAGSETS = list(tagsets.TAGSETS)


@pytest.mark.parametrize(
    ("tagset", "text", "expected"),
    [
        (
            "mystem",
            "S,муж,неод=(вин,ед|им,ед)",
            [f"NOUN Animacy=Inan|Case={c}|Gender=Masc|Number=Sing" for c in ("Acc", "Nom")],
        ),
        (
            "mystem",
            "V,нп=непрош,ед,изъяв,3-л,сов",
            ["VERB Aspect=Perf|Mood=Ind|Number=Sing|Person=3|Tense=Fut|VerbForm=Fin"],
        ),
        (
            "mystem",
            "S,фам,мж,од=пр,мн",
            [
                f"PROPN Animacy=Anim|Case=Loc|Gender={g}|NameType=Sur|Number=Plur"
                for g in ("Masc", "Fem")
            ],
        ),
        ("mystem-latin", "A-NUM=f,sg,gen2", ["ADJ Case=Par|Gender=Fem|Number=Sing|NumType=Ord"]),
        (
            "opencorpora",
            "NOUN,inan,femn sing,ablt",
            ["NOUN Animacy=Inan|Case=Ins|Gender=Fem|Number=Sing"],
        ),
        ("multext", "Ncmsnnl", ["NOUN Animacy=Inan|Case=Loc|Gender=Masc|Number=Sing"]),
        (
            "multext",
            "Vmis-sma-e",
            ["VERB Aspect=Imp|Gender=Masc|Mood=Ind|Number=Sing|Tense=Past|VerbForm=Fin|Voice=Act"],
        ),
        ("multext", "Afcmsnf", ["ADJ Degree=Cmp"]),
        ("multext", "SENT", ["PUNCT _"]),
        (
            "freeling",
            "VDS0FP3N0M00",
            ["VERB Aspect=Imp|Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"],
        ),
        ("freeling", "NCFSAI0000", ["NOUN Animacy=Inan|Case=Acc|Gender=Neut|Number=Sing"]),
        (
            "freeling",
            "VMSMS0FS000",
            ["VERB Aspect=Perf|Gender=Masc|Number=Sing|Tense=Past|VerbForm=Part|Voice=Pass"],
        ),
        (
            "morphorueval",
            "VERB Aspect=Perf|Tense=Notpast|VerbForm=Fin",
            ["VERB Aspect=Perf|Tense=Fut|VerbForm=Fin"],
        ),
    ],
)
def test_decode(tagset, text, expected):
    assert tagsets.convert(text, tagset, "ud") == expected


@pytest.mark.parametrize(
    ("tagset", "expected"),
    {
        "mystem": "S,жен,неод=род,ед",
        "mystem-latin": "S,f,inan=gen,sg",
        "opencorpora": "NOUN,inan,femn sing,gent",
        "multext": "Ncfsgn",
        "freeling": "NCGSFI0000",
    }.items(),
)
def test_encode(tagset, expected):
    assert tagsets.convert("NOUN Animacy=Inan|Case=Gen|Gender=Fem|Number=Sing", "ud", tagset) == [
        expected
    ]


def test_a_lemma_settles_convention():
    assert tagsets.convert("PRON Case=Nom|Number=Plur", "ud", "ud", "который") == [
        "DET Case=Nom|Number=Plur|PronType=Rel"
    ]


@pytest.mark.parametrize("tagset", TAGSETS)
@given(tag=any_tags)
def test_whatever_is_written_can_be_read(tagset, tag):
    assert tagsets.decode(tagsets.encode(tag, tagset), tagset)


@pytest.mark.parametrize("tagset", TAGSETS)
def test_round_trips_keep_the_inflection_of_real_tags(tagset):
    for (
        word
    ) in "стали новой красив читаю прочитаю читали читай прочитанным читая нам двух Москве".split():
        for entry in load_pymorphy().readings(word):
            back = tagsets.decode(tagsets.encode(entry.tag, tagset), tagset)
            kept = slice(1, 4) if tagset == "morphorueval" else slice(None)
            assert ud.core(entry.tag)[kept] in [ud.core(tag)[kept] for tag in back], entry


def test_the_lexicon_is_in_the_shared_tagset():
    assert all(map(ud.decode, shipped_model().lexicon.tags))


def test_every_opencorpora_grammeme_is_mapped_or_dropped():
    import pymorphy3

    assert opencorpora.TABLE.meanings.keys() >= pymorphy3.MorphAnalyzer().TagClass.KNOWN_GRAMMEMES


@pytest.mark.parametrize(
    ("tagset", "text"),
    [
        ("mystem", "S,жен=abc"),
        ("multext", "Nx"),
        ("freeling", "NN"),
        ("opencorpora", "NOUN,xx"),
        ("ud", "NOUN Case=Abl"),
        ("ud", ""),
        ("penn", "NN"),
    ],
)
def test_an_unlisted_grammeme_is_refused(tagset, text):
    with pytest.raises(TagError):
        tagsets.decode(text, tagset)


@pytest.mark.parametrize(
    ("lemma", "tag", "expected"),
    [
        ("Москва", "PROPN Case=Nom singular-only", "NOUN Case=Nom|NumberOnly=Stan"),
        ("бы", "AUX Mood=Cnd", "PART _"),
        (
            "строиться",
            "VERB VerbForm=Fin|Voice=Pass intransitive",
            "VERB Subcat=Intr|VerbForm=Fin|Voice=Mid",
        ),
        ("смеяться", "VERB VerbForm=Part|Voice=Act", "VERB VerbForm=Part|Voice=Act"),
        ("можно", "VERB _", "VERB Predic=Yes"),
        ("Apple", "PROPN Foreign=Yes", "X Foreign=Yes"),
    ],
)
def test_gicr_profile(lemma, tag, expected):
    assert ud.encode(gicr.convert(Analysis(lemma, Tag.parse(tag))).tag) == expected


def test_the_command_converts(cli):
    assert (
        cli("convert", "--from", "multext", "--to", "mystem", "Ncfsgn")[1] == "S,жен,неод=род,ед\n"
    )
    assert "tag 2" in cli("convert", "--from", "multext", "--to", "ud", "Ncfsgn", "?")[2]


def test_spacys_name_for_short_forms_is_understood():
    theirs = Tag.parse("ADJ Gender=Neut|Number=Sing|StyleVariant=Short")
    assert ud.restrict(theirs) == Tag.parse("ADJ Gender=Neut|Number=Sing|Variant=Short")


@given(any_tags)
def test_equal_features_are_equal_however_they_were_made(tag):
    backwards = Feats(dict(reversed(list(tag.feats.items()))))
    copies = [backwards, Feats.parse(str(tag.feats)), pickle.loads(pickle.dumps(tag.feats))]
    assert {tag.feats, *copies} == {tag.feats} and tag.feats == dict(backwards)
    assert tag.feats != tag.but(Extra="Yes").feats

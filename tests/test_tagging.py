import gc
import multiprocessing
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ensemble
from ensemble.engine import shipped_model
from ensemble.formats.conllu import read_conllu
from ensemble.members.network_inputs import word_inputs
from ensemble.members.vocabulary import load_vocabulary
from ensemble.selector.proposals import Proposer
from ensemble.tagsets import fold, ud
from ensemble.training.tabulation import common_forms

PRESETS = ["fast", "default", "accurate"]


@pytest.fixture(scope="module")
def texts(sample):
    return [sentence.text for sentence in read_conllu(sample)]


def find(text, word, **options):
    return next(token for token in ensemble.tag(text, **options) if token.text == word)


@pytest.mark.parametrize("preset", PRESETS)
def test_context_picks_the_analysis(preset):
    token = find("Мост собран из прочной стали.", "стали", preset=preset)
    assert (token.lemma, token.upos, token.feats["Case"]) == ("сталь", "NOUN", "Gen")
    assert token.mystem == "S,жен,неод=род,ед"
    assert (token.start, token.stop) == (23, 28)
    assert 0.5 < token.confidence < 1
    assert "pymorphy" in token.sources
    assert "стать" in [each.lemma for each in token.alternatives]
    assert token.analysis not in token.alternatives
    assert find("Дни стали короче.", "стали", preset=preset).lemma == "стать"


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Я пою в хоре.", "я петь в хор"),
        ("Я плачу за квартиру.", "я платить за квартира"),
        ("Я плачу от боли.", "я плакать от боль"),
        ("Мы ждали Анну Петровну Смирнову!", "мы ждать Анна Петровна Смирнова"),
        ("Он вернулся из США в Санкт-Петербург.", "он вернуться из США в Санкт-Петербург"),
        ("Купил 2 iPhone :) 😀", "купить 2 iPhone"),
        ("У нас нет денег и счастья.", "у мы нет деньги и счастье"),
        ("ЗАКРОЙТЕ ОКНА", "закрыть окно"),
        ("Мы купили тилевизор и халодильник.", "мы купить телевизор и холодильник"),
        ("Сейчас я мою руки.", "сейчас я мыть рука"),
        ("Я нашёл мою шапку.", "я найти мой шапка"),
        ("Я сейчас на берегу.", "я сейчас на берег"),
        ("Мы пригласили Ирину Полевую.", "мы пригласить Ирина Полевая"),
        ("Они спустились с Карпат.", "они спуститься с Карпаты"),
        ("Де́ти пьют мoлoко.", "ребёнок пить молоко"),
    ],
)
def test_lemmatize(text, lemmas):
    assert ensemble.lemmatize(text) == lemmas.split()


def test_two_takes_the_gender_of_its_noun():
    document = ensemble.tag("Нет двух книг и двух столов.")
    assert [t.feats["Gender"] for t in document if t.lemma == "два"] == ["Fem", "Masc"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_guess_never_strips_or_changes_what_the_dictionary_knows(preset):
    token = find("По ветке прыгала рыжая белка.", "белка", preset=preset)
    assert (token.lemma, token.feats["Animacy"], token.feats["Case"]) == ("белка", "Anim", "Nom")
    networks = [each for each in ensemble.Ensemble(preset).members if hasattr(each, "tags")]
    bare = {tag.upos for network in networks for tag in network.tags if not tag.feats}
    assert networks and not bare & {"NOUN", "PROPN", "ADJ", "VERB"}


def test_a_corrected_lemma_shows_in_its_own_document_alone():
    first, second = ensemble.tag_many(["Мама мыла раму.", "Мама мыла раму."])
    first[1].lemma = "мыло"
    assert first.sentences[0][1].lemma == "мыло" and "\tмыло\t" in first.to_conllu()
    assert second[1].lemma == "мыть"


@pytest.mark.parametrize("is_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was(is_on):
    (gc.enable if is_on else gc.disable)()
    try:
        ensemble.tag("Мама мыла раму.")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()


def test_analyze_gives_every_reading():
    ensemble.analyze("стали").clear()  # the caller's own list
    readings = ensemble.analyze("стали")
    assert readings[0].lemma == "стать"
    cases = {each.feats["Case"] for each in readings if each.lemma == "сталь"}
    assert cases == {"Nom", "Gen", "Dat", "Acc", "Loc"}


def test_a_known_word_never_gets_an_invented_lemma():
    draw, vocabulary = random.Random(0), load_vocabulary()
    words = [
        form
        for form in draw.sample(common_forms(100_000), 3000)
        if vocabulary.dictionary.knows(form)
    ]
    attested = {key.partition(" ")[0] for key in shipped_model().lexicon.gold_counts}
    for token in ensemble.tag_tokens(
        [words[at : at + 6] for at in range(0, len(words), 6)], "accurate"
    ):
        allowed = vocabulary.dictionary.lexeme_forms(token.text)
        assert token.upos == "PROPN" or fold(token.lemma) in allowed | attested, token


def test_the_table_of_forms_holds_what_would_be_worked_out():
    model, vocabulary = shipped_model(), load_vocabulary()
    forms = [",", "«", "Кот", "1999", "ул.", "В.", "Apple", "Шёлк"]
    forms += random.Random(0).sample(common_forms(150_000), 2000)
    words = [vocabulary.word(form) for form in forms if model.form_table.find([form])[0] >= 0]
    direct, tabulated = Proposer(model.lexicon), Proposer(model.lexicon, model.form_table)
    assert len(words) > 1500 and [word.text for word in words[:8]] == forms[:8]
    assert [direct.for_word(w.text).rows for w in words] == [
        tabulated.for_word(w.text).rows for w in words
    ]
    rows, shapes, known = model.form_table.find([word.text for word in words])
    assert known.tolist() == [word.known for word in words]
    inputs = model.form_table.word_inputs(rows, shapes)
    for worked_out, stored in zip(word_inputs(words), inputs, strict=True):
        assert (worked_out == stored).all()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sentence_is_the_same_alone_in_a_batch_and_in_any_order(texts, preset):
    texts = [*texts, "Да", "Ёж."]
    alone = [ensemble.tag(text, preset, parse=True) for text in texts]
    assert list(ensemble.tag_many(texts, preset, parse=True)) == alone
    assert list(ensemble.tag_many(texts[::-1] * 30, preset, parse=True)) == alone[::-1] * 30


@given(st.text() | st.text("абвгеёъя ДЖ.-#@1\u0301\ud800", max_size=30))
def test_any_string_is_tagged(text):
    for token in ensemble.tag(text, parse=True):
        assert text[token.start : token.stop] == token.text
        assert token.lemma and token.mystem and token.sources
        assert ud.decode(ud.encode(token.tag)) and 0 <= token.confidence <= 1


@given(st.lists(st.lists(st.text(min_size=1, max_size=5), max_size=4), max_size=3))
def test_given_tokens_are_kept(sentences):
    document = ensemble.tag_tokens(sentences)
    assert [[token.text for token in each] for each in document.sentences] == sentences
    assert all(document.text[token.start : token.stop] == token.text for token in document)


@pytest.mark.parametrize("text", ["а" * 100_000, "а-" * 50_000, "a." * 20_000, "по" * 30 + "шёл"])
def test_huge_words_work(text):
    assert "".join(token.text for token in ensemble.tag(text)) == text


def test_empty_text_gives_an_empty_document():
    assert [len(each) for each in ensemble.tag_many(["", "Да.", " \n", ""])] == [0, 2, 0, 0]
    assert ensemble.tag("").sentences == [] and ensemble.tag("").to_conllu() == ""
    assert ensemble.tag("").to_pandas().empty


def test_tag_many_is_lazy():
    endless = ("Кот спит." for _ in iter(int, 1))
    assert next(ensemble.tag_many(endless)).lemmas() == ["кот", "спать"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ensemble.tag(None), TypeError, "must be a str, not NoneType"),
        (lambda: ensemble.tag("кот".encode()), TypeError, "decode it first"),
        (lambda: ensemble.tag_many("кот"), TypeError, "for one, use tag"),
        (lambda: list(ensemble.tag_many(["кот", 1.0])), TypeError, r"texts\[1\]"),
        (lambda: ensemble.tag_many([], jobs=0), ValueError, "number of processes"),
        (lambda: ensemble.tag_tokens(["Мама", "мыла"]), TypeError, "list of tokens"),
        (lambda: ensemble.tag_tokens([["а"] * 2001]), ValueError, "the limit is 2000"),
        (lambda: ensemble.tag("кот", preset="best"), ValueError, "fast, default, accurate"),
        (lambda: ensemble.analyze("два слова"), ValueError, "one word"),
        (lambda: ensemble.Ensemble(model="nowhere"), ensemble.ModelError, "not a model folder"),
    ],
)
def test_bad_arguments_are_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_yo_is_kept_or_folded():
    assert ensemble.lemmatize("Ежики на льду") == ["ёжик", "на", "лёд"]
    assert ensemble.Ensemble(yo="fold").lemmatize("Ёжики на льду") == ["ежик", "на", "лед"]


def test_a_user_dictionary_wins(tmp_path):
    path = tmp_path / "mine.tsv"
    path.write_text(
        "form\tlemma\ttag\r\nстали\tСталь\tPROPN Case=Gen\r\nПеной\tПен\r\nкот\tкошка\tS,жен=им,ед\r\n",
        encoding="utf-8-sig",
    )
    tagger = ensemble.Ensemble(dictionary=path)
    document = tagger.tag("Кот и дни стали пеной с Пеной.")
    assert document.lemmas() == ["кошка", "и", "день", "Сталь", "пена", "с", "Пен"]
    assert (document[0].feats["Gender"], document[3].upos, document[6].feats["Case"]) == (
        "Fem",
        "PROPN",
        "Ins",
    )
    assert document[3].sources == ("dictionary",)
    assert tagger.analyze("стали")[0].lemma == "Сталь"
    path.write_text("кот\tкот\nпёс\tпёс\tNOUN Case=Abl\n", encoding="utf-8")
    with pytest.raises(ensemble.InputError, match="line 2: unknown feature Case=Abl"):
        ensemble.Ensemble(dictionary=path)


def test_least_confident_come_first(texts):
    document = ensemble.tag(" ".join(texts))
    assert document.least_confident(3)[0].confidence == min(
        t.confidence for t in document if t.is_word
    )


def test_threads_share_an_ensemble(texts):
    tagger = ensemble.Ensemble()
    work = [f"{text} Кузявка{'абвгдежз'[n % 8]}ми." for n, text in enumerate(texts * 8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tagger.tag, work)) == list(map(ensemble.tag, work))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_ensembles_and_documents_cross_processes(texts, method):
    tagger = ensemble.Ensemble(yo="fold")
    expected = list(map(tagger.tag, texts[:4]))
    with multiprocessing.get_context(method).Pool(1) as pool:
        returned = pool.map(tagger.tag, texts[:4])
    assert returned == expected
    assert [t.options for t in returned[2]] == [t.options for t in expected[2]]


def test_a_pickled_document_holds_nothing_of_its_batch():
    first, _ = ensemble.tag_many(["Кот спит.", "Секретный пароль."])
    assert "пароль".encode() not in pickle.dumps(first)


def test_jobs_change_nothing(texts):
    many = texts * 70
    documents = list(ensemble.tag_many(many, jobs=2))
    assert documents == list(ensemble.tag_many(many))
    assert documents[-1][0].options == ensemble.tag(many[-1])[0].options

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensemble.api import load_splitter
from ensemble.members.vocabulary import load_vocabulary
from ensemble.text import splitter

PIECES = [
    "Мама",
    "дом",
    "г",
    "А",
    "т",
    "7",
    "из-за",
    "я-то",
    ".",
    "...",
    "!",
    ",",
    "«",
    "»",
    "(",
    ")",
    "—",
]
PIECES += [
    "-",
    ":)",
    "😀",
    "@",
    "#",
    "a@b.ru",
    "http://x.ru/",
    "\u0301",
    "\u00ad",
    " ",
    " ",
    " ",
    "\n",
    "\r\n",
    "\n\n",
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=60).map("".join))


def sentences(text, **options):
    return [" ".join(words) for words in load_splitter().split(text, **options).sentences()]


@pytest.mark.parametrize(
    "expected",
    [
        "Кот вылез из-под стола .",
        "кто-то|пришёл|на|7-й|этаж",
        "я|-|то знаю",
        "птица|-|тройка",
        "5|-|6 дней",
        "сине-зелёный USB-кабель",
        "А.|С. Пушкин",
        "и т.|д. и т.|п.",
        "3,5 кг за 12.05.2020",
        "100|км",
        "привет|😀|как дела|:)",
        "👨‍👩‍👧 семья",
        "пиши на ivan.p@mail.ru|, @ivan или #море|#солнце",
        "(|https://example.com/a?b=1|)|.",
        "кни́гу пере\u00adнос",
    ],
)
def test_tokens(expected):
    text = expected.replace("|", "" if expected.count(" ") else " ")
    assert load_splitter().split(text).words == expected.replace("|", " ").split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Он ушёл.", "Она осталась!", "Почему?"],
        ["дождь кончился.", "птицы запели."],
        ["Он живёт на ул. Мира, в д. 5."],
        ["Это было в 1812 г.", "Москва горела."],
        ["Стихи написал А. С. Пушкин."],
        ["Отметьте точку Б.", "Проведите прямую."],
        ["«Стой!» — крикнул он.", "Все замерли."],
        ["Он сказал: «Иди домой».", "Я пошёл."],
        ["Как красиво 😍", "Хочу туда!"],
        ["1. Купить хлеб.", "2. Вернуться."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == [
        sentences(each, one_per_line=True)[0] for each in expected
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_a_blank_line_ends_a_sentence(newline):
    text = f"Мама мыла{newline}раму{newline} {newline}папа спал"
    assert sentences(text) == ["Мама мыла раму", "папа спал"]
    assert sentences(text, one_per_line=True) == ["Мама мыла", "раму", "папа спал"]


@given(texts)
def test_offsets_are_exact_and_no_letter_is_lost(text):
    _, words, starts, ends = load_splitter().split(text)
    assert [
        text[start : start + len(word)] for word, start in zip(words, starts, strict=True)
    ] == words
    assert starts == sorted(set(starts))
    assert ends == sorted(set(ends)) and ends[-1:] == [len(words)][: len(words)]
    assert list(filter(str.isalnum, "".join(words))) == list(filter(str.isalnum, text))


@given(texts, st.integers(1, 9), st.booleans())
def test_a_stream_splits_as_the_whole_does(text, size, one_per_line):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitter, "_LONGEST_WAIT", 20)
        blocks = [text[start : start + size] for start in range(0, len(text), size)]
        pieces = list(load_splitter().stream(blocks, one_per_line=one_per_line))
    assert "".join(piece.text for piece in pieces) == text
    whole = load_splitter().split(text, one_per_line=one_per_line)
    assert [words for piece in pieces for words in piece.sentences()] == whole.sentences()


def test_a_line_without_punctuation_is_cut():
    assert list(map(len, load_splitter().split("слово " * 2500).sentences())) == [1000, 1000, 500]


@pytest.mark.parametrize(
    ("token", "spelling"),
    [
        ("ДОРОГА", "дорога"),
        ("доро́га", "дорога"),
        ("маи\u0306ка", "майка"),
        ("доро\u00adга", "дорога"),
        ("до\u200bрога", "дорога"),
        ("дopoгa", "дорога"),
        ("нееет", "нет"),
        ("гдето", "где-то"),
        ("хлѣбъ", "хлеб"),
        ("новаго", "нового"),
        ("Wi-Fi", "wi-fi"),
    ],
)
def test_the_copy_that_is_looked_up(token, spelling):
    assert load_vocabulary().word(token).spelling == spelling

import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ensemble
from ensemble.coreference import clustering, scoring
from ensemble.coreference.pairs import Pairs
from ensemble.coreference.readers import read_coreference
from ensemble.coreference.resolver import CLUSTERINGS

STORY = (
    "Анна Смирнова купила новый дом. Она давно мечтала о нём. Смирнова перевезла туда своих собак."
)
chainings = st.dictionaries(st.integers(0, 12), st.integers(0, 3), min_size=6).map(
    lambda chain_of: [
        {m for m in chain_of if chain_of[m] == chain} for chain in set(chain_of.values())
    ]
)


def chains(text, **options):
    return [[mention.text for mention in chain] for chain in ensemble.coref(text, **options).chains]


def test_names_and_pronouns():
    assert chains(STORY) == [["Анна Смирнова", "Она", "Смирнова", "своих"], ["новый дом", "нём"]]
    assert all(
        STORY[m.start : m.stop] == m.text for chain in ensemble.coref(STORY).chains for m in chain
    )


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Вот книга, которую я искал.", {"книга", "которую"}),
        ("В своей речи министр похвалил учителей.", {"своей", "министр"}),
        ("— Я устала, — сказала Ольга.\n— А я нет, — ответил Пётр.", {"Я", "Ольга"}),
    ],
)
def test_links(text, pair):
    assert any(pair <= set(chain) for chain in chains(text))


@pytest.mark.parametrize("method", CLUSTERINGS)
def test_every_clustering_finds_the_plain_link(method):
    assert {"Анна Смирнова", "Смирнова"} <= set(chains(STORY, clustering=method)[0])


@given(
    st.text()
    | st.lists(st.sampled_from("он я — « » , . \n дом себя сказал :".split(" "))).map(" ".join)
)
def test_any_text_works(text):
    assert all(len(chain) > 1 for chain in chains(text))


@pytest.mark.parametrize("text", ["", "Светает.", "Кот."])
def test_no_mentions_no_chains(text):
    assert chains(text) == []


def test_confident_negatives_block_easy_first():
    pairs = Pairs(np.array([1, 2, 3, 3, 3]), np.array([0, 1, 2, 1, 0]))
    confidences = np.array([0.9, 0.9, 0.6, 0.01, 0.01])
    assert len(set(clustering.easy_first(4, pairs, confidences, 0.5))) == 2
    assert len(set(clustering.all_positive(4, pairs, confidences, 0.5))) == 1


@given(chainings, chainings)
def test_scores_equal_published_scorers(gold, predicted):
    from corefeval import Document, Scorer
    from scorch import scores

    ours = scoring.rates(scoring.tally(gold, predicted, singletons=True))
    for name, measure in {
        "MUC": scores.muc,
        "B3": scores.b_cubed,
        "CEAFe": scores.ceaf_e,
        "CEAFm": scores.ceaf_m,
    }.items():
        recall, precision, _ = measure(gold, predicted)
        assert [ours[name]["recall"], ours[name]["precision"]] == pytest.approx(
            [100 * recall, 100 * precision]
        )
    scorer = Scorer()  # which leaves singletons out
    gold, predicted = ([chain for chain in side if len(chain) > 1] for side in (gold, predicted))
    ours = scoring.rates(scoring.tally(gold, predicted))
    sides = [[[(m, m) for m in chain] for chain in side] for side in (predicted, gold)]
    scorer.update(Document(*sides))
    assert ours["LEA"]["f1"] == pytest.approx(
        100 * scorer.detailed_score("", "", False)[1]["lea"]["f1"]
    )


@pytest.mark.parametrize("name", ["out.json", "out.conllu"])
def test_what_is_written_reads_back_and_scores_full(cli, name):
    Path("story.txt").write_text(STORY, "utf-8")
    cli("coref", "story.txt", "-o", name)
    (read,) = read_coreference(Path(name)).texts
    assert (read.text, read.chains) == (STORY, ensemble.coref(STORY).chains)
    assert cli("coref-evaluate", name, name, "--match", "exact")[1].count("100.00") == 21


def test_html_keeps_text_as_text(cli):
    Path("story.txt").write_text(STORY + " <script>", "utf-8")
    page = cli("coref", "story.txt", "--to", "html")[1]
    assert page.count("<mark") == page.count("</mark>") >= 6 and "<script>" not in page


def test_misaligned_gold_is_reported(tmp_path):
    (tmp_path / "rucoref_texts").mkdir()
    (tmp_path / "rucoref_texts" / "a.txt").write_bytes("Кот спит.\r\nОн устал.".encode("utf-8-sig"))
    (tmp_path / "Documents.txt").write_text("doc_id\tpath\n1\ta.txt\n")
    rows = [
        "doc_id variant chain_id shift length content",
        "1 1 5 0 3 Кот",
        "1 1 5 11 2 Он",
        "1 1 5 2 4 спит",
    ]
    (tmp_path / "Groups.txt").write_text("\n".join(rows).replace(" ", "\t"), "utf-8")
    (text,), problems = read_coreference(tmp_path)
    assert [mention.text for mention in text.chains[0]] == ["Кот", "Он"]
    assert problems == ["text 1: 1 mentions are not at their offsets"]


def test_training_on_own_gold(cli):
    draw, lines = random.Random(0), []
    for _ in range(120):
        woman, man = draw.choice(["Анна", "Ольга", "Ирина"]), draw.choice(["Иван", "Олег", "Борис"])
        ending = draw.sample(["Она пела.", "Он читал."], 2)
        text = f"{woman} и {man} вошли в дом. {' '.join(ending)}"
        pairs = [(woman, "Она"), (man, "Он ")]
        entities = [
            [[text.index(w), text.index(w) + len(w.strip())] for w in pair] for pair in pairs
        ]
        lines.append(json.dumps({"text": text, "entities": entities}))
    Path("gold.json").write_text("\n".join(lines))
    assert cli("coref-train", "gold.json", "-o", "model")[0] == 0
    assert chains("Мария и Пётр вошли в сад. Он спал. Она шила.", model="model") == [
        ["Мария", "Она"],
        ["Пётр", "Он"],
    ]

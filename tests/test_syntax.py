from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ensemble
from ensemble.syntax.trees import are_trees, best_tree
from tests.patterns import corpus


def is_tree(heads):
    """Heads count from 1, with 0 for the root."""
    reached = {0}
    while more := {n for n, head in enumerate(heads, 1) if head in reached} - reached:
        reached |= more
    return heads.count(0) == 1 and len(reached) == len(heads) + 1


@given(st.integers(1, 5), st.integers(0, 10_000))
def test_the_tree_is_the_best_of_all(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size, size))
    choices = np.array(list(product(range(size), repeat=size)))
    valid = [
        is_tree([0 if h == n else h + 1 for n, h in enumerate(each)]) for each in choices.tolist()
    ]
    assert are_trees(choices).tolist() == valid
    best = choices[valid][scores[np.arange(size), choices[valid]].sum(1).argmax()]
    assert best_tree(scores).tolist() == best.tolist()


def test_relations():
    tree = [(t.head, t.deprel) for t in ensemble.tag("Старый кот поймал мышь в саду.", parse=True)]
    assert tree == [
        (2, "amod"),
        (3, "nsubj"),
        (0, "root"),
        (3, "obj"),
        (6, "case"),
        (3, "obl"),
        (3, "punct"),
    ]


def test_a_tree_may_be_non_projective():
    heads = [token.head for token in ensemble.tag("Книгу он начал читать вчера.", parse=True)]
    assert heads[:4] == [4, 3, 0, 3]


@pytest.mark.parametrize("size", [1, 2, 40, 1000])
def test_any_sentence_gets_a_tree(size):
    words = np.random.default_rng(size).choice("кот спит и , на который большой . да".split(), size)
    document = ensemble.tag_tokens([words.tolist()], parse=True)
    assert is_tree([token.head for token in document])
    assert all((token.deprel == "root") == (token.head == 0) for token in document)


def test_parsing_changes_no_tag():
    text = "Стекло разбил мальчик."
    assert [t.analysis for t in ensemble.tag(text, parse=True)] == [
        t.analysis for t in ensemble.tag(text)
    ]
    assert ensemble.tag(text)[0].head is None


def test_punctuation_and_only_it_has_the_relation_punct():
    for token in ensemble.tag("Кот (да-да) спит... :) — 5 % !", parse=True):
        assert (token.deprel == "punct") == (token.upos == "PUNCT"), token


def test_the_parser_learns_a_treebank_of_the_users(cli):
    pytest.importorskip("torch")
    # In this treebank the last noun depends on the object, which the shipped parser denies.
    Path("mine.conllu").write_text(corpus(300).replace("\t3\tobl", "\t4\tacl"), "utf-8")
    status, output, _ = cli("train-parser", "mine.conllu", "-o", "model")
    shipped, tuned = (float(line.split()[-1]) for line in output.splitlines()[-2:])
    assert status == 0 and shipped < 90 < tuned
    text = "Холодный ветер задел дверь возле стали."
    document = ensemble.Ensemble(model="model").tag(text, parse=True)
    assert (document[5].head, document[5].deprel) == (4, "acl")
    assert [t.analysis for t in document] == [t.analysis for t in ensemble.tag(text)]


@pytest.mark.parametrize(
    ("treebank", "message"),
    [
        (corpus(5), "too few trees: 5 sentences"),
        (corpus(30).replace("nsubj", "предик"), "line 1: 'предик' is no relation"),
    ],
    ids=["short", "not UD"],
)
def test_an_unfit_treebank_is_refused(cli, treebank, message):
    pytest.importorskip("torch")
    Path("mine.conllu").write_text(treebank, "utf-8")
    status, _, errors = cli("train-parser", "mine.conllu", "-o", "model")
    assert status == 1 and message in errors and not Path("model").exists()

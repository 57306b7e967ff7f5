"""Folders that earlier releases wrote, from made-up gold, with the answers that they gave then."""

import re
import shutil
from pathlib import Path

import pytest

import ensemble
from ensemble.engine import shipped_member, shipped_model
from ensemble.selector.evidence import Effort, Panel


@pytest.fixture(
    params=sorted(Path(__file__).with_name("stored").glob("*.zip")), ids=lambda path: path.stem
)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def test_a_tagging_model_answers_as_it_did(stored):
    answers = (stored / "answers.conllu").read_text("utf-8")
    text = " ".join(re.findall("# text = (.*)", answers))
    tagger = ensemble.Ensemble(model=stored / "tagging")
    assert tagger.tag(text).to_conllu() == answers
    assert [token.head for token in tagger.tag(text, parse=True)[:7]] == [2, 3, 0, 3, 6, 3, 3]


def test_a_coreference_model_still_resolves(stored):
    result = ensemble.coref("Мария и Пётр вошли в сад. Он спал. Она шила.", model=stored / "coref")
    chains = [[mention.text for mention in chain] for chain in result.chains]
    assert chains == [["Мария", "Она"], ["Пётр", "Он"]]


def test_an_earlier_preset_consults_a_voter_only_on_words_in_doubt():
    model, members = shipped_model(), ["pymorphy", "network", "natasha"]
    panel = Panel(list(map(shipped_member, members)), model.lexicon, model.senses, Effort(6, 0.98))
    evidence = panel.examine([["Стали", "."], ["Мы", "живём", "в", "большом", "городе", "."]])
    was_asked = evidence.votes["natasha"][:, 0] >= 0
    assert set(evidence.candidates.tokens[was_asked]) == {0}

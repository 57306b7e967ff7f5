import json
import shutil

import numpy as np
import pytest

import ensemble
from ensemble.formats.gold import in_shared_tags, read_labelled
from ensemble.members.vocabulary import load_vocabulary
from ensemble.syntax.relations import RELATIONS
from ensemble.tagsets import Analysis, Tag
from ensemble.training import labels
from ensemble.training.examples import build_examples
from ensemble.training.inversions import inverted
from ensemble.training.overlap import HeldOut
from ensemble.training.refit import train
from tests.test_members import ANSWERS, install_replay

TEXT = "Холодный ветер задел дверь возле стали."
LEMMAS = "холодный ветер задеть дверь возле сталь".split()


@pytest.fixture(scope="module", autouse=True)
def small_table():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ensemble.training.refit._TABULATED_FORMS", 200)
        yield


@pytest.fixture(scope="module")
def trained(made_up_gold, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "own"
    return folder, train([made_up_gold], ["pymorphy,hmm,window"], folder)


def test_a_selector_without_the_network_beats_the_dictionary(trained):
    folder, result = trained
    assert result.scores["full"]["selector"] > 95 > result.scores["full"]["pymorphy"]
    assert ensemble.Ensemble(model=folder).lemmatize(TEXT) == LEMMAS
    assert "hmm" in ensemble.Ensemble(model=folder).tag(TEXT)[1].sources


def test_sentences_that_a_model_saw_are_left_out(trained, made_up_gold, cli, monkeypatch):
    status, _, errors = cli("compare", made_up_gold, "--model", trained[0], "-o", "report")
    assert status == 1 and "trained on all 400 sentences" in errors
    seen = ensemble.Ensemble(model=trained[0]).model.training_sentences()
    monkeypatch.setattr("ensemble.model.Model.training_sentences", lambda _: seen)
    status, _, errors = cli("train", made_up_gold, "--members", "pymorphy,network", "-o", "model")
    assert status == 1 and "leaving out 400 sentences" in errors


def test_an_outside_member_is_needed_again(made_up_gold, tmp_path, monkeypatch, cli):
    with monkeypatch.context() as patch:
        install_replay(tmp_path, "mystem", ANSWERS["mystem"], patch)
        status, output, _ = cli("train", made_up_gold, "--members", "network,mystem", "-o", "model")
        assert status == 0 and "selector" in output and "left out 0" in output
        assert "mystem" in ensemble.Ensemble(model="model").tag(TEXT)[5].sources
    monkeypatch.setenv("MYSTEM_BIN", "absent")
    with pytest.raises(ensemble.MemberError, match=r"needs its member mystem.*--install mystem"):
        ensemble.Ensemble(model="model")


def test_a_model_runs_no_command_unless_the_user_names_it(made_up_gold, tmp_path, monkeypatch):
    spec = "mine=" + install_replay(tmp_path, "command", ANSWERS["command"], monkeypatch)
    train([made_up_gold], ["pymorphy", spec], tmp_path / "model")
    with pytest.raises(ensemble.ModelError, match="Pass: --members 'mine=command:"):
        ensemble.Ensemble(model=tmp_path / "model")
    assert (
        ensemble.Ensemble(model=tmp_path / "model", members=[spec]).lemmatize(TEXT)[-1] == "сталь"
    )


def test_a_folder_with_other_files_is_not_replaced(made_up_gold, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(ensemble.InputError, match=r"thesis\.txt is no part of a model"):
        train([made_up_gold], ["pymorphy"], tmp_path)


@pytest.mark.parametrize(
    "name",
    ["manifest.json", "lexicon.json.gz", "selectors/default.onnx", "members/hmm/counts.json.gz"],
)
def test_a_damaged_model_names_its_file(trained, tmp_path, name):
    folder = shutil.copytree(trained[0], tmp_path / "copy")
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(ensemble.ModelError, match=f"{name} is damaged"):
        ensemble.Ensemble(model=folder)


def test_a_newer_format_asks_for_an_upgrade(trained, tmp_path):
    manifest = json.loads((trained[0] / "manifest.json").read_bytes())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(ensemble.ModelError, match="Upgrade"):
        ensemble.Ensemble(model=tmp_path)


def test_test_sentences_are_recognised_when_respelled_or_recut():
    held_out = HeldOut(["Всё утро шёл мелкий дождь , и никто не вышел из дома .".split()])
    assert held_out.matches("все утро шел мелкий дождь".split())
    assert held_out.matches(
        "Вчера было так : шёл мелкий дождь и никто не спал до самой поздней ночи".split()
    )
    assert not held_out.matches("Всё утро светило солнце , и никто не спал .".split())


def test_another_convention_is_harmonised():
    gold = Analysis("который", Tag.parse("PRON Animacy=Inan|Case=Gen|Gender=Fem|Number=Sing"))
    label = labels.harmonise(load_vocabulary().word("которой"), gold, "ud")
    assert str(label.analysis.tag) == "DET Case=Gen|Gender=Fem|Number=Sing|PronType=Rel"
    unlabelled = labels.harmonise(
        load_vocabulary().word("Гринвуд"), Analysis("", Tag("X")), "opencorpora"
    )
    assert unlabelled.allowed == labels.ANYTHING


GOLD_FILES = {
    "rnc.xhtml": """<?xml version="1.0" encoding="windows-1251"?><html><body><p><se>
        <w><ana lex="кот" gr="S,m,anim=sg,nom"></ana>К`от</w>
        <w><ana lex="спать" gr="V,ipf,intr,act=sg,praes,3p,indic"/>спит</w>.</se></p></body></html>""".encode(
        "cp1251"
    ),
    "opencorpora.xml": """<annotation><text><sentence><tokens>
        <token text="Кот"><tfr><v><l t="кот"><g v="NOUN"/><g v="anim"/><g v="masc"/><g v="sing"/><g v="nomn"/></l></v></tfr></token>
        <token text="спит"><tfr><v><l t="сплю"><g v="VERB"/><g v="impf"/><g v="sing"/><g v="3per"/><g v="pres"/><g v="indc"/></l></v></tfr></token>
        <token text="."><tfr><v><l t="."><g v="PNCT"/></l></v></tfr></token></tokens></sentence></text></annotation>""".encode(),
    "task.txt": "1\tКот\tкот\tNOUN\tCase=Nom|Gender=Masc|Number=Sing\r\n"
    "2\tспит\tспать\tVERB\tAspect=Imp|Mood=Ind|Tense=Notpast|VerbForm=Fin\r\n3\t.\t.\tPUNCT\t_\r\n".encode(
        "utf-8-sig"
    ),
}


@pytest.mark.parametrize("name", GOLD_FILES)
def test_gold_readers(tmp_path, name):
    (tmp_path / name).write_bytes(GOLD_FILES[name])
    (sentence,) = map(in_shared_tags, read_labelled(tmp_path / name))
    cat, sleeps, stop = sentence.analyses
    assert sentence.words == ["Кот", "спит", "."]
    assert (cat.feats["Case"], sleeps.lemma, sleeps.feats["Tense"], stop.upos) == (
        "Nom",
        "спать",
        "Pres",
        "PUNCT",
    )


@pytest.mark.parametrize("seed", range(5))
def test_an_inverted_sentence_keeps_its_tree_and_its_labels(made_up_gold, seed):
    examples = build_examples((each, "taiga") for each in read_labelled(made_up_gold))
    numbers = np.arange(len(examples.tokens))
    changed = inverted(examples._replace(beliefs=numbers), 1, seed)

    def heads(each):
        return each.tokens[:, 2] + each.starts().repeat(each.lengths)

    origins = changed.beliefs
    assert (origins[heads(changed)] == heads(examples)[origins]).all()
    assert (changed.tokens[:, [0, 1, 3]] == examples.tokens[origins][:, [0, 1, 3]]).all()
    dropped = np.setdiff1d(numbers, origins)
    assert {RELATIONS[each] for each in examples.tokens[dropped, 3]} == {"punct"}
    assert (np.diff(origins) < 0).any()

"""One contract for every member. Outside programs are stood in for by a process that replays."""

import importlib.util
import inspect
import json
import shlex
import sys
import types
from pathlib import Path

import pytest

import ensemble
from ensemble.adapters import MemberError, Reading
from ensemble.engine import shipped_member
from ensemble.formats.conllu import read_conllu
from ensemble.members import registry
from ensemble.tagsets import ud

REPLAY = Path(__file__).parent / "fakes" / "replay.py"
SENTENCE = ["ветер", "задел", "колесо", "возле", "стали", "."]
ODD = [["<b>", "два слова", "😀", "x" * 300, "7-й"], [], ["Да"]]
STEEL = "Animacy=Inan|Case=Gen|Gender=Fem|Number=Sing"
ANSWERS = {
    "mystem": {
        "стали": [{"lex": "сталь", "wt": 0, "gr": "S,жен,неод=(род,ед|им,мн)"}],
        "задел": [{"lex": "задевать", "wt": 1, "gr": "V,пе=прош,ед,изъяв,муж,сов"}],
        "зашерил": [{"lex": "зашеривать", "qual": "bastard", "gr": "V,пе=прош,ед,изъяв,муж,сов"}],
        "три": [{"lex": "три", "gr": "NUM=им"}],
    },
    "treetagger": {
        "стали": ["Ncfsgn", "сталь"],
        ".": ["SENT", "."],
        "😀": ["Vmis-sma-e", "<unknown>"],
    },
    "freeling": {
        "стали": ["сталь", "NCGSFI0000"],
        "задел": ["задевать", "VDSMS0F0M00"],
        ".": [".", "Fp"],
    },
    "command": {"стали": ["сталь", "NOUN", STEEL]},
}
PROGRAMS = list(ANSWERS)


def install_replay(folder, protocol, answers, monkeypatch):
    """Put a stand-in where the adapter looks for its program, and give the member's spec."""
    (folder / "answers.json").write_text(json.dumps(answers))
    command = shlex.join([sys.executable, str(REPLAY), protocol, str(folder / "answers.json")])
    program = folder / "bin" / "tree-tagger"
    for path, content in {
        program: f'#!/bin/sh\n{command} "$@"\n',
        folder / "lib" / "russian.par": "",
    }.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(content)
    program.chmod(0o755)
    places = {"MYSTEM_BIN": program, "FREELING_BIN": program, "TREETAGGER_HOME": folder}
    for name, value in places.items():
        monkeypatch.setenv(name, str(value))
    return f"command:{command}" if protocol == "command" else protocol


def start(spec):
    return registry.start_member(registry.Spec.parse(spec))


def stanza_stand_in():
    def word(text):
        steel = text == "стали"
        return types.SimpleNamespace(
            text=text, lemma="сталь" if steel else text, upos="NOUN", feats=STEEL if steel else None
        )

    def pipeline(sentences):
        return types.SimpleNamespace(
            sentences=[types.SimpleNamespace(words=list(map(word, s))) for s in sentences]
        )

    return types.SimpleNamespace(Pipeline=lambda *_, **__: pipeline, __version__="0")


@pytest.fixture(scope="module")
def udpipe_model(made_up_gold, tmp_path_factory):
    udpipe = pytest.importorskip("ufal.udpipe")
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(made_up_gold.read_text(encoding="utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    options = ("none", "iterations=3", "iterations=1;hidden_layer=20")
    path = tmp_path_factory.mktemp("udpipe") / "small.udpipe"
    path.write_bytes(
        udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    )
    return path


@pytest.fixture
def member(request, tmp_path, monkeypatch, made_up_gold):
    name = request.param
    if name in PROGRAMS:
        return start(install_replay(tmp_path, name, ANSWERS[name], monkeypatch))
    if name in registry.NETWORKS:
        return shipped_member(name)
    if name in registry.TRAINABLE:
        files = registry.fit_member(name, read_conllu(made_up_gold))
        return registry.start_member(registry.Spec.parse(name), files)
    if name == "file":
        (tmp_path / "old.conllu").write_text(
            ensemble.tag_tokens([SENTENCE, *ODD]).to_conllu(), "utf-8"
        )
        return start(f"file:{tmp_path / 'old.conllu'}")
    if name == "udpipe":
        return start(f"udpipe:{request.getfixturevalue('udpipe_model')}")
    if name == "stanza":
        monkeypatch.setitem(sys.modules, "stanza", stanza_stand_in())
    if name == "pymorphy2":  # the one function that keeps it from starting
        monkeypatch.setattr(
            inspect, "getargspec", lambda f: inspect.getfullargspec(f)[:4], raising=False
        )
    try:
        return start(name.removeprefix("live-"))
    except MemberError as error:
        if name.startswith("live-"):
            pytest.skip(str(error))
        raise


@pytest.mark.parametrize(
    "member",
    [
        *["pymorphy", "pymorphy2", "natasha", "udpipe", "stanza", "file", *PROGRAMS],
        *registry.NETWORKS,
        *registry.TRAINABLE,
        *(f"live-{name}" for name in ("spacy", "mystem", "treetagger", "freeling", "stanza")),
    ],
    indirect=True,
)
def test_contract(member):
    assert member.name and member.version
    batch = [ODD[0], SENTENCE, *ODD[1:]]
    answer = member.tag(batch)
    assert list(map(len, answer)) == list(map(len, batch))
    for reading in (each for sentence in answer for token in sentence for each in token):
        assert isinstance(reading, Reading) and 0 <= reading.score <= 1
        assert ud.decode(ud.encode(reading.tag))
    steel = [each for each in answer[1][4] if each.tag.feats.get("Case") == "Gen"]
    assert steel and steel[0].lemma in ("сталь", "") and steel[0].tag.upos == "NOUN"
    alone = member.tag([SENTENCE])[0]
    assert [[each.analysis for each in token] for token in alone] == [
        [each.analysis for each in token] for token in answer[1]
    ]
    assert list(member.tag([])) == []


@pytest.mark.parametrize("member", PROGRAMS, indirect=True)
@pytest.mark.parametrize(
    ("fault", "message"),
    [("hang", "no answer in"), ("die", "out of memory"), ("garble", "returned")],
)
def test_a_failure_names_the_member_and_the_next_call_works(member, monkeypatch, fault, message):
    with monkeypatch.context() as patch:
        patch.setenv("REPLAY_FAULT", fault)
        patch.setenv("ENSEMBLE_TIMEOUT", "0.5" if fault == "hang" else "60")
        with pytest.raises(MemberError, match=f"^{member.name}: .*{message}"):
            member.tag([SENTENCE])
    assert member.tag([SENTENCE])[0][4][0].lemma == "сталь"


@pytest.mark.parametrize("member", ["mystem", "freeling"], indirect=True)
def test_a_perfective_keeps_its_aspect(member):
    assert member.tag([SENTENCE])[0][1][0].lemma == "задеть"


@pytest.mark.parametrize("member", ["mystem"], indirect=True)
def test_mystem_expands_withholds_and_abstains(member):
    steel, new_verb, compound = member.tag([["стали", "зашерил", "две-три"]])[0]
    assert [(each.tag.feats["Case"], each.score) for each in steel] == [("Gen", 0.5), ("Nom", 0.5)]
    assert new_verb[0].lemma == "" and compound == []


@pytest.mark.parametrize("member", ["udpipe", "natasha", "file"], indirect=True)
def test_parsing_members(member):
    trees = member.parse([SENTENCE])
    assert trees is None if member.name == "file" else len(trees[0].heads) == len(SENTENCE)


def test_pymorphy2_points_to_its_successor(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymorphy2", None)
    with pytest.raises(MemberError, match="pymorphy3"):
        start("pymorphy2")


def test_members_lists_everything_and_downloads_only_when_told(cli, monkeypatch):
    pymystem3, downloads = pytest.importorskip("pymystem3.mystem"), []
    monkeypatch.setattr(pymystem3, "install", lambda: downloads.append(1))
    monkeypatch.setitem(sys.modules, "spacy", None)
    lines = cli("members")[1].splitlines()
    assert {line.split()[0] for line in lines if line} >= set(registry.kinds())
    assert "pip install spacy" in next(line for line in lines if line.startswith("spacy"))
    assert not downloads
    assert "yandex.ru/legal/mystem" in cli("members", "--install", "mystem")[1] and downloads


def test_the_plug_in_of_the_docs(tmp_path, monkeypatch):
    page = (Path(__file__).parent.parent / "docs" / "members.md").read_text(encoding="utf-8")
    code = next(block for block in page.split("```python\n") if "class Diminutives" in block)
    (tmp_path / "diminutives.py").write_text(code.partition("```")[0], encoding="utf-8")
    (info := tmp_path / "diminutives-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: diminutives\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[ru_ensemble.members]\ndiminutives = diminutives:Diminutives\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    importlib.invalidate_caches()
    assert start("diminutives").tag([["котик", "спит"]])[0][0][0].lemma == "котик"

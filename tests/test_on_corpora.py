"""Checks against the public corpora and recordings. The floors guard against regressions."""

import csv
import json
import runpy
import tarfile

import pytest

import ensemble
from ensemble import tagsets
from ensemble.comparison.compare import compare
from ensemble.coreference import scoring, training
from ensemble.coreference.readers import read_coreference
from ensemble.coreference.resolver import shipped_resolver
from ensemble.evaluation import evaluate
from ensemble.formats.gold import read_labelled
from ensemble.tagsets import Feats, fold
from experiments import corpora
from tests.test_members import install_replay, start

pytestmark = pytest.mark.corpus


def beside(data, name):
    return data.parent / name if (data.parent / name).exists() else pytest.skip(f"no {name}")


@pytest.mark.parametrize(
    ("treebank", "full", "las"), [("taiga", 94, 81), ("gsd", 93.5, 87), ("poetry", 93.5, 83)]
)
def test_accuracy(data, cli, treebank, full, las):
    gold = corpora.test_file(data, treebank)
    cli("tag", gold, "--parse", "-o", "out.conllu")
    scores = evaluate(gold, "out.conllu")["accuracy"]
    assert scores["full"] > full and scores["las"] > las


def test_neutral_equals_the_yardstick(data, cli, tmp_path):
    yardstick, gold = (
        runpy.run_path(str(beside(data, "tools/score.py"))),
        corpora.test_file(data, "gsd"),
    )
    cli("tag", gold, "--parse", "-o", "out.conllu")
    theirs = yardstick["score"](
        *(yardstick["rows"](path.read_text("utf-8")) for path in (gold, tmp_path / "out.conllu"))
    )
    assert evaluate(gold, "out.conllu")["accuracy"].to_dict() == pytest.approx(theirs)


def test_the_selector_beats_its_members_and_their_vote(data):
    comparison = compare([corpora.test_file(data, name) for name in corpora.TREEBANKS], parse=False)
    errors = comparison.table("full", "accuracy")["errors"]
    assert comparison.left_out == 0
    assert errors["ensemble"] < 0.88 * errors[["pymorphy", "network-medium", "natasha"]].min()
    assert errors["ensemble"] < errors["majority vote"]


def test_hard_cases(data):
    with beside(data, "hard-cases.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = sum(
        any(
            token.text == case["target"]
            and fold(case["lemma"]) in ("", fold(token.lemma))
            and case["upos"] in ("", token.upos)
            and Feats.parse(case["feats"] or "").items() <= token.feats.items()
            for token in ensemble.tag(case["input"])
        )
        for case in cases
    )
    assert right >= 0.9 * len(cases)


def test_every_recorded_tag_decodes(data):
    recorded = beside(data, f"{data.name}/recorded")
    with tarfile.open(data / "rucor/rucor-2015.tar.xz") as archive:
        table = next(
            archive.extractfile(each) for each in archive if each.name.endswith("Tokens.txt")
        )
        in_rucor = {
            line.rstrip().split("\t")[-1] for line in table.read().decode().split("\n")[1:-1]
        }
    items = [
        item for path in recorded.glob("mystem/*.json") for item in json.loads(path.read_bytes())
    ]
    tags = {
        "multext": in_rucor | set((recorded / "treetagger/tags.txt").read_text().split()),
        "freeling": (recorded / "freeling/tags.txt").read_text().split(),
        "mystem": {each["gr"] for item in items for each in item.get("analysis", [])},
    }
    assert all(tagsets.decode(tag, name) for name in tags for tag in tags[name])


def test_mystem_lemmas_agree_with_ours_on_the_recordings(data, tmp_path, monkeypatch):
    same = []
    for path in beside(data, f"{data.name}/recorded").glob("mystem/*.json"):
        items = json.loads(path.read_bytes())
        document = ensemble.tag("".join(item["text"] for item in items))
        member = start(install_replay(tmp_path, "mystem", [items], monkeypatch))
        (answer,) = member.tag([[token.text for token in document]])
        pairs = zip(document, answer, strict=True)
        same += [
            fold(token.lemma) == fold(each[0].lemma)
            for token, each in pairs
            if each and each[0].lemma
        ]
    print(f"{sum(same)} of {len(same)}")
    assert len(same) > 4000 and sum(same) / len(same) >= 0.93


def test_opencorpora_xml_is_read(data):
    gold = read_labelled(
        beside(data, f"{data.name}/opencorpora/annot.opcorpora.no_ambig_strict.xml.bz2")
    )
    verbs = [
        each for sentence in gold for each in sentence.analyses if each and "VerbForm" in each.feats
    ]
    assert len(verbs) > 5000 and all(
        each.lemma.removesuffix("ся").removesuffix("сь").endswith(("ть", "ти", "чь"))
        for each in verbs[:500]
    )


def test_coreference(data):
    texts = training.parsed(corpora.rucor(data)[1], ensemble.Ensemble())
    guesses = (
        training.spans_of(text.forest, shipped_resolver().resolve(text.forest.document))
        for text in texts
    )
    assert scoring.score((*text, guess) for text, guess in zip(texts, guesses))["f1"]["CoNLL"] > 55
    assert (
        len(read_coreference(beside(data, f"{data.name}/rucor/ru_rucor-corefud-dev.conllu")).texts)
        == 18
    )

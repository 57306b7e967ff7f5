"""`make compare`, `make morphorueval` and `make three-taggers`: the figures on test files."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import razdel

from ensemble import Ensemble
from ensemble.api import load_splitter
from ensemble.comparison.compare import compare, start_members
from ensemble.comparison.runs import Run, run_ensemble, run_member
from ensemble.evaluation import evaluate, neutral
from ensemble.evaluation.rates import percent
from ensemble.formats.gold import read_gold, read_labelled
from ensemble.formats.labelled import LabelledSentence
from ensemble.members.vocabulary import load_vocabulary
from ensemble.report.page import write_report
from ensemble.report.summary import findings
from experiments.corpora import TREEBANKS, morphorueval_files, test_file
from experiments.running import run, show

PEERS = "pymorphy,natasha,spacy,mystem,treetagger,freeling,stanza"
PRESETS = ("fast", "default", "accurate")

# Precision in a published comparison on a sample of the Russian National Corpus.
PUBLISHED = {
    "freeling": (82.0, 91.2, 81.3),
    "pymorphy": (87.8, 90.5, 59.2),
    "treetagger": (97, 95, 91),
}


def runs(
    gold: list[LabelledSentence], peers: str, presets: tuple[str, ...], cache: Path
) -> Iterator[Run]:
    words = [sentence.words for sentence in gold]
    parse = any(head is not None for sentence in gold for head in sentence.heads)
    started, missing = start_members([peers], Ensemble())
    print(f"not installed: {', '.join(missing) or 'none'}", file=sys.stderr)
    for member in started:
        print(f"running {member.name}", file=sys.stderr)
        yield run_member(member, words, parse, cache)
    for preset in presets:
        yield run_ensemble(Ensemble(preset), words, parse, cache)._replace(name=preset)


def best_candidate(gold: list[LabelledSentence], preset: str) -> float:
    """`full`, if the selector always chose a right analysis where it had one."""
    tokens = Ensemble(preset).tag_tokens([sentence.words for sentence in gold])
    wanted = (each for sentence in gold for each in sentence.analyses)
    found = [
        any(neutral.same_analysis(right, option.analysis) for option in token.options)
        for token, right in zip(tokens, wanted, strict=True)
        if right and neutral.is_counted(token.text, right)
    ]
    return percent(sum(found), len(found))


def treebank_table(path: Path, cache: Path) -> pd.DataFrame:
    gold, rows = read_labelled(path), {}
    tokens = [word for sentence in gold for word in sentence.words]
    for each in runs(gold, f"{PEERS},network-medium", PRESETS, cache):
        rows[each.name] = evaluate(gold, each.as_corpus(gold))["accuracy"]
        unknown = (
            neutral.same_lemma(wanted.lemma, readings[0].lemma if readings else "")
            for word, wanted, readings in zip(
                tokens, (a for s in gold for a in s.analyses), each.readings
            )
            if wanted
            and neutral.is_counted(word, wanted)
            and not load_vocabulary().word(word).known
        )
        rows[each.name]["unknown lemma"] = 100 * pd.Series(unknown).mean()
    for preset in PRESETS:
        rows[preset]["best candidate"] = best_candidate(gold, preset)
    shouted = run_ensemble(
        Ensemble(), [[word.upper() for word in s.words] for s in gold], False, cache
    )
    rows["default, in capitals"] = evaluate(gold, shouted.as_corpus(gold))["accuracy"][:4]
    return pd.DataFrame(rows).T[list(rows["default"].index)]


def splitting_table(path: Path) -> pd.DataFrame:
    """F1 on the treebank's sentences joined by spaces."""
    gold = read_labelled(path)
    text = " ".join(sentence.text for sentence in gold)
    splits = {
        "ensemble": load_splitter().split(text).sentences(),
        "razdel": [[t.text for t in razdel.tokenize(s.text)] for s in razdel.sentenize(text)],
    }
    scored = {
        name: evaluate(gold, list(map(LabelledSentence, each)), "ud")
        for name, each in splits.items()
    }
    return pd.DataFrame(
        {name: each["f1"][["Tokens", "Sentences"]] for name, each in scored.items()}
    ).T


def treebanks(data: Path, cache: Path, reports: Path) -> None:
    paths = [test_file(data, name) for name in TREEBANKS]
    for path in paths:
        show(path.name, treebank_table(path, cache), 2)
        show(f"{path.name}, splitting", splitting_table(path), 2)
    for name, members in {"members": "", "peers": f"{PEERS},network-medium"}.items():
        comparison = compare(paths, [members] if members else [], cache=cache)
        show(
            f"The three together: the default preset and its {name}",
            comparison.table("full", "accuracy"),
            2,
        )
        print(*findings(comparison), comparison.errors["ensemble"][7].note, sep="\n")
        print(f"The report is {write_report(comparison, reports / name)}")


def morphorueval(data: Path, cache: Path) -> None:
    gold = [sentence for file in read_gold(morphorueval_files(data)) for sentence in file]
    for each in runs(gold, PEERS, PRESETS, cache):
        show(each.name, evaluate(gold, each.as_corpus(gold), "morphorueval"), 2)


def three_taggers(path: Path, cache: Path) -> None:
    gold = [sentence for file in read_gold([path]) for sentence in file]
    for each in runs(gold, ",".join(PUBLISHED), (), cache):
        table = evaluate(gold, each.as_corpus(gold), "three-modes")
        show(each.name, table.assign(**{"published precision": PUBLISHED[each.name]}))


def main(
    task: str, source: Path, work: Path = Path("work"), reports: Path = Path("reports")
) -> None:
    """TASK is treebanks or morphorueval, with the data folder, or three-taggers, with gold."""
    if task == "treebanks":
        treebanks(source, work / "predictions", reports)
    else:
        {"morphorueval": morphorueval, "three-taggers": three_taggers}[task](
            source, work / "predictions"
        )


if __name__ == "__main__":
    run(main)

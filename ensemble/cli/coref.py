"""The coreference commands."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ensemble.cli import options as o
from ensemble.errors import InputError
from ensemble.formats.files import (
    STDIN,
    check_not_input,
    list_files,
    name_of,
    open_output,
    read_blocks,
    suffix_of,
)

if TYPE_CHECKING:
    from ensemble.coreference.chains import Coreference

_FORMATS = {".json": "json", ".jsonl": "json", ".conllu": "corefud", ".html": "html"}

CorefModel = Annotated[
    Path | None, typer.Option(help="A folder that `ensemble coref-train` wrote.")
]
Clustering = Annotated[
    str | None,
    typer.Option(help="ranking, easy-first, all-positive, most-confident, closest or markov."),
]


def coref(
    files: o.Files = None,
    output: o.Output = None,
    to: Annotated[
        Literal["text", "json", "corefud", "html"] | None,
        typer.Option(help="The output format; by default, by the output's name, else text."),
    ] = None,
    clustering: Clustering = None,
    model: CorefModel = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Find the chains of mentions in each text file."""
    from ensemble import shortcuts
    from ensemble.coreference import writers
    from ensemble.coreference.resolver import SHIPPED, Resolver

    paths = list_files(files or [STDIN])
    check_not_input(output, paths)
    kind = to or _FORMATS.get(suffix_of(output) if output else "", "text")
    render = {"json": writers.rucoco_json, "html": writers.chains_html, "text": writers.chains_text}
    resolver, sentence, entity = Resolver(model or SHIPPED), 1, 1
    with open_output(output) as stream:
        for number, path in enumerate(paths):
            text = "".join(read_blocks(path, encoding))
            result = resolver.resolve(shortcuts.tag(text, parse=True), clustering)
            result.name = name_of(path)
            if kind == "corefud":
                stream.write(writers.corefud(result, sentence, entity))
                sentence += len(result.document.sentences) if result.document else 0
                entity += len(result.chains)
            else:
                stream.write(writers.HTML_HEADER * (kind == "html" and not number))
                stream.write(
                    f"# {path}\n" * (kind == "text" and len(paths) > 1) + render[kind](result)
                )


def _read(paths: list[Path]) -> list["Coreference"]:
    from ensemble.coreference.readers import read_coreference

    corpora = list(map(read_coreference, paths))
    for problem in (problem for corpus in corpora for problem in corpus.problems):
        print(f"warning: {problem}; they are left out", file=sys.stderr)
    return [text for corpus in corpora for text in corpus.texts]


def coref_train(gold: o.GoldFiles, output: o.OutputFolder, seed: int = 0) -> None:
    """Train a resolver on RuCor, RuCoCo or CorefUD gold."""
    from ensemble.coreference import training
    from ensemble.model import check_replaceable
    from ensemble.shortcuts import shipped

    check_replaceable(output)
    read = _read(gold)
    print(f"parsing {len(read)} texts", file=sys.stderr)
    texts = training.parsed(read, shipped())
    print("training", file=sys.stderr)
    outcome = training.fit(texts, [], training.Options(seed=seed))
    tuned = training.tune(texts, outcome.scored)
    training.save(outcome, tuned, output, "that of the gold", [path.name for path in gold])
    print(f"Cross-validated F1, by heads:\n{tuned.to_string(float_format='%.2f')}")


def coref_evaluate(
    gold: Path,
    predicted: Annotated[Path | None, typer.Argument(help="If absent, our own chains.")] = None,
    match: Annotated[Literal["head", "exact"], typer.Option(help="What must coincide.")] = "head",
    clustering: Clustering = None,
    model: CorefModel = None,
) -> None:
    """Score chains: MUC, B³, CEAF, LEA, the CoNLL mean and RU-EVAL 2014 anaphora."""
    from ensemble.coreference import scoring, training
    from ensemble.coreference.chains import moved
    from ensemble.coreference.resolver import SHIPPED, Resolver
    from ensemble.shortcuts import shipped

    wanted = _read([gold])
    guesses = _read([predicted]) if predicted else []
    if predicted and len(guesses) != len(wanted):
        raise InputError(f"{gold} has {len(wanted)} texts, and {predicted} has {len(guesses)}")
    guesses = list(map(moved, guesses, wanted))
    texts = training.parsed(wanted, shipped())
    if not predicted:
        resolver = Resolver(model or SHIPPED)
        guesses = [resolver.resolve(text.forest.document, clustering) for text in texts]
    triples = ((*text, training.spans_of(text.forest, each)) for text, each in zip(texts, guesses))
    print(scoring.score(triples, match).to_string(float_format="%.2f"))

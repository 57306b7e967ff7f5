"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ensemble.formats.kinds import InputKind, OutputKind

Files = Annotated[
    list[Path] | None,
    Argument(help="Files or folders; standard input if none.", metavar="[FILE]..."),
]
GoldFiles = Annotated[list[Path], Argument(help="Gold files or folders.", metavar="GOLD...")]
Output = Annotated[
    Path | None, Option("-o", "--output", help="Write here, not to standard output.")
]
OutputFolder = Annotated[Path, Option("-o", "--output", help="The folder to write.")]
To = Annotated[
    OutputKind | None, Option("--to", help="The output format; by default, by the output's name.")
]
From = Annotated[
    InputKind | None, Option("--from", help="The input format; by default, by each file's name.")
]
Preset = Annotated[str, Option(help="fast, default or accurate.")]
Model = Annotated[Path | None, Option(help="A folder that `ensemble train` wrote.")]
Members = Annotated[
    list[str] | None, Option(help="Members, separated by commas: [NAME=]KIND[:ARGUMENT].")
]
Dictionary = Annotated[
    Path | None, Option(help="A TSV of form, lemma and optional tag, which wins.")
]
Yo = Annotated[Literal["keep", "fold"], Option(help="Keep ё in lemmas, or fold it to е.")]
Column = Annotated[str | None, Option(help="The table column that has the text. [default: text]")]
Encoding = Annotated[str, Option(help="The input's encoding, such as windows-1251.")]
OnePerLine = Annotated[
    bool, Option("--one-sentence-per-line", help="Take each line for one sentence.")
]
Parse = Annotated[bool, Option("--parse", help="Add dependency trees.")]
Profile = Annotated[
    Literal["ud", "gicr"], Option(help="gicr: as the General Internet Corpus of Russian tags.")
]
Jobs = Annotated[int, Option(help="Processes to use; -1 for every core.")]

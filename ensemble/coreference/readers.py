"""Read RuCor, RuCoCo and CorefUD."""

import csv
import json
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ensemble.coreference.chains import Coreference, chains_of
from ensemble.errors import InputError
from ensemble.formats.conllu import FORM, MISC, Block, parse_blocks
from ensemble.formats.files import list_files, read_lines, suffix_of

Spans = dict[str, list[tuple[int, int]]]

_ENTITY = re.compile(r"\((?P<opens>[^-()\[]+)[^()]*(?P<whole>\))?|(?P<closes>[^()\[]+)[^()]*\)")


class CorefCorpus(NamedTuple):
    texts: list[Coreference]
    problems: list[str]  # gold that does not fit its text, which was left out


def read_coreference(path: Path) -> CorefCorpus:
    """A file, a folder or a tar archive."""
    files = _files(path)
    corpus = CorefCorpus([], [])
    groups = next((name for name in files if Path(name).name == "Groups.txt"), None)
    if groups:
        try:
            _read_rucor(files, groups.removesuffix("Groups.txt"), corpus)
        except (KeyError, ValueError) as error:
            raise InputError(f"{path}: not RuCor's layout: {error!r}") from None
    for name, content in {} if groups else files.items():
        if name.endswith(".conllu"):
            corpus.texts.extend(_read_corefud(content, name))
        elif name.endswith((".json", ".jsonl")):
            _read_rucoco(content, name, corpus)
    if not corpus.texts:
        raise InputError(f"{path} holds no RuCor, RuCoCo JSON or CorefUD texts")
    return corpus


def _files(path: Path) -> dict[str, str]:
    if suffix_of(path) != ".tar":
        return {str(file): "".join(read_lines(file)) for file in list_files([path])}
    try:
        with tarfile.open(path) as archive:
            opened = ((member.name, archive.extractfile(member)) for member in archive)
            return {name: file.read().decode("utf-8-sig") for name, file in opened if file}
    except (OSError, EOFError, tarfile.TarError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None


def _read_rucor(files: dict[str, str], folder: str, corpus: CorefCorpus) -> None:
    def table(name: str) -> list[dict[str, str]]:
        lines = files[folder + name].split("\n")
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

    groups = defaultdict(list)
    for row in table("Groups.txt"):
        groups[row["doc_id"]].append(row)
    by_path = {Path(name).as_posix(): content for name, content in files.items()}
    for document in table("Documents.txt"):
        name = document["doc_id"]
        text = by_path[Path(folder + "rucoref_texts", document["path"]).as_posix()]
        # Where several people labelled a text, keep the fullest version.
        variants = Counter(row["variant"] for row in groups[name]).most_common(1)
        spans: Spans = defaultdict(list)
        misaligned = 0
        for row in (row for row in groups[name] if row["variant"] == variants[0][0]):
            start, stop = int(row["shift"]), int(row["shift"]) + int(row["length"])
            if "".join(text[start:stop].split()) == "".join(row["content"].split()):
                spans[row["chain_id"]].append((start, stop))
            else:
                misaligned += 1
        if misaligned:
            corpus.problems.append(f"text {name}: {misaligned} mentions are not at their offsets")
        corpus.texts.append(Coreference(text, chains_of(text, list(spans.values())), name))


def _read_rucoco(content: str, source: str, corpus: CorefCorpus) -> None:
    """One JSON object, or one on each line as `ensemble coref` writes for several texts."""
    decoder, end, found = json.JSONDecoder(), 0, 0
    while content := content[end:].lstrip():
        found += 1
        name = Path(source).stem + (f":{found}" if found > 1 else "")
        try:
            record, end = decoder.raw_decode(content)
            text = record["text"] + ""
            spans = [[(int(a), int(b)) for a, b in chain] for chain in record["entities"]]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f'{source}: expected JSON with "text" and "entities": {error!r}'
            ) from None
        kept = [
            [(a, b) for a, b in chain if 0 <= a < b and text[a:b].strip() and b <= len(text)]
            for chain in spans
        ]
        if lost := sum(map(len, spans)) - sum(map(len, kept)):
            corpus.problems.append(f"{source}: {lost} mentions are blank or outside the text")
        corpus.texts.append(Coreference(text, chains_of(text, kept), name))


def _read_corefud(content: str, source: str) -> Iterator[Coreference]:
    documents: list[list[Block]] = []
    for block in parse_blocks(content.split("\n"), source):
        if not documents or any(line.startswith("# newdoc") for line in block.comments):
            documents.append([])
        documents[-1].append(block)
    return map(_corefud_document, documents)


def _corefud_document(blocks: list[Block]) -> Coreference:
    pieces: list[str] = []
    offset = 0
    spans: Spans = defaultdict(list)
    for block in blocks:
        if pieces and any(line.startswith("# newpar") for line in block.comments):
            pieces.append("\n\n")
            offset += 2
        unclosed: dict[str, list[int]] = defaultdict(list)
        broken = InputError(f"{block.source}, line {block.line}: the Entity brackets do not match")
        for row in block.tokens:
            misc = dict(item.partition("=")[::2] for item in row[MISC].split("|"))
            for bracket in _ENTITY.finditer(misc.get("Entity", "")):
                entity = bracket["opens"] or bracket["closes"]
                if bracket["opens"]:
                    unclosed[entity].append(offset)
                if bracket["whole"] or bracket["closes"]:
                    if not unclosed[entity]:
                        raise broken
                    spans[entity].append((unclosed[entity].pop(), offset + len(row[FORM])))
            pieces.append(row[FORM] + " " * (misc.get("SpaceAfter") != "No"))
            offset += len(pieces[-1])
        if any(unclosed.values()):
            raise broken
    text = "".join(pieces).rstrip()
    name = blocks[0].comment("newdoc id") or f"{blocks[0].source}:{blocks[0].line}"
    return Coreference(text, chains_of(text, list(spans.values())), name)

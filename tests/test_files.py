import csv
import gzip
import io
import json
import lzma
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ensemble
from ensemble.formats.conllu import parse_blocks, read_conllu
from ensemble.formats.gold import read_labelled

TEXT = "Мама мыла раму. Кот спал!\n"
TABLE = 'id,review,stars\n007,"Коты спят, едят",5\n8,,\n9,@ivan =1+1,1\n'


def write(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return name


def test_text_to_conllu(cli):
    status, output, _ = cli("tag", write("a.txt", TEXT))
    assert status == 0 and "# text = Мама мыла раму.\n" in output
    assert (
        "3\tраму\tрама\tNOUN\tS,жен,неод=вин,ед\tAnimacy=Inan|Case=Acc|Gender=Fem|Number=Sing\t_\t_\t_\tSpaceAfter=No\n"
        in output
    )


def test_conllu_passes_the_ud_validator(cli, sample, tmp_path):
    from udtools import Validator

    texts = [
        line[9:] for line in sample.read_text("utf-8").splitlines() if line.startswith("# text")
    ]
    cli(
        "tag",
        write("a.txt", " ".join(texts) + " Чаи\u0306\tи\u00a0#море 😀."),
        "--parse",
        "-o",
        "a.conllu",
    )
    paths = [str(tmp_path / "a.conllu")]
    state = Validator(lang="ru", level=2, output=None).validate_files(paths)
    assert state.passed(), str(state)
    # Higher levels check the tags against those of Russian, and also the taste of the trees.
    state = Validator(lang="ru", level=5, output=None).validate_files(paths)
    faults = {kind.name for kinds in state.error_counter.values() for kind in kinds if kinds[kind]}
    assert not faults & {"FORMAT", "MORPHO"}, str(state)


@given(st.text())
def test_conllu_reads_back(text):
    document = ensemble.tag(text)
    blocks = list(parse_blocks(document.to_conllu().split("\n"), "test"))
    assert [len(block.tokens) for block in blocks] == list(map(len, document.sentences))


def test_conllu_input_keeps_its_tokens_and_never_shows_its_gold(cli):
    rows = "# note = mine\n1-2\tКотспит\t_\t_\t_\t_\t_\t_\t_\t_\n1\tКот\t{}\t_\tA=1\n2\tспит\t{}\t_\t_\n"
    outputs = [
        cli("tag", write("a.conllu", rows.format(gold, gold)))[1]
        for gold in ("_\t" * 5 + "_", "x\tADJ\tx\tbad\t0\tx")
    ]
    assert outputs[0] == outputs[1]
    assert (
        outputs[0].startswith("# note = mine\n1-2\tКотспит")
        and "\tкот\tNOUN\t" in outputs[0]
        and "A=1" in outputs[0]
    )


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", TEXT.replace("\n", "\r\n").encode("utf-8-sig"), []),
        ("a.txt", TEXT.encode("cp1251"), ["--encoding", "windows-1251"]),
        ("a.txt.gz", gzip.compress(TEXT.encode()), []),
        ("a.txt.xz", lzma.compress(TEXT.encode()), []),
        ("folder/a.txt", TEXT.encode(), []),
    ],
)
def test_text_as_people_save_it(cli, name, content, options):
    write(name, content)
    assert (
        cli("tag", name.partition("/")[0], "--to", "lemmas", *options)[1]
        == "мама мыть рама\nкот спать\n"
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.txt",
            ("ok\n" + TEXT).encode("cp1251"),
            "a.txt, line 2: not utf-8 text. Save it as UTF-8, or name its encoding: --encoding",
        ),
        ("a.txt", TEXT.encode("utf-16-le"), "--encoding"),
        ("a.txt.gz", gzip.compress(TEXT.encode())[:20], "a.txt.gz: cannot be read"),
        ("a.conllu", "# x\n1 Кот _\n", "a.conllu, line 2: CoNLL-U has 10 columns"),
        ("a.csv", TABLE, 'a.csv has no column "text"; found: id, review, stars. Pass --column.'),
        ("a.csv", "id,text\n1,да, нет\n", "a.csv, row 2: 3 cells under 2 headings"),
        ("a.csv", 'id,text\n1,"да\n2,нет\n', "a.csv, line 2"),
        ("a.jsonl", '{"text": "да"}\n{oops\n', "a.jsonl, line 2: not JSON"),
        ("a.xlsx", "text", "not a readable xlsx"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(cli, name, content, message):
    status, _, errors = cli("tag", write(name, content), "-o", write("out.conllu", "earlier"))
    assert status == 1 and message in errors
    assert {path.name for path in Path().iterdir()} == {name, "out.conllu"}
    assert Path("out.conllu").read_text() == "earlier"


def test_input_is_never_overwritten(cli):
    Path("link.txt").symlink_to(write("a.txt", TEXT))
    assert "also an input" in cli("tag", "a.txt", "-o", "link.txt")[2]
    assert "no such file" in cli("tag", "b.txt")[2]
    assert Path("a.txt").read_text("utf-8") == TEXT


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_lemma_column_is_added(cli, delimiter):
    rows = [["Отзывы"], *csv.reader(io.StringIO(TABLE))]
    with Path("a.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert cli("tag", "a.csv", "--column", "Review", "-o", "b.csv")[0] == 0
    with Path("b.csv").open(encoding="utf-8-sig", newline="") as file:
        title, *written = csv.reader(file, delimiter=delimiter)
    assert [title, *(row[:-1] for row in written)] == rows
    assert [row[-1] for row in written] == ["lemmas", "кот спать есть", "", "'@ivan 1 1"]


def test_a_workbook_keeps_its_other_cells(cli):
    workbook = openpyxl.Workbook()
    for row in (["text", "sum"], ["Коты спят", "=1+2"], [None, 5]):
        workbook.active.append(row)
    workbook.create_sheet("notes")["A1"] = "mine"
    workbook.save("a.xlsx")
    assert cli("tag", "a.xlsx", "-o", "b.xlsx")[0] == 0
    result = openpyxl.load_workbook("b.xlsx")
    assert list(result.active.values) == [
        ("text", "sum", "lemmas"),
        ("Коты спят", "=1+2", "кот спать"),
        (None, 5, None),
    ]
    assert result["notes"]["A1"].value == "mine"


def test_text_stays_text_in_a_spreadsheet(cli):
    write("a.conllu", "1\t=1+1" + "\t_" * 8 + "\n")
    assert ",'=1+1," in cli("tag", "a.conllu", "--to", "csv")[1]
    cli("tag", "a.conllu", "-o", "a.xlsx")
    cell = openpyxl.load_workbook("a.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_json_lines_keep_ids_and_metadata(cli):
    write("a.jsonl", '{"id": 5, "text": "Коты спят.", "by": "я"}\n{"id": 6, "text": null}\n')
    first, second = map(json.loads, cli("tag", "a.jsonl", "--to", "jsonl")[1].splitlines())
    assert (first["id"], first["metadata"], second["sentences"]) == ("5", {"id": 5, "by": "я"}, [])
    assert [token["lemma"] for token in first["sentences"][0]] == ["кот", "спать", "."]


def test_markup_formats_escape_text(cli):
    write("a.txt", "Кот <b> & пёс спят.")
    root = ElementTree.fromstring(cli("tag", "a.txt", "--to", "vertical")[1])
    assert root.get("id") == "a.txt" and root.find("s").text.startswith("\nКот\tкот\tNOUN")
    cli("tag", "a.txt", "-o", "a.xml")
    (sentence,) = read_labelled(Path("a.xml"))
    assert sentence.words == ["Кот", "<", "b", ">", "&", "пёс", "спят", "."]
    assert sentence.analyses[-2].lemma == "спать"


def test_the_first_doubts_are_the_same_however_many_are_asked_for(cli, sample):
    rows = (json.dumps({"text": each.text}) + "\n" for each in read_conllu(sample))
    write("a.jsonl", "".join(rows))
    few, many = (cli("doubts", "a.jsonl", "--top", top)[1].splitlines() for top in (5, 5000))
    assert len(few) == 6 and few == many[:6]


def test_views_for_people(cli):
    write("a.txt", "Коты спят. Кот ест рыбу в Москве.")
    assert "└─ " in cli("tag", "a.txt", "--to", "table", "--parse")[1]
    assert (
        cli("freq", "a.txt", "--pos", "noun", "--top", 1)[1]
        .splitlines()[1]
        .startswith("кот\tNOUN\t2\t")
    )
    assert "unknown part of speech" in cli("freq", "a.txt", "--pos", "nouns")[2]
    assert len(cli("doubts", "a.txt", "--top", 2)[1].splitlines()) == 3
    assert "PROPN" not in cli("tag", "a.txt", "--profile", "gicr")[1]
    explanation = cli("explain", "Нож из стали", "--preset", "accurate")[1]
    assert all(
        word in explanation for word in ("pymorphy", "network", "parser", "why", "стать VERB")
    )


def test_a_pipe_is_answered_before_it_closes_and_may_close_early(spawn):
    with spawn("tag", "--to", "lemmas") as child:
        child.stdin.write("Коты спят.\n\n".encode())
        child.stdin.flush()
        assert child.stdout.readline().decode() == "кот спать\n"
        child.stdout.close()
        child.stdin.write("Коты едят.\n\n".encode())
        child.stdin.close()
        assert child.stderr.read() == b""


def test_conllu_is_recognised_on_standard_input(spawn, sample, cli):
    assert spawn("tag").communicate(sample.read_bytes())[0].decode() == cli("tag", sample)[1]


def test_jobs_give_identical_output(cli):
    write("a.txt", TEXT * 6000)
    assert cli("tag", "a.txt", "--jobs", 2)[:2] == cli("tag", "a.txt")[:2]

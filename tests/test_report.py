import json
import shutil

import numpy as np
import pytest

from ensemble import Reading, Tag
from ensemble.comparison.compare import compare
from ensemble.comparison.grid import Outcomes
from ensemble.comparison.overlap import overlap_tables
from ensemble.report.page import write_report

HOSTILE = "</script><script>document.title='run'</script>"


class Careless:
    name, version, calls = "careless", "1", 0

    def tag(self, sentences):
        self.calls += 1
        return [[[Reading("=1+1", Tag("NOUN"))] for _ in words] for words in sentences]


@pytest.fixture(scope="module")
def report(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    gold = folder / "gold.conllu"
    gold.write_text(
        sample.read_text("utf-8").replace("\tсоседский\tсос", f"\t{HOSTILE}\tсос"), "utf-8"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MYSTEM_BIN", "absent")
        comparison = compare([gold], ["pymorphy,natasha,mystem", Careless()])
    return comparison, write_report(comparison, folder / "report")


def test_overlap_arithmetic():
    answers = np.array([[0, 1, 1, 1, 0], [0, 0, 1, 2, 0], [0, 0, 0, 3, 4], [0, 0, 0, 1, 4]])
    outcomes = Outcomes(
        "full", ["a", "b", "c", "ensemble"], np.arange(5), np.arange(5), answers == 0, answers
    )
    tables = {table.name: table for table in overlap_tables(outcomes)}
    assert tables["accuracy"].frame["accuracy"].tolist() == [40, 60, 60, 60, 60, 80]
    assert tables["shared"].frame.to_numpy().tolist() == [[3, 2, 1], [2, 2, 1], [1, 1, 2]]
    assert tables["worth"].frame["only it is right"].tolist() == [0, 0, 1]
    assert tables["selector"].frame.loc["b"].tolist() == [1, 1]
    assert tables["combinations"].examples["a + b + c", "tokens"].tolist() == [3]
    assert tables["accuracy"].frame.loc["b", ["gain from", "gain to"]].tolist() == [0, 0]


def test_the_tables_are_saved_and_a_missing_member_is_listed(report):
    comparison, index = report
    saved = json.loads(index.with_name("tables.json").read_bytes())
    assert any("Not installed" in line and "mystem" in line for line in saved["findings"])
    assert saved["tables"]["full-accuracy"]["careless"]["accuracy"] == 0
    assert comparison.table("pymorphy", "homonymies").index[0] == "nominative or accusative"
    assert comparison.table("careless", "invented")["tokens"]["in all"] > 100
    assert {"natasha", "ensemble"} < set(comparison.table("las", "accuracy").index)
    assert len(list(index.parent.glob("tables/*.csv"))) == len(saved["tables"])


def test_predictions_are_cached_by_version(sample, tmp_path):
    member = Careless()
    for member.version in "112":
        compare([sample], [member], parse=False, cache=tmp_path)
    assert member.calls == 2


def test_the_command_replaces_only_a_report(sample, cli, tmp_path):
    assert [cli("compare", sample, "--no-parse", "-o", "out")[0] for _ in range(2)] == [0, 0]
    (tmp_path / "out" / "notes.txt").write_text("mine")
    assert "notes.txt is no part of a report" in cli("compare", sample, "-o", "out")[2]
    assert "no such member" in cli("compare", sample, "--members", "pymorfy", "-o", "new")[2]


@pytest.mark.parametrize("width", [1300, 380])
def test_the_page_in_a_browser(report, width):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": width, "height": 800}
        )
        problems, requests = [], []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report[1].as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.click("nav a:text('careless')")
        count = page.locator("section:visible .conventions .count").first
        size = int(count.inner_text())
        count.click()
        assert page.inner_text("#found") == f"{size} of {size}"
        page.fill("#search", "разбить")
        page.select_option("#pos", "VERB")
        (shown,) = page.locator("#list li").all_inner_texts()
        assert HOSTILE in shown and "=1+1" in shown and "разбить" in shown
        assert page.title() == "Taggers compared" and not problems and len(requests) == 1

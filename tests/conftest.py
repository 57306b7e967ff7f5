import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "experiments" / "demo" / "sample.conllu"

settings.register_profile("quick", max_examples=150, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    if not os.environ.get("ENSEMBLE_DATA"):
        for item in items:
            if item.get_closest_marker("corpus"):
                item.add_marker(pytest.mark.skip("set ENSEMBLE_DATA to the corpora's folder"))


@pytest.fixture(scope="session")
def data():
    return Path(os.environ["ENSEMBLE_DATA"]).resolve()


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder; give its status, output and errors."""
    from ensemble.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ensemble", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        code = stopped.value.code
        return (1, out, err + code) if isinstance(code, str) else (code or 0, out, err)

    return run


@pytest.fixture(scope="session")
def spawn():
    """Start the command as a process of its own."""

    def start(*arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "ensemble", *map(str, arguments)]
        return subprocess.Popen(
            command, **pipes | options, env=os.environ | {"PYTHONPATH": str(ROOT)}
        )

    return start


@pytest.fixture(scope="session")
def made_up_gold(tmp_path_factory):
    """Enough sentences to train on, built from patterns, so that their labels are known."""
    from tests.patterns import corpus

    path = tmp_path_factory.mktemp("gold") / "patterns.conllu"
    path.write_text(corpus(400), encoding="utf-8")
    return path

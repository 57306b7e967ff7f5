"""Time a process."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from ensemble.errors import InputError

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Measure(NamedTuple):
    seconds: float
    megabytes: float  # never less than this process holds, as the child starts as its copy
    output: str


def measure(*arguments: str | Path, stdin: Path = Path(os.devnull)) -> Measure:
    """Run Python, taking the whole time and the peak memory of its main process."""
    started = time.perf_counter()
    command = [sys.executable, *arguments]
    with (
        stdin.open("rb") as source,
        subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, env=os.environ | ONE_THREAD
        ) as child,
    ):
        output = child.stdout.read().decode() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise InputError(f"failed: {arguments}")
    unit = 1 << (20 if sys.platform == "darwin" else 10)
    return Measure(time.perf_counter() - started, usage.ru_maxrss / unit, output)


def command(*arguments: str | Path, stdin: Path = Path(os.devnull)) -> Measure:
    return measure("-m", "ensemble", *arguments, stdin=stdin)

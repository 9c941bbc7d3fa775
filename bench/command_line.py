"""The rows about `usher check`."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import samples
from bench.setting import RULES, Setting
from bench.table import Row, Target
from tests.e2e.harness import ROOT, USHER, Json, run

CONFTEST: list[str | Path] = ["conftest", "test", "--policy", RULES, "--namespace=usher"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    status: int
    output: bytes


def timed(*command: str | Path) -> Timing:
    # No timeout: Python would poll for the end of the process, in steps longer than usher takes.
    start = time.perf_counter()
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    seconds = time.perf_counter() - start
    # conftest exits with 1 for its own failures too, but then it prints no report.
    judged = result.returncode == 0 or (result.returncode == 1 and result.stdout)
    assert judged, f"{command[0]} exited with {result.returncode}: {result.stderr.decode()}"
    return Timing(seconds, result.returncode, result.stdout)


def as_manifest(review: Json) -> Json:
    stored = review["request"]["object"]
    return {**stored, "metadata": {key: stored["metadata"][key] for key in ("name", "namespace", "labels")}}


def race(work: str, path: Path, runs: int, target: Target, status: int | None = None) -> Row:
    turns = [(timed(USHER, "check", path), timed(*CONFTEST, path)) for _ in range(runs)]
    assert status is None or all(run.status == status for turn in turns for run in turn), f"wrong verdict on {path}"
    assert len({usher.output for usher, _ in turns}) == 1, "usher's output differs from run to run"
    ours, theirs = (statistics.median(run.seconds for run in runs) for runs in zip(*turns))
    return Row(work, f"{ours * 1e3:.1f} ms, conftest {theirs * 1e3:.0f} ms", theirs / ours, target)


def copy_tenfold(source: Path, destination: Path) -> int:
    """Leaves out the files that conftest cannot parse, since one of those ends its run."""
    files = [path for path in sorted(source.rglob("*")) if path.suffix in (".yaml", ".yml", ".json") and path.is_file()]
    files = [path for path in files if run("conftest", "parse", path, check=False).returncode == 0]
    assert files, f"{source} holds no manifest"
    for copy in range(10):
        for path in files:
            target = destination / str(copy) / path.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    return 10 * len(files)


def check(setting: Setting) -> Iterator[Row]:
    faulty = setting.write(json.dumps(as_manifest(samples.faulty_jobset())).encode())
    for report in (timed(USHER, "check", faulty).output, timed(*CONFTEST, faulty).output):
        assert all(rule.encode() in report for rule in samples.THREE_FAULTS), report
    one = ROOT / "examples/allowed.yaml"
    yield race("usher check, one file", one, 10 * setting.rounds, Target(5, 10, "× as fast", True), status=0)

    copies = Path(tempfile.mkdtemp(dir=setting.folder))
    count = copy_tenfold(setting.manifests, copies)
    work = f"usher check, ten copies of {setting.manifests.name}/ ({count:,} files)"
    yield race(work, copies, 2 * setting.rounds, Target(15, 30, "× as fast", True))

"""Runs the suites on one build, and counts them together. scripts/test is the way in."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

SUITES = ("unit", "commands", "e2e")


def run_ctest(build: Path, words: list[str]) -> tuple[int, int]:
    """The numbers of test programs that passed and that failed."""
    report = build / "ctest.xml"
    report.unlink(missing_ok=True)
    chosen = ["--tests-regex", "|".join(map(re.escape, words))] if words else ["--no-tests=error"]
    command = ["ctest", "--output-on-failure", f"-j{os.cpu_count()}", "--output-junit", str(report), *chosen]
    status = subprocess.run(command, cwd=build, check=False).returncode
    passed = [case.get("status") == "run" for case in ElementTree.parse(report).iter("testcase")]
    return passed.count(True), max(passed.count(False), status != 0)


class CountingResult(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.passed += 1


def run_unittest(folder: str, words: list[str]) -> tuple[int, int]:
    """A skipped test counts as failed: a missing tool must not pass for success."""
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in words] or None
    runner = unittest.TextTestRunner(sys.stdout, verbosity=2, resultclass=CountingResult)
    result = runner.run(loader.discover(f"tests/{folder}", top_level_dir="."))
    assert isinstance(result, CountingResult)
    return result.passed, len(result.failures) + len(result.errors) + len(result.skipped)


def run_beside_e2e(build: Path, suites: list[str], words: list[str]) -> list[tuple[int, int]]:
    """The end-to-end tests keep about one core busy, so the other suites run meanwhile, and print afterwards."""
    others = [suite for suite in suites if suite != "e2e"]
    command = [sys.executable, "-m", "tests.run", f"--build={build}", *others, *(f"-k{word}" for word in words)]
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        own = run_unittest("e2e", words)
        process.wait()
        log.seek(0)
        *lines, summary = log.read().splitlines()
    counts = re.fullmatch(r"(\d+) passed, (\d+) failed", summary)
    print(*lines, "" if counts else summary, sep="\n")
    return [own, (int(counts[1]), int(counts[2])) if counts else (0, 1)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test")
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("-k", dest="words", action="append", default=[])
    parser.add_argument("suites", nargs="*", default=SUITES)
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"unknown suite {unknown.pop()!r}: write one of {', '.join(SUITES)}")

    build = args.build.resolve()
    os.environ["USHER"] = str(build / "usher")
    if "e2e" in args.suites and len(set(args.suites)) > 1:
        counts = run_beside_e2e(build, args.suites, args.words)
    else:
        counts = [
            run_ctest(build, args.words) if suite == "unit" else run_unittest(suite, args.words)
            for suite in args.suites
        ]
    passed, failed = map(sum, zip(*counts))
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())

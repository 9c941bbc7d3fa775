"""usher rules, usher explain, and the examples of docs/rules.md."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
USHER = os.environ.get("USHER", str(ROOT / "build/usher"))
PAGE = ROOT / "docs/rules.md"


def usher(*arguments: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([USHER, *arguments], input=text, capture_output=True, text=True, check=False)


def version_of(diff: str, mark: str) -> str:
    lines = [line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", mark)]
    return "".join(lines).replace("(300 KiB of text)", "x" * 300 * 1024)


def rules_found(manifest: str, section: str) -> set[str]:
    # The examples leave out the fields that do not matter.
    flags = [] if section.startswith("pod/missing-field") else ["--ignore=pod/missing-field"]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("policy", "cluster"):
            file = ROOT / f"examples/{name}.yaml"
            if own := re.search(rf"With this [^\n]*{name}[^\n]*\n\n```yaml\n(.*?)```", section, re.S):
                file = Path(folder, name)
                file.write_text(own[1])
            flags += [f"--{name}", str(file)]
        done = usher("check", "--format", "json", "-n", "ml", "--as", "alice", *flags, "-", text=manifest)
    return {finding["rule"] for finding in json.loads(done.stdout)["findings"]}


class RulesTest(unittest.TestCase):
    def test_the_page_is_current(self) -> None:
        self.assertEqual(PAGE.read_text(), usher("rules", "--format", "markdown").stdout)

    def test_each_bad_example_draws_its_rule_and_each_good_one_nothing(self) -> None:
        sections = {section.split("\n", 1)[0]: section for section in PAGE.read_text().split("\n## ")[1:]}
        listed = [rule["id"] for rule in json.loads(usher("rules", "--format", "json").stdout)["rules"]]
        self.assertEqual(list(sections), listed)
        for rule, section in sections.items():
            if "Needs a live cluster" in section:
                continue  # The end-to-end tests have such a rule's cases.
            with self.subTest(rule):
                diff = section.split("```diff\n")[1].split("```")[0]
                self.assertEqual(rules_found(version_of(diff, "-"), section), {rule})
                self.assertEqual(rules_found(version_of(diff, "+"), section), set())

    def test_a_policy_is_not_taken_for_an_empty_cluster(self) -> None:
        done = usher("check", "--cluster", str(ROOT / "examples/policy.yaml"), str(ROOT / "examples/allowed.yaml"))
        self.assertEqual(done.returncode, 2)
        self.assertIn("give it with --policy", done.stderr)

    def test_explain_shows_the_reason_and_the_example(self) -> None:
        done = usher("explain", "topology/unknown-level")
        self.assertEqual(done.returncode, 0)
        self.assertIn("waits for ever", done.stdout)
        self.assertIn("\n+        kueue.x-k8s.io/podset-required-topology: example.com/rack\n", done.stdout)

    def test_explain_suggests_a_rule_for_a_typo(self) -> None:
        for typo in ("queue/ambigous", "ambiguous", "queue"):
            done = usher("explain", typo)
            self.assertEqual(done.returncode, 2)
            self.assertIn("queue/ambiguous", done.stderr)

"""Runs the commands in README.md and docs/, page by page, in a copy of the repository.

A ```console block has "$ command" lines with their output, in which a line "..." stands for any lines.
A ```sh block has to succeed. The cluster holds examples/cluster.yaml, and usher with examples/policy.yaml.
"""

import os
import re
import shutil
import tempfile
import textwrap
from contextlib import ExitStack
from pathlib import Path

from tests.e2e.demo import install_examples
from tests.e2e.harness import ROOT, USHER, ClusterTest, Result, run

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^( *)```(console|sh)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)

# These build, change the machine, never end or need a kubelet. Their blocks are only parsed.
CANNOT_RUN = re.compile(r"\b(scripts/|bench/|sudo |cmake |docker |git clone|usher serve|helm test|rollout status)")

# Finding a fault is what some commands are shown for.
PRELUDE = """set -euo pipefail
usher() { command usher "$@" || (($? == 1)); }
kubectl() { command kubectl "$@" || { (($? == 1)) && [[ $* == usher* || $* == *examples/denied-* ]]; }; }
"""


def matches(expected: str, actual: str) -> bool:
    lines = (r"(?:.*\n)*" if line.strip() == "..." else re.escape(line) + "\n" for line in expected.splitlines())
    return re.fullmatch("".join(lines), actual) is not None


def trimmed(text: str) -> str:
    return "".join(f"{line.rstrip()}\n" for line in text.rstrip().splitlines())


class Docs(ClusterTest):
    values = None

    def bash(self, folder: Path, script: str) -> Result:
        env = self.cluster.env | {"PATH": f"{folder}/bin:{os.environ['PATH']}", "HOME": str(folder)}
        return run("env", "-C", folder, "bash", "-c", f"exec 2>&1\n{script}", env=env, check=False)

    def copy_of_repository(self, stack: ExitStack) -> Path:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ignored = shutil.ignore_patterns(".*", "build", "build-*", "__pycache__")
        shutil.copytree(ROOT, folder, ignore=ignored, dirs_exist_ok=True)
        for link in (folder / "bin/usher", folder / "bin/kubectl-usher", folder / "build/usher"):
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(USHER)
        return folder

    def check_block(self, folder: Path, language: str, text: str) -> None:
        if language == "sh":
            run("bash", "-n", stdin=text)
            if not CANNOT_RUN.search(text):
                result = self.bash(folder, PRELUDE + text)
                self.assertEqual(result.returncode, 0, result.stdout)
            return
        self.assertTrue(text.startswith("$ "), "a console block starts with a command")
        for command, expected in COMMAND.findall(text):
            actual = trimmed(self.bash(folder, command).stdout)
            if not matches(trimmed(expected), actual):
                self.assertEqual(trimmed(expected), actual, command)

    def test_every_page(self) -> None:
        for page in PAGES:
            blocks = [(language, textwrap.dedent(text)) for _, language, text in BLOCK.findall(page.read_text())]
            commands = "".join(text for language, text in blocks if language != "sh" or not CANNOT_RUN.search(text))
            with ExitStack() as stack:
                folder = self.copy_of_repository(stack)
                if re.search(r"\b(kubectl|helm|usher (why|audit|snapshot|fit)) |--live", commands):
                    stack.callback(self.cluster.reset)
                    release = install_examples(self.cluster)
                    if "helm install usher" in commands:
                        stack.callback(release.uninstall)
                    else:
                        stack.enter_context(release)
                for language, text in blocks:
                    with self.subTest(page=page.name, block=text.splitlines()[0]):
                        self.check_block(folder, language, text)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)$", target.read_text().lower(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings])

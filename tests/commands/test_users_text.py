"""A user's text stays text: in a terminal, and in a command that usher suggests."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import USHER, usher

POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  labels:\n    {}\nspec:\n  containers: [{{name: a, image: a}}]\n"
STEERING = "\u009b\u202e\u2066"


class UsersText(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_suggested_fix_runs_in_a_shell_whatever_the_files_name(self) -> None:
        for name in ("my job.yaml", "it's $(touch ran).yaml", "-rf.yaml", f"a\n{STEERING}.yaml"):
            with self.subTest(name):
                (self.folder / name).write_text(POD.format("version: 1"))
                text = usher("check", "--", name, cwd=self.folder).stdout.decode()
                (command,) = re.findall(r"`(usher fix .*)` does this", text)
                env = {"PATH": f"{USHER.parent}:{os.environ['PATH']}"}
                subprocess.run(["bash", "-c", command], cwd=self.folder, env=env, capture_output=True, check=True)
                self.assertEqual((self.folder / name).read_text(), POD.format('version: "1"'))
        self.assertFalse((self.folder / "ran").exists())

    def test_no_report_for_people_holds_a_character_that_steers_the_terminal(self) -> None:
        entries = 'a: "\\x9b\u202e\u2066"\n    "b\u202e": c'
        (self.folder / f"{STEERING}.yaml").write_text(POD.format(entries))
        for output in ("text", "github", "junit"):
            with self.subTest(output):
                text = usher("check", f"--format={output}", ".", cwd=self.folder).stdout.decode()
                self.assertIn("\\u202e", text)
                self.assertEqual(set(text) & set(STEERING), set())

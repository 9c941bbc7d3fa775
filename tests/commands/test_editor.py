"""`usher lsp` in a real Neovim, set up as the manual says."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import ROOT, USHER
from tests.e2e.harness import run

# One of these characters takes two UTF-16 units, and each takes more than one byte.
METADATA = 'metadata: {name: a, annotations: {note: größe 🚀}, labels: {kueue.x-k8s.io/queue-name: reserch, run: "7"}}'
JOB = f"""\
apiVersion: batch/v1
kind: Job
{METADATA}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{{name: main, image: "train:1"}}]
"""


class Neovim(unittest.TestCase):
    def test_it_shows_a_diagnostic_and_applies_its_quick_fix(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" für alle")))
        shutil.copytree(ROOT / "tests/data/gitops", folder, dirs_exist_ok=True)
        job, settings = folder / "job.yaml", folder / "init.lua"
        job.write_text(JOB)
        settings.write_text(re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[0])
        env = {f"XDG_{name}_HOME": str(folder / f".{name}") for name in ("CACHE", "CONFIG", "DATA", "STATE")}
        env["PATH"] = f"{USHER.parent}:{os.environ['PATH']}"

        done = run("nvim", "--headless", "-n", "-u", settings, job, "-c", "luafile tests/commands/editor.lua", env=env)
        seen = json.loads(done.stdout)
        self.assertEqual(seen["marked"], "reserch")
        self.assertIn("research", seen["message"])
        self.assertIn("**queue/unknown**", seen["hover"])
        self.assertEqual(seen["completions"], ["research", "trials"], "the snapshot's queue, and one in another file")
        self.assertEqual(seen["fixed"], METADATA.replace("reserch", "research"))
        self.assertEqual(job.read_text(), JOB.replace("reserch", "research"))

"""usher's reading of a text against that of the real kubectl and Helm. No server takes part."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from tests.e2e.harness.process import USHER, run

POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n"

TEXTS = [
    *(POD + rest for rest in (
        "a: {{ x }}\n", "~: 1\n", "a: .inf\n", "a: *x\n", "a: &x [*x]\n", "<<: 1\n", "<<: [{a: 1}]\n", "a: !!int x\n",
        'a: "\\/"\n', 'a: "\\\'"\n', "a: [x?y]\n", "a: [b:]\n", "a: {b:c}\n", "a:\tb\n", "a:\n\t\nb: 1\n", "--- b\n",
        "--- # b\n", "...\n{{ : [\n", 'a: "b\n---\n"\n', "? [a]\n: b\n", "a: 1\na: 2\n", "a: b: c\n",
    )),
    "%YAML 1.1\n---\n" + POD,
    "{apiVersion: v1, kind: Pod}\n---\n" + POD,
    '{"apiVersion": "v1", "kind": "Pod", "a": "\\ud83d\\ude00"}{"apiVersion": "v1", "kind": "Pod"}',
    '{"apiVersion": "v1", "kind": "Pod",}',
    '{"apiVersion": "v1" "kind": "Pod"}',
]  # fmt: skip

SCALARS = """y N yes tRUE off ~ null 0755 0189 0o17 0x1F 0X1f 0b11 0b2 1_000 _1 +5 1e3 1E+3 1e 1. .5 1.10 1.2.3 52e8107
1e-400 2024-01-02 1:30 18446744073709551616 0xFFFFFFFFFFFFFFFFF -0x1 + . = 1d""".split()

PLUGIN = """apiVersion: v1
type: postrenderer/v1
name: usher-fix
version: 1.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - {command: usher, args: [fix, "-"]}
"""


def kubectl_reads(text: str) -> str | None:
    done = run("kubectl", "label", "--local", "-f", "-", "a=b", "-o", "json", stdin=text, check=False)
    return done.stdout if done.returncode == 0 else None


def faults(text: str, rule: str) -> list[str]:
    findings = json.loads(run(USHER, "check", "--format", "json", "-", stdin=text, check=False).stdout)["findings"]
    return [f["path"] for f in findings if f["rule"] == rule and f["severity"] == "error"]


class ManifestSyntax(unittest.TestCase):
    def test_verdict_equals_kubectls(self) -> None:
        for text in TEXTS:
            with self.subTest(text):
                self.assertEqual(bool(faults(text, "structure/syntax")), kubectl_reads(text) is None)

    def test_strings_are_kubectls(self) -> None:
        entries = "".join(f"    k{number}: {scalar}\n" for number, scalar in enumerate(SCALARS))
        text = f"{POD}spec:\n  nodeSelector:\n{entries}"
        read = json.loads(kubectl_reads(text) or "")["spec"]["nodeSelector"]
        others = {f"spec.nodeSelector[{key}]" for key, value in read.items() if not isinstance(value, str | None)}
        self.assertEqual(set(faults(text, "structure/not-a-string")), others)

    def test_fix_as_a_post_renderer(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "Chart.yaml").write_text("apiVersion: v2\nname: c\nversion: 1.0.0\n")
            Path(folder, "templates").mkdir()
            rest = "  labels:\n    version: {{ .Values.version }}\nspec:\n  containers: [{name: a, image: a}]\n"
            Path(folder, "templates/pod.yaml").write_text(POD + rest)
            Path(folder, "plugins/usher-fix").mkdir(parents=True)
            Path(folder, "plugins/usher-fix/plugin.yaml").write_text(PLUGIN)
            # Helm 3 takes a program, and Helm 4 the name of a plugin.
            is_helm_3 = run("helm", "version", "--short").stdout.startswith("v3")
            renderer = ["usher", "--post-renderer-args=fix", "--post-renderer-args=-"] if is_helm_3 else ["usher-fix"]
            env = {"PATH": f"{USHER.parent}:{os.environ['PATH']}", "HELM_PLUGINS": f"{folder}/plugins"}
            command = ["helm", "template", folder, "--set-string", "version=1.10", "--post-renderer", *renderer]
            rendered = run(*command, env=env).stdout
        self.assertIn('version: "1.10"', rendered)

"""`usher check` and `usher fix` in a repository: templates, other YAML, and the settings that a team commits."""

import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import ROOT, report, usher

POD = """\
apiVersion: v1
kind: Pod
metadata:
  name: train
  labels:
    team: ml
spec:
  containers:
    - name: main
      image: trainer:1
      resources:
        limits:
          cpu: "4"
"""
FAULTY = POD.replace("team: ml", "team: 7")


class Folders(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def found(self, *args: str) -> list[tuple[str, str]]:
        return [(finding["file"], finding["rule"]) for finding in report(*args, cwd=self.folder)["findings"]]

    def files_found(self, *args: str) -> list[str]:
        return [file for file, _ in self.found(*args)]

    def test_a_walk_and_a_hook_skip_the_same_files(self) -> None:
        files = {
            name: FAULTY
            for name in ("a.yaml", "chart/templates/a.yaml", "templates/a.yaml", "out/a.yaml", "x/a.gen.yaml")
        }
        files |= {"x/keep.gen.yaml": FAULTY, ".hidden/a.yaml": FAULTY, "sweep.yaml": "limit: .inf\n  broken: here\n"}
        files |= {"play.yaml": "- k8s:\n    apiVersion: v1\n    kind: Pod\n     name: a\n"}
        self.write(
            files | {"chart/Chart.yaml": "name: a\n", ".gitignore": "/out/\n*.gen.yaml\n", "x/.gitignore": "!keep*\n"}
        )
        checked = ["a.yaml", "templates/a.yaml", "x/keep.gen.yaml"]
        self.assertEqual(self.files_found("."), checked)
        self.assertEqual(self.files_found("--force-exclude", *sorted(files)), checked)
        self.assertEqual(self.files_found("out/a.yaml", "sweep.yaml"), ["out/a.yaml"])
        summary = usher("check", ".", cwd=self.folder).stdout.decode().splitlines()[-2]
        self.assertRegex(summary, r"^skipped 1 template .*helm template.*2 ignored paths, 3 files without")
        usher("fix", ".", "sweep.yaml", "play.yaml", cwd=self.folder)
        changed = [name for name, text in files.items() if (self.folder / name).read_text() != text]
        self.assertEqual(changed, checked)

    def test_a_workload_in_a_config_map_is_checked_whatever_its_encoding(self) -> None:
        block = "".join(f"    {line}\n" for line in ("# f\u00fcr alle", *FAULTY.splitlines()))
        text = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: jobs}}\ndata:\n  pod.yaml: |\n{block}"
        for encoding, line in (("utf-8", 12), ("latin-1", 5)):
            (self.folder / "jobs.yaml").write_text(text, encoding)
            findings = report("jobs.yaml", cwd=self.folder)["findings"]
            self.assertEqual([(one["rule"], one["line"]) for one in findings], [("structure/not-a-string", line)])

    def test_a_file_whose_lines_end_in_carriage_returns_alone_is_not_skipped(self) -> None:
        self.write({"old.yaml": f"# A comment comes first.\n{FAULTY}".replace("\n", "\r")})
        self.assertEqual(self.files_found("."), ["old.yaml"])

    def test_a_placeholder_is_unknown_in_a_folder_and_an_error_in_a_named_file(self) -> None:
        for placeholder in ("{{ x }}", "${X}", "$X", "%{x}", "<x>"):
            with self.subTest(placeholder):
                template = (
                    POD.replace("train\n", f"{placeholder}\n")
                    .replace("trainer:1", placeholder)
                    .replace('"4"', placeholder)
                )
                self.write({"a.yaml": template, "b.yaml": template.replace("team: ml", "team: 7")})
                self.assertEqual(self.found("."), [("b.yaml", "structure/not-a-string")])
                self.assertEqual(usher("check", "a.yaml", cwd=self.folder).returncode, 1)
                self.assertEqual(usher("check", "-", stdin=template.encode()).returncode, 1)
                usher("fix", ".", cwd=self.folder)
                self.assertEqual((self.folder / "b.yaml").read_text(), template.replace("team: ml", 'team: "7"'))

    def test_a_repair_moves_a_placeholder_as_it_is_written(self) -> None:
        sound = POD.replace("team: ml", "example.com/team: {{ .Values.team | quote }}")
        self.write({"a.yaml": sound.replace("    example.com", "  example.com")})
        usher("fix", ".", cwd=self.folder)
        self.assertEqual((self.folder / "a.yaml").read_text(), sound)

    def test_the_branches_of_a_template_are_no_duplicates(self) -> None:
        self.write(
            {
                "a.yaml": POD.replace(
                    "    team: ml\n", "{% if a %}\n    team: ml\n{% else %}\n    team: web\n{% endif %}\n"
                )
            }
        )
        self.assertEqual(self.found("."), [])

    def test_what_two_branches_hold_is_not_held_together(self) -> None:
        volume = "  volumes:\n    - name: a\n{}      emptyDir: {{}}\n{}      hostPath: {{path: /a}}\n"
        self.write(
            {
                "apart.yaml": POD + volume.format("{{- if .A }}\n", "{{- else }}\n") + "{{- end }}\n",
                "together.yaml": "{{- if .A }}\n" + POD + volume.format("", "") + "{{- end }}\n",
            }
        )
        self.assertEqual(self.found("."), [("together.yaml", "pod/invalid")])

    def test_a_kustomize_patch_is_not_faulted_for_what_it_leaves_out(self) -> None:
        patch = POD.replace("      image: trainer:1\n", "")
        self.write({"kustomization.yaml": "patches:\n  - path: p/a.yaml\n", "p/a.yaml": patch, "p/b.yaml": patch})
        self.assertEqual(self.files_found("."), ["p/b.yaml"])
        self.assertEqual(self.files_found("p/a.yaml"), [])

    def test_the_assertions_of_a_test_are_skipped_unless_named(self) -> None:
        part = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nstatus: {readyReplicas: 1}\n"
        assertions = ["pods-assert.yml", "01-assert-pods.yaml", "01-errors.yaml", "t/step.yaml"]
        others = ["01-install.yaml", "assert-db-ready.yaml", "errors.yaml"]
        self.write(dict.fromkeys(assertions + others, part) | {"t/chainsaw-test.yaml": ""})
        self.assertEqual(self.files_found("."), others)
        self.assertEqual(self.files_found("01-errors.yaml"), ["01-errors.yaml"])

    def test_settings_are_found_upwards_and_flags_win(self) -> None:
        settings = f"exclude: [jobs/old]\nnamespace: ml\nignore: [structure/not-a-string]\ncluster: [{ROOT}/examples/cluster.yaml]\n"
        lost = POD.replace("team: ml", "kueue.x-k8s.io/queue-name: absent")
        self.write({".usher.yaml": settings, "jobs/a.yaml": FAULTY, "jobs/b.yaml": lost, "jobs/old/c.yaml": lost})
        self.assertEqual(self.found("jobs"), [("jobs/b.yaml", "queue/unknown")])
        self.assertEqual(self.files_found("--exclude=b.yaml", "jobs"), ["jobs/old/c.yaml"])
        self.assertEqual(self.files_found("--isolated", "jobs"), ["jobs/a.yaml"])
        for flags, namespace in (("--strict", "ml"), ("--namespace=web", "web")):
            self.assertEqual(report(flags, "a.yaml", cwd=self.folder / "jobs")["objects"][0]["namespace"], namespace)
        self.write({".usher.yaml": "exlude: []\n"})
        self.assertIn(b'.usher.yaml: there is no setting "exlude"', usher("check", "jobs", cwd=self.folder).stderr)

    def test_a_comment_waives_a_rule_for_one_line(self) -> None:
        labels = (
            "a: 1  # usher: ignore structure/not-a-string\n    b: 2\n    # usher: ignore queue, structure\n    c: 3"
        )
        self.write({"a.yaml": POD.replace("team: ml", labels)})
        self.assertEqual([finding["line"] for finding in report("a.yaml", cwd=self.folder)["findings"]], [7])
        usher("fix", "a.yaml", cwd=self.folder)
        self.assertEqual((self.folder / "a.yaml").read_text(), POD.replace("team: ml", labels.replace("2", '"2"')))

    def test_a_read_only_file_is_left_alone(self) -> None:
        self.write({"a.yaml": FAULTY})
        (self.folder / "a.yaml").chmod(0o444)
        self.assertIn(b"a.yaml is read-only", usher("fix", "a.yaml", cwd=self.folder).stderr)
        self.assertEqual((self.folder / "a.yaml").read_text(), FAULTY)

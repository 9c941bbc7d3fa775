"""The flags of `usher check` and `usher fix`, and what they do with files."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import CASES, report, usher

POD = b"apiVersion: v1\nkind: Pod\nspec: {containers: [{name: a, image: a}]}\nmetadata:\n  name: a\n"
FUSED = POD + b"  labels: app: web\n"
REPAIRED = POD + b"  labels:\n    app: web\n"
MISSPELT = POD + b'  annotations:\n    prometheus.io/scrap: "true"\n'
PLACEHOLDER = POD + b"  labels:\n    run: {{ id }}\n"


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
        return path


class Check(InFolder):
    def test_exit_status(self) -> None:
        rows: tuple[tuple[list[str], bytes, int], ...] = (
            ([], REPAIRED, 0),
            ([], b"", 0),
            ([], FUSED, 1),
            ([], MISSPELT, 0),
            (["--strict"], MISSPELT, 1),
            (["--strict", "--ignore", "structure/misspelt"], MISSPELT, 0),
            (["--ignore", "queue,structure"], FUSED, 0),
            (["--format", "yaml"], REPAIRED, 2),
        )
        for flags, text, status in rows:
            with self.subTest(flags=flags, text=text):
                self.assertEqual(usher("check", *flags, "-", stdin=text).returncode, status)

    def test_unknown_rule(self) -> None:
        done = usher("check", "--ignore", "structure/sintax", "-")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"perhaps structure/syntax", done.stderr)

    def test_unreadable_file_hides_no_other(self) -> None:
        done = usher("check", self.folder / "absent.yaml", self.write("a.yaml", FUSED))
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"absent.yaml: No such file", done.stderr)
        self.assertIn(b"a.yaml:6:11: error", done.stdout)

    def test_size_limit(self) -> None:
        done = usher("check", "-", stdin=b"#" * (65 << 20))
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"larger than the limit", done.stderr)

    def test_stdin_filename(self) -> None:
        self.assertEqual(report("--stdin-filename", "x.yaml", "-", stdin=FUSED)["findings"][0]["file"], "x.yaml")

    def test_folders_are_read_in_order(self) -> None:
        names = sorted(f"{part}/{number}.{end}" for part in "ab" for number in range(20) for end in ("yaml", "yml"))
        for name in [*reversed(names), ".git/x.yaml", "notes.txt"]:
            self.write(name, FUSED)
        self.write("playbook.yaml", b"- name: {{ item }}\n")
        self.write("tsconfig.json", b'{"a": 1 // why\n}')
        self.assertEqual([finding["file"] for finding in report(".", cwd=self.folder)["findings"]], names)

    def test_other_yaml_is_passed_over(self) -> None:
        text = b"a: 1\na: 2\n---\n- x\n---\nword\n---\napiVersion: v1\nkind: Service\nmetadata: {labels: {a: 1}}\n"
        self.assertEqual(report("-", stdin=text), {"findings": [], "objects": []})

    def test_annotation_waives_for_one_object(self) -> None:
        twice = b"  labels: {a: b, a: c}\n"
        waiver = b"  annotations: {usher.internal/ignore: structure/duplicate-key}\n"
        found = report("-", stdin=POD + waiver + twice + b"---\n" + POD + twice)
        self.assertEqual([judged["verdict"] for judged in found["objects"]], ["allow", "deny"])

    def test_queues_among_the_checked_files_count(self) -> None:
        job = self.write("job.yaml", POD + b"  labels: {kueue.x-k8s.io/queue-name: new}\n")
        head = b"apiVersion: kueue.x-k8s.io/v1beta1\nmetadata: {name: new}\n"
        cluster = self.write("cluster.yaml", head + b"kind: ClusterQueue\nspec: {namespaceSelector: {}}\n")
        queue = head + b"kind: LocalQueue\nspec: {clusterQueue: new}\n"
        self.assertEqual([f["rule"] for f in report("--cluster", cluster, job)["findings"]], ["queue/unknown"])
        self.assertEqual(report("--cluster", cluster, job, "-", stdin=queue)["findings"], [])


class Fix(InFolder):
    def test_as_a_filter(self) -> None:
        rows = (FUSED, REPAIRED, 0), (REPAIRED, REPAIRED, 0), (PLACEHOLDER, PLACEHOLDER, 1), (b"", b"", 0)
        for text, out, status in rows:
            with self.subTest(text):
                done = usher("fix", "-", stdin=text)
                self.assertEqual((done.stdout, done.returncode), (out, status))
                self.assertEqual(done.stderr == b"", text in (REPAIRED, b""))

    def test_keeps_the_encoding(self) -> None:
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                before, after = (f"\ufeff# é\n{text.decode()}".replace("\n", "\r\n") for text in (FUSED, REPAIRED))
                self.assertEqual(usher("fix", "-", stdin=before.encode(encoding)).stdout, after.encode(encoding))

    def test_in_place(self) -> None:
        broken, sound = self.write("real/a.yaml", FUSED), self.write("b.yaml", REPAIRED)
        broken.chmod(0o640)
        link = self.folder / "link.yaml"
        link.symlink_to(broken)
        before = broken.stat().st_ino, sound.stat().st_ino
        done = usher("fix", "--format", "json", link, sound)
        self.assertEqual((done.returncode, len(json.loads(done.stdout)["repaired"])), (0, 1))
        self.assertEqual((broken.read_bytes(), broken.stat().st_mode & 0o777), (REPAIRED, 0o640))
        self.assertTrue(link.is_symlink())
        self.assertNotEqual(broken.stat().st_ino, before[0], "replaced whole")
        self.assertEqual(sound.stat().st_ino, before[1])
        self.assertEqual(list(broken.parent.iterdir()), [broken])

    def test_ignored_rules_are_not_repaired(self) -> None:
        self.assertNotEqual(usher("fix", "-", stdin=MISSPELT).stdout, MISSPELT)
        self.assertEqual(usher("fix", "--ignore", "structure/misspelt", "-", stdin=MISSPELT).stdout, MISSPELT)

    def test_admission_patches_are_not_written(self) -> None:
        folder = CASES / "label"
        text = (folder / "default-label-inherited.yaml").read_bytes()
        self.assertTrue(report("--policy", "policy.yaml", "-", stdin=text, cwd=folder)["objects"][0]["patch"])
        self.assertEqual(usher("fix", "--policy", "policy.yaml", "-", stdin=text, cwd=folder).stdout, text)

    def test_diff_is_what_fix_would_write(self) -> None:
        texts = {path.name: path.read_bytes().rstrip() for path in (CASES / "structure").glob("*.yaml")}
        for copy in ("patched", "fixed"):
            for name, text in texts.items():
                self.write(f"{copy}/{name}", text)
        patched, fixed = self.folder / "patched", self.folder / "fixed"
        diff = usher("fix", "--diff", ".", cwd=patched).stdout
        self.assertEqual({name: (patched / name).read_bytes() for name in texts}, texts)
        subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=diff, cwd=patched, check=True)
        usher("fix", ".", cwd=fixed)
        for name in texts:
            self.assertEqual((patched / name).read_bytes(), (fixed / name).read_bytes(), name)

"""The flags of `usher check` and `usher fix`, and what they do with files."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import CASES, USHER, Json, report, usher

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
            ([], b"", 2),
            ([], FUSED, 1),
            ([], REPAIRED.replace(b"Pod", b"Pods"), 1),
            ([], REPAIRED.replace(b"Pod", b"Node"), 0),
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

    def test_json_in_a_markdown_fence_is_not_skipped(self) -> None:
        fenced = self.write("a.json", b'```json\n{\n  "apiVersion": "v1",\n  "kind": "Pod"\n}\n```\n')
        self.assertEqual(report(fenced)["findings"][0]["rule"], "structure/syntax")

    def test_what_an_operator_adds_or_once_read_is_no_error(self) -> None:
        def severities(kind: str, spec: Json) -> list[str]:
            version = "example.com/v1" if kind == "Database" else "ray.io/v1"
            manifest = {"apiVersion": version, "kind": kind, "metadata": {"name": "a"}, "spec": spec}
            return [one["severity"] for one in report("-", stdin=json.dumps(manifest).encode())["findings"]]

        container = {"name": "a", "image": "a", "volumeMounts": [{"name": "ray-token", "mountPath": "/a"}]}
        pods = {"template": {"spec": {"containers": [container]}}}
        claims = {"claims": [{"metadata": {"name": "ray-token"}, "spec": {"accessModes": ["ReadWriteOnce"]}}]}
        self.assertEqual((severities("Database", pods), severities("Database", pods | claims)), (["warning"], []))
        cluster = {"rayVersion": "2.56.0", "headGroupSpec": pods | {"rayStartParams": {}}}
        self.assertNotIn("error", severities("RayService", {"rayClusterConfig": cluster, "serveConfig": {}}))

    def test_a_secret_with_a_name_does_not_become_a_config_map(self) -> None:
        volume = b"\n  volumes:\n    - name: a\n      secret:\n        name: b\n        defaultMode: 420\n"
        text = POD.replace(b"{containers: [{name: a, image: a}]}\n", b"\n  containers: [{name: a, image: a}]" + volume)
        self.assertEqual(usher("fix", "-", stdin=text).stdout, text)
        self.assertIn(b'typo for "secretName"', usher("check", "-", stdin=text).stdout)

    def test_no_repair_takes_all_entries_from_a_key(self) -> None:
        text = b"""\
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: a
spec:
  driver:
    template:
      spec:
        securityContext:
          capabilities:
            drop:
            - ALL
          allowPrivilegeEscalation: false
        containers:
        - name: spark-kubernetes-driver
    cores: 1
"""
        self.assertIn(b'"capabilities"', usher("check", "-", stdin=text).stdout)
        self.assertEqual(usher("fix", "-", stdin=text).stdout, text)

    def test_no_repair_takes_along_a_field_that_is_right_where_it_is(self) -> None:
        spec = b"\n  containers:\n    - name: a\n      image: a\n  restartPolicy: Always\n  stdin: true\n"
        text = POD.replace(b" {containers: [{name: a, image: a}]}\n", spec)
        self.assertEqual(usher("fix", "-", stdin=text).stdout, text)

    def test_idioms_of_other_programs_are_no_errors(self) -> None:
        trigger = b"  annotations: {image.openshift.io/triggers: '[]'}\n"
        blank = POD.replace(b"image: a", b"image: ' '")
        self.assertEqual([usher("check", "-", stdin=text).returncode for text in (blank, blank + trigger)], [1, 0])
        self.assertEqual(usher("check", "-", stdin=POD + b"  finalizers:\n  finalizers: [a.io/b]\n").returncode, 0)
        grafana = POD.replace(b"Pod", b"Grafana").replace(b"v1", b"a.io/v1").replace(b"]}", b"], serviceAccount: {a: b}}")
        self.assertEqual(report("-", stdin=grafana)["findings"], [])

    def test_stdin_filename(self) -> None:
        self.assertEqual(report("--stdin-filename", "x.yaml", "-", stdin=FUSED)["findings"][0]["file"], "x.yaml")

    def test_folders_are_read_in_order(self) -> None:
        names = sorted(f"{part}/{number}.{end}" for part in "ab" for number in range(20) for end in ("yaml", "yml"))
        for name in [*reversed(names), ".git/x.yaml", "notes.txt"]:
            self.write(name, FUSED)
        self.write("playbook.yaml", b"- name: {{ item }}\n")
        self.write("tsconfig.json", b'{"a": 1 // why\n}')
        self.assertEqual([finding["file"] for finding in report(".", cwd=self.folder)["findings"]], names)

    def test_other_yaml_in_a_file_is_passed_over(self) -> None:
        text = b"a: 1\na: 2\n---\n- x\n---\nword\n---\napiVersion: v1\nkind: Service\nmetadata: {labels: {a: 1}}\n"
        self.assertEqual(report(self.write("a.yaml", text)), {"findings": [], "objects": []})
        self.assertIn(b"passed over these kinds: Service\n", usher("check", self.folder).stdout)

    def test_standard_input_must_be_what_kubectl_takes(self) -> None:
        rows = (
            (b"", b"there is no object in it"),
            (b"---\n# Source: a.yaml\n", b"there is no object in it"),
            (b"Error: chart not found\n", b'line 1 starts a document without apiVersion and kind: "Error: chart not'),
            (b"Error: template: a.yaml:3: bad\n", b"Error: "),
            (REPAIRED + b"---\nkilled\n", b'line 9 starts a document without apiVersion and kind: "killed"'),
        )
        for text, cause in rows:
            for command in ("check", "fix"):
                with self.subTest(command=command, text=text):
                    done = usher(command, "-", stdin=text)
                    self.assertEqual(done.returncode, 2)
                    self.assertIn(cause, done.stderr)
        self.assertEqual(usher("check", "-", stdin=b"{apiVersion: v1, kind: Service}").returncode, 0)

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
        rows = (FUSED, REPAIRED, 0), (REPAIRED, REPAIRED, 0), (PLACEHOLDER, PLACEHOLDER, 1)
        for text, out, status in rows:
            with self.subTest(text):
                done = usher("fix", "-", stdin=text)
                self.assertEqual((done.stdout, done.returncode), (out, status))
                self.assertEqual(done.stderr == b"", text == REPAIRED)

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

    def test_a_link_that_leads_out_of_the_folder_is_not_written_through(self) -> None:
        outside, inside = self.write("outside.yaml", FUSED), self.write("jobs/inside.yaml", FUSED)
        (self.folder / "jobs/out.yaml").symlink_to(outside)
        (self.folder / "jobs/in.yaml").symlink_to(inside)
        for arguments in (["."], ["--force-exclude", "in.yaml", "out.yaml"]):
            done = usher("fix", *arguments, cwd=self.folder / "jobs")
            self.assertRegex(done.stderr, rb"\Ausher: out.yaml is a link that leads out of the folder.*\n\Z")
            self.assertIn(b"out.yaml:6:11: error", done.stdout)
            self.assertEqual((done.returncode, outside.read_bytes(), inside.read_bytes()), (2, FUSED, REPAIRED))

    def test_hard_links_stay_one_file(self) -> None:
        one, other = self.write("a.yaml", FUSED), self.folder / "b.yaml"
        other.hardlink_to(one)
        self.assertEqual(usher("fix", self.folder).returncode, 0)
        self.assertEqual((one.samefile(other), other.read_bytes()), (True, REPAIRED))

    def test_an_edit_made_meanwhile_is_kept(self) -> None:
        path, pipe = self.write("a.yaml", FUSED), self.folder / "policy"
        cluster = self.write("cluster.yaml", b"{apiVersion: v1, kind: Namespace, metadata: {name: ml}}")
        os.mkfifo(pipe)
        # With a cluster, usher reads the files before the policy, and here it has to wait for that.
        command: list[str | Path] = [USHER, "fix", "--policy", pipe, "--cluster", cluster, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            with pipe.open("w"):
                path.write_bytes(FUSED + b"# edited\n")
            self.assertIn(b"a.yaml was changed while usher ran", process.communicate(timeout=60)[1])
        self.assertEqual((process.returncode, path.read_bytes()), (2, FUSED + b"# edited\n"))
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.yaml", "cluster.yaml", "policy"])

    def test_a_write_that_fails_leaves_all_as_it_was(self) -> None:
        def limit_file_size() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(FUSED), len(FUSED)))

        names = ["a.yaml", "b.yaml", "b.link"]
        self.write("a.yaml", FUSED)
        (self.folder / "b.link").hardlink_to(self.write("b.yaml", FUSED))
        done = subprocess.run([USHER, "fix", self.folder], capture_output=True, preexec_fn=limit_file_size, check=False)
        self.assertEqual((done.returncode, done.stderr.count(b"File too large")), (2, 2))
        self.assertEqual({path.name: path.read_bytes() for path in self.folder.iterdir()}, dict.fromkeys(names, FUSED))

    def test_ignored_rules_are_not_repaired(self) -> None:
        self.assertNotEqual(usher("fix", "-", stdin=MISSPELT).stdout, MISSPELT)
        self.assertEqual(usher("fix", "--ignore", "structure/misspelt", "-", stdin=MISSPELT).stdout, MISSPELT)

    def test_a_patch_for_several_findings_quotes_each_value_as_it_is_spelt(self) -> None:
        text = POD.replace(b"image: a", b"image: a, env: [{name: A, value: yes}]") + b"  labels: {python: 3.10}\n"
        remedies = [remedy for finding in report("-", stdin=text)["findings"] for remedy in finding["remedies"]]
        patches = [[step["value"] for step in remedy["patch"]] for remedy in remedies if "patch" in remedy]
        self.assertEqual(patches, [["yes", "3.10"], ["3.10"]])

    def test_only_lists_of_maps_are_to_be_joined(self) -> None:
        for twice, hint in (
            (b"args: [a], args: [b]", "keep the one that is meant"),
            (b"env: [{name: A}], env: [{name: B}]", "write the items of both"),
        ):
            (finding,) = report("-", stdin=POD.replace(b"image: a", b"image: a, " + twice))["findings"]
            self.assertIn(hint, finding["hint"])

    def test_a_repeat_that_may_belong_under_an_empty_key_stays(self) -> None:
        text = b"apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  labels:\n  name: a\n"
        self.assertEqual(usher("fix", "-", stdin=text).stdout, text)
        self.assertIn("indent it under the empty key", report("-", stdin=text)["findings"][0]["hint"])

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

"""`usher check --render`, with the real kubectl and helm, on a repository with a base, two overlays and a chart."""

import http.server
import shutil
import tempfile
import threading
import unittest
from pathlib import Path

from tests.commands.manifests import ROOT, USHER, report, usher
from tests.e2e.harness import run

PROD = "overlays/prod/kustomization.yaml"
TEMPLATE = "chart/templates/job.yaml"
INLINE = "resources: [../../base]\npatches:\n  - target: {kind: Job}\n    patch: |\n"


class Render(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "tests/data/gitops", self.folder, dirs_exist_ok=True)

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / name).write_text(text.replace(old, new))

    def places(self, *args: str) -> list[str]:
        findings = report("--render", *args, cwd=self.folder)["findings"]
        return [f"{one['file']}:{one['line']}:{one['column']} {one['rule']}" for one in findings]

    def test_a_fault_of_one_overlay_is_reported_at_its_line(self) -> None:
        done = usher("check", "--render", ".", cwd=self.folder)
        self.assertEqual(done.returncode, 1)
        text = done.stdout.decode()
        self.assertRegex(text, r"^overlays/prod/queue.yaml:7:32: error: .*Job prod-train, rendered from overlays/prod")
        self.assertIn("7 |     kueue.x-k8s.io/queue-name: reserch\n", text)
        self.assertRegex(text, r"\n1 error in ")
        self.edit("overlays/prod/queue.yaml", "reserch", "research")
        objects = report("--render", ".", cwd=self.folder)["objects"]
        jobs = [(one["name"], one["verdict"]) for one in objects if one["kind"] == "Job"]
        self.assertEqual(jobs, [("release-name-tune", "allow"), ("dev-train", "allow"), ("prod-train", "allow")])

    def test_without_the_flag_the_summary_says_what_could_be_rendered(self) -> None:
        self.assertIn(b"3 kustomizations and 1 chart", usher("check", ".", cwd=self.folder).stdout)

    def test_each_overlay_is_a_release_of_its_own(self) -> None:
        self.edit("overlays/prod/queue.yaml", "reserch", "dev-trials")
        self.assertEqual(self.places("overlays"), ["overlays/prod/queue.yaml:7:32 queue/unknown"])

    def test_each_way_in_which_an_overlay_changes_a_field(self) -> None:
        container = "/spec/template/spec/containers/0"
        rows = {
            "resources: [../../base]\nlabels:\n  - pairs: {kueue.x-k8s.io/queue-name: absent}\n": "3:40 queue/unknown",
            f"{INLINE}      - op: replace\n        path: /spec/parallelism\n        value: 9\n": "7:16 queue/exceeds-quota",
            f"{INLINE}      - {{op: remove, path: {container}/image}}\n": "5:28 pod/",
            f"{INLINE}      - {{op: add, path: {container}/env, value: [{{name: A, value: 1}}]}}\n": "5:88 structure/",
            f"{INLINE}      kind: Job\n      metadata: {{name: any}}\n      spec: {{backofLimit: 1}}\n": "7:14 structure/",
        }
        for text, place in rows.items():
            with self.subTest(text):
                (self.folder / PROD).write_text(text)
                (found,) = [one for one in self.places("overlays/prod") if one.startswith(PROD)]
                self.assertIn(f"{PROD}:{place}", found)

    def test_a_fault_of_the_base_is_told_once_and_can_be_waived_there(self) -> None:
        self.edit("overlays/prod/queue.yaml", "reserch", "research")
        self.edit("base/job.yaml", "Never", "Always")
        (finding,) = report("--render", "overlays", cwd=self.folder)["findings"]
        self.assertEqual((finding["file"], finding["line"]), ("base/job.yaml", 11))
        self.assertIn("overlays/dev, overlays/prod", finding["message"])
        self.edit("base/job.yaml", "Always", "Always  # usher: ignore pod")
        self.assertEqual(self.places("overlays"), [])

    def test_a_charts_finding_is_at_the_value_or_the_templates_line(self) -> None:
        (self.folder / "large.yaml").write_text("# More.\nresources:\n  requests:\n    cpu: 17\n")
        (self.folder / "typo.yaml").write_text("queue: reserch\n")
        self.assertEqual(self.places("-f", "large.yaml", "chart"), ["large.yaml:4:10 queue/exceeds-quota"])
        self.assertEqual(self.places("--values=typo.yaml", "chart"), ["typo.yaml:1:8 queue/unknown"])
        self.assertEqual(self.places("--set", "queue=reserch", "chart"), [f"{TEMPLATE}:7:32 queue/unknown"])
        self.edit(TEMPLATE, "Never", "Always")
        self.assertEqual(self.places("chart"), [f"{TEMPLATE}:11:22 pod/invalid"])

    def test_a_finding_without_a_line_names_the_template_and_the_object(self) -> None:
        (finding,) = report("--render", "--set=resources.requests.cpu=many", "chart", cwd=self.folder)["findings"]
        self.assertEqual(finding["file"], TEMPLATE)
        self.assertIn("Job release-name-tune, at spec.template.spec.containers[name=main]", finding["message"])

    def test_a_baseline_knows_each_overlays_findings_apart(self) -> None:
        usher("check", "--render", "--write-baseline=known.json", "overlays", cwd=self.folder)
        self.assertEqual(self.places("--baseline=known.json", "overlays"), [])
        self.edit("overlays/dev/kustomization.yaml", "dev-trials", "reserch")
        found = self.places("--baseline=known.json", "overlays")
        self.assertEqual(found, ["overlays/dev/kustomization.yaml:7:34 queue/unknown"])

    def test_a_failing_or_missing_tool_is_an_error_with_its_output(self) -> None:
        self.edit(TEMPLATE, "{{ .Values.queue }}", '{{ fail "choose a queue" }}')
        done = usher("check", "--render", ".", cwd=self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, rb"cannot render chart: `helm template` failed: .*choose a queue")
        self.assertIn(b"overlays/prod/queue.yaml:7:32", done.stdout)
        bare = run(USHER, "check", "--render", self.folder / "base", env={"PATH": str(self.folder)}, check=False)
        self.assertEqual(bare.returncode, 2)
        self.assertIn("there is no kubectl on PATH", bare.stderr)

    def test_nothing_is_fetched_unless_the_user_asks(self) -> None:
        requests: list[str] = []
        job = (self.folder / "base/job.yaml").read_bytes()

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                requests.append(self.path)
                self.send_response(200)
                self.end_headers()
                self.wfile.write(job)

            def log_message(self, *_: object) -> None:
                pass

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        address = f"http://127.0.0.1:{server.server_port}/job.yaml"
        command: list[str | Path] = [USHER, "check", "--render", self.folder / "overlays/dev"]
        for entry in (
            f"configMapGenerator: [{{name: a, files: ['key={address}']}}]",
            f"patches: [{{path: '{address}'}}]",
            f"resources: ['{address}']",
        ):
            (self.folder / "base/kustomization.yaml").write_text(entry)
            refused = run(*command, check=False)
            self.assertEqual((refused.returncode, requests), (2, []))
            self.assertIn(f"{address}; --allow-remote lets it", refused.stderr)
        self.assertIn("no findings", run(*command, "--allow-remote").stdout)
        self.assertEqual(requests, ["/job.yaml"])

    def test_no_plugin_runs_unless_the_user_asks(self) -> None:
        (self.folder / "kustomization.yaml").write_text("helmGlobals: {chartHome: .}\nhelmCharts: [{name: chart}]\n")
        done = usher("check", "--render", "kustomization.yaml", cwd=self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"--enable-helm", done.stderr)

"""The webhook, `usher check --live` and a snapshot agree with `usher check` on the same objects."""

import json
import re
from pathlib import Path

from tests.e2e.harness import ROOT, ClusterTest, Json, Release
from tests.e2e.queue_objects import QUEUE_LABEL, kueue_config

CASES = ROOT / "tests/data/cases"
RULE = re.compile(r"\[(?:usher )?([a-z]+/[a-z-]+)\]")
STRICT = {"failurePolicy": "Fail"}


class SameVerdicts(ClusterTest):
    values = None

    def check(self, *args: str | Path) -> Json:
        report: Json = json.loads(self.cluster.usher("check", "--format", "json", *args, check=False).stdout)
        return report

    def compare_webhook(self, file: Path, verdict: str, report: Json) -> None:
        manifest = file.read_text()
        if any(item["file"] == str(file) and str(item["queue"]).endswith(".default") for item in report["objects"]):
            # Kueue's own webhook, which does not run here, would have named the namespace's default queue.
            label = ("label", "--local", "--overwrite", "-f", "-", "-o", "json", f"{QUEUE_LABEL}=default")
            manifest = self.cluster.kubectl(*label, stdin=manifest).stdout
        result = self.cluster.kubectl("create", "--dry-run=server", "-f", "-", stdin=manifest, check=False)
        rules = set(RULE.findall(result.stderr))
        self.assertEqual("deny" if result.returncode else "warn" if rules else "allow", verdict, result.stderr)
        # The API server refuses such a label itself, before it calls /validate.
        if rules or "a valid label must be" not in result.stderr:
            expected = {finding["rule"] for finding in report["findings"] if finding["file"] == str(file)}
            self.assertEqual(rules, expected, result.stderr)

    def compare(self, folder: Path, policy: str, cluster_files: list[Path], cases: list[Json]) -> None:
        self.cluster.reset()
        if cluster_files:
            # Files stand for Kueue's default settings. On a live cluster, usher has to see them.
            settings = self.cluster.folder / "kueue-config.json"
            settings.write_text(json.dumps(kueue_config({})))
            cluster_files = [*cluster_files, settings]
        for file in cluster_files:
            self.cluster.kubectl("apply", "-f", file)
        files = [folder / case["file"] for case in cases]
        policy_flags = [f"--policy={folder / policy}"] if policy else []
        report = self.check(*policy_flags, *(f"--cluster={file}" for file in cluster_files), *files)
        if cluster_files:
            snapshot = self.cluster.folder / "snapshot.yaml"
            self.cluster.usher("snapshot", "-o", snapshot)
            for source in ("--live", f"--cluster={snapshot}"):
                with self.subTest(source):
                    self.assertEqual(self.check(*policy_flags, source, *files), report)

        values: Json = {
            "cluster": {"live": bool(cluster_files)},
            "webhooks": {"timeoutSeconds": 30, "mutating": STRICT, "validating": STRICT},
        }
        with Release(self.cluster, values | ({"policy": (folder / policy).read_text()} if policy else {})):
            for case, file in zip(cases, files):
                with self.subTest(file=file.name):
                    self.compare_webhook(file, case["verdict"], report)

    def compare_folder(self, folder: Path) -> None:
        settings: dict[tuple[str, tuple[str, ...]], list[Json]] = {}
        for case in json.loads((folder / "expected.json").read_text()):
            settings.setdefault((case.get("policy", ""), tuple(case.get("cluster", []))), []).append(case)
        self.assertGreater(len(settings), 1)
        self.cluster.create_namespace("kueue-system")
        # Namespaces outlive a test, so their labels have to go.
        for name in ("ml", "sandbox", "web"):
            self.cluster.create_namespace(name)
            self.addCleanup(self.cluster.kubectl, "label", "namespace", name, "team-")
        for (policy, cluster_files), cases in settings.items():
            self.compare(folder, policy, [folder / name for name in cluster_files], cases)

    def test_kueue_cases(self) -> None:
        self.compare_folder(CASES / "kueue")

    def test_label_cases(self) -> None:
        self.compare_folder(CASES / "label")

"""`usher check --live` passes only what the installed webhook would, and a snapshot is whole or refused."""

import json
from functools import partial
from pathlib import Path

from tests.e2e.harness import USHER, ClusterTest, Result, run, wait_until
from tests.e2e.queue_objects import dry_run, job, queue_chain, wait_for_refusal

POLICY = {"apiVersion": "usher.internal/v1alpha1", "kind": "Policy", "waivable": ["queue/exceeds-quota"]}


class CheckLive(ClusterTest):
    values = {"policy": POLICY}

    @classmethod
    def prepare(cls) -> None:
        cls.cluster.apply(queue_chain("training", cpu=8))

    def write(self, name: str, text: str) -> Path:
        (self.cluster.folder / name).write_text(text)
        return self.cluster.folder / name

    def check(self, text: str, *flags: str | Path) -> Result:
        return self.cluster.usher("check", *flags, self.write("job.yaml", text), check=False)

    def test_a_waiver_counts_only_if_the_policy_allows_it(self) -> None:
        wait_for_refusal(self.cluster, job("lost", "absent"), "queue/unknown")
        for manifest, status in ((job("large", "training", cpu=9), 0), (job("lost", "absent"), 1)):
            self.assertEqual(self.check(json.dumps(manifest), "--live").returncode, 1)
            commented = f"# usher: ignore queue\n{json.dumps(manifest)}"
            self.assertEqual(self.check(commented, "--live").returncode, status)
            manifest["metadata"]["annotations"] = {"usher.internal/ignore": "queue"}
            checked = self.check(json.dumps(manifest), "--live")
            self.assertEqual((checked.returncode, dry_run(self.cluster, manifest).returncode), (status, status))
            self.assertEqual("does not list it as waivable" in checked.stdout, status == 1)

    def test_an_installed_policy_that_does_not_load_is_an_error(self) -> None:
        # As a newer release might install it, so it stands under another name than the one that this webhook guards.
        self.cluster.kubectl("create", "configmap", "newer-policy", "-n", "usher", "--from-literal=policy.yaml=mode: 7")
        hooks = "validatingwebhookconfiguration/usher"
        names = [hook["name"] for hook in self.cluster.get(hooks)["webhooks"]]
        path = f"/webhooks/{names.index('validate.usher.internal')}/clientConfig/service/name"

        def point_at(service: str) -> None:
            change = [{"op": "replace", "path": path, "value": service}]
            self.cluster.kubectl("patch", hooks, "--type=json", "-p", json.dumps(change))

        self.addCleanup(point_at, "usher")
        point_at("newer")
        checked = self.check(json.dumps(job("fine", "training")), "--live")
        self.assertEqual((checked.returncode, checked.stdout), (2, ""))
        self.assertIn("the installed policy does not load (ConfigMap usher/newer-policy", checked.stderr)

    def test_fit_without_the_rights_to_read_queues_does_not_know(self) -> None:
        def may_list(resource: str) -> bool:
            return self.cluster.kubectl("auth", "can-i", "list", resource, "--as=blind", check=False).returncode == 0

        file = self.write("large.json", json.dumps(job("large", "training", cpu=9)))
        self.assertEqual(self.cluster.usher("fit", file, check=False).returncode, 1)
        blind = f"--kubeconfig={self.cluster.kubeconfig_for('blind')}"
        for role, readable, unread in (("a", "nodes", "localqueues"), ("b", "localqueues", "clusterqueues")):
            self.cluster.kubectl("create", "clusterrole", role, "--verb=get,list", f"--resource={readable}")
            self.cluster.kubectl("create", "clusterrolebinding", role, f"--clusterrole={role}", "--user=blind")
            self.addCleanup(self.cluster.kubectl, "delete", "clusterrole,clusterrolebinding", role)
            wait_until(partial(may_list, readable), "the role to take effect")
            for arguments in ([str(file)], ["-n", "ml"]):
                done = self.cluster.usher("fit", blind, *arguments, check=False)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stdout + done.stderr, f"known.* cannot read .*{unread}")
                self.assertNotRegex(done.stdout, "yes|no limit")

    def test_a_failed_write_keeps_the_old_snapshot(self) -> None:
        old = self.write("old.yaml", "# The old one.\n")
        before = set(self.cluster.folder.iterdir())
        done = run("prlimit", "--fsize=100", USHER, "snapshot", "-o", old, env=self.cluster.env, check=False)
        self.assertEqual((done.returncode, old.read_text()), (2, "# The old one.\n"))
        self.assertIn("File too large", done.stderr)
        self.assertEqual(set(self.cluster.folder.iterdir()), before)

    def test_a_snapshot_that_was_cut_short_is_refused(self) -> None:
        whole, fine = self.cluster.usher("snapshot").stdout, json.dumps(job("fine", "training"))
        self.assertEqual(self.check(fine, "--cluster", self.write("whole.yaml", whole)).returncode, 0)
        for size in (0, 50, whole.index("kind"), whole.index("---"), len(whole) // 2, whole.rindex("---")):
            with self.subTest(size):
                checked = self.check(fine, "--cluster", self.write("short.yaml", whole[:size]))
                self.assertEqual(checked.returncode, 2)
                self.assertIn("cut short", checked.stderr)

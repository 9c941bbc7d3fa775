"""Ways in which an enforcing webhook could delete work, block a release or refuse what is valid."""

import json
import tempfile
from pathlib import Path

from tests.e2e.harness import ClusterTest, Json, Release, Result, User, wait_until
from tests.e2e.harness.relay import Relay
from tests.e2e.queue_objects import cluster_queue, dry_run, job, kueue_config, queue_chain, wait_for_refusal
from tests.e2e.workloads import ALICE, EXPRESSION, PARTITION, QUEUE, QUEUE_PATH, STRICT_POLICY, owned_by, workload


class Updates(ClusterTest):
    values = {"policy": STRICT_POLICY}

    def test_a_forced_apply_that_is_refused_deletes_nothing(self) -> None:
        self.cluster.apply(workload("Deployment", "serve"), user=ALICE)
        uid = self.cluster.get("deployment/serve", "-n", "ml")["metadata"]["uid"]
        result = self.cluster.apply(workload("Deployment", "serve", queue="batch"), "--force", user=ALICE, check=False)
        self.assertIn("(Forbidden)", result.stderr)
        self.assertIn(f'\nmetadata.labels[{QUEUE}]: "batch" is the name of 2 queues', result.stderr)
        self.assertEqual(self.cluster.get("deployment/serve", "-n", "ml")["metadata"]["uid"], uid)

    def test_a_job_made_by_hand_from_a_cron_job_has_its_queue(self) -> None:
        self.cluster.apply(workload("CronJob", "nightly"), user=ALICE)
        create = ("create", "job", "--from=cronjob/nightly", "-n", "ml")
        self.cluster.kubectl(*create, "now", user=ALICE)
        annotations = self.cluster.get("job/now", "-n", "ml")["metadata"]["annotations"]
        self.assertEqual(annotations[QUEUE_PATH], "root.research.vision")
        self.assertIn("queue/forbidden", self.cluster.kubectl(*create, "bobs", user=User("bob"), check=False).stderr)

    def test_the_children_of_scheduled_kinds_pass(self) -> None:
        spark: Json = {"driver": {}, "executor": {}}
        template = workload("Pod", "ray")["spec"]
        ray = {"rayClusterSpec": {"headGroupSpec": {"template": {"spec": template}}}}
        for api_version, kinds, field, spec, account in (
            ("sparkoperator.k8s.io/v1beta2", ("ScheduledSparkApplication", "SparkApplication"), "template", spark,
             "spark-operator:spark-operator-controller"),
            ("ray.io/v1", ("RayCronJob", "RayJob"), "jobTemplate", ray, "ray-system:kuberay-operator"),
        ):  # fmt: skip
            with self.subTest(kinds[0]):
                metadata = {"name": "hourly", "namespace": "ml"}
                parent = {"apiVersion": api_version, "kind": kinds[0], "spec": {"schedule": "@hourly", field: spec}}
                parent["metadata"] = metadata | {"labels": {QUEUE: "vision"}}
                stored = json.loads(self.cluster.apply(parent, "-o", "json", user=ALICE).stdout)
                child = {"apiVersion": api_version, "kind": kinds[1], "metadata": metadata, "spec": spec}
                operator = User(f"system:serviceaccount:{account}")
                self.assertIn("queue/missing", self.cluster.apply(child, user=operator, check=False).stderr)
                self.assertEqual(self.cluster.apply(owned_by(child, stored), user=operator).stderr, "")

    def test_a_deletion_timestamp_on_a_new_object_is_no_way_past_usher(self) -> None:
        manifest = workload("Job", "dying", queue="batch")
        manifest["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
        result = self.cluster.kubectl("create", "-f", "-", stdin=json.dumps(manifest), user=ALICE, check=False)
        self.assertIn("queue/ambiguous", result.stderr)


class Releases(ClusterTest):
    def deploy(self, name: str, *objects: Json) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            chart = Path(folder)
            (chart / "Chart.yaml").write_text(f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
            (chart / "templates").mkdir()
            (chart / "templates/all.yaml").write_text("\n---\n".join(map(json.dumps, objects)))
            self.addCleanup(self.cluster.helm, "uninstall", name, "-n", "ml", "--ignore-not-found")
            return self.cluster.helm("upgrade", "--install", name, chart, "-n", "ml", check=False)

    def test_a_release_may_raise_its_own_quota_but_not_count_on_anothers(self) -> None:
        self.assertEqual(self.deploy("team", *queue_chain("team", cpu=8)).returncode, 0)
        wait_for_refusal(self.cluster, job("large", "team", cpu=16), "apply the queue first")
        self.assertIn("queue/exceeds-quota", self.deploy("other", job("large", "team", cpu=16)).stderr)
        upgrade = self.deploy("team", *queue_chain("team", cpu=16), job("large", "team", cpu=16))
        self.assertEqual(upgrade.returncode, 0, upgrade.stderr)

    def test_argo_cd_may_bring_its_queue_and_raise_its_quota_with_either_tracking(self) -> None:
        def sync(tracking: str, application: str, *objects: Json) -> Result:
            """Argo CD marks each object, and applies with kubectl's code. It takes a Job before any custom resource."""
            for each in objects:
                metadata = each["metadata"]
                if tracking == "label":
                    metadata.setdefault("labels", {})["app.kubernetes.io/instance"] = application
                else:
                    place = f"{each['apiVersion'].split('/')[0]}/{each['kind']}:ml/{metadata['name']}"
                    metadata["annotations"] = {"argocd.argoproj.io/tracking-id": f"{application}:{place}"}
            return self.cluster.apply(list(objects), "--field-manager=argocd-controller", check=False)

        for name in ("label", "annotation"):
            with self.subTest(name):
                first = sync(name, name, job(f"{name}-1", name), *queue_chain(name, cpu=8))
                self.assertEqual(first.returncode, 0, first.stderr)
                wait_for_refusal(self.cluster, job("large", name, cpu=16), "queue/exceeds-quota")
                self.assertIn("queue/exceeds-quota", (other := sync(name, "other", job("large", name, cpu=16))).stderr)
                second = sync(name, name, job(f"{name}-2", name, cpu=16), *queue_chain(name, cpu=16))
                self.assertEqual((other.returncode, second.returncode), (1, 0), second.stderr)


class Outages(ClusterTest):
    values = None

    def test_the_default_label_comes_back_after_an_outage(self) -> None:
        def selector_after_apply() -> Json:
            manifest = workload("Deployment", "serve", node_selector={"disk": "ssd"})
            result = self.cluster.apply(manifest, "--server-side", "-o", "json", user=ALICE)
            return dict(json.loads(result.stdout)["spec"]["template"]["spec"]["nodeSelector"])

        with Release(self.cluster, {"policy": STRICT_POLICY}) as release:
            self.assertEqual(selector_after_apply(), {"disk": "ssd", PARTITION: "gpu"})
            release.stop()
            self.assertEqual(selector_after_apply(), {"disk": "ssd"})
            release.start()
            self.assertEqual(selector_after_apply(), {"disk": "ssd", PARTITION: "gpu"})

    def test_kueue_starts_jobs_while_usher_is_down_under_any_name(self) -> None:
        values = {
            "webhooks": {"mutating": {"failurePolicy": "Fail"}, "validating": {"failurePolicy": "Fail"}},
            "cluster": {"kueueConfigMap": "batch/main-kueue-manager-config"},
        }
        manifest = job("waiting")
        manifest["spec"]["suspend"] = True
        start = ("patch", "job/waiting", "-n", "ml", "-p", '{"spec":{"suspend":false}}')
        with Release(self.cluster, values) as release:
            wait_until(lambda: "batch/main-kueue-manager-config" in release.pod.process.log(), "the missing ConfigMap")
            self.cluster.apply(manifest)
            release.stop()
            self.assertIn("failed calling webhook", self.cluster.kubectl(*start, user=ALICE, check=False).stderr)
            self.cluster.kubectl(*start, user=User("system:serviceaccount:batch:main-kueue-controller-manager"))

    def test_a_silent_watch_refuses_nothing_and_is_noticed(self) -> None:
        large = job("large", "stale", cpu=16)
        self.cluster.apply(queue_chain("stale", cpu=8))
        with Relay(self.cluster.port) as relay:
            kubeconfig = self.cluster.write_kubeconfig({"token": self.cluster.token})
            kubeconfig.write_text(kubeconfig.read_text().replace(f":{self.cluster.port}", f":{relay.port}"))
            with Release(self.cluster, {"extraArgs": [f"--kubeconfig={kubeconfig}"]}) as release:
                relay.silence()
                self.cluster.apply(cluster_queue("stale", cpu=16))
                self.assertEqual(dry_run(self.cluster, large).stderr, "")
                self.assertIn("at most 16", dry_run(self.cluster, job("larger", "stale", cpu=17)).stderr)

                relay.silence(new_connections_too=True)
                for unconfirmed in (job("largest", "stale", cpu=99), job("lost", "nowhere")):
                    result = dry_run(self.cluster, unconfirmed)
                    self.assertEqual(result.returncode, 0)
                    self.assertRegex(result.stderr, "^Warning: .*(did not confirm|cannot reach the API server)")
                wait_until(
                    lambda: release.pod.metric("usher_cache_synced", resource="clusterqueues") == 0, "the metric"
                )
                wait_until(lambda: "cannot reach the API server" in dry_run(self.cluster, large).stderr, "the warning")


class OneCall(ClusterTest):
    def mutations_for(self, manifest: Json) -> float:
        before = self.release.pod.metric("usher_admission_requests_total", webhook="mutate")
        self.cluster.apply(manifest, check=False)
        return self.release.pod.metric("usher_admission_requests_total", webhook="mutate") - before

    def test_only_what_may_be_patched_goes_to_mutate(self) -> None:
        for kind in ("Pod", "Job", "CronJob", "Deployment", "JobSet"):
            with self.subTest(kind):
                self.assertEqual(self.mutations_for(workload(kind, "plain")), 0)
                self.assertEqual(self.cluster.get(f"{kind}/plain", "-n", "ml")["kind"], kind)
                self.assertGreater(self.mutations_for(workload(kind, "labelled", annotations={EXPRESSION: "gpu"})), 0)
        self.assertEqual(self.mutations_for(workload("JobSet", "mistyped", annotations={"port": 80})), 1)

        self.release.set_policy({"queues": {"tree": [{"name": "vision"}]}})
        wait_until(lambda: self.mutations_for(workload("Deployment", "queued")), "the new policy's patch")
        self.assertEqual(self.mutations_for(workload("Job", "still-plain", queue=None)), 0)

    def test_openshifts_own_namespaces_are_left_out(self) -> None:
        self.cluster.create_namespace("openshift-logging")
        for namespace, status in (("ml", 1), ("openshift-logging", 0)):
            faulty = workload("Job", "faulty", annotations={EXPRESSION: "a && b"}, namespace=namespace)
            self.assertEqual(dry_run(self.cluster, faulty).returncode, status)


class OneNamespace(ClusterTest):
    values = {"rbac": {"reader": {"create": True, "groups": ["readers"]}}}

    def test_a_submitter_finds_a_misspelt_queue_and_a_reader_sees_its_quota(self) -> None:
        self.cluster.create_namespace("kueue-system")
        self.cluster.apply([*queue_chain("training"), kueue_config({})])
        self.cluster.kubectl("create", "role", "submit", "--verb=*", "--resource=*.*", "-n", "ml")
        self.cluster.kubectl("create", "rolebinding", "submit", "--role=submit", "--group=submitters", "-n", "ml")
        self.addCleanup(self.cluster.kubectl, "delete", "role,rolebinding", "submit", "-n", "ml")
        file = self.cluster.folder / "jobs.json"
        file.write_text(json.dumps(job("lost", "trainig")) + json.dumps(job("large", "training", cpu=9)))

        def check(*groups: str) -> tuple[list[str], list[str], str]:
            kubeconfig = self.cluster.kubeconfig_for("ann", groups)
            result = self.cluster.usher(
                "check", "--live", "--kubeconfig", kubeconfig, "-n", "ml", "--format=json", file, check=False
            )
            report = json.loads(result.stdout or '{"findings": []}')
            return (
                [f["rule"] for f in report["findings"]],
                [gap["resource"] for gap in report.get("unread", [])],
                result.stderr,
            )

        wait_until(lambda: check("submitters")[0], "the role to take effect")
        rules, unread, said = check("submitters")
        self.assertEqual(rules, ["queue/unknown"])
        self.assertIn("clusterqueues", unread)
        self.assertNotIn("localqueues", unread)
        self.assertEqual(len([line for line in said.splitlines() if "without a policy" not in line]), 1, said)
        rules, unread, said = check("submitters", "readers")
        self.assertEqual((rules, unread), (["queue/unknown", "queue/exceeds-quota"], []))
        self.assertRegex(said, r"\A[^\n]*policy[^\n]*\n\Z")

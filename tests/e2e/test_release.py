"""The chart on a real API server: its life cycle, its rights, and what happens while usher is down."""

import base64
import json
import re

import yaml

from tests.e2e.harness import CHART, ROOT, ClusterTest, Json, Release, Result, run, wait_until
from tests.e2e.workloads import ALICE, STRICT_POLICY, workload

AMBIGUOUS = workload("Job", "ambiguous", queue="batch")


class ReleaseTest(ClusterTest):
    def submit(self, manifest: Json = AMBIGUOUS) -> Result:
        return self.cluster.apply(manifest, "--dry-run=server", user=ALICE, check=False)

    def helm_test(self, release: Release) -> str:
        """What the hook's failing containers print. No kubelet runs here, so each is run by hand, with its account."""
        hook = yaml.safe_load(self.cluster.helm("get", "hooks", release.name, "-n", release.namespace).stdout)
        account = self.cluster.service_account_kubeconfig(release.namespace, hook["spec"]["serviceAccountName"])
        env = self.cluster.env | {"KUBECONFIG": str(account)}
        results = [run(*each["command"], *each["args"], env=env, check=False) for each in hook["spec"]["containers"]]
        return "".join(result.stderr or "failed" for result in results if result.returncode != 0)


class LifeCycle(ReleaseTest):
    values = None

    def test_install_upgrade_rollback_and_uninstall(self) -> None:
        self.cluster.create_namespace("cycle")
        kinds = ",".join(self.cluster.kubectl("api-resources", "--verbs=list,delete", "-o", "name").stdout.split())

        def everything() -> set[str]:
            names = self.cluster.kubectl("get", kinds, "-n", "cycle", "-o", "name").stdout.split()
            # The API server makes these by itself.
            return {name for name in names if not name.startswith(("apiservice.", "event"))}

        before = everything()
        values = {"networkPolicy": {"enabled": True}, "autoscaling": {"enabled": True}}
        with Release(self.cluster, values, name="zoo", namespace="cycle") as release:
            self.assertIn("deployment.apps/zoo-usher", everything())
            secret = self.cluster.get("secret/zoo-usher-tls", "-n", "cycle")["data"]
            self.assertEqual(self.submit().returncode, 0)

            release.upgrade({"policy": STRICT_POLICY})
            wait_until(lambda: "queue/ambiguous" in self.submit().stderr, "the running usher to load the new policy")

            self.cluster.helm("rollback", "zoo", "1", "-n", "cycle")
            release.sync_volumes()
            wait_until(lambda: self.submit().returncode == 0, "the running usher to load the old policy")

            self.assertEqual(self.cluster.get("secret/zoo-usher-tls", "-n", "cycle")["data"], secret)
            self.assertEqual(release.stored("/apis/apps/v1", "deployments")["metadata"]["generation"], 1)
            self.assertEqual(self.helm_test(release), "")
        self.assertEqual(everything(), before)

    def test_an_existing_secret_serves(self) -> None:
        self.cluster.create_namespace("usher")
        pair = self.cluster.authority.issue("/CN=usher", "DNS:usher.usher.svc")
        self.cluster.kubectl(
            "create", "secret", "tls", "own", f"--cert={pair.cert}", f"--key={pair.key}", "-n", "usher"
        )
        self.addCleanup(self.cluster.kubectl, "delete", "secret", "own", "-n", "usher")
        existing = {"secretName": "own", "caBundle": self.cluster.authority.pair.cert.read_text()}
        values = {"certificate": {"mode": "existing", "existing": existing}, "cluster": {"live": False}}
        with Release(self.cluster, values | {"policy": STRICT_POLICY}):
            self.assertIn("[usher queue/ambiguous]", self.submit().stderr)

    def test_the_api_server_accepts_the_plain_manifests(self) -> None:
        objects = list(yaml.safe_load_all(self.cluster.kubectl("kustomize", ROOT / "deploy").stdout))
        self.cluster.create_namespace("usher")
        known = [each for each in objects if not each["apiVersion"].startswith("cert-manager.io/")]
        result = self.cluster.apply(known, "--server-side", "--dry-run=server")
        self.assertIn("validatingwebhookconfiguration.admissionregistration.k8s.io/usher ", result.stdout)


class Outage(ReleaseTest):
    values = None

    def test_by_default_nothing_is_held_up_and_helm_test_tells(self) -> None:
        with Release(self.cluster, {"policy": STRICT_POLICY}) as release:
            self.assertEqual((self.submit().returncode, self.helm_test(release)), (1, ""))
            release.stop()
            self.assertEqual(self.submit().returncode, 0)
            self.assertRegex(self.helm_test(release), "failed calling webhook.*connection refused")
            metrics = self.cluster.api.expect("GET", "/metrics")
            self.assertIn('apiserver_admission_webhook_fail_open_count{name="validate.usher.internal"', metrics)

    def test_helm_test_tells_of_a_wrong_ca(self) -> None:
        with Release(self.cluster) as release:
            other = base64.b64encode(self.cluster.authority.pair.cert.read_bytes()).decode()
            patch = [{"op": "replace", "path": f"/webhooks/{i}/clientConfig/caBundle", "value": other} for i in (0, 1)]
            self.cluster.kubectl(
                "patch", "validatingwebhookconfiguration/usher", "--type=json", "-p", json.dumps(patch)
            )
            self.assertIn("unknown authority", wait_until(lambda: self.helm_test(release), "helm test to fail"))

    def test_failing_closed_leaves_ways_out(self) -> None:
        with Release(self.cluster, {"webhooks": {"validating": {"failurePolicy": "Fail"}}}) as release:
            pod = workload("Pod", "held")
            pod["metadata"]["finalizers"] = ["example.com/hold"]
            self.cluster.apply([pod, workload("Deployment", "serve")])
            release.stop()
            self.assertIn("failed calling webhook", self.submit().stderr)

            for namespace in ("kube-system", "usher"):
                self.assertEqual(self.submit(workload("Pod", "system", namespace=namespace)).returncode, 0)
            self.cluster.kubectl("delete", "pod/held", "-n", "ml", "--wait=false")
            self.cluster.kubectl("patch", "pod/held", "-n", "ml", "-p", '{"metadata":{"finalizers":null}}')
            self.cluster.kubectl("scale", "deployment/serve", "-n", "ml", "--replicas=3")
            self.cluster.start_controller_manager()
            wait_until(lambda: len(self.cluster.get("pods", "-n", "ml")["items"]) == 3, "the Deployment's pods")
            self.cluster.stop_controller_manager()

            notes = self.cluster.helm("get", "notes", "usher", "-n", "usher").stdout
            (emergency,) = re.findall(r"^ +kubectl (delete .*)$", notes, re.MULTILINE)
            self.cluster.kubectl(*emergency.split())
            wait_until(lambda: self.submit().returncode == 0, "the webhooks to be gone")
            self.assertIn("not found", self.helm_test(release))

            release.upgrade({})
            release.start()
            self.assertEqual(self.helm_test(release), "")


class Installed(ReleaseTest):
    def test_its_pods_meet_the_restricted_level(self) -> None:
        self.cluster.create_namespace("restricted", {"pod-security.kubernetes.io/enforce": "restricted"})
        hook = yaml.safe_load(self.cluster.helm("get", "hooks", "usher", "-n", "usher").stdout)
        server = self.release.stored("/apis/apps/v1", "deployments")["spec"]["template"]
        pod = workload("Pod", "plain", queue=None, namespace="restricted")
        self.assertIn("violates PodSecurity", self.submit(pod).stderr)
        for template in (server, hook):
            spec = template["spec"] | {"serviceAccountName": "default", "serviceAccount": "default"}
            self.assertEqual(self.submit(pod | {"spec": spec}).stderr, "")

    def test_its_account_only_reads_and_that_suffices(self) -> None:
        account = {"KUBECONFIG": str(self.cluster.service_account_kubeconfig("usher", "usher"))}

        def may(*request: str) -> bool:
            return (
                run("kubectl", "auth", "can-i", "-A", *request, env=self.cluster.env | account, check=False).stdout
                == "yes\n"
            )

        self.assertTrue(may("watch", "configmaps/kueue-manager-config"))
        for request in ("list configmaps", "get secrets", "list pods", "patch nodes"):
            self.assertFalse(may(*request.split()), request)
        role = self.cluster.get("clusterrole/usher")
        self.assertEqual({verb for rule in role["rules"] for verb in rule["verbs"]}, {"get", "list", "watch"})
        metrics = self.release.pod.admin("/metrics")[1]
        unsynced = re.findall(r"^usher_cache_synced(\S+) 0$", metrics, re.MULTILINE)
        self.assertEqual(set(unsynced), set(re.findall(r"^usher_cache_absent(\S+) 1$", metrics, re.MULTILINE)))
        self.assertEqual(self.release.pod.metric("usher_cache_synced", resource="clusterqueues"), 1)

    def test_the_liveness_probe_answers(self) -> None:
        self.assertTrue(self.release.pod.probe("livenessProbe"))

    def test_alerts_and_dashboard_name_only_series_and_labels_that_exist(self) -> None:
        metrics = self.release.pod.admin("/metrics")[1]
        (group,) = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"]
        panels = json.loads((CHART / "files/dashboard.json").read_text())["panels"]
        for query in (each["expr"] for each in group["rules"] + [t for panel in panels for t in panel["targets"]]):
            # The audit's series come from a command, and test_readiness.py checks those.
            for name in re.findall(r"usher_(?!audit_)\w+", query):
                series = "\n".join(re.findall(rf"^{name}\b.*", metrics, re.MULTILINE))
                self.assertTrue(series, name)
                for label in re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query))):
                    self.assertIn(f'{label}="', series)
                for matcher in re.findall(r'\w+="\w+"', query):
                    self.assertIn(matcher, series)

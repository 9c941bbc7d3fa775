"""Allow, patch and deny, as kubectl shows them."""

import json

from tests.e2e.harness import ClusterTest, Json, User
from tests.e2e.workloads import (
    ALICE,
    EXPRESSION,
    KINDS,
    PARTITION,
    PATCHED,
    QUEUE,
    QUEUE_PATH,
    SCHEDULER_QUEUE,
    STRICT_POLICY,
    pod_template,
    workload,
)

TWO_MODES = {f"kueue.x-k8s.io/podset-{mode}-topology": "kubernetes.io/hostname" for mode in ("required", "preferred")}


class Verdicts(ClusterTest):
    values = {"policy": STRICT_POLICY}

    def denial(self, manifest: Json, user: User = ALICE) -> str:
        result = self.cluster.apply(manifest, user=user, check=False)
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        self.assertIn(f'The {manifest["kind"]} "{manifest["metadata"]["name"]}" is invalid:', result.stderr)
        return result.stderr

    def test_a_sound_workload_passes_without_a_word(self) -> None:
        manifests = [workload(kind, "sound", node_selector={PARTITION: "highmem"}) for kind in KINDS]
        result = self.cluster.apply(manifests, user=ALICE)
        self.assertEqual(result.stderr, "")
        self.assertEqual(result.stdout.count("/sound created"), len(KINDS))

    def test_the_queue_path_and_the_default_label_are_patched_in_with_a_warning(self) -> None:
        for kind in KINDS:
            with self.subTest(kind):
                result = self.cluster.apply(workload(kind, "plain"), "-o", "json", user=ALICE)
                self.assertRegex(result.stderr, rf'^Warning: {kind} "plain": .*gpu.*\[usher\]\n$')
                stored = json.loads(result.stdout)
                self.assertEqual(stored["metadata"]["annotations"][QUEUE_PATH], "root.research.vision")
                self.assertIn(PATCHED, stored["metadata"]["annotations"])
                template = pod_template(stored)
                self.assertEqual(template["spec"]["nodeSelector"], {PARTITION: "gpu"})
                keys = template["metadata"]["labels"] | template["metadata"].get("annotations", {})
                self.assertEqual(keys[SCHEDULER_QUEUE], "root.research.vision")

    def test_an_expression_joins_the_selector_that_the_user_wrote(self) -> None:
        job = workload("Job", "asks", annotations={EXPRESSION: "highmem"}, node_selector={"disk": "ssd"})
        stored = json.loads(self.cluster.apply(job, "-o", "json", user=ALICE).stdout)
        self.assertEqual(pod_template(stored)["spec"]["nodeSelector"], {"disk": "ssd", PARTITION: "highmem"})

    def test_a_wrong_type_is_refused_before_the_schema_can(self) -> None:
        text = self.denial(workload("JobSet", "typed", annotations={"prometheus.io/port": 9090}))
        self.assertIn("spec.replicatedJobs[0].template.spec.template.metadata.annotations[prometheus.io/port]: ", text)
        self.assertRegex(text, r'\[usher structure/not-a-string\]\n(?s:.*)"9090"')

    def test_two_labels_are_refused(self) -> None:
        text = self.denial(workload("Job", "both", annotations={EXPRESSION: "gpu && highmem"}))
        self.assertIn(f"spec.template.metadata.annotations[{EXPRESSION}]: ", text)
        self.assertRegex(text, r"\[usher label/expression\]\n(?s:.*)gpu")

    def test_two_topology_modes_are_refused(self) -> None:
        text = self.denial(workload("JobSet", "modes", annotations=TWO_MODES))
        self.assertRegex(text, r"\[usher topology/multiple-modes\]\n(?s:.*)podset-required-topology")

    def test_an_ambiguous_queue_is_refused_with_its_full_paths(self) -> None:
        text = self.denial(workload("Deployment", "where", queue="batch"))
        self.assertIn("metadata.labels[usher.internal/queue]: ", text)
        for part in ("[usher queue/ambiguous]", "root.research.batch", "root.prod.batch"):
            self.assertIn(part, text)

    def test_a_queue_is_closed_to_other_users(self) -> None:
        self.assertIn("[usher queue/forbidden]", self.denial(workload("Pod", "outsider"), User("bob", ("web",))))

    def test_a_queue_path_that_the_user_wrote_does_not_count(self) -> None:
        job = workload("Job", "claims")
        job["metadata"]["annotations"] = {QUEUE_PATH: "root.prod.batch"}
        self.assertIn("[usher queue/forbidden]", self.denial(job, User("bob")))

    def test_all_faults_come_at_once(self) -> None:
        annotations = TWO_MODES | {EXPRESSION: "gpu && highmem", "not a key": "x"}
        text = self.denial(workload("JobSet", "many", queue="batch", annotations=annotations))
        for rule in ("structure/invalid-key", "label/expression", "topology/multiple-modes", "queue/ambiguous"):
            self.assertIn(f"[usher {rule}]", text)

    def test_the_message_stands_alone_where_kubectl_drops_the_causes(self) -> None:
        jobs = [workload("Job", name, queue="visoin") for name in ("first", "second")]
        text = self.cluster.apply(jobs, user=ALICE, check=False).stderr
        for name in ("first", "second"):
            self.assertRegex(text, rf'denied the request: Job "{name}" .*\[usher queue/unknown\]\n.*vision')

    def test_a_workflow_is_judged_when_it_is_submitted_and_its_pods_are_not(self) -> None:
        step = {"name": "train", "container": {"image": "busybox"}}
        flow: Json = {
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "Workflow",
            "metadata": {"name": "flow", "namespace": "ml", "labels": {QUEUE: "vision"}},
            "spec": {"entrypoint": "train", "templates": [step]},
        }
        self.assertIn("[usher queue/forbidden]", self.denial(flow, User("bob")))
        stored = json.loads(self.cluster.apply(flow, "-o", "json", user=ALICE).stdout)
        self.assertEqual(stored["spec"]["templates"][0]["nodeSelector"], {PARTITION: "gpu"})

        pod = workload("Pod", "flow-train", queue=None)
        owner = {key: stored[key] for key in ("apiVersion", "kind")} | {"name": "flow", "uid": stored["metadata"]["uid"]}
        pod["metadata"]["ownerReferences"] = [owner]
        self.assertIn("[usher queue/missing]", self.denial(pod))
        self.assertEqual(self.cluster.apply(pod, user=User("system:serviceaccount:argo:argo")).stderr, "")

    def test_a_generated_name_is_patched_too(self) -> None:
        pod = workload("Pod", "unnamed")
        pod["metadata"]["generateName"] = pod["metadata"].pop("name")
        result = self.cluster.kubectl("create", "-f", "-", "-o", "json", stdin=json.dumps(pod), user=ALICE)
        self.assertEqual(json.loads(result.stdout)["spec"]["nodeSelector"], {PARTITION: "gpu"})


class Reapplying(ClusterTest):
    values = {"policy": STRICT_POLICY}
    WAYS = {"client": ("apply",), "server": ("apply", "--server-side"), "replace": ("replace",)}

    def manifests(self, name: str) -> str:
        """Each kind twice: without a selector, and with one that usher adds to."""
        items = [workload(kind, f"{name}-default") for kind in KINDS]
        items += [workload(kind, f"{name}-asks", "vision", {EXPRESSION: "highmem"}, {"disk": "ssd"}) for kind in KINDS]
        for job in (item for item in items if item["kind"] == "Job"):
            # Kubernetes itself refuses to replace a Job whose selector it generated.
            job["spec"] |= {"manualSelector": True, "selector": {"matchLabels": {"app": job["metadata"]["name"]}}}
        return json.dumps({"apiVersion": "v1", "kind": "List", "items": items})

    def send(self, manifests: str, *command: str) -> list[Json]:
        """What is stored afterwards, less kubectl's own bookkeeping."""
        self.cluster.kubectl(*command, "-f", "-", stdin=manifests, user=ALICE)
        items: list[Json] = json.loads(self.cluster.kubectl("get", "-f", "-", "-o", "json", stdin=manifests).stdout)[
            "items"
        ]
        for item in items:
            self.assertIn(PARTITION, pod_template(item)["spec"]["nodeSelector"])
            del item["metadata"]["resourceVersion"]
            item["metadata"]["annotations"].pop("kubectl.kubernetes.io/last-applied-configuration", None)
        return items

    def test_the_same_manifest_sent_the_same_way_changes_nothing(self) -> None:
        for way, command in self.WAYS.items():
            with self.subTest(way):
                manifests = self.manifests(way)
                first = self.send(manifests, *(("create",) if way == "replace" else command))
                for _ in range(2):
                    self.assertEqual(self.send(manifests, *command), first)

    def test_changing_the_way_changes_nothing(self) -> None:
        def without_generations(items: list[Json]) -> list[Json]:
            # A Deployment's generation also counts changes to kubectl's annotation.
            return [item | {"metadata": item["metadata"] | {"generation": 0}} for item in items]

        manifests = self.manifests("mixed")
        first = without_generations(self.send(manifests, "apply"))
        # A nodeSelector has one manager as a whole, and conflicts are found before any webhook is called.
        take_over = ("apply", "--server-side", "--force-conflicts")
        for command in (take_over, ("replace",), ("apply",), ("replace",), take_over):
            self.assertEqual(without_generations(self.send(manifests, *command)), first, command)

    def test_a_changed_queue_and_label_are_decided_afresh(self) -> None:
        self.cluster.apply(workload("Deployment", "moves"), user=ALICE)
        self.cluster.apply(workload("Deployment", "moves", "research.batch", {EXPRESSION: "highmem"}), user=ALICE)
        stored = self.cluster.get("deployment/moves", "-n", "ml")
        self.assertEqual(stored["metadata"]["annotations"][QUEUE_PATH], "root.research.batch")
        self.assertEqual(pod_template(stored)["spec"]["nodeSelector"], {PARTITION: "highmem"})

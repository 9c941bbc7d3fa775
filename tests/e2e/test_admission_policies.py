"""usher's CEL, its picture of a controller's pods and its dry runs, against the real API server."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from tests import differential
from tests.differential import expressions
from tests.e2e.harness import USHER, ClusterTest, Json, Result, run, wait_until

POLICIES = "/apis/admissionregistration.k8s.io/v1"
PODS = "/api/v1/namespaces/ml/pods"
# The parts of a pod's spec that depend on chance, on the cluster's settings, or on the pod's number or node.
LEFT_OPEN = "kube-api-access|projected|priority|preemptionPolicy|toleration|affinity|hostname|completion.index|JOB_|env"


def policy(name: str, validations: list[Json], action: str = "Deny", pods: Sequence[str] = (), **more: Json) -> list[Json]:
    """A policy on pods, and its binding. `more` may hold the binding's paramRef."""
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    spec: Json = {"matchConstraints": {"resourceRules": [rule | {"resourceNames": list(pods)}]}, "validations": validations}
    if more:
        spec["paramKind"] = {"apiVersion": "v1", "kind": "ConfigMap"}
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": name}}
    return [
        head | {"kind": "ValidatingAdmissionPolicy", "spec": spec},
        head | {"kind": "ValidatingAdmissionPolicyBinding", "spec": {"policyName": name, "validationActions": [action]} | more},
    ]


def listed(objects: list[Json]) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


def job(name: str, **container: Any) -> Json:
    spec = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "example.com/trainer:1"} | container]}
    metadata = {"name": name, "namespace": "ml"}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": {"spec": spec}}}


class PolicyTest(ClusterTest):
    values: ClassVar[Json | None] = None
    default_admission = True

    def install(self, objects: list[Json]) -> None:
        self.addCleanup(self.remove_policies)
        for one in objects:
            plural = "validatingadmissionpolicies" if one["kind"].endswith("Policy") else "validatingadmissionpolicybindings"
            self.cluster.api.expect("POST", f"{POLICIES}/{plural}", one)

    def remove_policies(self) -> None:
        for plural in ("validatingadmissionpolicybindings", "validatingadmissionpolicies"):
            self.cluster.api.expect("DELETE", f"{POLICIES}/{plural}")
        wait_until(lambda: not self.refusal(job("plain")), "the policies to end")

    def refusal(self, workload: Json) -> str:
        pod = {"metadata": {"name": "probe"}, "spec": workload["spec"]["template"]["spec"]}
        status, answer = self.cluster.api.request("POST", f"{PODS}?dryRun=All", pod)
        return "" if status == 201 else str(answer["message"])

    def house_findings(self, objects: list[Json], cluster: list[Json]) -> list[Json]:
        file = self.cluster.folder / "policies.json"
        file.write_text(listed(cluster))
        done = run(USHER, "check", "--format=json", "--cluster", file, "-", stdin=listed(objects), check=False)
        return [finding for finding in json.loads(done.stdout)["findings"] if finding["rule"].startswith("house/")]


def facts_about(value: Any, path: str) -> Iterator[str]:
    """Expressions that are true of a value, and together say all that there is to it."""
    if isinstance(value, dict):
        yield f"size({path}) == {len(value)}"
        for key, child in value.items():
            yield from facts_about(child, f"{path}[{json.dumps(key)}]")
    elif isinstance(value, list):
        yield f"size({path}) == {len(value)}"
        for index, child in enumerate(value):
            yield from facts_about(child, f"{path}[{index}]")
    else:
        yield f"{path} == {json.dumps(value)}"


class AgainstKubernetesPolicies(PolicyTest):
    def test_generated_expressions(self) -> None:
        chance = differential.chance()
        texts = [expressions.expression(chance) for _ in range(differential.trials(1000))]
        # Each validation fails with its value as the message, or gives an error. One that is unknown says nothing.
        validations = [
            {
                "expression": f"-{number} == size([dyn({text})])",
                "messageExpression": f"'#{number} %s #'.format([dyn({text})])",
                "message": f"#{number} has no value",
            }
            for number, text in enumerate(texts, 1)
        ]
        names = [f"cel-{start}" for start in range(0, len(texts), 10)]
        pods = [expressions.pod(name) for name in names]
        policies = [one for n, name in enumerate(names) for one in policy(name, validations[10 * n :][:10], "Warn", [name])]
        self.install(policies)

        def results_in(text: str) -> dict[int, str]:
            errors = re.findall(r"expression '-(\d+) ==|#(\d+) has no value", text)
            values = {int(number): value for number, value in re.findall(r"#(\d+) (.*) #", text)}
            return {int(one or other): "an error" for one, other in errors} | values

        real: dict[int, str] = {}

        def all_are_in_force() -> bool:
            real.update(results_in(self.cluster.kubectl("create", "--dry-run=server", "--validate=false", "-f", "-", stdin=listed(pods)).stderr))
            return len(real) == len(texts)

        wait_until(lambda: self.cluster.kubectl("create", "--dry-run=server", "-f", "-", stdin=listed(pods[-1:])).stderr, "the last policy")
        wait_until(all_are_in_force, "an answer for each expression")
        ours = results_in("\n".join(finding["message"] for finding in self.house_findings(pods, policies)))
        differences = [f"{texts[n - 1]}: {real[n]!r}, not {ours.get(n)!r}" for n in sorted(real) if ours.get(n) != real[n]]
        errors = list(real.values()).count("an error")
        print(f"{len(texts)} expressions, {errors} errors: {len(differences)} differ")
        self.assertEqual(len(differences), 0, "\n".join(differences))
        self.assertTrue(len(texts) / 10 < errors < len(texts) / 2)

    def test_pods_as_their_controllers_make_them(self) -> None:
        main = {
            "image": "trainer",
            "tty": False,
            "args": [],
            "workingDir": "",
            "ports": [{"containerPort": 80}],
            "env": [{"name": "A", "value": ""}, {"name": "B", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
            "resources": {"limits": {"cpu": 1.5, "memory": "4096Mi", "nvidia.com/gpu": 2}, "requests": {"cpu": "0.25"}},
            "readinessProbe": {"httpGet": {"port": 80}, "periodSeconds": 0},
            "volumeMounts": [{"name": "scratch", "mountPath": "/scratch", "readOnly": False}],
        }
        volumes = [{"name": "scratch"}, {"name": "a", "configMap": {"name": "a"}}, {"name": "b", "hostPath": {"path": "/b"}}]
        workloads = [job("plain"), job("rich", **main), job("indexed")]
        extras = {"hostNetwork": True, "hostPID": False, "volumes": volumes, "initContainers": [{"name": "i", "image": "a:1"}]}
        workloads[1]["spec"]["template"]["spec"] |= extras
        workloads[2]["spec"] |= {"completionMode": "Indexed", "completions": 1}
        for kind in ("Deployment", "StatefulSet", "DaemonSet"):
            labels = {"app": kind.lower()}
            template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "a:latest"}]}}
            spec = {"selector": {"matchLabels": labels}, "template": template}
            workloads.append(job(kind.lower()) | {"apiVersion": "apps/v1", "kind": kind, "spec": spec})
        limits = {"limits": [{"type": "Container", "default": {"memory": "1Gi"}, "defaultRequest": {"cpu": "100m"}}]}
        limit_range = {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "a", "namespace": "ml"}, "spec": limits}
        self.addCleanup(self.cluster.reset)
        self.cluster.create_node({"metadata": {"name": "a"}})
        self.cluster.apply([limit_range, *workloads])
        self.cluster.start_controller_manager()
        wait_until(lambda: len(self.cluster.api.expect("GET", PODS)["items"]) == len(workloads), "the pods")

        for workload in workloads:
            name = workload["metadata"]["name"]
            (pod,) = [p for p in self.cluster.api.expect("GET", PODS)["items"] if p["metadata"]["name"].startswith(name)]
            facts = [*facts_about(pod["spec"], "object.spec")]
            for part in ("labels", "annotations", "ownerReferences"):
                path = f"object.metadata.{part}"
                facts += facts_about(pod["metadata"][part], path) if part in pod["metadata"] else [f"!has({path})"]
            with self.subTest(name):
                truths = policy("truths", [{"expression": fact} for fact in facts])
                self.assertEqual([f["message"] for f in self.house_findings([workload], [limit_range, *truths])], [])
                # To know nothing would pass that. So usher must also refute the opposite of each value that is settled.
                settled = [f for f in facts if f.startswith("object.spec") and not re.search(LEFT_OPEN, f)]
                lies = policy("lies", [{"expression": f"!({fact})"} for fact in settled], "Warn")
                said = "".join(finding["message"] for finding in self.house_findings([workload], [limit_range, *lies]))
                self.assertEqual([fact for fact in settled if f"!({fact})" not in said], [])


GPU_CAP = policy(
    "gpu-cap",
    [
        {
            "expression": "object.spec.containers.all(c, int(c.resources.?limits[?'nvidia.com/gpu'].orValue('0')) <= int(params.data.gpus))",
            "messageExpression": "'at most ' + params.data.gpus + ' GPUs'",
        }
    ],
    paramRef={"name": "gpu-cap", "namespace": "default", "parameterNotFoundAction": "Allow"},
)
FOUR_GPUS = job("four", resources={"limits": {"nvidia.com/gpu": 4}})


def gpu_cap(gpus: int) -> Json:
    metadata = {"name": "gpu-cap", "namespace": "default"}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"gpus": str(gpus)}}


class PoliciesInTheWebhook(PolicyTest):
    values = {
        "cluster": {"policyParameters": ["default/gpu-cap"]},
        "policy": {
            "houseRules": [
                {
                    "id": "no-tty",
                    "expression": "!container.?tty.orValue(false)",
                    "message": "a job has no terminal",
                    "field": "container.tty",
                    "remedy": {"remove": True},
                    "examples": {"failing": job("a", tty=True)},
                }
            ],
            "namespaceRules": [{"namespaceSelector": {"matchLabels": {"tier": "trial"}}, "rules": {"house/no-tty": "off"}}],
            "waivers": [{"rule": "house/no-tty", "namespaces": ["ml"], "workloads": ["old-*"], "reason": "debugging", "until": "2020-01-31"}],
        },
    }

    def submit(self, workload: Json) -> Result:
        return self.cluster.apply(workload, "--dry-run=server", check=False)

    def test_a_policy_with_a_parameter(self) -> None:
        self.cluster.apply(gpu_cap(2))
        self.install(GPU_CAP)
        wait_until(lambda: "at most 2 GPUs [house/pod-policy]" in self.submit(FOUR_GPUS).stderr.replace("usher ", ""), "a refusal")
        self.assertNotEqual(self.submit(FOUR_GPUS).returncode, 0)
        snapshot = self.cluster.folder / "snapshot.yaml"
        self.cluster.usher("snapshot", "-o", snapshot)
        done = run(USHER, "check", "--cluster", snapshot, "-", stdin=json.dumps(FOUR_GPUS), check=False)
        self.assertIn("at most 2 GPUs", done.stdout)
        # No wait: a denial reads the parameter again.
        self.cluster.apply(gpu_cap(4))
        self.assertEqual(self.submit(FOUR_GPUS).returncode, 0)

    def test_a_house_rule(self) -> None:
        refused = self.cluster.apply(job("old-shell", tty=True), check=False)
        for words in ("a job has no terminal; its waiver ended on 2020-01-31", "house/no-tty", "remove tty"):
            self.assertIn(words, refused.stderr)
        self.assertEqual(self.release.pod.metric("usher_findings_total", rule="house/no-tty"), 1)
        self.assertIn("until 2020-01-31 (debugging)", self.cluster.usher("audit", "-A").stdout)
        self.cluster.create_namespace("trial", {"tier": "trial"})
        shell = job("shell", tty=True) | {"metadata": {"name": "shell", "namespace": "trial"}}
        wait_until(lambda: self.submit(shell).returncode == 0, "the namespace's own severity")


class DryRuns(PolicyTest):
    def check(self, workload: Json, user: str = "") -> tuple[list[str], str]:
        env = self.cluster.env | ({"KUBECONFIG": str(self.cluster.kubeconfig_for(user))} if user else {})
        done = run(USHER, "check", "--live", "--format=json", "-", stdin=json.dumps(workload), env=env, check=False)
        findings = json.loads(done.stdout)["findings"]
        return [f"{f['severity']} {f['rule']}" for f in findings if f["rule"].startswith("house/")], done.stderr

    def test_what_usher_may_not_read_is_learnt_by_asking(self) -> None:
        for user, verbs in (("dana", "create,list"), ("eli", "list")):
            self.cluster.kubectl("create", "role", user, "-n", "ml", f"--verb={verbs}", "--resource=pods,limitranges")
            self.cluster.kubectl("create", "rolebinding", user, "-n", "ml", f"--role={user}", f"--user={user}")
        self.cluster.apply(gpu_cap(2))
        self.install(GPU_CAP)
        wait_until(lambda: self.refusal(FOUR_GPUS), "the policy")
        self.assertEqual(self.check(FOUR_GPUS)[0], ["error house/pod-policy"])
        self.assertEqual(self.check(FOUR_GPUS, "dana")[0], ["error house/dry-run"])
        self.assertEqual(self.check(job("plain"), "dana")[0], [])
        findings, notes = self.check(FOUR_GPUS, "eli")
        self.assertEqual((findings, notes.count("you may not create pods in ml")), ([], 1))

        self.install(policy("controllers", [{"expression": "request.userInfo.username.startsWith('system:')"}]))
        wait_until(lambda: self.refusal(job("plain")), "the policy")
        self.assertEqual(self.check(job("plain"))[0], [])
        self.assertEqual(self.check(job("plain"), "dana")[0], ["warning house/dry-run"])
        self.assertEqual(self.cluster.api.expect("GET", PODS)["items"], [])

    def test_a_dry_run_settles_what_is_left_out(self) -> None:
        self.install(policy("priority", [{"expression": "has(object.spec.priorityClassName)"}]))
        wait_until(lambda: self.refusal(job("plain")), "the policy")
        self.assertEqual(self.check(job("plain"))[0], ["error house/pod-policy"])
        self.cluster.kubectl("create", "priorityclass", "usual", "--global-default")
        self.addCleanup(self.cluster.kubectl, "delete", "priorityclass", "usual")
        wait_until(lambda: not self.refusal(job("plain")), "the default class")
        findings, notes = self.check(job("plain"))
        self.assertEqual(findings, [])
        self.assertIn('priorityClassName "usual"', notes)

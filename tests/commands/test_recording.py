"""usher against a real Kueue's recorded answers, and its remedies against its own rules."""

import copy
import gzip
import json
import tempfile
from contextlib import closing
from pathlib import Path

import jsonpatch  # type: ignore[import]

from tests.commands.manifests import ROOT, Json, report
from tests.commands.serving import ServeTest, Server, ask, captured

# Kueue does not create pods or bind them, so it cannot refute these.
BEYOND_KUEUE = ("node/", "pod/", "label/no-such-node", "label/contradiction")
# These warnings do not say that the workload cannot start.
ADVISORY = ("structure/misspelt", "label/with-pin", "label/multiple", "topology/slice", "topology/exclusive-conflict")


def findings_of(cluster: Json, workloads: list[list[Json]]) -> list[list[Json]]:
    """For each list of objects, what usher finds in it."""
    found: list[list[Json]] = [[] for _ in workloads]
    with tempfile.TemporaryDirectory() as folder:
        for name, objects in [("cluster", cluster["objects"]), *enumerate(workloads)]:
            Path(folder, str(name)).write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
        names = [str(index) for index in range(len(workloads))]
        for finding in report("--cluster=cluster", *names, cwd=Path(folder))["findings"] if names else []:
            found[int(finding["file"])].append(finding)
    return found


def objections(findings: list[Json]) -> list[str]:
    return [
        finding["rule"] for finding in findings if finding["severity"] == "error" or finding["rule"] not in ADVISORY
    ]


def patches(findings: list[Json]) -> list[Json]:
    return [remedy["patch"] for finding in findings for remedy in finding["remedies"] if "patch" in remedy]


class Recording(ServeTest):
    judged: list[tuple[Json, list[tuple[Json, list[Json]]]]]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.judged = []
        with gzip.open(ROOT / "tests/data/kueue/recorded.jsonl.gz", "rt") as lines:
            for cluster in map(json.loads, lines):
                cases = [
                    case for case in cluster["cases"] if case["kueue"]["outcome"] != "void" and "excused" not in case
                ]
                cls.judged.append(
                    (cluster, list(zip(cases, findings_of(cluster, [case["objects"] for case in cases]))))
                )

    def test_nothing_that_kueue_admitted_is_faulted_and_nothing_else_passes(self) -> None:
        results = [result for _, results in self.judged for result in results]
        self.assertGreater(len(results), 1400)
        faulted, passed = [], []
        for case, findings in results:
            if case["kueue"]["outcome"] == "admitted":
                faulted += [(case["id"], rule) for rule in objections(findings) if not rule.startswith(BEYOND_KUEUE)]
            elif not objections(findings):
                passed.append(case["id"])
        self.assertEqual(faulted, [])
        self.assertEqual(passed, [])

    def test_no_patch_brings_a_new_finding(self) -> None:
        tried = 0
        for cluster, results in self.judged:
            trials = [
                (case, findings, patch)
                for case, findings in results
                if len(case["objects"]) == 1
                for finding in findings
                # A pod that cannot be created hides what its queue and the nodes would say. Its repair brings that out.
                if not (finding["rule"].startswith("pod/") and finding["severity"] == "error")
                for patch in patches([finding])
            ]
            patched = [[jsonpatch.apply_patch(case["objects"][0], patch)] for case, _, patch in trials]
            for (case, before, patch), after in zip(trials, findings_of(cluster, patched)):
                self.assertLessEqual({f["rule"] for f in after}, {f["rule"] for f in before}, (case["id"], patch))
            tried += len(trials)
        self.assertGreater(tried, 600)

    def test_the_first_patch_resolves_all_that_keeps_a_workload_from_starting(self) -> None:
        left: list[list[str]] = []
        for cluster, results in self.judged:
            patched = [
                [jsonpatch.apply_patch(case["objects"][0], patches(findings)[0])]
                for case, findings in results
                if len(case["objects"]) == 1 and case["kueue"]["outcome"] != "admitted" and patches(findings)
            ]
            left += map(objections, findings_of(cluster, patched))
        self.assertGreater(len(left), 450)
        self.assertLess(sum(map(bool, left)), 0.04 * len(left))

    def test_following_the_first_remedy_comes_to_an_end(self) -> None:
        for cluster, results in self.judged:
            walks = [([case["objects"][0]], findings) for case, findings in results if len(case["objects"]) == 1]
            for _ in range(10):
                steps = [
                    [*seen, jsonpatch.apply_patch(seen[-1], patches(found)[0])]
                    for seen, found in walks
                    if patches(found)
                ]
                for seen in steps:
                    self.assertNotIn(seen[-1], seen[:-1], cluster["id"])
                walks = list(zip(steps, findings_of(cluster, [[seen[-1]] for seen in steps])))
            self.assertEqual(walks, [], cluster["id"])

    def test_the_same_job_comes_first_and_a_smaller_one_says_so(self) -> None:
        found = [finding for _, results in self.judged for _, findings in results for finding in findings]
        for finding in found:
            marks = [remedy["changesWork"] for remedy in finding["remedies"]]
            self.assertEqual(marks, sorted(marks), finding)
            for remedy in finding["remedies"]:
                if "patch" in remedy:
                    self.assertEqual(remedy["changesWork"], " job: " in remedy["text"], remedy)
        self.assertGreater(sum(finding["remedies"][-1]["changesWork"] for finding in found), 100)

    def test_the_webhook_gives_the_same_first_remedy(self) -> None:
        compared = 0
        review = captured("job-create")
        for cluster, results in self.judged:
            file = self.folder / "cluster.json"
            file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": cluster["objects"]}))
            queues = [item["metadata"] for item in cluster["objects"] if item["kind"] == "LocalQueue"]
            with_default = {queue["namespace"] for queue in queues if queue["name"] == "default"}
            with Server(self.authority, self.pair, f"--cluster={file}") as server, closing(server.client()) as client:
                for case, findings in results:
                    errors = [finding for finding in findings if finding["severity"] == "error"]
                    if len(case["objects"]) > 1 or not errors:
                        continue
                    (workload,) = case["objects"]
                    # Kueue's own webhook has named the namespace's default queue by then.
                    workload = copy.deepcopy(workload)
                    if workload["metadata"]["namespace"] in with_default:
                        workload["metadata"].setdefault("labels", {}).setdefault("kueue.x-k8s.io/queue-name", "default")
                    review["request"] |= {"object": workload, "namespace": workload["metadata"]["namespace"]}
                    answer = ask(client, review)
                    self.assertFalse(answer["allowed"], (errors, answer))
                    causes = answer["status"]["details"]["causes"]
                    self.assertEqual(
                        sorted(cause["message"].split("\n")[1].strip() for cause in causes),
                        sorted(error["hint"].split("\n")[0] for error in errors),
                        case["id"],
                    )
                    compared += 1
        self.assertGreater(compared, 450)

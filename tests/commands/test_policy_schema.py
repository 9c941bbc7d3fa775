"""The JSON Schema and the loader give a policy the same verdict."""

import copy
import json
import os
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import yaml

USHER = os.environ.get("USHER", "build/usher")
SCHEMA = json.loads(Path("policy/policy.schema.json").read_text())
SAMPLE = yaml.safe_load(Path("tests/data/policy/v1alpha1.yaml").read_text())
# That file is frozen, so the keys that came later are added here.
SAMPLE["help"] = "https://example.com/help"
SAMPLE["nodes"]["extendedResourceToleration"] = True
SAMPLE["queues"]["placement"] += [
    {"specified": True, "queue": "%specified", "create": False, "fallback": "skip"},
    {"user": "guest", "reject": True},
    {"group": "ml", "setDefault": "research.vision"},
]

# A policy may describe each operator's kind anew.
OPERATORS = yaml.safe_load_all(Path("workload/kinds.yaml").read_text())
KINDS = {"kinds": [kind for operator in OPERATORS for kind in operator["kinds"] if "." in kind["group"]]}

# Its labels and sizes are free maps, so it stands apart from the sample.
POOL = {
    "name": "a100",
    "labels": {"model": "a100", "zone": ["a", "b"], "rack": "*"},
    "taints": [{"key": "team", "value": "ml", "effect": "NoSchedule"}],
    "allocatable": {"cpu": 95, "memory": "1100Gi"},
    "maxNodes": 4,
    "nodeGroup": "eks-a100-*",
}

Steps = tuple[str | int, ...]


def loads(policy: object) -> bool:
    command = [USHER, "queues", "--policy", "/dev/stdin"]
    done = subprocess.run(command, input=json.dumps(policy), capture_output=True, text=True, check=False)
    assert done.returncode in (0, 2), done.stderr
    return done.returncode == 0


def fields(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for step, child in children:
        yield (*steps, step), child
        yield from fields(child, (*steps, step))


def sample_with(steps: Steps, value: object) -> object:
    policy = copy.deepcopy(SAMPLE)
    holder = policy
    for step in steps[:-1]:
        holder = holder[step]
    holder[steps[-1]] = value
    return policy


class SchemaTest(unittest.TestCase):
    def assert_verdict(self, policy: object, valid: bool) -> None:
        self.assertEqual(jsonschema.Draft7Validator(SCHEMA).is_valid(policy), valid, "the schema")
        self.assertEqual(loads(policy), valid, "the loader")

    def test_valid_policies(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for policy in (None, {}, KINDS, SAMPLE, dict.fromkeys(SAMPLE), {"rules": {"label": False}}, {"queues": {"tree": []}}):
            with self.subTest(policy=policy):
                self.assert_verdict(policy, True)

    def test_the_sample_has_every_key_of_the_schema(self) -> None:
        declared = {steps[-1] for steps, _ in fields(SCHEMA) if steps[-2:-1] == ("properties",)}
        self.assertEqual(declared - {steps[-1] for steps, _ in fields([SAMPLE, KINDS, {"pools": POOL}])}, set())

    def test_a_wrong_type_or_an_unknown_key_anywhere(self) -> None:
        for steps, value in fields(SAMPLE):
            wrong: list[object] = [7, "x" if isinstance(value, (list, dict, bool)) else ["x"]]
            if isinstance(value, dict):
                wrong.append({**value, "surprise": "error"})
            for replacement in wrong:
                with self.subTest(steps=steps, value=replacement):
                    self.assert_verdict(sample_with(steps, replacement), False)

    def test_values(self) -> None:
        lab, rule, kind = ("queues", "tree", 2), ("queues", "placement", 0), ("kinds", 0)
        rows: list[tuple[Steps, list[object], list[object]]] = [
            (("apiVersion",), [None], ["v1"]),
            (("mode",), ["audit"], ["Enforce", ""]),
            (("namespaceModes", 0), [], [{"mode": "warn"}, {"namespace": "a"}, None]),
            (("controllers",), [[]], [[""], [None]]),
            (("rules",), [{"queue": "off"}], [{"queues": "off"}, {"queue": "fatal"}, {"queue": None}, {"queue": True}]),
            (("topology", "levels"), [["rack"]], [["a", "a"], ["a/b/c"], ["*"], ["Example.com/rack"]]),
            (("nodes", "pools"), [[], [POOL], [{"name": "a"}]], [[{}], [POOL | {"nodes": 1}], [POOL | {"maxNodes": -1}]]),
            (("nodes", "pools"), [], [[POOL | {"labels": labels}] for labels in ({"a b": "c"}, {"a": []}, {"a": {}})]),
            (("nodes", "pools"), [], [[POOL | {"taints": [{"key": "a"}]}], [POOL | {"allocatable": {"cpu": []}}]]),
            (("queues", "key"), ["queue"], ["", "a queue", "usher.internal/queue-path"]),
            (("queues", "writeTo"), [None], ["volcano.sh/queue-name"]),
            ((*lab, "name"), ["A_1-b", "2024"], ["a.b", "", "a b", None]),
            ((*lab, "state"), ["stopped"], ["STOPPED"]),
            ((*lab, "submit"), [{}, None], [{"user": ["a"]}]),
            ((*lab, "accessibleLabels"), [["*"]], [["gpu", "a b"], ["gpu", "x-"]]),
            (rule, ["u:system:serviceaccount:a:b:vision", "g:ml:users.t-%user_1"], ["u::vision", "x:a:vision", "u:a"]),
            (rule, [{"queue": "vision"}], ["g:%user:vision", "u:a:users.%username", "u:a:users..%user", {"user": "a"}]),
            (rule, [{"queue": "vision", "unchecked": False}], [{"queue": "vision", "unchecked": True}]),
            ((*kind, "podSets"), [[{"template": "spec.roles.*"}]], [[], [{}], [{"template": "spec..x"}], None]),
            ((*kind, "group"), ["a.b"], ["Example.com", ""]),
        ]
        for steps, good, bad in rows:
            for value, valid in [(value, True) for value in good] + [(value, False) for value in bad]:
                with self.subTest(steps=steps, value=value):
                    self.assert_verdict(sample_with(steps, value), valid)

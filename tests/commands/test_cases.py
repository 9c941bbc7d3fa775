"""The manifests of tests/data/cases, each against its entry in expected.json."""

import json
import unittest
from collections.abc import Iterator
from pathlib import Path

import yaml

from tests.commands.manifests import CASES, Json, report, usher


def flags_of(case: Json) -> list[str]:
    flags = ["--policy", case["policy"]] if "policy" in case else []
    for name in case.get("cluster", []):
        flags += ["--cluster", name]
    return [*flags, *case.get("args", [])]


def data_of(text: bytes) -> Json:
    """The data, in which a scalar without quotes differs from the same letters with them."""

    def plain(node: yaml.Node | None) -> Json:
        if isinstance(node, yaml.MappingNode):
            return sorted((key.value, plain(value)) for key, value in node.value)
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        assert isinstance(node, yaml.ScalarNode)
        return node.value, node.style is None

    loader = yaml.SafeLoader(text)
    documents = []
    while loader.check_node():
        documents.append(plain(loader.get_node()))
    return documents


def apply_patch(document: Json, patch: list[Json]) -> None:
    for step in patch:
        keys = [key.replace("~1", "/").replace("~0", "~") for key in step["path"].split("/")[1:]]
        holder = document
        for key in keys[:-1]:
            holder = holder[int(key) if isinstance(holder, list) else key]
        if step["op"] == "remove":
            del holder[keys[-1]]
        else:
            holder[keys[-1]] = step["value"]


def node_selectors(value: Json) -> Iterator[Json]:
    if isinstance(value, dict):
        if "containers" in value:
            yield value.get("nodeSelector") or {}
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from node_selectors(item)


class Cases(unittest.TestCase):
    def check_findings(self, case: Json, findings: list[Json]) -> None:
        gravest = min((finding["severity"] for finding in findings), default=None)
        verdicts = case["verdict"] if isinstance(case["verdict"], list) else [case["verdict"]]
        self.assertIn({"error": "deny", "warning": "warn", None: "allow"}[gravest], verdicts, findings)
        if gravest is None:
            return
        families = case["family"] if isinstance(case["family"], list) else [case["family"]]
        matching = [f for f in findings if f["severity"] == gravest and f["rule"].partition("/")[0] in families]
        self.assertTrue(matching, findings)
        if "lines" in case:
            self.assertTrue(any(finding["line"] in case["lines"] for finding in matching), matching)
        for words in case.get("mentions", []):
            self.assertIn(words, "\n".join(f"{finding['message']}\n{finding['hint']}" for finding in matching))

    def check_case(self, folder: Path, case: Json) -> None:
        text = (folder / case["file"]).read_bytes()
        found = report(*flags_of(case), case["file"], cwd=folder)
        self.check_findings(case, found["findings"])
        if "queue" in case:
            self.assertIn(case["queue"], [judged["queue"] for judged in found["objects"]])
        if "nodeSelector" in case:
            document = yaml.safe_load(text)
            apply_patch(document, found["objects"][0]["patch"])
            self.assertEqual(next(node_selectors(document)), case["nodeSelector"] or {})
        if case["verdict"] == "allow" or folder.name in ("structure", "damage"):
            repaired = usher("fix", *flags_of(case), "-", stdin=text, cwd=folder).stdout
            if "fixed" in case:
                self.assertEqual(data_of(repaired), data_of((folder / case["fixed"]).read_bytes()))
            else:
                self.assertEqual(repaired, text)

    def check_folder(self, name: str) -> None:
        for case in json.loads((CASES / name / "expected.json").read_text()):
            with self.subTest(case["file"]):
                self.check_case(CASES / name, case)

    def test_structure(self) -> None:
        self.check_folder("structure")

    def test_damage(self) -> None:
        self.check_folder("damage")

    def test_pod(self) -> None:
        self.check_folder("pod")

    def test_node(self) -> None:
        self.check_folder("node")

    def test_autoscale(self) -> None:
        self.check_folder("autoscale")

    def test_label(self) -> None:
        self.check_folder("label")

    def test_queue_path(self) -> None:
        self.check_folder("queue-path")

    def test_wrapping(self) -> None:
        self.check_folder("wrapping")

    def test_admission_policy(self) -> None:
        self.check_folder("admission-policy")

    def test_devices(self) -> None:
        self.check_folder("devices")

    def test_operators(self) -> None:
        self.check_folder("operators")

    def test_reports(self) -> None:
        self.check_folder("reports")

    def test_kueue(self) -> None:
        self.check_folder("kueue")

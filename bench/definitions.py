"""A CRD for the sample JobSet, and the row about loading many."""

from collections.abc import Iterator
from typing import Any

from bench import growth, samples
from bench.setting import Setting
from bench.table import Row
from tests.commands.serving import encode
from tests.e2e.harness import Json

MAPS = ("labels", "annotations", "nodeSelector", "requests", "limits")


def schema_of(values: list[Any], key: str = "") -> Json:
    """The closed schema that these values have in common."""
    if key in MAPS:
        return {"type": "object", "additionalProperties": {"type": "string"}}
    if isinstance(values[0], list):
        return {"type": "array", "items": schema_of([item for value in values for item in value])}
    if isinstance(values[0], dict):
        names = sorted({name for value in values for name in value})
        properties = {name: schema_of([value[name] for value in values if name in value], name) for name in names}
        return {"type": "object", "properties": properties}
    return {"type": {bool: "boolean", int: "integer", str: "string"}[type(values[0])]}


def jobset_definition(group: str = "jobset.x-k8s.io") -> Json:
    """Closed, as the real one is, but with only the fields that the sample uses."""
    schema = schema_of([samples.jobset()["request"]["object"] | {"metadata": {}}])
    version = {"name": "v1alpha2", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": "JobSet", "plural": "jobsets"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"jobsets.{group}"},
        "spec": {"group": group, "names": names, "scope": "Namespaced", "versions": [version]},
    }


def loading_definitions(setting: Setting, count: int) -> growth.Use:
    others = [jobset_definition(f"group-{number}.example.com") for number in range(count - 1)]
    objects = {"apiVersion": "v1", "kind": "List", "items": [*samples.cluster(64), jobset_definition(), *others]}
    return growth.checking(setting, *growth.documents(1), f"--cluster={setting.write(encode(objects))}")


def definitions(setting: Setting) -> Iterator[Row]:
    small, large = (loading_definitions(setting, count) for count in (50, 500))
    yield growth.row("CRDs, loading the cluster", 50, small, large)

"""Turns OpenAPI schemas into the rows of schema/types.inc, whose notation schema/notation.h describes."""

import sys
import textwrap
from collections import defaultdict
from pathlib import Path

import yaml

from tests.e2e.harness import ROOT, Cluster, Json

# The workloads, and what usually shares a file with them.
BUILT_IN = {
    "v1": "Pod ConfigMap LimitRange Namespace PersistentVolumeClaim ResourceQuota Secret Service ServiceAccount",
    "apps/v1": "DaemonSet Deployment ReplicaSet StatefulSet",
    "batch/v1": "CronJob Job",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "scheduling.k8s.io/v1": "PriorityClass",
}
SCALARS = {"string": "s", "integer": "i", "number": "n", "boolean": "b"}
NAMED_SCALARS = {"Quantity": "q", "IntOrString": "is", "Time": "s", "FieldsV1": "any", "RawExtension": "any"}

Fields = dict[str, tuple[str, bool]]  # a field's type, and whether it is required


class Table:
    def __init__(self) -> None:
        self.types: dict[str, Fields] = {}
        self.built_in: dict[str, set[str]] = defaultdict(set)  # with the keys under which each occurs
        self._components: Json = {}

    def add_built_in(self, api_version: str, kinds: list[str], document: Json) -> None:
        self._components = document["components"]["schemas"]
        for kind in kinds:
            (schema,) = (each for name, each in self._components.items() if name.endswith(f".v1.{kind}"))
            self.types[f"{api_version} {kind}"] = self._fields(schema, kind, is_root=True)

    def add_crds(self, crds: list[Json]) -> None:
        """Several releases of one CRD, newest first, give one type for each version."""
        schemas: dict[str, Json] = {}
        for spec in (crd["spec"] for crd in crds):
            for version in spec["versions"]:
                name = f"{spec['group']}/{version['name']} {spec['names']['kind']}"
                schema = version["schema"]["openAPIV3Schema"]
                schemas[name] = widened(schemas[name], schema) if name in schemas else schema
        for name, schema in schemas.items():
            self.types[name] = self._fields(schema, name.split()[1], is_root=True)

    def _fields(self, schema: Json, owner: str, is_root: bool = False) -> Fields:
        return {
            key: (
                "any" if is_root and key == "status" else self._type(field, owner, key, is_root),
                key in schema.get("required", []) and not field.get("default"),
            )
            for key, field in schema["properties"].items()
        }

    def _type(self, schema: Json, owner: str, key: str, is_kinds_own: bool = False, is_entry: bool = False) -> str:
        if reference := schema.get("$ref") or schema.get("allOf", [{}])[0].get("$ref"):
            return self._referenced(reference.split("/")[-1], key)
        if schema.get("x-kubernetes-int-or-string"):
            return "q" if "KMGTPE" in schema.get("pattern", "") else "is"
        if choices := [choice for choice in schema.get("enum", []) if choice]:
            return "|".join(choices) + "|"
        if schema.get("type") == "array":
            return "[" + self._type(schema["items"], owner, key)
        if isinstance(schema.get("additionalProperties"), dict):
            return "{" + self._type(schema["additionalProperties"], owner, key, is_entry=True)
        if key == "metadata" and not is_entry and schema.get("properties", {}).keys() <= self.types["ObjectMeta"].keys():
            return "ObjectMeta"
        if "properties" not in schema or schema.get("x-kubernetes-preserve-unknown-fields"):
            return SCALARS.get(schema.get("type", ""), "any")
        if not is_kinds_own and (name := self._built_in_like(schema, key)):
            self._learn_fields(name, schema)
            return name
        return self._own_type(self._fields(schema, owner), f"{owner}.{key}")

    def _referenced(self, full_name: str, key: str) -> str:
        name = full_name.split(".")[-1]
        if name in NAMED_SCALARS:
            return NAMED_SCALARS[name]
        if name not in self.built_in:
            schema = self._components[full_name]
            self.types[name] = self._fields(schema, name, is_root="x-kubernetes-group-version-kind" in schema)
        self.built_in[name].add(key)
        return name

    def _built_in_like(self, schema: Json, key: str) -> str | None:
        """A CRD holds a copy of each Kubernetes type that it uses, from an older or a newer release."""
        fields = schema["properties"].keys()

        def likeness(name: str) -> float:
            known = self.types[name].keys()
            shared = len(fields & known) / len(fields | known)
            return shared if (key in self.built_in[name] and shared > 0.6) or (len(fields) > 4 and shared > 0.75) else 0

        best = max(self.built_in, key=likeness)
        return best if likeness(best) and "spec" not in fields else None

    def _learn_fields(self, name: str, schema: Json) -> None:
        """The fields that a newer release has added are real too."""
        for key, field in schema.get("properties", {}).items():
            if key not in self.types[name]:
                self.types[name][key] = (self._type(field, name, key), False)
            elif (inner := self.types[name][key][0].lstrip("[")) in self.built_in:
                self._learn_fields(inner, field.get("items", field))

    def _own_type(self, fields: Fields, name: str) -> str:
        for other, known in self.types.items():
            if known == fields and (other not in self.built_in or "spec" in fields):
                return other
        while name in self.types:
            name += "_"
        self.types[name] = fields
        return name

    def text(self, sources: list[str]) -> str:
        lines = ["// Written by scripts/schema from the schemas of:"]
        lines += textwrap.wrap(", ".join(sources), 117, initial_indent="// ", subsequent_indent="// ")
        for name, fields in sorted(self.types.items()):
            words = " ".join(f"{key}{'!' * required}={kind}" for key, (kind, required) in sorted(fields.items()))
            parts = textwrap.wrap(words, 114, break_long_words=False, break_on_hyphens=False)
            lines += [f'{{"{name}",', *(f' "{part} "' for part in parts[:-1]), f' "{parts[-1]}"}},']
        return "\n".join(lines) + "\n"


def widened(newer: Json, older: Json) -> Json:
    """A schema that takes whatever either release takes."""
    types = {"is" if each.get("x-kubernetes-int-or-string") else each.get("type") for each in (newer, older)}
    if len(types) > 1:
        return {"x-kubernetes-int-or-string": True} if types <= {"is", "integer", "string"} else {}
    both = dict(newer)
    both["required"] = [key for key in newer.get("required", []) if key in older.get("required", [])]
    both["enum"] = list(dict.fromkeys(newer["enum"] + older["enum"])) if "enum" in newer and "enum" in older else []
    for key in ("items", "additionalProperties"):
        if isinstance(newer.get(key), dict) and isinstance(older.get(key), dict):
            both[key] = widened(newer[key], older[key])
    if "properties" in newer:
        both["properties"] = dict(newer["properties"])
        for key, field in older.get("properties", {}).items():
            both["properties"][key] = widened(both["properties"][key], field) if key in both["properties"] else field
    return both


def main(files: list[str]) -> None:
    table = Table()
    with Cluster(crds=()) as cluster:
        sources = ["Kubernetes " + cluster.api.expect("GET", "/version")["gitVersion"]]
        for api_version, kinds in BUILT_IN.items():
            path = f"/openapi/v3/{'apis' if '/' in api_version else 'api'}/{api_version}"
            table.add_built_in(api_version, kinds.split(), cluster.api.expect("GET", path))
    crds = [crd for file in files for crd in yaml.load_all(Path(file).read_text(), yaml.CSafeLoader) if crd]
    table.add_crds(sorted(crds, key=lambda each: str(each["metadata"]["name"])))
    sources += sorted({crd["metadata"]["name"] for crd in crds})
    (ROOT / "schema/types.inc").write_text(table.text(sources))


if __name__ == "__main__":
    main(sys.argv[1:])

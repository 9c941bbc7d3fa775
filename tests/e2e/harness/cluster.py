"""A control plane with CRDs, and the tools to talk to it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tests.e2e.harness.api import TRUSTED_GROUP, Json, User
from tests.e2e.harness.control_plane import ControlPlane
from tests.e2e.harness.process import ROOT, USHER, Result, run, wait_until

CRDS = ROOT / "tests/e2e/crds"
CRD_PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

# What reset() deletes besides custom resources, as (API path, resource).
BUILT_IN = [
    *(("/apis/apps/v1", name) for name in ("deployments", "replicasets", "statefulsets", "daemonsets")),
    *(("/apis/batch/v1", name) for name in ("cronjobs", "jobs")),
    *(("/api/v1", name) for name in ("pods", "nodes", "events", "configmaps", "limitranges", "resourcequotas")),
    *(("/api/v1", name) for name in ("persistentvolumeclaims", "persistentvolumes")),
    ("/apis/storage.k8s.io/v1", "storageclasses"),
    ("/apis/scheduling.k8s.io/v1", "priorityclasses"),
    ("/apis/node.k8s.io/v1", "runtimeclasses"),
    *(("/apis/resource.k8s.io/v1", name) for name in ("resourceclaims", "resourceclaimtemplates")),
    *(("/apis/resource.k8s.io/v1", name) for name in ("resourceslices", "deviceclasses")),
]
SYSTEM_PRIORITY_CLASSES = ("system-cluster-critical", "system-node-critical")


class Cluster(ControlPlane):
    def __init__(self, crds: Sequence[Path] = (CRDS,), default_admission: bool = False) -> None:
        """With `default_admission`, the API server runs all of its default admission plugins, as in production."""
        super().__init__(default_admission)
        self._crds = crds

    def __enter__(self) -> Self:
        try:
            self.start()
            self.kubectl(
                "create", "clusterrolebinding", "trusted", "--clusterrole=cluster-admin", f"--group={TRUSTED_GROUP}"
            )
            for namespace in ("default", "kube-system"):
                self.create_namespace(namespace)
            for folder in self._crds:
                self.install_crds(folder)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def env(self) -> dict[str, str]:
        """Points kubectl, Helm and usher at this cluster, and keeps their files out of the user's home."""
        folders = ("KUBECACHEDIR", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME")
        return {"KUBECONFIG": str(self.kubeconfig)} | {name: str(self.folder / name.lower()) for name in folders}

    def kubectl(self, *args: str | Path, stdin: str = "", user: User | None = None, check: bool = True) -> Result:
        return run("kubectl", *(user.kubectl_flags() if user else []), *args, stdin=stdin, env=self.env, check=check)

    def helm(self, *args: str | Path, stdin: str = "", check: bool = True) -> Result:
        return run("helm", *args, stdin=stdin, env=self.env, check=check)

    def usher(self, *args: str | Path, check: bool = True) -> Result:
        """The command line, as the administrator."""
        return run(USHER, *args, env=self.env, check=check)

    def apply(
        self, manifest: str | Json | list[Json], *flags: str, user: User | None = None, check: bool = True
    ) -> Result:
        """kubectl apply of YAML text, an object or several."""
        if isinstance(manifest, list):
            manifest = {"apiVersion": "v1", "kind": "List", "items": manifest}
        text = manifest if isinstance(manifest, str) else json.dumps(manifest)
        return self.kubectl("apply", "-f", "-", *flags, stdin=text, user=user, check=check)

    def get(self, *args: str) -> Json:
        """kubectl get, as in get("job/train", "-n", "ml")."""
        found: Json = json.loads(self.kubectl("get", *args, "-o", "json").stdout)
        return found

    def create_namespace(self, name: str, labels: dict[str, str] | None = None) -> None:
        """Or adds the labels to one that exists: without its controller, a namespace cannot be deleted."""
        metadata = {"metadata": {"name": name, "labels": labels or {}}}
        if self.api.request("POST", "/api/v1/namespaces", metadata)[0] != 201:
            self.api.expect("PATCH", f"/api/v1/namespaces/{name}", metadata)
        if self.default_admission:
            # As the service account controller would. Without this account, the namespace takes no pod.
            self.api.request("POST", f"/api/v1/namespaces/{name}/serviceaccounts", {"metadata": {"name": "default"}})

    def create_node(self, node: Json) -> None:
        """Stores a node with its status, and with only its own taints: the API server may add `not-ready`."""
        name = self.api.expect("POST", "/api/v1/nodes", node)["metadata"]["name"]
        if self.default_admission:
            self.api.expect("PATCH", f"/api/v1/nodes/{name}", {"spec": {"taints": node.get("spec", {}).get("taints")}})

    def install_crds(self, path: Path = CRDS) -> None:
        """From a file or a folder, in place of any with the same names."""
        self.kubectl("apply", "--server-side", "--force-conflicts", "--validate=false", "-f", path)
        self.wait_for_crds()

    def wait_for_crds(self) -> None:
        for prefix, resource in self._custom_resources():
            wait_until(
                lambda: self.api.request("GET", f"{prefix}/{resource}?limit=1")[0] == 200, f"the CRD of {resource}"
            )

    def service_account_kubeconfig(self, namespace: str, name: str) -> Path:
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token"
        answer = self.api.expect("POST", path, {"spec": {"expirationSeconds": 7 * 86400}})
        return self.write_kubeconfig({"token": answer["status"]["token"]})

    def reset(self) -> None:
        """Deletes what BUILT_IN lists, and custom resources. Namespaces, accounts, Secrets, CRDs and RBAC stay."""
        self.stop_controller_manager()
        self.stop_scheduler()
        for prefix, resource in BUILT_IN + self._custom_resources():
            for item in self.api.expect("GET", f"{prefix}/{resource}")["items"]:
                metadata = item["metadata"]
                if metadata.get("namespace") == "kube-system" or metadata["name"] in SYSTEM_PRIORITY_CLASSES:
                    continue
                scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
                path = f"{prefix}{scope}/{resource}/{metadata['name']}"
                if metadata.get("finalizers"):
                    self.api.expect("PATCH", path, {"metadata": {"finalizers": None}})
                self.api.request("DELETE", f"{path}?gracePeriodSeconds=0&propagationPolicy=Background")

    def _custom_resources(self) -> list[tuple[str, str]]:
        return [
            (f"/apis/{crd['spec']['group']}/{version['name']}", crd["spec"]["names"]["plural"])
            for crd in self.api.expect("GET", CRD_PATH)["items"]
            for version in crd["spec"]["versions"]
            if version["storage"] and "deletionTimestamp" not in crd["metadata"]
        ]

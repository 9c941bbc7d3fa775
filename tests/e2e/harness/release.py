"""The chart, installed by Helm, with usher answering at its Service's address."""

import json
from pathlib import Path
from typing import Self

from tests.e2e.harness.api import Json
from tests.e2e.harness.cluster import Cluster
from tests.e2e.harness.pod import Pod
from tests.e2e.harness.process import CHART, USHER, Result, free_port, wait_until


class Release:
    """As a context: installed and serving on entry, stopped and uninstalled on exit."""

    pod: Pod

    def __init__(
        self,
        cluster: Cluster,
        values: Json | None = None,
        name: str = "usher",
        namespace: str = "usher",
        chart: Path = CHART,
        binary: Path = USHER,
    ) -> None:
        self._binary = binary
        self.cluster, self.name, self.namespace, self._chart = cluster, name, namespace, chart
        # Listening on the default port, 443, would take root.
        self.port = free_port()
        self.values = {"service": {"port": self.port}, "shutdownDelaySeconds": 0} | (values or {})
        self._pods: list[Pod] = []

    def __enter__(self) -> Self:
        try:
            self.install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.stop()
        finally:
            self.uninstall()

    def install(self) -> Result:
        return self._deploy("install", "--create-namespace")

    def upgrade(self, values: Json) -> Result:
        """Replaces these top-level values. As in a cluster, usher runs on and its volumes change."""
        self.values |= values
        return self._deploy("upgrade")

    def set_policy(self, policy: str | Json) -> None:
        """Upgrades, and restarts usher rather than wait for it to reload."""
        self.upgrade({"policy": policy})
        self.restart()

    def uninstall(self) -> None:
        self.cluster.helm("uninstall", self.name, "-n", self.namespace, "--ignore-not-found")

    def stored(self, prefix: str, resource: str) -> Json:
        """The release's one object of a kind, as in stored("/api/v1", "services")."""
        path = f"{prefix}/namespaces/{self.namespace}/{resource}?labelSelector=app.kubernetes.io/instance={self.name}"
        found: Json
        (found,) = self.cluster.api.expect("GET", path)["items"]
        return found

    @property
    def host(self) -> str:
        return str(self.stored("/api/v1", "services")["spec"]["clusterIP"])

    def start_pod(self, host: str, port: int) -> Pod:
        """A ready replica at any address."""
        pod = Pod(self.cluster, self.stored("/apis/apps/v1", "deployments"), host, port, self._binary)
        pod.wait_until_ready()
        self._pods.append(pod)
        return pod

    def start(self) -> None:
        """Starts `pod` at the Service's address, and waits until the API server calls it."""
        self.pod = self.start_pod(self.host, self.port)
        self.wait_until_reached(self.pod)

    def stop(self) -> None:
        while self._pods:
            self._pods.pop().stop()

    def stop_pod(self, pod: Pod) -> None:
        self._pods.remove(pod)
        pod.stop()

    def restart(self) -> None:
        self.stop()
        self.start()

    def sync_volumes(self) -> None:
        for pod in self._pods:
            pod.sync_volumes()

    def wait_until_reached(self, *pods: Pod) -> None:
        """Webhook configurations take effect a moment after they are stored. This sends what `helm test` does."""
        name = self.stored("/api/v1", "services")["metadata"]["name"]
        path = f"/api/v1/namespaces/{self.namespace}/serviceaccounts/{name}-test?dryRun=All"

        def calls() -> float:
            return sum(pod.metric("usher_admission_requests_total", kind="other") for pod in pods)

        def both_webhooks_called() -> bool:
            before = calls()
            status, _ = self.cluster.api.request("PATCH", path, {"metadata": {"labels": {"usher.internal/test": name}}})
            return status == 200 and calls() >= before + 2

        wait_until(both_webhooks_called, "the API server to call usher")

    def _deploy(self, verb: str, *flags: str) -> Result:
        values = json.dumps(self.values)
        result = self.cluster.helm(verb, self.name, self._chart, "-n", self.namespace, "-f", "-", *flags, stdin=values)
        self.sync_volumes()
        return result

"""Stands in for the kubelet: runs usher as a stored Deployment says."""

import base64
import http.client
import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from tests.e2e.harness.api import Json
from tests.e2e.harness.cluster import Cluster
from tests.e2e.harness.process import USHER, Process, free_port


def project_volume(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes files as the kubelet does: into a new folder, to which it then swaps the symlink ..data."""
    folder.mkdir(parents=True, exist_ok=True)
    data = folder / "..data"
    previous = data.resolve() if data.exists() else None
    version = Path(tempfile.mkdtemp(prefix="..", dir=folder))
    for name, content in files.items():
        (version / name).write_bytes(content)
    (folder / "..data_tmp").symlink_to(version.name)
    (folder / "..data_tmp").replace(data)
    for name in files:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    if previous:
        shutil.rmtree(previous)


class Pod:
    """One replica. Only its addresses and the place of its mounts differ from what the Deployment says."""

    def __init__(self, cluster: Cluster, deployment: Json, host: str, port: int, binary: Path = USHER) -> None:
        self._cluster = cluster
        self._namespace = deployment["metadata"]["namespace"]
        self._spec = deployment["spec"]["template"]["spec"]
        (self._container,) = self._spec["containers"]
        self._root = Path(tempfile.mkdtemp(prefix="pod-", dir=cluster.folder))
        self.host, self.port, self.admin_port = host, port, free_port()
        # By the volume's name: "tls" and "policy".
        self.mounts = {mount["name"]: self._root / mount["name"] for mount in self._container["volumeMounts"]}
        self._files: dict[str, dict[str, bytes]] = {}
        self.sync_volumes()
        env = {}
        if self._spec["automountServiceAccountToken"]:
            env["KUBECONFIG"] = str(
                cluster.service_account_kubeconfig(self._namespace, self._spec["serviceAccountName"])
            )
        self.process = Process([binary, *map(self._localize, self._container["args"])], self._root / "log", env)

    def sync_volumes(self) -> None:
        """Delivers the Secret and the ConfigMaps that have changed."""
        base = f"/api/v1/namespaces/{self._namespace}"
        for volume in self._spec["volumes"]:
            if "secret" in volume:
                data = self._cluster.api.expect("GET", f"{base}/secrets/{volume['secret']['secretName']}")["data"]
                files = {name: base64.b64decode(text) for name, text in data.items()}
            else:
                data = self._cluster.api.expect("GET", f"{base}/configmaps/{volume['configMap']['name']}")["data"]
                files = {name: text.encode() for name, text in data.items()}
            if files != self._files.get(volume["name"]):
                project_volume(self.mounts[volume["name"]], files)
                self._files[volume["name"]] = files

    def admin(self, path: str) -> tuple[int, str]:
        with closing(http.client.HTTPConnection("127.0.0.1", self.admin_port, timeout=30)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def probe(self, name: str = "readinessProbe") -> bool:
        try:
            return self.admin(self._container[name]["httpGet"]["path"])[0] == 200
        except OSError:
            return False

    def wait_until_ready(self) -> None:
        self.process.wait_until(self.probe)

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the series that have these labels."""
        series = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", self.admin("/metrics")[1], re.MULTILINE)
        wanted = [f'{label}="{value}"' for label, value in labels.items()]
        return sum(float(value) for present, value in series if set(wanted) <= set(present.strip("{}").split(",")))

    def log_entries(self) -> list[Json]:
        return [json.loads(line) for line in self.process.log().splitlines() if line.startswith("{")]

    def stop(self) -> None:
        """By SIGTERM. Fails unless it exits with 0, which also brings a sanitizer's report to light."""
        self.process.terminate()
        try:
            status = self.process.wait(self._spec["terminationGracePeriodSeconds"])
        finally:
            self.process.kill()
        assert status == 0, f"usher exited with {status}:\n{self.process.log()[-6000:]}"

    def _localize(self, argument: str) -> str:
        if argument.startswith("--listen="):
            return f"--listen={self.host}:{self.port}"
        if argument.startswith("--admin-listen="):
            return f"--admin-listen=127.0.0.1:{self.admin_port}"
        for mount in self._container["volumeMounts"]:
            argument = argument.replace(f"={mount['mountPath']}/", f"={self.mounts[mount['name']]}/")
        return argument

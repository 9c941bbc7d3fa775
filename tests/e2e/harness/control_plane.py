"""etcd, kube-apiserver, kube-controller-manager and kube-scheduler, as processes on loopback."""

import json
import secrets
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from tests.e2e.harness.api import Api, Json
from tests.e2e.harness.certificates import Authority
from tests.e2e.harness.process import Process, free_port

WORKLOAD_CONTROLLERS = ("job", "cronjob", "deployment", "replicaset", "statefulset", "daemonset")
# The default rate limit would make a test with many pods wait.
FAST_CLIENT = ("--kube-api-qps=500", "--kube-api-burst=1000")
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "verbs": ["create"], "namespaces": ["audit"]}],
}


class ControlPlane:
    def __init__(self, default_admission: bool = False) -> None:
        self.default_admission = default_admission
        self._cleanup = ExitStack()
        self._servers: dict[str, Process] = {}
        self.token = secrets.token_hex(16)

    def start(self) -> None:
        # Leave through `finally` blocks and atexit, as Ctrl-C does.
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda received, _: sys.exit(128 + received))
        self.folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="usher-cluster-")))
        self._cleanup.callback(lambda: self._kill(*self._servers))
        self.authority = Authority(self.folder)
        self._serving = self.authority.issue("/CN=kube-apiserver", "IP:127.0.0.1")
        self._signing = self.authority.issue("/CN=service-accounts")
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        self.audit_log = self.folder / "audit.log"
        (self.folder / "audit-policy.json").write_text(json.dumps(AUDIT_POLICY))
        self._start_etcd()
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.kubeconfig = self.write_kubeconfig({"token": self.token})
        self.api = self._cleanup.enter_context(closing(self.connect()))
        self.start_api_server()

    def stop(self) -> None:
        self._cleanup.close()

    def connect(self) -> Api:
        return Api(self.port, self.authority.pair.cert, self.token)

    def write_kubeconfig(self, credentials: Json) -> Path:
        cluster = {"server": self.url, "certificate-authority": str(self.authority.pair.cert)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": credentials}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path = self.folder / f"{secrets.token_hex(4)}.kubeconfig"
        path.touch(0o600)
        path.write_text(json.dumps(config))
        return path

    def kubeconfig_for(self, name: str, groups: Sequence[str] = ()) -> Path:
        """A user with a client certificate, and no rights until a role is bound."""
        pair = self.authority.issue(f"/CN={name}" + "".join(f"/O={group}" for group in groups))
        return self.write_kubeconfig({"client-certificate": str(pair.cert), "client-key": str(pair.key)})

    def start_api_server(self, *flags: str) -> None:
        """On the same port and with the same data each time."""
        if not self.default_admission:
            # These two plugins wait for controllers that most tests do not run.
            flags = ("--disable-admission-plugins=ServiceAccount,TaintNodesByCondition", *flags)
        self._spawn(
            "kube-apiserver",
            [
                f"--etcd-servers={self.etcd_url}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                f"--secure-port={self.port}",
                f"--tls-cert-file={self._serving.cert}",
                f"--tls-private-key-file={self._serving.key}",
                f"--client-ca-file={self.authority.pair.cert}",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                f"--service-account-issuer={self.url}",
                f"--service-account-key-file={self._signing.cert}",
                f"--service-account-signing-key-file={self._signing.key}",
                # Every Service gets a loopback address, on which a process can listen in place of its pods.
                "--service-cluster-ip-range=127.0.21.0/24",
                "--endpoint-reconciler-type=none",
                "--audit-policy-file=audit-policy.json",
                f"--audit-log-path={self.audit_log}",
                "--allow-privileged",
                *flags,
            ],
        ).wait_until(self._api_server_ready)

    def stop_api_server(self) -> None:
        self._kill("kube-apiserver")
        self.api.close()

    def restart_api_server(self, *flags: str) -> None:
        self.stop_api_server()
        self.start_api_server(*flags)

    def start_controller_manager(self, *more_controllers: str) -> None:
        """Runs the workload controllers and any others, such as "resourcequota" or "persistentvolume-binder".

        Each has the user name that it has in production.
        """
        self._spawn(
            "kube-controller-manager",
            [
                f"--kubeconfig={self.kubeconfig}",
                "--controllers=" + ",".join((*WORKLOAD_CONTROLLERS, *more_controllers)),
                "--use-service-account-credentials",
                "--leader-elect=false",
                "--secure-port=0",
                *FAST_CLIENT,
            ],
        )

    def stop_controller_manager(self) -> None:
        self._kill("kube-controller-manager")

    def start_scheduler(self, *flags: str) -> None:
        """Runs kube-scheduler under its production user name. It needs a moment before it binds the first pod."""
        kubeconfig = self.kubeconfig_for("system:kube-scheduler")
        self._spawn(
            "kube-scheduler",
            [f"--kubeconfig={kubeconfig}", "--leader-elect=false", "--secure-port=0", *FAST_CLIENT, *flags],
        )

    def stop_scheduler(self) -> None:
        self._kill("kube-scheduler")

    def _start_etcd(self) -> None:
        self.etcd_url, peer_url = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        flags = [
            "--data-dir=etcd",
            f"--listen-client-urls={self.etcd_url}",
            f"--advertise-client-urls={self.etcd_url}",
            f"--listen-peer-urls={peer_url}",
            f"--initial-advertise-peer-urls={peer_url}",
            f"--initial-cluster=default={peer_url}",
            "--unsafe-no-fsync",
        ]
        etcd = self._spawn("etcd", flags)
        etcd.wait_until(lambda: "ready to serve client requests" in etcd.log())

    def _api_server_ready(self) -> bool:
        try:
            return all(self.api.request("GET", path)[0] == 200 for path in ("/readyz", "/api/v1/namespaces/default"))
        except OSError:
            return False

    def _spawn(self, program: str, flags: Sequence[str]) -> Process:
        self._kill(program)
        self._servers[program] = Process([program, *flags], self.folder / f"{program}.log")
        return self._servers[program]

    def _kill(self, *programs: str) -> None:
        for program in reversed(programs):
            if server := self._servers.pop(program, None):
                server.kill()

"""What the parts of a run share, and the servers that they start."""

import json
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.commands.serving import Server
from tests.e2e.harness import ROOT, USHER, Json, Process, free_port
from tests.e2e.harness.certificates import Authority

RULES = ROOT / "bench/rules.rego"


@dataclass(frozen=True)
class Endpoint:
    url: str
    pid: int | None


class Setting:
    def __init__(
        self, folder: Path, seconds: int, rounds: int, manifests: Path, others: list[tuple[str, int | None]]
    ) -> None:
        self.folder, self.seconds, self.rounds, self.manifests = folder, seconds, rounds, manifests
        self.others = [Endpoint(*other) for other in others]
        self._authority = Authority(folder)
        self._pair = self._authority.issue("/CN=bench", "IP:127.0.0.1")

    def write(self, content: bytes, suffix: str = ".json") -> Path:
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=suffix, delete=False) as file:
            file.write(content)
        return Path(file.name)

    @contextmanager
    def usher(self, policy: Json, cluster: list[Json] | None = None, threads: int = 1) -> Iterator[Endpoint]:
        flags = [f"--threads={threads}", f"--policy={self.write(json.dumps(policy).encode())}"]
        if cluster:
            objects = {"apiVersion": "v1", "kind": "List", "items": cluster}
            flags.append(f"--cluster={self.write(json.dumps(objects).encode())}")
        with Server(self._authority, self._pair, *flags) as server:
            yield Endpoint(f"https://127.0.0.1:{server.port}/validate", server.process.pid)

    @contextmanager
    def floor(self) -> Iterator[Endpoint]:
        port = free_port()
        with self._peer([USHER.parent / "bench/floor", str(port), self._pair.cert, self._pair.key], port) as pid:
            yield Endpoint(f"https://127.0.0.1:{port}/validate", pid)

    @contextmanager
    def opa(self) -> Iterator[Endpoint]:
        port = free_port()
        flags = [f"--tls-cert-file={self._pair.cert}", f"--tls-private-key-file={self._pair.key}"]
        flags += [f"--addr=127.0.0.1:{port}", "--log-level=error", "--skip-version-check"]
        with self._peer(["opa", "run", "--server", *flags, RULES], port) as pid:
            yield Endpoint(f"https://127.0.0.1:{port}/v0/data/usher/answer", pid)

    @contextmanager
    def _peer(self, command: list[str | Path], port: int) -> Iterator[int]:
        def listens() -> bool:
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        process = Process(command, self.folder / f"{port}.log")
        try:
            process.wait_until(listens)
            yield process.pid
        finally:
            process.kill()

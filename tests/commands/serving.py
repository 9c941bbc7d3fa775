"""A running `usher serve`, and reviews to send to it. The benchmarks use these too."""

import http.client
import json
import re
import socket
import ssl
import tempfile
import time
import unittest
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, ClassVar, Self

from tests.e2e.harness import ROOT, USHER, Json, Process, wait_until
from tests.e2e.harness.certificates import Authority, KeyPair

JSON_TYPE = {"Content-Type": "application/json"}
POLICY_HEAD = "apiVersion: usher.internal/v1alpha1\nkind: Policy\n"


def captured(name: str) -> Json:
    review: Json = json.loads((ROOT / f"tests/data/reviews/{name}.json").read_text())
    return review


def faulty_job() -> Json:
    """Refused for its two topology modes."""
    review = captured("job-create")
    modes = {f"kueue.x-k8s.io/podset-{mode}-topology": "example.com/rack" for mode in ("required", "preferred")}
    review["request"]["object"]["spec"]["template"]["metadata"]["annotations"] = modes
    return review


def encode(review: Json) -> bytes:
    """As an API server does."""
    return json.dumps(review, separators=(",", ":")).replace("<", "\\u003c").encode()


def request_head(size: int, *headers: str) -> bytes:
    lines = ["POST /validate HTTP/1.1", "Content-Type: application/json", f"Content-Length: {size}", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def read_response(connection: socket.socket) -> tuple[http.client.HTTPResponse, str]:
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return response, response.read().decode()


def ask(connection: http.client.HTTPConnection, review: Json, path: str = "/validate") -> Json:
    """The `response` of a review that has to be answered."""
    connection.request("POST", f"{path}?timeout=5s", encode(review), JSON_TYPE)
    reply = connection.getresponse()
    text = reply.read().decode()
    assert reply.status == 200, f"{reply.status}: {text}"
    response: Json = json.loads(text)["response"]
    assert response["uid"] == review["request"]["uid"], text
    return response


def memory_mib(pid: int, field: str = "VmRSS") -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def is_sanitized(pid: int) -> bool:
    """Then its resident memory is mostly the sanitizer's."""
    binary = Path(f"/proc/{pid}/exe").read_bytes()
    return b"__asan_init" in binary or b"__tsan_init" in binary


def cpu_seconds(pid: int) -> float:
    """From the clock that clock_getcpuclockid(3) would name, which is finer than the ticks in /proc."""
    return time.clock_gettime(~pid << 3 | 2)


def serve_command(pair: KeyPair, *flags: str | Path) -> list[str | Path]:
    return [USHER, "serve", "--tls-cert", pair.cert, "--tls-key", pair.key, *flags]


class Server:
    """On ports that the kernel chooses. As a context, it has to exit with 0."""

    def __init__(self, authority: Authority, pair: KeyPair, *flags: str | Path, wrapper: Sequence[str] = ()) -> None:
        self.tls = ssl.create_default_context(cafile=authority.pair.cert)
        addresses = ("--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0")
        delay = [] if any(str(flag).startswith("--shutdown-delay") for flag in flags) else ["--shutdown-delay=0"]
        log = Path(tempfile.mkdtemp(dir=authority.pair.cert.parent)) / "log"
        self.process = Process([*wrapper, *serve_command(pair, *addresses, *delay, *flags)], log)
        self.process.wait_until(lambda: self.log("listening"))
        self.port: int = self.log("listening")[0]["port"]
        self.admin_port: int = self.log("listening")[0]["adminPort"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            status = self.process.wait()
        finally:
            self.process.kill()
        assert status == 0, f"usher exited with {status}:\n{self.process.log()[-6000:]}"

    def log(self, event: str) -> list[Json]:
        lines = self.process.log().split("\n")[:-1]
        return [json.loads(line) for line in lines if f'"event":"{event}"' in line]

    def client(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=60)

    def dial(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def connect(self) -> ssl.SSLSocket:
        return self.tls.wrap_socket(self.dial(), server_hostname="127.0.0.1")

    def ask(self, review: Json, path: str = "/validate") -> Json:
        with closing(self.client()) as connection:
            return ask(connection, review, path)

    def admin(self, path: str, method: str = "GET") -> tuple[int, str]:
        with closing(http.client.HTTPConnection("127.0.0.1", self.admin_port, timeout=60)) as connection:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def metric(self, series: str) -> float:
        """Named as /metrics writes it."""
        (value,) = re.findall(rf"^{re.escape(series)} (\S+)$", self.admin("/metrics")[1], re.MULTILINE)
        return float(value)

    def errors(self, reason: str) -> float:
        return self.metric(f'usher_errors_total{{reason="{reason}"}}')

    def wait_for(self, series: str, value: float, timeout: float = 60) -> None:
        wait_until(lambda: self.metric(series) == value, f"{series} to be {value:g}", timeout)


class ServeTest(unittest.TestCase):
    folder: ClassVar[Path]
    authority: ClassVar[Authority]
    pair: ClassVar[KeyPair]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.authority = Authority(cls.folder)
        cls.pair = cls.authority.issue("/CN=first", "IP:127.0.0.1")

    def serve(self, *flags: str | Path, **options: Any) -> Server:
        return self.enterContext(Server(self.authority, options.pop("pair", self.pair), *flags, **options))

    def assert_serves(self, server: Server) -> None:
        self.assertTrue(server.ask(captured("job-create"))["allowed"])
        self.assertFalse(server.ask(faulty_job())["allowed"])

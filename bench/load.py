"""Load on a webhook. A run in which any answer has the wrong verdict fails."""

import http.client
import json
import os
import signal
import ssl
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from bench.setting import Endpoint, Setting
from tests.commands.serving import JSON_TYPE, cpu_seconds, encode
from tests.e2e.harness import ROOT, Json, Process

TURN = 0.1
PAUSE = 0.025  # in which a server answers what it was sent at the end of its turn


@dataclass(frozen=True)
class Work:
    endpoint: Endpoint
    review: Json
    allowed: bool = True


@dataclass(frozen=True)
class Cost:
    requests: int
    per_second: float
    cpu_us: float  # of the server, for each request; 0 if its process is not known


def _cpu_of(endpoint: Endpoint) -> float:
    return cpu_seconds(endpoint.pid) if endpoint.pid else 0


def _connect(endpoint: Endpoint) -> closing[http.client.HTTPSConnection]:
    # As wrk does, it takes any certificate: nothing but sample reviews is sent.
    tls = ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    return closing(http.client.HTTPSConnection(urlsplit(endpoint.url).netloc, context=tls, timeout=30))


def _post(connection: http.client.HTTPSConnection, work: Work, body: bytes) -> bytes:
    connection.request("POST", urlsplit(work.endpoint.url)._replace(scheme="", netloc="").geturl(), body, JSON_TYPE)
    reply = connection.getresponse()
    text = reply.read()
    assert reply.status == 200, f"{work.endpoint.url} answered {reply.status}: {text!r}"
    return text


def _checked(work: Work, text: bytes) -> Json:
    response: Json = json.loads(text)["response"]
    assert response["allowed"] == work.allowed, f"{work.endpoint.url} gave the wrong verdict: {response}"
    return response


def response_to(work: Work) -> Json:
    with _connect(work.endpoint) as connection:
        return _checked(work, _post(connection, work, encode(work.review)))


class _Load:
    """wrk at work. Each connection sends its next request as soon as it has an answer."""

    def __init__(self, setting: Setting, work: Work, seconds: int, connections: int) -> None:
        self._endpoint, self._seconds, self._cpu = work.endpoint, 0.0, 0.0
        body, verdict = setting.write(encode(work.review)), f'"allowed":%s*{json.dumps(work.allowed)}'
        flags = ["--threads=1", f"--connections={connections}", f"--duration={seconds}s", "--timeout=30s"]
        script = ["--script", str(ROOT / "bench/post.lua"), work.endpoint.url, "--", str(body), verdict]
        self.wrk = Process(["wrk", *flags, *script], setting.write(b"", ".log"))
        os.kill(self.wrk.pid, signal.SIGSTOP)

    def take_turn(self, seconds: float) -> None:
        start, before = time.perf_counter(), _cpu_of(self._endpoint)
        os.kill(self.wrk.pid, signal.SIGCONT)
        try:
            self.wrk.wait(seconds)
        except subprocess.TimeoutExpired:
            os.kill(self.wrk.pid, signal.SIGSTOP)
        self._seconds += time.perf_counter() - start
        time.sleep(PAUSE)
        self._cpu += _cpu_of(self._endpoint) - before

    def cost(self) -> Cost:
        url = self._endpoint.url
        assert self.wrk.wait() == 0, f"wrk failed on {url}: {self.wrk.log()}"
        requests, failed = map(int, self.wrk.log().splitlines()[-1].split())
        assert requests > 0, f"{url} gave no answer"
        assert failed == 0, f"{url}: {failed} of {requests} requests failed or got the wrong verdict"
        return Cost(requests, requests / self._seconds, self._cpu * 1e6 / requests)


def _in_turns(setting: Setting, works: Sequence[Work], seconds: int, turn: float, connections: int) -> list[Cost]:
    with ExitStack() as stack:
        loads = []
        for work in works:
            loads.append(_Load(setting, work, seconds, connections))
            stack.callback(loads[-1].wrk.kill)
        while unfinished := [load for load in loads if load.wrk.running()]:
            for load in unfinished:
                load.take_turn(turn)
    return [load.cost() for load in loads]


def saturate(setting: Setting, work: Work, connections: int = 16) -> Cost:
    seconds = setting.seconds + connections // 50  # the handshakes come first
    return _in_turns(setting, [work], seconds, 2 * seconds, connections)[0]


@contextmanager
def in_background(setting: Setting, work: Work, connections: int) -> Iterator[list[Cost]]:
    """The list gets the load's cost when the context ends."""
    load = _Load(setting, work, 3600, connections)
    costs: list[Cost] = []
    try:
        os.kill(load.wrk.pid, signal.SIGCONT)
        yield costs
        os.kill(load.wrk.pid, signal.SIGINT)
        load.take_turn(60)
        costs.append(load.cost())
    finally:
        load.wrk.kill()


def compare(setting: Setting, works: Sequence[Work]) -> list[Cost]:
    """A shared machine changes its speed from one second to the next. Short turns let that weigh on all alike."""
    for work in works:
        response_to(work)
    return _in_turns(setting, works, setting.seconds * setting.rounds * len(works), TURN, 16)


def latencies(work: Work, rate: int, count: int) -> tuple[list[float], float]:
    """In seconds, with the server's CPU time. A request that a slow answer held up counts from when it was due."""
    body, samples = encode(work.review), []
    with _connect(work.endpoint) as connection:
        _post(connection, work, body)
        first, before = time.perf_counter(), _cpu_of(work.endpoint)
        for number in range(1, count + 1):
            start = first + number / rate
            if (spare := start - time.perf_counter()) > 0:
                time.sleep(spare)
                start = time.perf_counter()
            text = _post(connection, work, body)
            samples.append(time.perf_counter() - start)
            _checked(work, text)
        return samples, _cpu_of(work.endpoint) - before


def percentile(samples: list[float], rank: int) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[rank - 1]


def percentiles(samples: list[float]) -> str:
    return ", ".join(f"p{rank} {percentile(samples, rank) * 1e3:.2f} ms" for rank in (50, 99))

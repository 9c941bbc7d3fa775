"""The rows about the memory, latency and threads of `usher serve`."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from bench import samples
from bench.load import Cost, Work, compare, in_background, latencies, percentile, percentiles, saturate
from bench.setting import Endpoint, Setting
from bench.table import Row, Target
from tests.commands.serving import memory_mib

RATE = 200


def describe(cost: Cost) -> str:
    return (f"{cost.cpu_us:.1f} µs, " if cost.cpu_us else "") + f"{cost.per_second:,.0f}/s"


def resident(endpoint: Endpoint, field: str = "VmRSS") -> float:
    assert endpoint.pid
    return memory_mib(endpoint.pid, field)


def resident_under_load(setting: Setting, endpoint: Endpoint) -> float:
    """The median of the second half, when all connections are open and busy."""
    readings = []
    with ThreadPoolExecutor() as pool:
        load = pool.submit(saturate, setting, Work(endpoint, samples.jobset()), connections=200)
        while not wait([load], timeout=0.1).done:
            readings.append(resident(endpoint))
        load.result()
    return statistics.median(readings[len(readings) // 2 :])


def memory(setting: Setting) -> Iterator[Row]:
    with setting.usher(samples.policy(), threads=2) as usher, setting.floor() as floor:
        ours, theirs = (resident_under_load(setting, endpoint) for endpoint in (usher, floor))
        measured = f"peak {resident(usher, 'VmHWM'):.1f} MiB, floor {theirs:.1f} MiB"
    yield Row("resident memory, 200 busy connections", measured, ours, Target(26, 18, "MiB"))


def latency(setting: Setting) -> Iterator[Row]:
    with setting.floor() as floor, setting.usher(samples.policy(), samples.cluster()) as usher, setting.opa() as opa:
        endpoints = {"the floor": floor, "usher": usher, "OPA": opa} | {other.url: other for other in setting.others}
        times: dict[str, list[float]] = {name: [] for name in endpoints}
        cpu_used = dict.fromkeys(endpoints, 0.0)
        for _ in range(setting.rounds * setting.seconds):
            for name, endpoint in endpoints.items():
                measured, seconds = latencies(Work(endpoint, samples.jobset()), RATE, RATE)
                times[name] += measured
                cpu_used[name] += seconds
    for name, measured in times.items():
        cost = f"; {cpu_used[name] * 1e6 / len(measured):.0f} µs of CPU" if cpu_used[name] else ""
        yield Row(f"latency at {RATE}/s: {name}", percentiles(measured) + cost)


def among_slow_reviews(setting: Setting) -> Iterator[Row]:
    """A slow review is answered after about a second, so a connection for each ninth of RATE makes them a tenth."""
    alone: list[float] = []
    mixed: list[float] = []
    slow_count = 0
    with setting.usher(samples.policy(), samples.cluster()) as usher:
        usual, count = Work(usher, samples.jobset()), RATE * (setting.seconds + 2)
        for _ in range(setting.rounds):
            alone += latencies(usual, RATE, count)[0]
            with in_background(setting, Work(usher, samples.slowest_jobset()), RATE // 9) as costs:
                mixed += latencies(usual, RATE, count)[0]
            slow_count += costs[0].requests
            time.sleep(2)  # for the slow reviews that are still waiting
    work = f"p99 of allowed reviews, while {slow_count / (slow_count + len(mixed)):.0%} of all are the slowest"
    measured = f"{percentiles(mixed)}; without them {percentiles(alone)}"
    yield Row(work, measured, percentile(mixed, 99) / percentile(alone, 99), Target(3, 1.5, "× without"))


def threads(setting: Setting) -> Iterator[Row]:
    policy, cluster = samples.policy(), samples.cluster()
    with setting.usher(policy, cluster) as one, setting.usher(policy, cluster, threads=2) as two:
        single, double = compare(setting, [Work(one, samples.jobset()), Work(two, samples.jobset())])
    yield Row("one thread", describe(single))
    yield Row("two threads, sharing the CPUs with the load", describe(double))


def million(setting: Setting) -> Iterator[Row]:
    with setting.usher(samples.policy(), samples.cluster(), threads=2) as usher, ThreadPoolExecutor() as pool:
        works = [Work(usher, samples.jobset()), Work(usher, samples.faulty_jobset(), allowed=False)]

        def mixed_load() -> int:
            return sum(pool.map(lambda work: saturate(setting, work).requests, works))

        mixed_load()
        before, requests, deadline = resident(usher), 0, time.monotonic() + 900
        while requests < 1_000_000:
            assert time.monotonic() < deadline, f"only {requests} requests in 15 minutes"
            requests += mixed_load()
        after = resident(usher)
    measured = f"{before:.1f} → {after:.1f} MiB"
    yield Row(f"memory over {requests:,} reviews, allowed and refused", measured, after - before, Target(2, 1, "MiB"))

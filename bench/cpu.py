"""The rows about the CPU that a review costs."""

import re
from collections.abc import Iterator
from contextlib import ExitStack

from bench import full_view, samples
from bench.load import Cost, Work, compare, response_to
from bench.setting import Endpoint, Setting
from bench.table import Row, Target
from bench.webhook import describe

JOB_CONTROLLER = "system:serviceaccount:kube-system:job-controller"


def check_claims(small: Endpoint, large: Endpoint, opa: Endpoint) -> None:
    """That each row measures the work that it names."""
    for usher in (small, large):
        for sound in (samples.jobset(), samples.labelled_jobset()):
            assert "warnings" not in (response := response_to(Work(usher, sound))), response
        oversized = samples.jobset()
        oversized["request"]["object"]["spec"]["replicatedJobs"][0]["template"]["spec"] |= {
            "parallelism": 128,
            "completions": 128,
        }
        assert "topology/does-not-fit" in str(response := response_to(Work(usher, oversized))), response
    for endpoint in (small, opa):
        response = response_to(Work(endpoint, samples.faulty_jobset(), allowed=False))
        rules = re.findall(r"\[(?:usher )?(\w+/[\w-]+)\]$", response["status"]["message"], re.MULTILINE)
        assert sorted(rules) == samples.THREE_FAULTS and "warnings" not in response, response
    refusal = response_to(Work(small, samples.faulty_jobset(), allowed=False))["status"]["message"]
    assert "kueue.x-k8s.io/podset-slice-size: " in refusal, f"no size was tried: {refusal}"
    response_to(Work(small, samples.faulty_child_pod("alice"), allowed=False))


def cpu(setting: Setting) -> Iterator[Row]:
    jobset, pod = samples.jobset(), samples.faulty_child_pod(JOB_CONTROLLER)
    with ExitStack() as stack:
        bare, opa = stack.enter_context(setting.floor()), stack.enter_context(setting.opa())
        small = stack.enter_context(setting.usher(samples.policy(), full_view.cluster(2_000)))
        plain = stack.enter_context(setting.usher(samples.policy(), samples.cluster()))
        large = stack.enter_context(setting.usher(samples.policy(10_000), full_view.cluster(5_000)))
        check_claims(small, large, opa)
        full_view.check_that_all_is_read(setting, small)
        works = [Work(bare, pod), Work(small, pod), Work(small, samples.faulty_jobset(), allowed=False)]
        works += [Work(plain, samples.faulty_jobset(), allowed=False), Work(small, samples.labelled_jobset())]
        works += [Work(endpoint, jobset) for endpoint in (bare, small, plain, large, opa, *setting.others)]
        costs = compare(setting, works)
    pod_floor, passed, refused, refused_in_plain_view, labelled, *of_jobset = costs
    floor, allowed, in_plain_view, at_scale, peer, *others = of_jobset

    def against(base: Cost, work: str, cost: Cost, must: float, aim: float) -> Row:
        return Row(work, describe(cost), cost.cpu_us / base.cpu_us, Target(must, aim, "× floor"))

    yield Row("CPU per review: the floor, JobSet", describe(floor))
    yield against(floor, "usher, JobSet allowed", allowed, 3, 2)
    yield Row("OPA, JobSet allowed", describe(peer), peer.cpu_us / allowed.cpu_us, Target(15, 30, "× usher", True))
    for endpoint, cost in zip(setting.others, others):
        yield Row(f"{endpoint.url}, JobSet allowed", describe(cost))
    yield against(floor, "usher, without pools, slices, CRDs and admission policies", in_plain_view, 3, 2)
    yield against(floor, "usher, with 33 more labels and annotations", labelled, 3.25, 2)
    yield against(floor, "usher, with 10,000 queues and 5,000 nodes", at_scale, 3.25, 2.25)
    yield against(floor, "usher, refused with three findings and logged", refused, 10, 6)
    yield against(floor, "the same, without pools, slices, CRDs and admission policies", refused_in_plain_view, 10, 6)
    yield Row("the floor, Pod", describe(pod_floor))
    yield against(pod_floor, "usher, a controller's Pod", passed, 1.5, 1.2)

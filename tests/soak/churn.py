"""Two replicas whose certificate, policy and processes keep being replaced."""

import base64
import json
import ssl
import time
from contextlib import closing

from tests.e2e.harness import Cluster, Json, Pod, Release, free_port, wait_until
from tests.e2e.workloads import workload
from tests.soak.service import Service
from tests.soak.traffic import SERVER_NAME, Webhook, policy

RELOAD_SECONDS = 10
# How long a pod stays an endpoint after SIGTERM, as it does while the news spreads through a cluster.
ENDPOINT_LAG_SECONDS = 1
OBJECTS = "/api/v1/namespaces/usher"


def secret_data(certificate: bytes, key: bytes) -> Json:
    return {"data": {"tls.crt": base64.b64encode(certificate).decode(), "tls.key": base64.b64encode(key).decode()}}


class Replicas:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.ca = cluster.authority.pair.cert
        self._generation = 0
        self._certificate, self._key = self._issue()
        cluster.create_namespace("usher")
        secret = {"metadata": {"name": "soak"}} | secret_data(self._certificate, self._key)
        cluster.api.expect("POST", f"{OBJECTS}/secrets", secret)

        strict = {"failurePolicy": "Fail"}
        values = {
            "policy": policy(self._generation),
            "certificate": {"mode": "existing", "existing": {"secretName": "soak", "caBundle": self.ca.read_text()}},
            "webhooks": {"mutating": strict, "validating": strict},
            "shutdownDelaySeconds": 3 * ENDPOINT_LAG_SECONDS,
        }
        self.release = Release(cluster, values)
        self.release.install()
        self._let_broken_policies_in()
        self.host = self.release.host
        self.service = Service(self.host, self.release.port)
        self.service.endpoints = [self._start_pod() for _ in range(2)]
        self.release.wait_until_reached(*self.service.endpoints)

    def swap(self) -> float:
        """To a new certificate and policy. Gives the seconds until both replicas used them."""
        self._generation += 1
        self._certificate, self._key = self._issue()
        self._deliver(self._certificate, self._key, json.dumps(policy(self._generation)))
        started = time.monotonic()
        wait_until(self._last_good_files_serve, "the new certificate and policy to serve", RELOAD_SECONDS)
        return time.monotonic() - started

    def swap_to_broken(self, variant: int) -> None:
        certificate, key = self._issue()
        text = json.dumps(policy(self._generation + 1))
        self._deliver(
            *[
                (certificate, self._key, text[: len(text) // 2]),
                (certificate[: len(certificate) // 2], key, text.replace("defaultLabel", "defaultLable")),
                (certificate, b"", text.replace('["gpu"]', "7")),
            ][variant % 3]
        )
        pods = self.service.endpoints
        wait_until(
            lambda: not any(pod.metric("usher_last_reload_successful") for pod in pods),
            "both reloads to be refused",
            RELOAD_SECONDS,
        )
        assert self._last_good_files_serve(), "a broken file displaced a good one"

    def roll(self) -> None:
        """As a Deployment with maxSurge 1 and maxUnavailable 0 does."""
        for old in self.service.endpoints:
            self.service.endpoints = [*self.service.endpoints, self._start_pod()]
            old.process.terminate()
            time.sleep(ENDPOINT_LAG_SECONDS)
            assert not old.probe(), "a stopping replica is still ready"
            self.service.endpoints = [pod for pod in self.service.endpoints if pod is not old]
            old.process.wait()
            self.release.stop_pod(old)

    def _let_broken_policies_in(self) -> None:
        """usher refuses one, but its webhook fails open, so one that is stored during an outage reaches the pods."""
        path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
        (configuration,) = self._cluster.api.expect("GET", path)["items"]
        others = [webhook for webhook in configuration["webhooks"] if not webhook["name"].startswith("policy.")]
        self._cluster.api.expect("PATCH", f"{path}/{configuration['metadata']['name']}", {"webhooks": others})

    def _start_pod(self) -> Pod:
        return self.release.start_pod("127.0.0.1", free_port())

    def _issue(self) -> tuple[bytes, bytes]:
        pair = self._cluster.authority.issue("/CN=usher", f"DNS:{SERVER_NAME}")
        return pair.cert.read_bytes(), pair.key.read_bytes()

    def _deliver(self, certificate: bytes, key: bytes, policy_text: str) -> None:
        self._cluster.api.expect("PATCH", f"{OBJECTS}/secrets/soak", secret_data(certificate, key))
        self._cluster.api.expect("PATCH", f"{OBJECTS}/configmaps/usher-policy", {"data": {"policy.yaml": policy_text}})
        self.release.sync_volumes()

    def _last_good_files_serve(self) -> bool:
        job = workload("Job", "probe", queue=f"generation-{self._generation}")
        for pod in self.service.endpoints:
            with closing(Webhook(pod.host, pod.port, self.ca)) as webhook:
                if webhook.certificate() != ssl.PEM_cert_to_DER_cert(self._certificate.decode()):
                    return False
                if not webhook.review("/validate", job)["allowed"]:
                    return False
        return True

"""`helm upgrade --reuse-values` from the last release's chart, which knows none of the values that came later."""

import json

import yaml

from tests.e2e.harness import CHART, ROOT, ClusterTest, Json, Release, run
from tests.e2e.workloads import ALICE, STRICT_POLICY, workload

LAST_CHART = ROOT / "tests/data/releases/0.2/usher-0.2.0.tgz"


def by_name(manifests: str) -> dict[tuple[str, str], Json]:
    """Without the keys and certificates, which differ from one rendering to the next."""
    objects = [each for each in yaml.safe_load_all(manifests) if each and each["kind"] not in ("Secret", "Pod")]
    for webhook in (webhook for each in objects for webhook in each.get("webhooks", [])):
        del webhook["clientConfig"]["caBundle"]
    return {(each["kind"], each["metadata"]["name"]): each for each in objects}


class Upgrade(ClusterTest):
    values = None

    def test_reused_values_give_what_a_fresh_install_with_them_gives(self) -> None:
        values: Json = {"policy": STRICT_POLICY, "replicaCount": 3, "rbac": {"reader": {"create": True}}}
        with Release(self.cluster, values, chart=LAST_CHART) as release:
            secret = self.cluster.get("secret/usher-tls", "-n", "usher")["data"]
            self.cluster.apply(workload("Deployment", "serve"), user=ALICE)

            self.cluster.helm("upgrade", "usher", CHART, "-n", "usher", "--reuse-values")
            release.restart()

            self.assertEqual(self.cluster.get("secret/usher-tls", "-n", "usher")["data"], secret)
            flags = ("-n", "usher", "--kube-version=1.34.0", "--set=certificate.helm.renderWithoutCluster=true")
            fresh = run("helm", "template", "usher", CHART, *flags, "-f", "-", stdin=json.dumps(release.values))
            upgraded = self.cluster.helm("get", "manifest", "usher", "-n", "usher")
            self.assertEqual(by_name(upgraded.stdout), by_name(fresh.stdout))

            self.assertEqual([entry for entry in release.pod.log_entries() if "forbidden" in str(entry)], [])
            self.assertIn("unchanged", self.cluster.apply(workload("Deployment", "serve"), user=ALICE).stdout)
            refused = self.cluster.apply(workload("Job", "ambiguous", queue="batch"), user=ALICE, check=False)
            self.assertIn("[usher queue/ambiguous]", refused.stderr)

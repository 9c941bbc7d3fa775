"""What the chart renders, without a cluster."""

import json
import tempfile
import unittest

import yaml

from tests.e2e.harness import CHART, ROOT, USHER, Json, Result, run

CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
EXISTING = {"mode": "existing", "existing": {"secretName": "own", "caBundle": CERTIFICATE}}
MANAGED = {"mode": "cert-manager"}
CONFIGURATIONS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")


def template(values: Json, name: str = "usher") -> Result:
    # Making keys is slow, and few tests need them.
    text = json.dumps({"certificate": MANAGED} | values)
    command = ("helm", "template", name, str(CHART), "-n", "hooks", "--kube-version=1.34.0", "-f", "-")
    return run(*command, stdin=text, check=False)


def render(values: Json, name: str = "usher") -> dict[str, list[Json]]:
    """The objects, by kind."""
    result = template(values, name)
    assert result.returncode == 0, result.stderr
    objects: dict[str, list[Json]] = {}
    for each in yaml.safe_load_all(result.stdout):
        objects.setdefault(each["kind"], []).append(each)
    return objects


def resources_of(configuration: Json) -> set[tuple[str, str]]:
    rules = configuration["webhooks"][0]["rules"]
    return {(group or "core", name) for rule in rules for group in rule["apiGroups"] for name in rule["resources"]}


class Chart(unittest.TestCase):
    def test_it_passes_helm_lint(self) -> None:
        self.assertIn("0 chart(s) failed", run("helm", "lint", "--strict", CHART).stdout)

    def test_it_has_the_version_of_the_binary(self) -> None:
        version = run(USHER, "--version").stdout.split()[1]
        chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
        self.assertEqual((chart["version"], chart["appVersion"]), (version, version))
        (container,) = render({})["Deployment"][0]["spec"]["template"]["spec"]["containers"]
        self.assertEqual(container["image"], f"usher:{version}")

    def test_deploy_is_rendered_from_it_and_holds_no_key(self) -> None:
        run("scripts/render", "--check", env={"USHER": str(USHER)})
        self.assertNotIn("kind: Secret", (ROOT / "deploy/usher.yaml").read_text())

    def test_it_matches_the_kinds_that_usher_judges_and_nothing_else(self) -> None:
        judged = {tuple(line.split()[:2]) for line in run(USHER, "rules", "--kinds").stdout.splitlines()}
        objects = render({})
        for kind in CONFIGURATIONS:
            (configuration,) = objects[kind]
            self.assertEqual(resources_of(configuration), judged)
            webhook = configuration["webhooks"][0]
            self.assertEqual({tuple(rule["operations"]) for rule in webhook["rules"]}, {("CREATE", "UPDATE")})
            self.assertEqual((webhook["failurePolicy"], webhook["timeoutSeconds"]), ("Ignore", 3))

    def test_it_follows_the_kinds_of_a_policy_given_as_a_map_or_as_text(self) -> None:
        kinds = [{"group": "example.com", "kind": "Sweep"}, {"group": "ray.io", "kind": "Study", "resource": "studies"}]
        text = f"# kept\n{yaml.safe_dump({'kinds': kinds})}"
        built_in = resources_of(render({})[CONFIGURATIONS[0]][0])
        for policy in ({"kinds": kinds}, text):
            objects = render({"policy": policy})
            for kind in CONFIGURATIONS:
                added = {("example.com", "sweeps"), ("ray.io", "studies")}
                self.assertEqual(resources_of(objects[kind][0]), built_in | added)
        self.assertEqual(objects["ConfigMap"][0]["data"], {"policy.yaml": text})

    def test_the_mode_value_changes_nothing_else_of_the_policy(self) -> None:
        policy = {"apiVersion": "usher.internal/v1alpha1", "kind": "Policy", "mode": "enforce", "waivable": ["label"]}
        for form in (policy, yaml.safe_dump(policy)):
            text = render({"policy": form, "mode": "audit"})["ConfigMap"][0]["data"]["policy.yaml"]
            self.assertEqual(yaml.safe_load(text), policy | {"mode": "audit"})

    def test_it_mutates_before_jobset_and_kueue_under_any_name(self) -> None:
        objects = render({}, "z" * 53)
        self.assertLess(objects[CONFIGURATIONS[0]][0]["metadata"]["name"], "jobset-")
        self.assertLessEqual(len(objects["Service"][0]["metadata"]["name"]), 63)

    def test_its_own_namespace_and_kube_system_stay_out_whatever_the_values(self) -> None:
        selector = {"matchExpressions": [{"key": "usher", "operator": "Exists"}]}
        webhooks = {"managedNamespaces": [], "excludedNamespaces": ["lab"], "namespaceSelector": selector}
        for kind in CONFIGURATIONS:
            ours, theirs = render({"webhooks": webhooks})[kind][0]["webhooks"][0]["namespaceSelector"][
                "matchExpressions"
            ]
            self.assertEqual((ours["operator"], ours["values"]), ("NotIn", ["kube-system", "hooks", "lab"]))
            self.assertEqual(theirs["key"], "usher")

    def test_two_certificate_modes_render_the_same_bytes_each_time(self) -> None:
        for certificate in (MANAGED, EXISTING):
            first, second = (template({"certificate": certificate}).stdout for _ in range(2))
            self.assertEqual(first, second)
            self.assertIn("kind: Deployment", first)
            self.assertEqual("caBundle" in first, certificate is EXISTING)

    def test_a_new_ca_is_not_rendered_without_a_cluster_unless_asked_for(self) -> None:
        self.assertIn("would make a new CA", template({"certificate": {"mode": "helm"}}).stderr)
        self.assertIn("Secret", render({"certificate": {"mode": "helm", "helm": {"renderWithoutCluster": True}}}))

    def test_cert_manager_issues_what_the_pods_mount_and_the_webhooks_call(self) -> None:
        objects = render({})
        (leaf,) = (each for each in objects["Certificate"] if not each["spec"].get("isCA"))
        self.assertIn(leaf["spec"]["issuerRef"]["name"], [issuer["metadata"]["name"] for issuer in objects["Issuer"]])
        self.assertEqual(leaf["spec"]["dnsNames"], ["usher.hooks.svc"])
        volume = objects["Deployment"][0]["spec"]["template"]["spec"]["volumes"][0]
        self.assertEqual(volume["secret"]["secretName"], leaf["spec"]["secretName"])
        for kind in CONFIGURATIONS:
            source = objects[kind][0]["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
            self.assertEqual(source, f"hooks/{leaf['metadata']['name']}")

    def test_selectors_pick_the_server_and_not_the_test_pod(self) -> None:
        objects = render({"networkPolicy": {"enabled": True}, "podLabels": {"app.kubernetes.io/name": "other"}})
        server = objects["Deployment"][0]["spec"]["template"]
        for selector in (
            objects["Service"][0]["spec"]["selector"],
            objects["PodDisruptionBudget"][0]["spec"]["selector"]["matchLabels"],
            objects["NetworkPolicy"][0]["spec"]["podSelector"]["matchLabels"],
        ):
            self.assertTrue(selector.items() <= server["metadata"]["labels"].items())
            self.assertFalse(selector.items() <= objects["Pod"][0]["metadata"]["labels"].items())

    def test_on_the_host_network_it_listens_where_the_service_points(self) -> None:
        objects = render({"hostNetwork": True, "ports": {"webhook": 10260, "admin": 10261}})
        deployment = objects["Deployment"][0]["spec"]
        self.assertEqual(deployment["strategy"]["rollingUpdate"]["maxSurge"], 0)
        self.assertEqual(deployment["template"]["spec"]["dnsPolicy"], "ClusterFirstWithHostNet")
        (container,) = deployment["template"]["spec"]["containers"]
        ports = {port["name"]: port["containerPort"] for port in container["ports"]}
        self.assertEqual([ports[port["targetPort"]] for port in objects["Service"][0]["spec"]["ports"]], [10260, 10261])
        self.assertLessEqual({"--listen=:10260", "--admin-listen=:10261"}, set(container["args"]))

    def test_a_single_replica_has_no_budget_to_block_a_drain(self) -> None:
        self.assertNotIn("PodDisruptionBudget", render({"replicaCount": 1}))

    def test_bad_values_are_refused_by_name(self) -> None:
        cases: list[tuple[Json, str]] = [
            ({"replicas": 3}, "replicas"),
            ({"webhooks": {"validating": {"failurePolicy": "fail"}}}, "failurePolicy"),
            ({"webhooks": {"timeoutSeconds": 31}}, "timeoutSeconds"),
            ({"hostNetwork": True}, "10250 is the kubelet's"),
            ({"certificate": {"mode": "existing"}}, "certificate.existing.secretName"),
            ({"policy": "mode: [warn"}, "the policy is not YAML"),
        ]
        for values, cause in cases:
            with self.subTest(cause):
                self.assertIn(cause, template(values).stderr)

    def test_any_value_may_be_null(self) -> None:
        def nulls(values: Json, depth: int) -> Json:
            return {
                key: nulls(value, depth - 1) if depth and isinstance(value, dict) and value else None
                for key, value in values.items()
            }

        defaults = yaml.safe_load((CHART / "values.yaml").read_text())
        for depth in range(3):
            with self.subTest(depth):
                values = nulls(defaults, depth) | {"certificate": MANAGED}
                (container,) = render(values)["Deployment"][0]["spec"]["template"]["spec"]["containers"]
                self.assertIn("--listen=:10250", container["args"])

    def test_a_word_that_helm_reads_as_a_boolean_is_restored_or_refused(self) -> None:
        text = render({"policy": {"rules": {"label": False}, "nodes": {"onDemand": False}}})["ConfigMap"][0]["data"]
        policy = yaml.safe_load(text["policy.yaml"])
        self.assertEqual((policy["rules"], policy["nodes"]), ({"label": "off"}, {"onDemand": False}))
        refused = template({"policy": {"queues": {"tree": [{"name": False}]}}}).stderr
        self.assertIn("policy.queues.tree.0.name must be text", refused)

    def test_the_audit_is_off_by_default_and_leaves_the_webhooks_rights_alone(self) -> None:
        policy = {"kinds": [{"group": "example.com", "kind": "Sweep", "podSets": [{"template": "spec.template"}]}]}
        plain, audited = render({"policy": policy}), render({"policy": policy, "audit": {"enabled": True}})
        self.assertNotIn("CronJob", plain)
        (role,) = (each for each in audited["ClusterRole"] if each not in plain["ClusterRole"])
        self.assertEqual(role["metadata"]["name"], "usher-audit")
        self.assertIn({"apiGroups": ["example.com"], "resources": ["sweeps"], "verbs": ["list"]}, role["rules"])
        self.assertLessEqual(len(render({"audit": {"enabled": True}}, "x" * 53)["CronJob"][0]["metadata"]["name"]), 52)
        self.assertIn("set audit.pushgateway", template({"audit": {"enabled": True, "skipPolicyReports": True}}).stderr)

    def test_the_audit_needs_none_of_its_values_from_the_chart(self) -> None:
        """`helm upgrade --reuse-values` from a release without them leaves them out."""
        absent = dict.fromkeys(yaml.safe_load((CHART / "values.yaml").read_text())["audit"])
        given = {"enabled": True, "pushgateway": "http://gateway:9091"}
        self.assertEqual(render({"audit": absent | given})["CronJob"], render({"audit": given})["CronJob"])

    def test_each_release_alerts_on_its_own_series(self) -> None:
        (group,) = render({"prometheusRule": {"enabled": True}}, "second")["PrometheusRule"][0]["spec"]["groups"]
        self.assertEqual(
            group["rules"][0]["expr"], 'absent(usher_build_info{namespace="hooks", service="second-usher"})'
        )
        self.assertEqual({rule["labels"]["release"] for rule in group["rules"]}, {"hooks/second"})

    def test_alerts_fire_when_they_should(self) -> None:
        self.assertIn("SUCCESS", run("promtool", "test", "rules", "tests/data/alerts/alerts_test.yaml").stdout)

    def test_rendered_alerts_and_dashboard_queries_are_valid(self) -> None:
        on = {"enabled": True, "labels": {"release": "prometheus"}}
        objects = render({"serviceMonitor": on, "prometheusRule": on, "grafanaDashboard": on})
        self.assertEqual(objects["ServiceMonitor"][0]["metadata"]["labels"]["release"], "prometheus")
        (text,) = (each["data"]["usher.json"] for each in objects["ConfigMap"] if "usher.json" in each["data"])
        panels = json.loads(text.replace("$__rate_interval", "1m"))["panels"]
        queries = [{"record": "query", "expr": target["expr"]} for panel in panels for target in panel["targets"]]
        groups = [*objects["PrometheusRule"][0]["spec"]["groups"], {"name": "dashboard", "rules": queries}]
        with tempfile.NamedTemporaryFile("w") as file:
            yaml.safe_dump({"groups": groups}, file)
            self.assertIn("SUCCESS", run("promtool", "check", "rules", "--lint=none", file.name).stdout)

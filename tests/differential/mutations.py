"""Valid workloads, changed at random in one place, and the children that their controllers would make."""

import copy
import random
from collections.abc import Iterator
from typing import Any

import yaml

from tests.e2e.harness import Json

# A pod gets some of each list, so that every part of the spec is reached.
CONTAINER_PARTS: list[Json] = yaml.safe_load(
    """
- {command: [python, train.py], args: [--epochs, "3"], workingDir: /work, imagePullPolicy: Always}
- resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: "2", memory: 2Gi, nvidia.com/gpu: "1"}}
- resources: {requests: {memory: 1Gi, hugepages-2Mi: 4Mi}, limits: {hugepages-2Mi: 4Mi, ephemeral-storage: 1Gi}}
- ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: rpc, containerPort: 9000, hostPort: 9000}]
- env:
    - {name: SEED, value: "1"}
    - {name: RANK, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
    - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
    - {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: value, optional: true}}}
- envFrom: [{prefix: APP_, configMapRef: {name: settings, optional: true}}]
- volumeMounts: [{name: scratch, mountPath: /scratch, subPath: run}, {name: scratch, mountPath: /dev/shm, readOnly: true}]
- livenessProbe: {httpGet: {path: /healthz, port: 8080, scheme: HTTP, httpHeaders: [{name: Accept, value: text}]}, periodSeconds: 5, successThreshold: 1}
- {readinessProbe: {tcpSocket: {port: http}, failureThreshold: 3}, startupProbe: {exec: {command: ["true"]}, terminationGracePeriodSeconds: 5}}
- {lifecycle: {preStop: {sleep: {seconds: 5}}, postStart: {exec: {command: [date]}}}, terminationMessagePolicy: File}
- securityContext: {runAsUser: 1000, privileged: false, allowPrivilegeEscalation: false, capabilities: {add: [IPC_LOCK], drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
"""
)
VOLUMES: list[Json] = yaml.safe_load(
    """
- {name: host, hostPath: {path: /data, type: Directory}}
- {name: settings, configMap: {name: settings, optional: true, defaultMode: 420, items: [{key: a, path: a.conf, mode: 256}]}}
- {name: token, secret: {secretName: token, optional: true}}
- {name: share, nfs: {server: files, path: /export}}
- {name: bucket, csi: {driver: fuse.example.com, volumeAttributes: {bucket: data}}}
- {name: about, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
- {name: identity, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 3600}}]}}
- {name: disk, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
"""
)
POD_PARTS: list[Json] = yaml.safe_load(
    """
- initContainers: [{name: fetch, image: "fetcher:1"}, {name: proxy, image: "proxy:1", restartPolicy: Always, readinessProbe: {grpc: {port: 50}}}]
- tolerations: [{key: example.com/gpu, operator: Equal, value: present, effect: NoSchedule}, {operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
- nodeSelector: {example.com/disk: ssd}
- affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a, b]}]}]}
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: age, operator: Lt, values: ["3"]}]}}]
- affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaces: [ml], labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}]
- topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: train}}}]
- securityContext: {runAsNonRoot: true, fsGroup: 2000, fsGroupChangePolicy: Always, supplementalGroups: [5], sysctls: [{name: net.core.somaxconn, value: "1024"}], seccompProfile: {type: Localhost, localhostProfile: a.json}}
- {dnsPolicy: None, dnsConfig: {nameservers: [10.0.0.10], searches: [ml.svc], options: [{name: ndots, value: "2"}]}}
- {hostname: worker, subdomain: train, hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}]}
- {hostNetwork: false, hostPID: false, shareProcessNamespace: true, terminationGracePeriodSeconds: 30, os: {name: linux}}
- {priorityClassName: batch, runtimeClassName: sandbox, serviceAccountName: default, schedulerName: default-scheduler}
- {schedulingGates: [{name: example.com/wait}], readinessGates: [{conditionType: example.com/ready}], imagePullSecrets: [{name: registry}]}
"""
)
JOB_PARTS: list[Json] = yaml.safe_load(
    """
- {parallelism: 2, completions: 2, completionMode: Indexed, backoffLimitPerIndex: 1, maxFailedIndexes: 1}
- {backoffLimit: 3, activeDeadlineSeconds: 600, ttlSecondsAfterFinished: 60, podReplacementPolicy: Failed}
- podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
- {parallelism: 4, completions: 4, completionMode: Indexed, successPolicy: {rules: [{succeededIndexes: 0-2, succeededCount: 1}]}}
"""
)
ODD_STRINGS = [
    "",
    "Bad_Name",
    "has space",
    "-x",
    "a" * 70,
    "../up",
    "/root",
    "a:b",
    "0",
    "16GB",
    "Never",
    "Always",
    "Exists",
    "None",
]
ODD_NUMBERS = [-1, 0, 1, 2, 101, 70000, 2**31 - 1]


def valid_workload(chance: random.Random) -> Json:
    def merged(base: Json, parts: list[Json], count: int) -> Json:
        return base | {key: copy.deepcopy(value) for part in chance.sample(parts, count) for key, value in part.items()}

    volumes = [
        {"name": "scratch", "emptyDir": {"medium": "Memory", "sizeLimit": "1Gi"}},
        copy.deepcopy(chance.choice(VOLUMES)),
    ]
    container = merged({"name": "main", "image": "example.com/trainer:1"}, CONTAINER_PARTS, 3)
    spec = merged({"restartPolicy": "Never", "containers": [container], "volumes": volumes}, POD_PARTS, 2)
    template: Json = {"metadata": {"labels": {"app": "train"}}, "spec": spec}
    job = {"spec": merged({"template": template}, JOB_PARTS, 1)}
    api_version, kind, body = chance.choice(
        [
            ("v1", "Pod", template),
            ("batch/v1", "Job", job),
            (
                "batch/v1",
                "CronJob",
                {"spec": {"schedule": "0 3 * * *", "concurrencyPolicy": "Forbid", "jobTemplate": job}},
            ),
            (
                "jobset.x-k8s.io/v1alpha2",
                "JobSet",
                {"spec": {"replicatedJobs": [{"name": "workers", "template": job}]}},
            ),
        ]
    )
    return body | {"apiVersion": api_version, "kind": kind, "metadata": body.get("metadata", {}) | {"name": "train"}}


def places(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], (dict, list)):
            yield from places(holder[key])


def mutate(workload: Json, chance: random.Random) -> str:
    """Changes one place, and says how. A JobSet's own fields stay, since no real CRD would judge them."""
    root = (
        workload["spec"]["replicatedJobs"][0]["template"]["spec"] if workload["kind"] == "JobSet" else workload["spec"]
    )
    everywhere = list(places(root))
    holder, key = chance.choice(everywhere)
    old = holder[key]
    way = chance.choices(["value", "delete", "type", "typo", "borrow"], [10, 4, 1, 1, 2])[0]
    if way == "delete":
        del holder[key]
        return f"{key} deleted"
    if way == "typo" and isinstance(key, str):
        holder[key[:-1]] = holder.pop(key)
        return f"{key} misspelt"
    if way == "type":
        holder[key] = chance.choice([7, "seven", True, ["a"], {"a": "b"}])
    elif isinstance(old, list):
        holder[key] = chance.choice([[], old + copy.deepcopy(old[:1])])
    elif isinstance(old, dict):
        # An entry that is valid in another map, of the same name or not.
        maps = [
            part[name] for part, name in places([CONTAINER_PARTS, POD_PARTS, VOLUMES]) if isinstance(part[name], dict)
        ]
        other = chance.choice([each for each in maps if each.keys() & old.keys()] or maps)
        holder[key] = chance.choice([{}, old | copy.deepcopy(other)])
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = chance.choice(ODD_NUMBERS)
    elif way == "borrow":
        holder[key] = chance.choice([part[name] for part, name in everywhere if isinstance(part[name], str)])
    else:
        holder[key] = chance.choice([*ODD_STRINGS, old.upper(), old.lower(), old + " "])
    return f"{key}: {str(old)[:60]} -> {str(holder[key])[:90]}"


def requests_for(workload: Json) -> Iterator[tuple[str, Json]]:
    """What is sent to the API server until a pod exists. Each step may assume that the one before it passed."""
    jobs, kind = "/apis/batch/v1/namespaces/ml/jobs", workload["kind"]
    template = workload
    if kind == "CronJob":
        yield "/apis/batch/v1/namespaces/ml/cronjobs", workload
        template = workload["spec"]["jobTemplate"]
    if kind == "JobSet":
        template = copy.deepcopy(workload["spec"]["replicatedJobs"][0]["template"])
        # JobSet's defaults.
        template["spec"].setdefault("completionMode", "Indexed")
        pod = template["spec"].get("template")
        if isinstance(pod, dict) and isinstance(pod.get("spec"), dict) and pod["spec"].get("restartPolicy", "") == "":
            pod["spec"]["restartPolicy"] = "OnFailure"
    if kind != "Pod":
        yield jobs, {"metadata": {"name": "train"}, "spec": template["spec"]}
        template = template["spec"]["template"]
    yield "/api/v1/namespaces/ml/pods", {
        "metadata": template.get("metadata", {}) | {"name": "train"},
        "spec": template["spec"],
    }

# Each key that release 0.2 added, and each of its rules. Never edit this file: it must load in each later release.
apiVersion: usher.internal/v1alpha1
kind: Policy
nodes:
  onDemand: ["spot-*"]
  extendedResourceToleration: true
queues:
  required: [Job, JobSet]
  tree:
    - name: teams
      children: [{name: vision}, {name: speech}]
    - {name: users, autoCreate: true}
    - {name: shared}
  placement:
    - {user: mallory, reject: true}
    - {specified: true, queue: "%specified", create: false, fallback: skip}
    - {setDefault: shared}
    - {group: guests, queue: "teams.%secondary_group", fallback: default}
    - "u:%user:users.%user"
kinds:
  - group: example.com
    kind: Sweep
    podSets: [{template: spec.template}]
waivable: [pod, node, gang, config]
rules:
  structure/syntax: error
  structure/duplicate-key: error
  structure/unknown-kind: error
  structure/not-a-map: error
  structure/not-a-string: error
  structure/invalid-key: error
  structure/invalid-value: error
  structure/too-large: error
  structure/misplaced: error
  structure/misspelt: error
  structure/unknown-field: error
  structure/wrong-type: error
  structure/null-value: error
  structure/embedded-json: error
  structure/name-too-long: error
  gang/above-pod-count: error
  gang/exceeds-quota: error
  gang/task-group: error
  pod/operator: error
  pod/missing-field: error
  pod/invalid: error
  pod/left-out: error
  pod/image: error
  pod/unlikely-value: error
  pod/unknown-class: error
  pod/missing-object: error
  pod/limit-range: error
  pod/quota: error
  pod/quota-needs-value: error
  pod/security: error
  pod/security-context: error
  label/expression: error
  label/multiple: error
  label/contradiction: error
  label/with-pin: error
  label/not-accessible: error
  label/no-such-node: error
  topology/multiple-modes: error
  topology/invalid-value: error
  topology/slice: error
  topology/group: error
  topology/elastic: error
  topology/no-queue: error
  topology/exclusive-conflict: error
  topology/unknown-level: error
  topology/level-order: error
  topology/no-topology-flavor: error
  topology/does-not-fit: error
  queue/malformed: error
  queue/conflict: error
  queue/unknown: error
  queue/ambiguous: error
  queue/not-a-leaf: error
  queue/stopped: error
  queue/forbidden: error
  queue/missing: error
  queue/redirected: error
  queue/invalid-setting: error
  queue/unknown-priority: error
  queue/broken-chain: error
  queue/resource-not-covered: error
  queue/no-matching-flavor: error
  queue/exceeds-quota: error
  queue/exceeds-limit: error
  queue/unmanaged: error
  node/no-node: error
  node/no-room: error
  node/fallback-flavor: error
  config/missing-object: error
  config/cohort-cycle: error
  config/no-namespace: error
  config/no-node: error
  config/untolerated-taint: error
  config/quota-above-nodes: error

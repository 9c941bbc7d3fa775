# Five house rules to start from. docs/house-rules.md explains each key.
apiVersion: usher.internal/v1alpha1
kind: Policy
houseRules:
  - id: cost-center
    expression: workload.labels['example.com/cost-center'].matches('^cc-[0-9]{4}$')
    message: each workload needs the label example.com/cost-center, with a value such as cc-1234
    examples:
      failing: &job
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train}
        spec: &spec
          template:
            spec:
              restartPolicy: Never
              containers: [{name: train, image: "registry.example.com/trainer:1.4"}]
      passing:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train, labels: {example.com/cost-center: cc-1234}}
        spec: *spec

  - id: own-registry
    expression: container.image.startsWith('registry.example.com/')
    message: images must come from registry.example.com
    field: container.image
    remedy:
      setExpression: "'registry.example.com/mirror/' + container.image"
    examples:
      passing: *job
      failing:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: train, image: "trainer:1.4"}]

  - id: fixed-tag
    severity: warning
    expression: container.image.matches('[:@][^/]+$') && !container.image.endsWith(':latest')
    message: a pod that restarts may get another image than the others, unless the tag is fixed
    remedy: write a version or a digest after the image's name
    examples:
      passing: *job
      failing: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "example.com:5000/a"}]}}

  - id: gpu-cap
    match: "!('large-runs' in user.groups)"
    expression: workload.requests['nvidia.com/gpu'].asInteger() <= 64
    message: a workload may ask for 64 GPUs at most
    messageExpression: >-
      'the %s asks for %d GPUs, and more than 64 need approval'.format(
        [workload.kind, workload.requests['nvidia.com/gpu'].asInteger()])
    remedy: ask the platform team for a waiver, or to join the group large-runs
    examples:
      failing:
        user: {name: alice, groups: [ml]}
        object: &large
          apiVersion: kubeflow.org/v1
          kind: PyTorchJob
          metadata: {name: pretrain}
          spec:
            pytorchReplicaSpecs:
              Worker:
                replicas: 16
                template: {spec: {containers: [{name: pytorch, image: a, resources: {limits: {nvidia.com/gpu: 8}}}]}}
      passing:
        - {user: {name: bob, groups: [large-runs]}, object: *large}
        - {user: {name: alice, groups: [ml]}, object: *job}

  - id: gpu-deadline
    severity: warning
    match:
      kinds: [Job, CronJob, JobSet, PyTorchJob, MPIJob]
      expression: sign(podSet.requests['nvidia.com/gpu']) > 0
    expression: has(podSet.spec.activeDeadlineSeconds)
    message: a pod that hangs keeps its GPUs for ever, unless it has a deadline
    field: podSet.spec.activeDeadlineSeconds
    remedy: {set: 604800}
    examples:
      passing: *job
      failing: *large

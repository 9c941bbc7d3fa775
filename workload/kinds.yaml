# The kinds that usher judges, in the form of a policy's `kinds`. docs/kinds.md explains each key.
# After adding one, run scripts/render, which carries it into the chart.
#
# No controller's namespace is a wildcard: whoever owns a namespace can name its service accounts.
kinds:
  # Kubernetes

  - group: core
    kind: Pod
    podSets: [{at: ., defaultCount: 1}]
    validated: withTheObject
    traits: [podsAdmittedAlone, mayBeElastic]
    kueue: {integration: pod}

  - group: batch
    kind: Job
    podSets: [{at: spec, template: template}]
    adapter: job
    validated: withTheObject
    traits: [mayBeElastic]
    kueue: {integration: batch/job}

  - group: batch
    kind: CronJob
    podSets: [{at: spec.jobTemplate, template: spec.template}]
    adapter: cronJob
    validated: withTheObject
    traits: [templatesMutable, mayBeElastic]
    kueue: {queueLabel: jobTemplate, integration: batch/job}

  - group: apps
    kind: Deployment
    podSets: &replicas [{at: spec, template: template, count: replicas, defaultCount: 1}]
    validated: withTheObject
    traits: [templatesMutable, podsRunTogether, podsAdmittedAlone]
    kueue: {queueLabel: objectOrTemplate, integration: deployment}

  - group: apps
    kind: StatefulSet
    podSets: *replicas
    adapter: statefulSet
    validated: withTheObject
    traits: [templatesMutable, podsRunTogether]
    kueue: {integration: statefulset}

  - group: apps
    kind: ReplicaSet
    podSets: *replicas
    validated: withTheObject
    traits: [templatesMutable, podsRunTogether, podsAdmittedAlone]
    kueue: &by-pod {queueLabel: template, integration: pod}

  - group: apps
    kind: DaemonSet
    podSets: [{at: spec, template: template}]
    adapter: daemonSet
    validated: withTheObject
    traits: [templatesMutable, podsAdmittedAlone]
    kueue: *by-pod

  # JobSet, LeaderWorkerSet and AppWrapper

  - group: jobset.x-k8s.io
    kind: JobSet
    podSets: [{at: "spec.replicatedJobs[]", template: template.spec.template}]
    adapter: jobSet
    validated: withItsChild
    traits: [checksPodSetGroups]
    kueue: {queueLabel: object}
    controllers:
      - system:serviceaccount:jobset-system:jobset-controller-manager
      - system:serviceaccount:jobset-system:jobset-controller
      - system:serviceaccount:kubeflow-system:jobset-controller-manager
      - system:serviceaccount:kubeflow-system:jobset-controller
    status:
      failed: [{condition: Failed}, {field: status.terminalState, is: Failed}]
      succeeded: [{condition: Completed}, {field: status.terminalState, is: Completed}]
      childRefused: [{event: JobCreationFailed}, {event: HeadlessServiceCreationFailed}, {event: PVCCreationFailed}]

  - group: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    podSets:
      - {at: spec.leaderWorkerTemplate, name: leader, template: leaderTemplate, defaultCount: 1}
      - {at: spec.leaderWorkerTemplate, name: worker, template: workerTemplate, count: size, defaultCount: 1}
    adapter: leaderWorkerSet
    validated: withThePod
    traits: [templatesMutable, podsRunTogether, checksPodSetGroups]
    passesOnKeysOf: Volcano
    kueue: {queueLabel: object}
    controllers: ["system:serviceaccount:lws-system:lws-controller-manager"]

  - group: workload.codeflare.dev
    kind: AppWrapper
    podSets: [{at: "spec.components[]", template: template, shape: wrapped}]
    validated: withThePod
    kueue: {queueLabel: object}
    controllers: ["system:serviceaccount:appwrapper-system:appwrapper-controller-manager"]

  # Kubeflow's training operators

  - &kubeflow
    group: kubeflow.org
    kind: PyTorchJob
    under: spec.pytorchReplicaSpecs
    podSets: [{at: "*", template: template, count: replicas, defaultCount: 1}]
    adapter: kubeflow
    validated: withThePod
    traits: [podsRunTogether]
    passesOnKeysOf: Volcano
    kueue: {queueLabel: object}
    controllers: ["system:serviceaccount:kubeflow:training-operator"]
    status: {held: &run-policy [{field: spec.runPolicy.suspend, is: "true"}]}
  - {<<: *kubeflow, kind: TFJob, under: spec.tfReplicaSpecs}
  - {<<: *kubeflow, kind: JAXJob, under: spec.jaxReplicaSpecs}
  - {<<: *kubeflow, kind: XGBoostJob, under: spec.xgbReplicaSpecs}
  - {<<: *kubeflow, kind: PaddleJob, under: spec.paddleReplicaSpecs}
  - <<: *kubeflow
    kind: MPIJob
    under: spec.mpiReplicaSpecs
    traits: [podsRunTogether, checksPodSetGroups]
    controllers:
      - system:serviceaccount:kubeflow:training-operator
      - system:serviceaccount:kubeflow:mpi-operator
      - system:serviceaccount:mpi-operator:mpi-operator
    status:
      held: *run-policy
      refused: [{event: ValidationError}]
      childRefused: [{event: MPIJobFailed}, {event: ErrResourceExists}]

  - group: trainer.kubeflow.org
    kind: TrainJob
    podSets:
      - {at: spec.trainer, name: node, shape: overlay, count: numNodes}
      - at: spec.runtimePatches[].trainingRuntimeSpec.template.spec.replicatedJobs[]
        template: template.spec.template
        shape: overlay
      - {at: "spec.podTemplateOverrides[]", name: override, shape: overlay}
    adapter: trainJob
    validated: withThePod
    traits: [podsRunTogether]
    kueue: {queueLabel: object}
    controllers: ["system:serviceaccount:kubeflow-system:kubeflow-trainer-controller-manager"]
    status:
      refused: [{condition: Failed, reason: TrainingRuntimeNotSupported}]
      childRefused: [{event: TrainJobResourcesCreationFailed}]

  # KubeRay

  - &ray
    group: ray.io
    kind: RayCluster
    under: spec
    podSets:
      - &ray-head {at: headGroupSpec, name: head, template: template, defaultCount: 1}
      - &ray-workers
        at: workerGroupSpecs[]
        template: template
        count: replicas
        defaultCount: 0
        minCount: minReplicas
    adapter: ray
    validated: withThePod
    traits: [templatesMutable, checksPodSetGroups, mayBeElastic]
    passesOnKeysOf: YuniKorn
    kueue: {queueLabel: object}
    controllers:
      - system:serviceaccount:ray-system:kuberay-operator
      - system:serviceaccount:default:kuberay-operator
    status:
      refused: [{event: InvalidRayClusterSpec}, {event: InvalidRayClusterMetadata}]
      childRefused: [{event: FailedToCreateHeadPod}, {event: FailedToCreateWorkerPod}]
  - <<: *ray
    kind: RayJob
    podSets: &ray-job
      - {<<: *ray-head, at: rayClusterSpec.headGroupSpec}
      - {<<: *ray-workers, at: "rayClusterSpec.workerGroupSpecs[]"}
      - {at: ., name: submitter, template: submitterPodTemplate, defaultCount: 1}
    traits: [podsRunTogether, checksPodSetGroups, mayBeElastic]
    status:
      refused: [{field: status.jobDeploymentStatus, is: ValidationFailed}]
      failed: [{field: status.jobDeploymentStatus, is: Failed}]
      succeeded: [{field: status.jobDeploymentStatus, is: Complete}]
      childRefused: [{event: FailedToCreateRayJobSubmitter}, {event: FailedToCreateRayCluster}]
  - <<: *ray
    kind: RayService
    under: spec.rayClusterConfig
    status:
      refused: [{condition: Ready, is: "False", reason: ValidationFailed}]
      failed: [{condition: Ready, is: "False", reason: InitializingTimeout}]
  - <<: *ray
    kind: RayCronJob
    under: spec.jobTemplate
    podSets: *ray-job
    traits: [templatesMutable, podsRunTogether]
    passesOnKeysOf: null
    kueue: {queueLabel: nowhere}
    status: null

  # Spark

  - &spark
    group: sparkoperator.k8s.io
    kind: SparkApplication
    under: spec
    podSets:
      - {at: driver, name: driver, shape: flat, defaultCount: 1}
      - {at: executor, name: executor, shape: flat, count: instances, defaultCount: 0}
    adapter: spark
    validated: withThePod
    passesOnKeysOf: "*"
    kueue: {integration: sparkoperator.k8s.io/sparkapplication}
    controllers: ["system:serviceaccount:spark-operator:spark-operator-controller"]
    status:
      refused: [{field: status.applicationState.state, is: SUBMISSION_FAILED}]
      failed: [{field: status.applicationState.state, is: FAILED}]
      succeeded: [{field: status.applicationState.state, is: COMPLETED}]
      message: status.applicationState.errorMessage
  - {<<: *spark, kind: ScheduledSparkApplication, under: spec.template, traits: [templatesMutable], status: null}

  # Volcano, and the coscheduling plugin

  - &volcano
    group: batch.volcano.sh
    kind: Job
    under: spec
    podSets: [{at: "tasks[]", template: template, count: replicas, defaultCount: 0, minCount: minAvailable}]
    adapter: volcanoJob
    validated: withThePod
    kueue: {queueLabel: nowhere}
    controllers: ["system:serviceaccount:volcano-system:volcano-controllers"]
    status:
      failed: [{field: status.state.phase, is: Failed}]
      succeeded: [{field: status.state.phase, is: Completed}, {field: status.state.phase, is: Terminated}]
      held: [{field: status.state.phase, is: Aborted}]
      reason: status.state.reason
      message: status.state.message
  - {<<: *volcano, kind: CronJob, under: spec.jobTemplate.spec, traits: [templatesMutable], status: null}

  - &pod-group
    group: scheduling.volcano.sh
    kind: PodGroup
    adapter: podGroup
    validated: withThePod
    traits: [makesNoPods]
    kueue: {queueLabel: nowhere}
  - {<<: *pod-group, group: scheduling.x-k8s.io}

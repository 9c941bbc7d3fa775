# The kinds that usher judges, in the form of a policy's `kinds`. docs/kinds.md explains each key.
# Each document is read when one of its groups is first asked for, so an alias reaches only within its own.
# After adding a kind, run scripts/render, which carries it into the chart.
#
# No controller's namespace is a wildcard: whoever owns a namespace can name its service accounts.
---
# Kubernetes
kinds:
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
---
# JobSet, LeaderWorkerSet and AppWrapper
kinds:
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
---
# Kubeflow's training operators
kinds:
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
    adapter: trainJob
    validated: withThePod
    traits: [podsRunTogether]
    kueue: {queueLabel: object}
    controllers: ["system:serviceaccount:kubeflow-system:kubeflow-trainer-controller-manager"]
    status:
      refused: [{condition: Failed, reason: TrainingRuntimeNotSupported}]
      childRefused: [{event: TrainJobResourcesCreationFailed}]
---
# KubeRay
kinds:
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
---
# Spark
kinds:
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
---
# Volcano, and the coscheduling plugin
kinds:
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
---
# Argo Workflows
kinds:
  - &workflow
    group: argoproj.io
    kind: Workflow
    under: spec
    podSets:
      - &argo-template
        at: templates[]
        if: [container, script, containerSet, resource, data]
        defaultCount: 1
        partialIf: [$.workflowTemplateRef, $.templateDefaults.tolerations, resource, data]
        volumes: mounted
        addsVolumes: $.volumeClaimTemplates[].metadata.name
        addsContainers: [init, wait]
        specAt: .
        metadataAt: metadata
        build:
          - &argo-own-fields
            from: [., $.templateDefaults]
            merge: under
            fields: [nodeSelector, affinity, tolerations, schedulerName, securityContext, serviceAccountName,
                     priorityClassName, resourceClaims, hostAliases]
            rename: {podResources: resources}
          - from: ["$.templates[dag.tasks[].template=$name]", "$.templates[steps[][].template=$name]"]
            fields: &placement [nodeSelector, affinity, tolerations]
          - &argo-rest
            - &argo-spec
              from: $
              fields: [nodeSelector, affinity, tolerations, schedulerName, securityContext, serviceAccountName,
                       resourceClaims, hostNetwork, imagePullSecrets]
              rename: {podPriorityClassName: priorityClassName, podResources: resources}
            - {from: [., $.templateDefaults, $], merge: under, fields: [volumes]}
            - {from: [metadata, $.templateDefaults.metadata, $.podMetadata], to: metadata, merge: under}
            - {from: [container, script], to: containers, name: main, except: [source]}
            - {from: $.templateDefaults.container, if: container, to: eachContainer, merge: under}
            - {from: $.templateDefaults.script, if: script, to: eachContainer, merge: under, except: [source]}
            - {from: "containerSet.containers[]", to: containers, except: [dependencies]}
            - {from: containerSet, to: eachContainer, merge: under, fields: [volumeMounts]}
            - {from: "sidecars[]", to: containers, except: [mirrorVolumeMounts]}
            - {from: "initContainers[]", to: initContainers, except: [mirrorVolumeMounts]}
            - {from: [$.podSpecPatch, $.templateDefaults.podSpecPatch, podSpecPatch], merge: over}
      - <<: *argo-template
        at: ["templates[].steps[][].inline", "templates[].dag.tasks[].inline"]
        build: [*argo-own-fields, {from: [^.^, ^.^.^], fields: *placement}, *argo-rest]
      # The templates of another object run under this one's spec.
      - at: .
        name: referenced
        if: [workflowTemplateRef, "templates[].steps[][].templateRef", "templates[].dag.tasks[].templateRef"]
        defaultCount: 1
        specAt: .
        metadataAt: podMetadata
        build: [*argo-spec, {from: podMetadata, to: metadata}]
    submits: ["templates[].resource[action=create|apply|replace].manifest"]
    submitsAs: [^.^.serviceAccountName, $.templateDefaults.serviceAccountName, $.serviceAccountName]
    parameters: "{{...}}"
    validated: withThePod
    traits: [podsAdmittedAlone]
    longestName: 63
    kueue: &by-pod {queueLabel: template, integration: pod}
    controllers:
      - system:serviceaccount:argo:argo
      - system:serviceaccount:argo:argo-workflows-workflow-controller
      - system:serviceaccount:kubeflow:argo
    status:
      failed: [{field: status.phase, is: Failed}, {field: status.phase, is: Error}]
      succeeded: [{field: status.phase, is: Succeeded}]
  - <<: *workflow
    kind: WorkflowTemplate
    traits: [podsAdmittedAlone, runByOthers]
    status: null
  - <<: *workflow
    kind: CronWorkflow
    under: spec.workflowSpec
    traits: [podsAdmittedAlone, templatesMutable]
    longestName: 52
    status: {refused: [{condition: SpecError}, {condition: SubmissionError}]}

  - group: argoproj.io
    kind: Rollout
    podSets: [{at: spec, template: template, count: replicas, defaultCount: 1}]
    validated: withThePod
    traits: [templatesMutable, podsRunTogether, podsAdmittedAlone]
    kueue: *by-pod
    controllers: ["system:serviceaccount:argo-rollouts:argo-rollouts"]
    status: {refused: [{condition: InvalidSpec}], held: [{field: spec.paused, is: "true"}]}
---
# Tekton. The second of two names for one field is that of v1beta1.
kinds:
  - &tekton
    group: tekton.dev
    kind: Task
    podSets:
      - at: spec
        defaultCount: 1
        build:
          - &tekton-steps
            - from: ["steps[]", "taskSpec.steps[]"]
              to: containers
              except: [displayName, script, timeout, workspaces, onError, stdoutConfig, stderrConfig, ref, params,
                       results, when]
              rename: &compute {computeResources: resources}
            - {from: [stepTemplate, taskSpec.stepTemplate], to: eachContainer, merge: under, rename: *compute}
          - &tekton-rest
            - {from: ["sidecars[]", "taskSpec.sidecars[]"], to: containers, except: [script, workspaces, restartPolicy],
               rename: *compute}
            - {from: [., taskSpec], merge: under, fields: [volumes]}
            - {from: taskSpec.metadata, to: metadata, merge: under}
    adapter: tekton
    parameters: "$(...)"
    validated: withThePod
    traits: [podsAdmittedAlone, runByOthers]
    kueue: {queueLabel: template, integration: pod}
    controllers:
      - system:serviceaccount:tekton-pipelines:tekton-pipelines-controller
      - system:serviceaccount:openshift-pipelines:tekton-pipelines-controller
  - <<: *tekton
    kind: Pipeline
    podSets: [{at: ["spec.tasks[]", "spec.finally[]"], if: taskSpec, defaultCount: 1, build: [*tekton-steps, *tekton-rest]}]
  - <<: *tekton
    kind: TaskRun
    podSets:
      - at: spec
        defaultCount: 1
        partialIf: [taskRef, "taskSpec.steps[].ref"]
        specAt: podTemplate
        metadataAt: $.metadata
        build:
          - {from: podTemplate, except: [env]}
          - {from: ., fields: [serviceAccountName]}
          - &own-metadata {from: $.metadata, to: metadata, merge: under, fields: [labels, annotations]}
          - *tekton-steps
          - {from: ["stepSpecs[]", "stepOverrides[]"], to: containers, merge: over, rename: *compute}
          - {from: computeResources, to: sharedResources}
          - *tekton-rest
          - {from: ["sidecarSpecs[]", "sidecarOverrides[]"], to: containers, merge: over, rename: *compute}
          - &workspaces {from: "$.spec.workspaces[]", to: volumes, fields: [persistentVolumeClaim, configMap, secret]}
    traits: [podsAdmittedAlone]
    status: &tekton-status
      refused:
        - {condition: Succeeded, is: "False", reason: TaskRunValidationFailed}
        - {condition: Succeeded, is: "False", reason: PipelineValidationFailed}
        - {condition: Succeeded, is: "False", reason: PodCreationFailed}
      failed: [{condition: Succeeded, is: "False"}]
      succeeded: [{condition: Succeeded}]
      held: [{field: spec.status, is: TaskRunPending}, {field: spec.status, is: PipelineRunPending}]
  - <<: *tekton
    kind: PipelineRun
    podSets:
      - at: ["spec.pipelineSpec.tasks[]", "spec.pipelineSpec.finally[]", spec.pipelineRef]
        defaultCount: 1
        partialIf: [taskRef, "taskSpec.steps[].ref"]
        specAt:
          - $[apiVersion=tekton.dev/v1beta1].spec.podTemplate
          - $.spec.taskRunTemplate.podTemplate
        metadataAt: $.metadata
        build:
          - from: &task-pod-templates
              - $.spec.taskRunSpecs[pipelineTaskName=$name].podTemplate
              - $.spec.taskRunSpecs[pipelineTaskName=$name].taskPodTemplate
              - $.spec.taskRunTemplate.podTemplate
              - $.spec.podTemplate
            except: [env, volumes]
          - {from: *task-pod-templates, merge: under, fields: [volumes]}
          - from: ["$.spec.taskRunSpecs[pipelineTaskName=$name]", $.spec.taskRunTemplate, $.spec]
            fields: [serviceAccountName]
            rename: {taskServiceAccountName: serviceAccountName}
          - {from: "$.spec.taskRunSpecs[pipelineTaskName=$name].metadata", to: metadata}
          - *own-metadata
          - *tekton-steps
          - from: ["$.spec.taskRunSpecs[pipelineTaskName=$name].stepSpecs[]",
                   "$.spec.taskRunSpecs[pipelineTaskName=$name].stepOverrides[]"]
            to: containers
            merge: over
            rename: *compute
          - {from: "$.spec.taskRunSpecs[pipelineTaskName=$name].computeResources", to: sharedResources}
          - *tekton-rest
          - from: ["$.spec.taskRunSpecs[pipelineTaskName=$name].sidecarSpecs[]",
                   "$.spec.taskRunSpecs[pipelineTaskName=$name].sidecarOverrides[]"]
            to: containers
            merge: over
            rename: *compute
          - *workspaces
    traits: [podsAdmittedAlone]
    status: *tekton-status
---
# KServe
kinds:
  - &kserve
    group: serving.kserve.io
    kind: InferenceService
    podSets:
      - &kserve-component
        at: spec.predictor
        name: predictor
        count: minReplicas
        defaultCount: 1
        unknown: [fields]
        partialIf: workerSpec
        specAt: .
        metadataAt: .
        build:
          - from: .
            fields: [nodeSelector, affinity, tolerations, topologySpreadConstraints, schedulerName, nodeName,
                     priorityClassName, runtimeClassName, serviceAccountName, securityContext, volumes, initContainers,
                     resourceClaims, hostNetwork, hostPID, hostIPC, imagePullSecrets]
          - {from: ., to: metadata, fields: &labels [labels, annotations]}
          - &own-metadata {from: $.metadata, to: metadata, merge: under, fields: [labels, annotations]}
          - from: &models [model, sklearn, xgboost, tensorflow, pytorch, triton, onnx, huggingface, pmml, lightgbm, paddle]
            to: containers
            name: kserve-container
            except: [modelFormat, runtime, runtimeVersion, protocolVersion, storageUri, storage, confidential]
          - {from: "containers[]", to: containers}
          - {from: "@.containers[]", if: *models, to: containers, merge: under}
          - {from: "@", if: *models, merge: under, fields: [nodeSelector, affinity, tolerations, schedulerName]}
          - {from: "@", if: *models, to: metadata, merge: under, fields: [labels]}
      - {<<: *kserve-component, at: spec.transformer, name: transformer}
      - {<<: *kserve-component, at: spec.explainer, name: explainer}
      - {<<: *kserve-component, at: spec.predictor.workerSpec, name: worker, defaultCount: null, partialIf: ., metadataAt: $.metadata}
    adapter: servingRuntime
    parameters: "{{...}}"
    validated: withThePod
    traits: [templatesMutable, podsAdmittedAlone]
    kueue: {queueLabel: template, integration: pod}
    controllers:
      - system:serviceaccount:kserve:kserve-controller-manager
      - system:serviceaccount:kserve:llmisvc-controller-manager
      - system:serviceaccount:kubeflow:kserve-controller-manager
    status:
      refused: [{field: status.modelStatus.transitionStatus, is: InvalidSpec}]
      held: &kserve-stop [{field: 'metadata.annotations."serving.kserve.io/stop"', is: "true"}]
      reason: status.modelStatus.lastFailureInfo.reason
      message: status.modelStatus.lastFailureInfo.message
  - <<: *kserve
    kind: LLMInferenceService
    podSets:
      - &llm-pods
        at: spec.template
        name: main
        count: ^.replicas
        defaultCount: 1
        unknown: [fields]
        partialIf: $.spec.baseRefs
        specAt: .
        metadataAt: ^
        build: [{from: .}, {from: ^, to: metadata, fields: *labels}, *own-metadata]
      - {<<: *llm-pods, at: spec.prefill.template, name: prefill}
      - {<<: *llm-pods, at: spec.worker, name: worker, count: null, defaultCount: null}
      - {<<: *llm-pods, at: spec.prefill.worker, name: prefill-worker, count: null, defaultCount: null}
      - {<<: *llm-pods, at: spec.router.scheduler.template, name: scheduler, metadataAt: null, build: [{from: .}]}
    adapter: null
    status: {held: *kserve-stop}
---
# Katib and Kubeflow's notebooks
kinds:
  - group: kubeflow.org
    kind: Experiment
    submits: [spec.trialTemplate.trialSpec]
    parameters: "${...}"
    validated: withThePod
    kueue: {queueLabel: nowhere}
    controllers: ["system:serviceaccount:kubeflow:katib-controller"]
    makes: [Trial, Suggestion]

  - group: kubeflow.org
    kind: Notebook
    podSets:
      - at: spec.template.spec
        defaultCount: 1
        specAt: .
        metadataAt: $.metadata
        build: [{from: .}, {from: $.metadata, to: metadata, merge: under, fields: [labels, annotations]}]
    validated: withThePod
    traits: [templatesMutable, podsAdmittedAlone]
    longestName: 63
    kueue: {queueLabel: template, integration: pod}
    controllers: ["system:serviceaccount:kubeflow:notebook-controller-service-account"]
    status: {held: [{field: metadata.annotations.kubeflow-resource-stopped}]}
---
# KEDA
kinds:
  - group: keda.sh
    kind: ScaledJob
    podSets: [{at: spec.jobTargetRef, template: template}]
    adapter: jobSpec
    validated: withThePod
    traits: [templatesMutable]
    longestName: 63
    kueue: {integration: batch/job}
    controllers: ["system:serviceaccount:keda:keda-operator"]
    status: {held: [{field: 'metadata.annotations."autoscaling.keda.sh/paused"', is: "true"}]}
---
# AIBrix
kinds:
  - &aibrix
    group: orchestration.aibrix.ai
    kind: StormService
    podSets:
      - at: spec.template.spec.roles[]
        template: template
        count: replicas
        defaultCount: 0
        times: [{count: $.spec.replicas, defaultCount: 0}, {count: podGroupSize, defaultCount: 1}]
    validated: withThePod
    traits: [templatesMutable, podsAdmittedAlone]
    kueue: {queueLabel: template, integration: pod}
    controllers: ["system:serviceaccount:aibrix-system:aibrix-controller-manager"]
    makes: [RoleSet, PodSet, RayClusterReplicaSet]
    status: {held: [{field: spec.paused, is: "true"}]}
  # Its pod sets describe one cluster, since each is admitted by itself.
  - <<: *aibrix
    kind: RayClusterFleet
    under: spec.template.spec
    podSets:
      - {at: headGroupSpec, name: head, template: template, defaultCount: 1}
      - {at: "workerGroupSpecs[]", template: template, count: replicas, defaultCount: 0, minCount: minReplicas}
    adapter: ray
    traits: [templatesMutable]
    kueue: null
---
# NVIDIA's NIM operator, and Grove
kinds:
  - group: apps.nvidia.com
    kind: NIMService
    podSets:
      - at: spec
        count: replicas
        defaultCount: 1
        unknown: [fields]
        specAt: .
        metadataAt: .
        build:
          - {from: ., fields: [nodeSelector, affinity, tolerations, schedulerName, priorityClassName, runtimeClassName]}
          - {from: ., to: containers, name: nim, fields: [resources, env]}
          - {from: ., to: metadata, fields: &labels [labels, annotations]}
    validated: withThePod
    traits: [templatesMutable, podsAdmittedAlone]
    kueue: &by-pod {queueLabel: template, integration: pod}
    controllers:
      - system:serviceaccount:nim-operator:k8s-nim-operator
      - system:serviceaccount:k8s-nim-operator-system:k8s-nim-operator-controller-manager
    status: {refused: [{condition: NIM_SERVICE_FAILED}, {field: status.state, is: Failed}]}

  - group: grove.io
    kind: PodCliqueSet
    podSets:
      - at: spec.template.cliques[]
        count: spec.replicas
        defaultCount: 1
        minCount: spec.minAvailable
        times: [{count: "$.spec.template.podCliqueScalingGroups[cliqueNames[]=$name].minAvailable", defaultCount: 1}]
        specAt: spec.podSpec
        metadataAt: .
        build:
          - {from: spec.podSpec}
          - {from: $.spec.template, fields: [priorityClassName]}
          - {from: ., to: metadata, fields: *labels}
    validated: withThePod
    traits: [podsRunTogether, podsAdmittedAlone]
    kueue: *by-pod
    controllers: ["system:serviceaccount:grove-system:grove-operator", "system:serviceaccount:dynamo-system:grove-operator"]
    makes: [PodClique, PodCliqueScalingGroup]

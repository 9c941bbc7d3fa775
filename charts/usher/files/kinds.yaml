# The resources that the webhooks match, by API group. Written by scripts/render from "usher rules --kinds".
apps:
  - daemonsets
  - deployments
  - replicasets
  - statefulsets
apps.nvidia.com:
  - nimservices
argoproj.io:
  - cronworkflows
  - rollouts
  - workflows
  - workflowtemplates
batch:
  - cronjobs
  - jobs
batch.volcano.sh:
  - cronjobs
  - jobs
core:
  - pods
grove.io:
  - podcliquesets
jobset.x-k8s.io:
  - jobsets
keda.sh:
  - scaledjobs
kubeflow.org:
  - experiments
  - jaxjobs
  - mpijobs
  - notebooks
  - paddlejobs
  - pytorchjobs
  - tfjobs
  - xgboostjobs
leaderworkerset.x-k8s.io:
  - leaderworkersets
orchestration.aibrix.ai:
  - rayclusterfleets
  - stormservices
ray.io:
  - rayclusters
  - raycronjobs
  - rayjobs
  - rayservices
scheduling.volcano.sh:
  - podgroups
scheduling.x-k8s.io:
  - podgroups
serving.kserve.io:
  - inferenceservices
  - llminferenceservices
sparkoperator.k8s.io:
  - scheduledsparkapplications
  - sparkapplications
tekton.dev:
  - pipelineruns
  - pipelines
  - taskruns
  - tasks
trainer.kubeflow.org:
  - trainjobs
workload.codeflare.dev:
  - appwrappers

# The resources that the webhooks match, by API group. Written by scripts/render from "usher rules --kinds".
apps:
  - daemonsets
  - deployments
  - replicasets
  - statefulsets
batch:
  - cronjobs
  - jobs
batch.volcano.sh:
  - cronjobs
  - jobs
core:
  - pods
jobset.x-k8s.io:
  - jobsets
kubeflow.org:
  - jaxjobs
  - mpijobs
  - paddlejobs
  - pytorchjobs
  - tfjobs
  - xgboostjobs
leaderworkerset.x-k8s.io:
  - leaderworkersets
ray.io:
  - rayclusters
  - raycronjobs
  - rayjobs
  - rayservices
scheduling.volcano.sh:
  - podgroups
scheduling.x-k8s.io:
  - podgroups
sparkoperator.k8s.io:
  - scheduledsparkapplications
  - sparkapplications
trainer.kubeflow.org:
  - trainjobs
workload.codeflare.dev:
  - appwrappers

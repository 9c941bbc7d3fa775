# What usher watches, by scope and API group. Written by scripts/render from "usher rules --collections".
cluster:
  admissionregistration.k8s.io:
    - validatingadmissionpolicies
    - validatingadmissionpolicybindings
  apiextensions.k8s.io:
    - customresourcedefinitions
  cloud.google.com:
    - computeclasses
  core:
    - namespaces
    - nodes
    - persistentvolumes
  karpenter.sh:
    - nodepools
  kueue.x-k8s.io:
    - admissionchecks
    - clusterqueues
    - cohorts
    - provisioningrequestconfigs
    - resourceflavors
    - topologies
    - workloadpriorityclasses
  node.k8s.io:
    - runtimeclasses
  resource.k8s.io:
    - deviceclasses
    - resourceslices
  scheduling.k8s.io:
    - priorityclasses
  scheduling.run.ai:
    - queues
  scheduling.volcano.sh:
    - queues
  serving.kserve.io:
    - clusterservingruntimes
  storage.k8s.io:
    - storageclasses
  trainer.kubeflow.org:
    - clustertrainingruntimes
namespace:
  apps:
    - daemonsets
  cluster.x-k8s.io:
    - machinedeployments
    - machinepools
    - machinesets
  core:
    - limitranges
    - persistentvolumeclaims
    - resourcequotas
    - serviceaccounts
  kueue.x-k8s.io:
    - localqueues
  resource.k8s.io:
    - resourceclaims
    - resourceclaimtemplates
  scheduling.volcano.sh:
    - podgroups
  scheduling.x-k8s.io:
    - podgroups
  serving.kserve.io:
    - servingruntimes
  trainer.kubeflow.org:
    - trainingruntimes

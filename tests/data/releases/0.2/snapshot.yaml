# Written by `usher snapshot`, for `usher check --cluster`. The rules that need what is unknown are silent.
apiVersion: usher.internal/v1alpha1
kind: Snapshot
unknown: []
read: [localqueues, clusterqueues, cohorts, resourceflavors, topologies, admissionchecks, namespaces, limitranges, nodes, volcano-queues, kueue-config, yunikorn-defaults, yunikorn-configs, workloadpriorityclasses, trainingruntimes, clustertrainingruntimes, serviceaccounts, priorityclasses, runtimeclasses, resourcequotas, persistentvolumeclaims, persistentvolumes, storageclasses, kai-queues, podgroups, volcano-podgroups]
readIn: {}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: cpu
  namespace: ml
spec:
  clusterQueue: general
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: retired
  namespace: ml
spec:
  clusterQueue: gone
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
  namespace: ml
spec:
  clusterQueue: research
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: general
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources:
        - cpu
        - memory
      flavors:
        - name: highmem
          resources:
            - name: cpu
              nominalQuota: 64
            - name: memory
              nominalQuota: 2Ti
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: research
spec:
  cohortName: lab
  namespaceSelector: {}
  resourceGroups:
    - coveredResources:
        - cpu
        - memory
        - nvidia.com/gpu
      flavors:
        - name: gpu
          resources:
            - name: cpu
              nominalQuota: 384
            - name: memory
              nominalQuota: 3Ti
            - name: nvidia.com/gpu
              nominalQuota: 24
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata:
  name: lab
spec:
  resourceGroups:
    - coveredResources:
        - nvidia.com/gpu
      flavors:
        - name: gpu
          resources:
            - name: nvidia.com/gpu
              nominalQuota: 8
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: gpu
spec:
  nodeLabels:
    usher.internal/partition: gpu
  topologyName: fabric
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: highmem
spec:
  nodeLabels:
    usher.internal/partition: highmem
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata:
  name: fabric
spec:
  levels:
    - nodeLabel: example.com/block
    - nodeLabel: example.com/rack
    - nodeLabel: kubernetes.io/hostname
---
apiVersion: v1
kind: Namespace
metadata:
  name: default
  labels:
    kubernetes.io/metadata.name: default
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-node-lease
  labels:
    kubernetes.io/metadata.name: kube-node-lease
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-public
  labels:
    kubernetes.io/metadata.name: kube-public
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
  labels:
    kubernetes.io/metadata.name: kube-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: ml
  labels:
    kubernetes.io/metadata.name: ml
---
apiVersion: v1
kind: LimitRange
metadata:
  name: bounds
  namespace: ml
spec:
  limits:
    - type: Container
      defaultRequest:
        cpu: 100m
        memory: 1Gi
      min:
        cpu: 100m
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a1-0
  labels:
    example.com/block: a
    example.com/rack: a1
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: gpu-a1-0
    usher.internal/partition: gpu
status:
  allocatable:
    cpu: "96"
    memory: 768Gi
    nvidia.com/gpu: "8"
    pods: "110"
  conditions:
    - type: Ready
      status: "True"
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a1-1
  labels:
    example.com/block: a
    example.com/rack: a1
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: gpu-a1-1
    usher.internal/partition: gpu
status:
  allocatable:
    cpu: "96"
    memory: 768Gi
    nvidia.com/gpu: "8"
    pods: "110"
  conditions:
    - type: Ready
      status: "True"
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a2-0
  labels:
    example.com/block: a
    example.com/rack: a2
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: gpu-a2-0
    usher.internal/partition: gpu
status:
  allocatable:
    cpu: "96"
    memory: 768Gi
    nvidia.com/gpu: "8"
    pods: "110"
  conditions:
    - type: Ready
      status: "True"
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a2-1
  labels:
    example.com/block: a
    example.com/rack: a2
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: gpu-a2-1
    usher.internal/partition: gpu
status:
  allocatable:
    cpu: "96"
    memory: 768Gi
    nvidia.com/gpu: "8"
    pods: "110"
  conditions:
    - type: Ready
      status: "True"
---
apiVersion: v1
kind: Node
metadata:
  name: highmem-0
  labels:
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: highmem-0
    usher.internal/partition: highmem
status:
  allocatable:
    cpu: "64"
    memory: 2Ti
    pods: "110"
  conditions:
    - type: Ready
      status: "True"
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata:
  name: urgent
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: trainer
  namespace: ml
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-cluster-critical
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-node-critical
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: cap
  namespace: ml
spec:
  hard:
    requests.memory: 4Ti
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: ml
spec:
  accessModes:
    - ReadWriteMany

apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: system-cluster-critical}
value: 2000000000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: system-node-critical}
value: 2000001000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: training-high}
value: 1000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: backfill}
value: -10
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: nvidia}
handler: nvidia
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: kata}
handler: kata
overhead:
  podFixed: {cpu: 250m, memory: 256Mi}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: gvisor}
handler: runsc
scheduling:
  nodeSelector: {example.com/sandbox: gvisor}
  tolerations:
  - {key: example.com/sandbox, operator: Exists, effect: NoSchedule}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: shared}
provisioner: files.example.com
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disks.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu, namespace: ml}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly: {deviceClassName: gpu.example.com}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared-gpu, namespace: ml}
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu.example.com}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: ml}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: ml}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: exporter, namespace: other}
---
apiVersion: v1
kind: Namespace
metadata:
  name: other
  labels: {kubernetes.io/metadata.name: other}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: train-config, namespace: ml}
data:
  config.yaml: 'steps: 100'
  seed: "7"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scripts, namespace: ml}
data: {run.sh: python train.py}
---
apiVersion: v1
kind: Secret
metadata: {name: hub, namespace: ml}
data: {token: ZXhhbXBsZQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: pull, namespace: ml}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-datasets}
spec:
  capacity: {storage: 10Ti}
  accessModes: [ReadWriteMany]
  storageClassName: shared
  csi: {driver: files.example.com, volumeHandle: datasets}
  claimRef: {namespace: ml, name: datasets}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: datasets
  namespace: ml
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec:
  accessModes: [ReadWriteMany]
  storageClassName: shared
  volumeName: pv-datasets
  resources:
    requests: {storage: 10Ti}
status: {phase: Bound}

---
apiVersion: v1
kind: Namespace
metadata:
  name: ml
  labels: {kubernetes.io/metadata.name: ml}

---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train, namespace: ml}
spec:
  replicatedJobs:
  - name: workers
    replicas: 2
    template:
      spec:
        parallelism: 4
        completions: 4
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: train
              image: example.com/train:1.0
              resources:
                requests: {cpu: 4, memory: 16Gi}
                limits: {nvidia.com/gpu: 2}
            priorityClassName: training-hihg

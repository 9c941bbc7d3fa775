namePrefix: dev-
resources:
  - ../../base
  - queue.yaml
labels:
  - pairs:
      kueue.x-k8s.io/queue-name: dev-trials

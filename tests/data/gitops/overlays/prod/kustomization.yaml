namePrefix: prod-
resources:
  - ../../base
patches:
  - path: queue.yaml

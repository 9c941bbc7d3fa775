queue: research
resources:
  requests:
    cpu: 1

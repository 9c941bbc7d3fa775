apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels:
    # The one fault of this repository.
    kueue.x-k8s.io/queue-name: reserch

# One pod asks for 16 GPUs, and each node has 8.
apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: ml
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists}
      containers:
        - name: trainer
          image: example.com/trainer:1.4
          resources:
            limits:
              nvidia.com/gpu: 16

# A kind that usher does not know. `usher rules --kinds examples/sweep.yaml` prints a description of it.
apiVersion: example.com/v1
kind: Sweep
metadata:
  name: learning-rate
spec:
  roles:
    - name: trial
      replicas: 4
      template:
        spec:
          containers:
            - name: main
              image: example.com/trainer:1

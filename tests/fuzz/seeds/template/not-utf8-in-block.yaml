apiVersion: v1
kind: ConfigMap
metadata:
  name: job-templates
data:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: ${JOB_NAME}
    spec:
      template:
        spec:
          restartPolicy: Never
          serviceAccount: launcher
            k8s.amazonaws.com/accelerator: ${GPU_TYPE}
          containers:
            - name: main
              image: registry.example.com/trainer:2.1
              resources:
                limits:
                  cpu: ${CPUS}
                  $Žº§«RA_LIMITS}

apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-tune
  labels:
    app.kubernetes.io/managed-by: {{ .Release.Service }}
    kueue.x-k8s.io/queue-name: {{ .Values.queue }}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: example.com/tune:1
          resources:
            {{- toYaml .Values.resources | nindent 12 }}

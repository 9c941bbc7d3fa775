{{- include "usher.completeValues" . -}}
{{- if and .Values.hostNetwork (has 10250 (list (int .Values.ports.webhook) (int .Values.ports.admin))) }}
{{- fail "with hostNetwork, port 10250 is the kubelet's: set another, such as ports.webhook=10260" }}
{{- end }}
{{- if eq (int .Values.ports.webhook) (int .Values.ports.admin) }}
{{- fail "ports.webhook and ports.admin must differ" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "usher.metadata" (list . "") | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  strategy:
    type: RollingUpdate
    {{- if .Values.hostNetwork }}
    # A new pod may need the ports that an old one holds.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "usher.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "usher.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "usher.serviceAccountName" . }}
      automountServiceAccountToken: {{ .Values.cluster.live }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 30 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if not .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "usher.selectorLabels" $ | nindent 14 }}
        {{- end }}
      {{- end }}
      containers:
        - name: usher
          image: {{ include "usher.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --listen=:{{ .Values.ports.webhook }}
            - --admin-listen=:{{ .Values.ports.admin }}
            - --tls-cert=/etc/usher/tls/tls.crt
            - --tls-key=/etc/usher/tls/tls.key
            - --policy=/etc/usher/policy/policy.yaml
            - --threads={{ .Values.threads }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}
            {{- if .Values.certificate.clientCA }}
            - --client-ca=/etc/usher/client-ca/ca.crt
            {{- end }}
            {{- if .Values.cluster.live }}
            - --live
            - --kueue-config-map={{ .Values.cluster.kueueConfigMap }}
            - --yunikorn-namespace={{ .Values.cluster.yunikornNamespace }}
            {{- range .Values.cluster.policyParameters }}
            - --policy-parameter={{ . }}
            {{- end }}
            {{- end }}
            {{- with .Values.metricNamespaces }}
            - --metric-namespaces={{ . }}
            {{- end }}
            {{- if .Values.logMessages }}
            - --log-messages
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}}
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          # Whole folders: the kubelet never updates a file that is mounted by subPath.
          volumeMounts:
            - {name: tls, mountPath: /etc/usher/tls, readOnly: true}
            - {name: policy, mountPath: /etc/usher/policy, readOnly: true}
            {{- if .Values.certificate.clientCA }}
            - {name: client-ca, mountPath: /etc/usher/client-ca, readOnly: true}
            {{- end }}
      volumes:
        - name: tls
          secret:
            secretName: {{ include "usher.secretName" . }}
        - name: policy
          configMap:
            name: {{ include "usher.fullname" . }}-policy
        {{- if .Values.certificate.clientCA }}
        - name: client-ca
          configMap:
            name: {{ include "usher.fullname" . }}-client-ca
        {{- end }}

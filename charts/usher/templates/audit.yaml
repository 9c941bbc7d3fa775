{{- include "usher.completeValues" . -}}
{{- if .Values.audit.enabled }}
{{- $audit := .Values.audit }}
{{- if and $audit.skipPolicyReports (not $audit.pushgateway) }}
{{- fail "with audit.skipPolicyReports, the audit has nowhere to go: set audit.pushgateway" }}
{{- end }}
{{- $fullname := include "usher.fullname" . }}
{{- $name := printf "%s-audit" $fullname }}
{{- $formats := concat ($audit.skipPolicyReports | ternary list (list "policyreport")) (empty $audit.pushgateway | ternary list (list "prometheus")) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "usher.metadata" (list . "-audit") | nindent 2 }}
{{- if .Values.rbac.create }}
---
# Unlike the webhook, the audit reads the workloads, their pods and their events, and writes its reports.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
rules:
  {{- $read := .Files.Get "files/collections.yaml" | fromYaml }}
  {{- include "usher.readRules" (list $ $read.cluster "[get, list]") | nindent 2 }}
  {{- include "usher.resourceRules" (list $read.namespace "[list]") | nindent 2 }}
  {{- include "usher.resourceRules" (list (include "usher.judgedResources" . | fromYaml) "[list]") | nindent 2 }}
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [list]}
  {{- if not $audit.skipPolicyReports }}
  - {apiGroups: [wgpolicyk8s.io], resources: [policyreports], verbs: [list]}
  - {apiGroups: [wgpolicyk8s.io], resources: [policyreports, clusterpolicyreports], resourceNames: [usher], verbs: [get, create, patch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  # The name of a CronJob may have 52 characters.
  name: {{ $fullname | trunc 46 | trimSuffix "-" }}-audit
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
spec:
  schedule: {{ quote $audit.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 1800
      template:
        metadata:
          # Not the selector labels, or the Service would send requests here.
          labels:
            app.kubernetes.io/name: {{ $name }}
            app.kubernetes.io/instance: {{ .Release.Name | quote }}
        spec:
          restartPolicy: Never
          serviceAccountName: {{ $name }}
          enableServiceLinks: false
          securityContext:
            {{- merge (pick .Values.tests "runAsUser") .Values.podSecurityContext | toYaml | nindent 12 }}
          {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
          {{- with get $.Values $field }}
          {{- dict $field . | toYaml | nindent 10 }}
          {{- end }}
          {{- end }}
          # usher only reads, and its image has no shell. So it writes files, and other programs send them.
          initContainers:
            {{- range $formats }}
            - name: {{ . }}
              image: {{ include "usher.image" $ | quote }}
              imagePullPolicy: {{ $.Values.image.pullPolicy }}
              args:
                - audit
                - --all-namespaces
                - --format={{ . }}
                - --output=/results/{{ . }}
                - --policy=/etc/usher/policy/policy.yaml
                - --kueue-config-map={{ $.Values.cluster.kueueConfigMap }}
                - --yunikorn-namespace={{ $.Values.cluster.yunikornNamespace }}
              {{- include "usher.auditContainer" $ | nindent 14 }}
            {{- end }}
          containers:
            {{- if not $audit.skipPolicyReports }}
            - name: apply
              image: {{ .Values.tests.image | quote }}
              command: [kubectl]
              args: [apply, --server-side, --force-conflicts, --field-manager=usher, --filename=/results/policyreport]
              {{- include "usher.auditContainer" . | nindent 14 }}
            {{- end }}
            {{- with $audit.pushgateway }}
            - name: push
              image: {{ $audit.curlImage | quote }}
              command: [curl]
              args:
                - --fail-with-body
                - --no-progress-meter
                - --upload-file
                - /results/prometheus
                # The release's alerts select their series by these two labels.
                - {{ printf "%s/metrics/job/usher-audit/namespace/%s/service/%s" (trimSuffix "/" .) $.Release.Namespace $fullname | quote }}
              {{- include "usher.auditContainer" $ | nindent 14 }}
            {{- end }}
          volumes:
            - {name: results, emptyDir: {}}
            - {name: policy, configMap: {name: {{ $fullname }}-policy}}
{{- end }}

{{- define "usher.auditContainer" -}}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: {{ quote .Values.audit.memoryLimit }}}
volumeMounts:
  - {name: results, mountPath: /results}
  - {name: policy, mountPath: /etc/usher/policy, readOnly: true}
{{- end }}

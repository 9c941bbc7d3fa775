{{- include "usher.completeValues" . -}}
{{- /* Only the pod is a hook: `helm uninstall` would leave other hooks behind. */ -}}
{{- if .Values.tests.enabled }}
{{- $fullname := include "usher.fullname" . }}
{{- $name := printf "%s-test" $fullname }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "usher.metadata" (list . "-test") | nindent 2 }}
{{- if .Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "usher.metadata" (list . "-test") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [{{ $name }}], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "usher.metadata" (list . "-test") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ include "usher.mutatingName" . }}, {{ $fullname }}]
    verbs: [get]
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
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  # Not the selector labels, or the Service would send requests here.
  labels:
    app.kubernetes.io/name: {{ $name }}
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  serviceAccountName: {{ $name }}
  securityContext:
    {{- merge (pick .Values.tests "runAsUser") .Values.podSecurityContext | toYaml | nindent 4 }}
  {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
  {{- with get $.Values $field }}
  {{- dict $field . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- $registered := list "get" (printf "mutatingwebhookconfiguration/%s" (include "usher.mutatingName" .)) (printf "validatingwebhookconfiguration/%s" $fullname) }}
  {{- $reached := list "label" "serviceaccount" $name (printf "usher.internal/test=%s" $fullname) "--dry-run=server" (printf "--namespace=%s" .Release.Namespace) }}
  containers:
    {{- range $check, $args := dict "registered" $registered "reached" $reached }}
    - name: {{ $check }}
      image: {{ $.Values.tests.image | quote }}
      command: [kubectl]
      args: {{ toJson $args }}
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        {{- toYaml $.Values.securityContext | nindent 8 }}
      resources:
        requests: {cpu: 10m, memory: 64Mi}
        limits: {memory: 256Mi}
    {{- end }}
{{- end }}

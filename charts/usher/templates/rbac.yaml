{{- include "usher.completeValues" . -}}
{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "usher.serviceAccountName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if and .Values.rbac.create .Values.cluster.live }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "usher.fullname" . }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
rules:
  {{- $read := .Files.Get "files/collections.yaml" | fromYaml }}
  {{- include "usher.readRules" (list $ $read.cluster "[get, list, watch]") | nindent 2 }}
  {{- include "usher.resourceRules" (list $read.namespace "[get, list, watch]") | nindent 2 }}
  {{- range .Values.cluster.policyParameters }}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [{{ base . | quote }}], verbs: [get, list, watch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "usher.fullname" . }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "usher.fullname" . }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "usher.serviceAccountName" . }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- if .Values.rbac.reader.create }}
{{- $name := printf "%s-reader" (include "usher.fullname" .) }}
---
# What `usher check --live`, `fit` and `why` read outside a submitter's own namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
rules:
  {{- include "usher.readRules" (list $ (.Files.Get "files/collections.yaml" | fromYaml).cluster "[get, list]") | nindent 2 }}
  - {apiGroups: [kueue.x-k8s.io], resources: [localqueues], verbs: [get, list]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machinedeployments, machinepools, machinesets], verbs: [get, list]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [{{ include "usher.fullname" . }}-policy], verbs: [get]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [list]}
{{- with .Values.rbac.reader.groups }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "usher.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  {{- range . }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
{{- end }}

{{- define "usher.name" -}}
{{- default .Chart.Name .Values.nameOverride | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{/* At most 53 characters, which leaves room for the suffixes of names that may have 63. */}}
{{- define "usher.fullname" -}}
{{- $name := include "usher.name" . -}}
{{- $full := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{- default $full .Values.fullnameOverride | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{/* Mutating webhooks run in the order of these names. JobSet's and Kueue's refuse a value of the wrong
     type with a bare decoding error, so usher has to come before them. */}}
{{- define "usher.mutatingName" -}}
00-{{ include "usher.fullname" . }}
{{- end -}}

{{- define "usher.serviceAccountName" -}}
{{- default (.Values.serviceAccount.create | ternary (include "usher.fullname" .) "default") .Values.serviceAccount.name -}}
{{- end -}}

{{/* A name for each mode, so that Helm and cert-manager never claim the same Secret. */}}
{{- define "usher.secretName" -}}
{{- if eq .Values.certificate.mode "existing" -}}
{{- required "certificate.mode is existing: set certificate.existing.secretName" .Values.certificate.existing.secretName -}}
{{- else -}}
{{- include "usher.fullname" . }}-{{ eq .Values.certificate.mode "helm" | ternary "tls" "issued-tls" -}}
{{- end -}}
{{- end -}}

{{- define "usher.host" -}}
{{ include "usher.fullname" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "usher.image" -}}
{{- with .Values.image -}}
{{- .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ default $.Chart.AppVersion .tag }}{{ end -}}
{{- end -}}
{{- end -}}

{{- define "usher.selectorLabels" -}}
app.kubernetes.io/name: {{ include "usher.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "usher.labels" -}}
{{ include "usher.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* The metadata of a namespaced object. Takes (list $ SUFFIX), or (list $ SUFFIX LABELS). */}}
{{- define "usher.metadata" -}}
{{- $root := first . -}}
name: {{ include "usher.fullname" $root }}{{ index . 1 }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "usher.labels" $root | nindent 2 }}
  {{- range slice . 2 }}{{ with . }}{{ toYaml . | nindent 2 }}{{ end }}{{ end }}
{{- end -}}

{{/* RBAC rules. Takes a map from API groups to resources, and the verbs. */}}
{{- define "usher.resourceRules" -}}
{{- $rules := list -}}
{{- range $group, $resources := first . -}}
{{- $rules = append $rules (printf "- {apiGroups: [%q], resources: [%s], verbs: %s}" (eq $group "core" | ternary "" $group) (join ", " $resources) (last $)) -}}
{{- end -}}
{{- join "\n" $rules -}}
{{- end -}}

{{/* The same with the schedulers' ConfigMaps. Takes the root first. They are granted by name, and not in a Role,
     which could not be made before the scheduler's namespace exists. */}}
{{- define "usher.readRules" -}}
{{ include "usher.resourceRules" (rest .) }}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [{{ base (first .).Values.cluster.kueueConfigMap }}, yunikorn-configs, yunikorn-defaults, cluster-autoscaler-status]
  verbs: {{ last . }}
{{- end -}}

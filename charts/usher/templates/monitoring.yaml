{{- include "usher.completeValues" . -}}
{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "usher.metadata" (list . "" .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "usher.selectorLabels" . | nindent 6 }}
  endpoints:
    - {port: admin, path: /metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "usher.metadata" (list . "" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- /* Each release's alerts see only its own series, by the labels that its ServiceMonitor gives them. */}}
  {{- $own := printf "namespace=%q, service=%q" .Release.Namespace (include "usher.fullname" .) }}
  {{- $alerts := regexReplaceAll "\\b(usher_\\w+)" (.Files.Get "files/alerts.yaml") (printf "${1}{%s}" $own) | replace "}{" ", " }}
  {{- $alerts | replace "{severity: " (printf "{release: %q, severity: " (printf "%s/%s" .Release.Namespace .Release.Name)) | trim | nindent 2 }}
{{- end }}
{{- if .Values.grafanaDashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "usher.metadata" (list . "-dashboard" .Values.grafanaDashboard.labels) | nindent 2 }}
data:
  usher.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}

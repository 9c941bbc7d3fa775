{{- include "usher.completeValues" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "usher.metadata" (list . "-policy") | nindent 2 }}
data:
  {{- dict "policy.yaml" (printf "%s\n" (include "usher.policyText" . | trimSuffix "\n")) | toYaml | nindent 2 }}
{{- with .Values.certificate.clientCA }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "usher.metadata" (list $ "-client-ca") | nindent 2 }}
data:
  {{- dict "ca.crt" . | toYaml | nindent 2 }}
{{- end }}

{{- include "usher.completeValues" . -}}
{{- if eq .Values.certificate.mode "cert-manager" }}
{{- $name := include "usher.fullname" . }}
{{- $settings := .Values.certificate.certManager }}
{{- if not $settings.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "usher.metadata" (list . "-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "usher.metadata" (list . "-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: usher-ca
  duration: 87600h
  secretName: {{ $name }}-ca
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "usher.metadata" (list . "-ca") | nindent 2 }}
spec:
  ca:
    secretName: {{ $name }}-ca
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "usher.metadata" (list . "") | nindent 2 }}
spec:
  dnsNames: [{{ include "usher.host" . }}]
  duration: {{ $settings.duration }}
  secretName: {{ include "usher.secretName" . }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef:
    {{- $settings.issuerRef | default (dict "kind" "Issuer" "name" (printf "%s-ca" $name)) | toYaml | nindent 4 }}
{{- end }}

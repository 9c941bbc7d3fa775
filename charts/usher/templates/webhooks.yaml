{{- include "usher.completeValues" . -}}
{{- /* The Secret is made here because the configurations need its CA, and genCA gives another at each call. */ -}}
{{- $caBundle := "" }}
{{- if eq .Values.certificate.mode "existing" }}
{{- $caBundle = b64enc .Values.certificate.existing.caBundle }}
{{- else if eq .Values.certificate.mode "helm" }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (include "usher.secretName" .)).data | default dict }}
{{- if not (and (get $data "ca.crt") (get $data "tls.crt") (get $data "tls.key")) }}
{{- if not (or .Values.certificate.helm.renderWithoutCluster (lookup "v1" "Namespace" "" "kube-system")) }}
{{- fail "certificate.mode is helm, but Helm cannot see the cluster, as under `helm template`, Argo CD or --dry-run=client. Each rendering would make a new CA, and the API server would then skip usher in silence. Set certificate.mode to cert-manager or existing. To render just once, set certificate.helm.renderWithoutCluster=true" }}
{{- end }}
{{- $days := int .Values.certificate.helm.days }}
{{- $ca := genCA "usher-ca" $days }}
{{- $leaf := genSignedCert "usher" nil (list (include "usher.host" .)) $days $ca }}
{{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $leaf.Cert) "tls.key" (b64enc $leaf.Key) }}
{{- end }}
{{- $caBundle = get $data "ca.crt" }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "usher.metadata" (list . "-tls") | nindent 2 }}
type: kubernetes.io/tls
data:
  {{- toYaml $data | nindent 2 }}
---
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "usher.configuration" (dict "root" . "path" "mutate" "caBundle" $caBundle "name" (include "usher.mutatingName" .) "settings" .Values.webhooks.mutating) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "usher.configuration" (dict "root" . "path" "validate" "caBundle" $caBundle "name" (include "usher.fullname" .) "settings" .Values.webhooks.validating) }}

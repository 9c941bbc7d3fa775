{{/* The resources of the built-in kinds and of the policy's, by API group, written as YAML. */}}
{{- define "usher.judgedResources" -}}
{{- $resources := .Files.Get "files/kinds.yaml" | fromYaml -}}
{{- $policy := include "usher.policy" . | fromYaml -}}
{{- range $policy.kinds -}}
{{- $group := default "core" .group -}}
{{- $resource := default (printf "%ss" (required "each of the policy's kinds needs a kind" .kind | lower)) .resource -}}
{{- $_ := set $resources $group (append (get $resources $group | default list) $resource | uniq) -}}
{{- end -}}
{{- toYaml $resources -}}
{{- end -}}

{{/* A plain resource name matches no subresource. */}}
{{- define "usher.rules" -}}
rules:
{{- range $group, $names := include "usher.judgedResources" . | fromYaml }}
  - apiGroups: [{{ eq $group "core" | ternary "" $group | quote }}]
    apiVersions: ["*"]
    resources: {{ toJson $names }}
    operations: [CREATE, UPDATE]
    scope: Namespaced
{{- end }}
{{- end -}}

{{- define "usher.selectors" -}}
{{- $hooks := .Values.webhooks -}}
{{- $excluded := concat (list "kube-system" .Release.Namespace) $hooks.managedNamespaces $hooks.excludedNamespaces | uniq -}}
{{- $selector := deepCopy $hooks.namespaceSelector -}}
{{- $outside := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" $excluded -}}
namespaceSelector:
  {{- set $selector "matchExpressions" (prepend ($selector.matchExpressions | default list) $outside) | toYaml | nindent 2 }}
{{- with $hooks.objectSelector }}
objectSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
matchConditions:
  {{- include "usher.conditions" . | nindent 2 }}
{{- end -}}

{{/* How the API server calls usher. Takes a dict of root, path and caBundle. */}}
{{- define "usher.call" -}}
admissionReviewVersions: [v1]
sideEffects: None
matchPolicy: Equivalent
timeoutSeconds: {{ .root.Values.webhooks.timeoutSeconds }}
clientConfig:
  service:
    name: {{ include "usher.fullname" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
    port: {{ .root.Values.service.port }}
    path: /{{ .path }}
  {{- with .caBundle }}
  caBundle: {{ . }}
  {{- end }}
{{- end -}}

{{/* The body of one webhook configuration. Takes what usher.call does, with name and settings. */}}
{{- define "usher.configuration" -}}
{{- $root := .root -}}
{{- $annotations := deepCopy .settings.annotations -}}
{{- if eq $root.Values.certificate.mode "cert-manager" -}}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" $root.Release.Namespace (include "usher.fullname" $root)) -}}
{{- end -}}
metadata:
  name: {{ .name }}
  labels:
    {{- include "usher.labels" $root | nindent 4 }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  - name: {{ .path }}.usher.internal
    failurePolicy: {{ .settings.failurePolicy }}
    {{- if eq .path "mutate" }}
    reinvocationPolicy: IfNeeded
    {{- end }}
    {{- include "usher.call" . | nindent 4 }}
    {{- include "usher.rules" $root | nindent 4 }}
    {{- include "usher.selectors" $root | nindent 4 }}
    {{- if eq .path "mutate" }}
      {{- with include "usher.mutationCondition" $root }}{{ nindent 6 . }}{{ end }}
    {{- end }}
  {{- if $root.Values.tests.enabled }}
  # Matches only the dry run of `helm test`, which fails with the cause if usher cannot be reached.
  - name: test.{{ .path }}.usher.internal
    failurePolicy: Fail
    {{- include "usher.call" . | nindent 4 }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [UPDATE], scope: Namespaced}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ $root.Release.Namespace | quote }}
    objectSelector:
      matchLabels:
        usher.internal/test: {{ include "usher.fullname" $root }}
    matchConditions:
      - name: dry-run
        expression: has(request.dryRun) && request.dryRun
  {{- end }}
  {{- if eq .path "validate" }}
  # Refuses a policy that usher cannot load. An administrator must be able to correct one while usher is down.
  - name: policy.validate.usher.internal
    failurePolicy: Ignore
    {{- include "usher.call" . | nindent 4 }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE], scope: Namespaced}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ $root.Release.Namespace | quote }}
    matchConditions:
      - name: is-the-policy
        expression: has(request.name) && request.name == '{{ include "usher.fullname" $root }}-policy'
  {{- end }}
  {{- if and (eq .path "validate") $root.Values.webhooks.warnAdministrators $root.Values.cluster.live }}
  # It only ever warns, and an administrator must be able to change a queue while usher is down.
  - name: config.validate.usher.internal
    failurePolicy: Ignore
    {{- include "usher.call" . | nindent 4 }}
    rules:
      - apiGroups: [kueue.x-k8s.io]
        apiVersions: ["*"]
        resources: [clusterqueues, cohorts, localqueues, resourceflavors, topologies]
        operations: [CREATE, UPDATE]
      - apiGroups: [resource.k8s.io]
        apiVersions: ["*"]
        resources: [resourceclaimtemplates]
        operations: [CREATE]
    matchConditions:
      - name: not-from-kueue
        expression: "!has(request.userInfo.username) || request.userInfo.username != '{{ include "usher.kueueUser" $root }}'"
  {{- end }}
{{- end -}}

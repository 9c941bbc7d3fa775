{{/* Kueue's chart and its manifests name the ConfigMap PREFIX-manager-config and the account PREFIX-controller-manager. */}}
{{- define "usher.kueueUser" -}}
{{- $map := .Values.cluster.kueueConfigMap -}}
system:serviceaccount:{{ dir $map }}:{{ regexReplaceAll "-manager-config.*$" (base $map) "" }}-controller-manager
{{- end -}}

{{/* Requests that usher would pass anyway. Leaving them out lets them through while it is down. */}}
{{- define "usher.conditions" -}}
{{- $hooks := .Values.webhooks -}}
- name: not-being-deleted
  expression: "request.operation != 'UPDATE' || !has(object.metadata) || !has(object.metadata.deletionTimestamp)"
- name: not-from-a-node
  expression: "!has(request.userInfo.groups) || !('system:nodes' in request.userInfo.groups)"
- name: not-an-update-by-kueue
  expression: >-
    request.operation != 'UPDATE' || !has(request.userInfo.username) ||
    request.userInfo.username != '{{ include "usher.kueueUser" . }}'
{{- with $hooks.managedNamespacePrefixes }}
- name: not-in-a-managed-namespace
  expression: {{ printf "!has(request.namespace) || !%s.exists(prefix, request.namespace.startsWith(prefix))" (toJson .) | squote }}
{{- end }}
{{- if $hooks.skipBuiltInControllers }}
- name: not-from-a-built-in-controller
  expression: >-
    !has(request.userInfo.username) || !(request.userInfo.username in [
    'system:serviceaccount:kube-system:cronjob-controller',
    'system:serviceaccount:kube-system:daemon-set-controller',
    'system:serviceaccount:kube-system:deployment-controller',
    'system:serviceaccount:kube-system:job-controller',
    'system:serviceaccount:kube-system:replicaset-controller',
    'system:serviceaccount:kube-system:statefulset-controller'])
{{- end }}
{{- with $hooks.matchConditions }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{/* CEL that is true if /mutate has something to do in a map of strings: it has one of usher's keys, or a wrong type
     that the API server would refuse before /validate could explain it. Takes (list FIELD KEYS). */}}
{{- define "usher.needsMutation" -}}
{{- $map := first . -}}
has({{ $map }}) && (type({{ $map }}) != map ? {{ $map }} != null :
  {{- range last . }}
  '{{ . }}' in {{ $map }} ||
  {{- end }}
  {{ $map }}.exists(key, type({{ $map }}[key]) != string))
{{- end -}}

{{/* A second call costs a create as much as the first, so the common kinds go to /mutate only if it may act.
     A placement rule, or a queue that is read from a scheduler's key, can give any workload a patch. */}}
{{- define "usher.mutationCondition" -}}
{{- $queues := (include "usher.policy" . | fromYaml).queues | default dict -}}
{{- if not (or .Values.webhooks.mutateEverything (and $queues.tree (or $queues.placement $queues.key $queues.writeTo))) -}}
{{- $labels := empty $queues.tree | ternary list (list "usher.internal/queue") -}}
{{- $annotations := concat $labels (list "usher.internal/node-label-expression" "usher.internal/patched" "usher.internal/queue-path") -}}
- name: may-need-a-patch
  expression: >-
    !(request.resource.group in ['', 'apps', 'batch', 'jobset.x-k8s.io']) ||
    (oldObject == null ? [object] : [object, oldObject]).exists(o, !has(o.spec) || type(o.spec) != map ||
    (has(o.spec.replicatedJobs) && type(o.spec.replicatedJobs) == list ? o.spec.replicatedJobs.filter(job,
      type(job) == map && has(job.template) && type(job.template) == map).map(job, job.template) + [o] :
      has(o.spec.jobTemplate) && type(o.spec.jobTemplate) == map ? [o.spec.jobTemplate, o] : [o]).exists(owner,
    (has(owner.spec) && type(owner.spec) == map && has(owner.spec.template) && type(owner.spec.template) == map ?
      [owner, owner.spec.template] : [owner]).exists(holder,
    has(holder.metadata) && type(holder.metadata) == map && (
    {{- include "usher.needsMutation" (list "holder.metadata.labels" $labels) | nindent 4 }} ||
    {{- include "usher.needsMutation" (list "holder.metadata.annotations" $annotations) | nindent 4 }}) ||
    has(holder.spec) && type(holder.spec) == map &&
    {{- include "usher.needsMutation" (list "holder.spec.nodeSelector" list) | nindent 4 }})))
{{- end -}}
{{- end -}}

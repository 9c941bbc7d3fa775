{{/* Helm deletes a value that is set to null, and `--reuse-values` leaves out those that are new in this chart.
     Each template starts with this, so that it can count on every value being there. */}}
{{- define "usher.completeValues" -}}
{{- include "usher.complete" (list .Values (.Files.Get "files/defaults.yaml" | fromYaml)) -}}
{{- end -}}

{{/* Takes a map and its defaults. A missing list, flag or free-form map becomes empty, and the rest gets its default. */}}
{{- define "usher.complete" -}}
{{- $values := first . -}}
{{- range $key, $default := last . -}}
{{- $isFreeForm := has $key (list "resources" "podSecurityContext" "securityContext" "labels") -}}
{{- if not (kindIs "invalid" (index $values $key)) -}}
{{- if and (kindIs "map" $default) (not $isFreeForm) }}{{ include "usher.complete" (list (get $values $key) $default) }}{{ end -}}
{{- else if $isFreeForm }}{{ $_ := set $values $key dict -}}
{{- else if kindIs "slice" $default }}{{ $_ := set $values $key list -}}
{{- else if kindIs "bool" $default }}{{ $_ := set $values $key false -}}
{{- else if ne $key "runAsUser" }}{{ $_ := set $values $key $default -}}
{{- end -}}
{{- end -}}
{{- end -}}

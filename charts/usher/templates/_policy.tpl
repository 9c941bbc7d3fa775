{{/* The policy as a map, written as YAML. */}}
{{- define "usher.policy" -}}
{{- $policy := deepCopy (.Values.policy | default dict) -}}
{{- if kindIs "string" $policy -}}
{{- $policy = fromYaml $policy -}}
{{- with $policy.Error }}{{ fail (printf "the policy is not YAML: %s" .) }}{{ end -}}
{{- end -}}
{{- range $holder := append ($policy.namespaceRules | default list) $policy -}}
{{- range $rule, $severity := $holder.rules -}}
{{- if eq (toString $severity) "false" }}{{ $_ := set $holder.rules $rule "off" }}{{ end -}}
{{- end -}}
{{- end -}}
{{- with .Values.mode }}{{ $_ := set $policy "mode" . }}{{ end -}}
{{- merge $policy (dict "apiVersion" "usher.internal/v1alpha1" "kind" "Policy") | toYaml -}}
{{- end -}}

{{/* A file that needs no change keeps its text, so that usher's line numbers are the author's. */}}
{{- define "usher.policyText" -}}
{{- if and .Values.policy (kindIs "string" .Values.policy) (not .Values.mode) -}}
{{- .Values.policy -}}
{{- else -}}
{{- $text := include "usher.policy" . -}}
{{- include "usher.refuseLostWords" (list "policy" (fromYaml $text)) -}}
{{- $text -}}
{{- end -}}
{{- end -}}

{{/* Helm reads off, no, on and yes as booleans, and the word is lost. Takes a path and the value there. */}}
{{- define "usher.refuseLostWords" -}}
{{- $path := first . -}}
{{- $value := last . -}}
{{- $flags := list "onDemand" "extendedResourceToleration" "required" "overrideSpecified" "allPods" "autoCreate" "unchecked" "create" "specified" "reject" "remove" -}}
{{- if regexMatch "^policy[.]houseRules[.][0-9]+[.](examples|remedy[.]set)$" $path -}}
{{- /* These hold parts of manifests, which have booleans of their own. */ -}}
{{- else if or (kindIs "map" $value) (kindIs "slice" $value) -}}
{{- range $key, $child := $value }}{{ include "usher.refuseLostWords" (list (printf "%s.%v" $path $key) $child) }}{{ end -}}
{{- else if and (kindIs "bool" $value) (not (has (splitList "." $path | last) $flags)) -}}
{{- fail (printf "%s must be text, but Helm read it as %v: put words such as off, no, on and yes in quotes" $path $value) -}}
{{- end -}}
{{- end -}}

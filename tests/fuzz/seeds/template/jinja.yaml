apiVersion: v1
kind: Pod
metadata:
  name: {{ a }}
  labels:
{% if b %}
    c: 1  # usher: ignore structure
{% endif %}
spec:
  ${MORE}

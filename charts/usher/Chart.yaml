apiVersion: v2
name: usher
description: Admission webhook for Kubernetes batch and ML workloads
type: application
# scripts/render writes both versions, from the file VERSION.
version: 0.3.0
appVersion: 0.3.0
# For matchConditions.
kubeVersion: ">=1.28.0-0"
keywords: [admission, batch, kueue, jobset, queue]
annotations:
  licenses: Apache-2.0

# Templates cannot read values.yaml, so scripts/render copies it here.
policy:
mode: ""
replicaCount: 2
image:
  repository: usher
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
nameOverride: ""
fullnameOverride: ""
webhooks:
  timeoutSeconds: 3
  mutating:
    failurePolicy: Ignore
    annotations: {}
  validating:
    failurePolicy: Ignore
    annotations: {}
  excludedNamespaces: []
  managedNamespaces:
    - kueue-system
    - jobset-system
    - cert-manager
    - kube-public
    - kube-node-lease
    - gke-managed-system
    - gke-managed-cim
    - gke-managed-filestorecsi
    - gke-managed-volumepopulator
    - gke-managed-dpv2-observability
    - gke-gmp-system
    - gmp-system
    - gmp-public
    - amazon-cloudwatch
    - amazon-guardduty
    - aks-command
    - aks-istio-system
    - app-routing-system
    - calico-system
    - tigera-operator
    - gatekeeper-system
    - openshift
  managedNamespacePrefixes: [openshift-]
  skipBuiltInControllers: true
  mutateEverything: false
  warnAdministrators: true
  namespaceSelector: {}
  objectSelector: {}
  matchConditions: []
certificate:
  mode: helm
  helm:
    days: 3650
    renderWithoutCluster: false
  certManager:
    issuerRef: {}
    duration: 2160h
  existing:
    secretName: ""
    caBundle: ""
  clientCA: ""
cluster:
  live: true
  kueueConfigMap: kueue-system/kueue-manager-config
  yunikornNamespace: yunikorn
  policyParameters: []
threads: 2
metricNamespaces: 0
logMessages: false
shutdownDelaySeconds: 10
extraArgs: []
ports:
  webhook: 10250
  admin: 8080
hostNetwork: false
service:
  port: 443
  annotations: {}
serviceAccount:
  create: true
  name: ""
  annotations: {}
rbac:
  create: true
  reader:
    create: false
    groups: []
resources:
  requests:
    cpu: 100m
    memory: 64Mi
  limits:
    memory: 256Mi
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 5
  targetCPUUtilizationPercentage: 80
networkPolicy:
  enabled: false
  webhookFrom: []
  adminFrom: []
  apiServerPorts: [443, 6443]
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
audit:
  enabled: false
  schedule: "*/15 * * * *"
  skipPolicyReports: false
  pushgateway: ""
  curlImage: curlimages/curl:8.11.1
  memoryLimit: 1Gi
tests:
  enabled: true
  image: registry.k8s.io/kubectl:v1.34.3
  runAsUser: 65532

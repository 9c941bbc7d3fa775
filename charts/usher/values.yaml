# The policy: a map, or a file's text (--set-file policy=policy.yaml). Running pods load a change by themselves.
# Keep to one form: --set policy.KEY=VALUE replaces the whole of a policy that was given as text.
policy:
# audit, warn or enforce, in place of the policy's `mode`. Its namespaceModes still come first.
mode: ""

replicaCount: 2

image:
  # No image is published: build one from the Dockerfile, push it, and name it here.
  repository: usher
  tag: ""  # empty: the chart's appVersion
  digest: ""  # wins over the tag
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
    # Ignore admits everything while usher is down. Queue permissions hold through an outage only with Fail.
    failurePolicy: Ignore
    annotations: {}
  # Never sent to usher, besides kube-system, the release's namespace and managedNamespaces.
  excludedNamespaces: []
  # Where operators and cloud providers run their own pods.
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
  # Whoever may create a namespace with such a name is not checked in it.
  managedNamespacePrefixes: [openshift-]
  # Kubernetes' workload controllers only make children of objects that usher has judged. Leaving their
  # requests out saves two calls for each pod, and lets pods be replaced while usher is down.
  skipBuiltInControllers: true
  # By default /mutate gets only what this release's policy could patch. Set this if you edit the policy's ConfigMap
  # without Helm.
  mutateEverything: false
  # Warns of faults in Kueue's objects and in ResourceClaimTemplates as they are applied. It never refuses one.
  warnAdministrators: true
  # These three narrow the match further.
  namespaceSelector: {}
  objectSelector: {}
  matchConditions: []

certificate:
  # helm: made at install, kept across upgrades. cert-manager and existing render the same bytes each time, for GitOps.
  mode: helm
  helm:
    days: 3650
    # `helm template` cannot see the Secret, and makes a new CA each time. Applying that over a running usher takes it out
    # of service until its pods have the new certificate, so the chart refuses. Set this to render it once all the same.
    renderWithoutCluster: false
  certManager:
    # Empty: the chart adds a long-lived CA of its own, so that only the leaf is renewed.
    issuerRef: {}
    duration: 2160h
  existing:
    # A kubernetes.io/tls Secret in the release's namespace, for SERVICE.NAMESPACE.svc.
    secretName: ""
    # PEM. Leave it empty if something else injects it.
    caBundle: ""
  # PEM. If set, callers need a client certificate from this CA; the API server must be set up to send one.
  clientCA: ""

# usher watches what `usher rules --collections` lists. Without that, the rules that need it are silent.
cluster:
  live: true
  # NAMESPACE/PREFIX-manager-config. Kueue's account is taken to be PREFIX-controller-manager in that namespace.
  kueueConfigMap: kueue-system/kueue-manager-config
  yunikornNamespace: yunikorn
  # NAMESPACE/NAME of each ConfigMap that a ValidatingAdmissionPolicy takes as its parameter. The webhook reads no other.
  policyParameters: []

threads: 2
# Counts findings by namespace, for this many namespaces at most. Each costs two series.
metricNamespaces: 0
# Logs each finding's message, which quotes the object.
logMessages: false
# How long a stopping pod serves on, while the Service learns that it is going.
shutdownDelaySeconds: 10
extraArgs: []

ports:
  # The control plane of a private GKE cluster reaches pods on 443 and 10250 only.
  webhook: 10250
  admin: 8080
# For a control plane that cannot reach pods. Both ports must then be free on the nodes; 10250 is the kubelet's.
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
  # A ClusterRole for submitters, so that usher's commands see the queues, nodes and classes as the webhook does.
  reader:
    create: false
    groups: []  # to bind it to, such as system:authenticated

resources:
  requests:
    cpu: 100m
    memory: 64Mi
  # No CPU limit: throttling would delay every write to a workload.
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
priorityClassName: ""  # set one if a failurePolicy is Fail
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []  # empty: spread softly over nodes and zones

podDisruptionBudget:
  enabled: true  # with more than one replica
  maxUnavailable: 1
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 5
  targetCPUUtilizationPercentage: 80

networkPolicy:
  enabled: false
  # Peers that may reach each port. Empty: anyone, since the API server is seldom a pod.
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

# Runs `usher audit` on a schedule, under an account of its own, which may list all workloads, pods and events.
audit:
  enabled: false
  schedule: "*/15 * * * *"
  # By default it writes a PolicyReport in each namespace. Their CRDs come with Policy Reporter or Kyverno.
  skipPolicyReports: false
  # Where to send the metrics on stuck workloads, such as http://pushgateway.monitoring:9091.
  pushgateway: ""
  curlImage: curlimages/curl:8.11.1
  memoryLimit: 1Gi

# `helm test`. The scheduled audit takes kubectl's image and its user from here too.
tests:
  enabled: true
  image: registry.k8s.io/kubectl:v1.34.3
  runAsUser: 65532  # null where the cluster assigns one

# Written by scripts/render from charts/usher. Change the chart, not this file.
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: usher-ca
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  isCA: true
  commonName: usher-ca
  duration: 87600h
  secretName: usher-ca
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: usher-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: usher
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  dnsNames: [usher.usher.svc]
  duration: 2160h
  secretName: usher-issued-tls
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef:
    kind: Issuer
    name: usher-ca
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: usher-self-signed
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: usher-ca
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  ca:
    secretName: usher-ca
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: usher-policy
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
data:
  policy.yaml: |
    apiVersion: usher.internal/v1alpha1
    kind: Policy
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: usher
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: "usher"
      app.kubernetes.io/instance: "usher"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: usher
        app.kubernetes.io/name: usher
        app.kubernetes.io/version: 0.3.0
    spec:
      serviceAccountName: usher
      automountServiceAccountToken: true
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: "usher"
              app.kubernetes.io/instance: "usher"
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: "usher"
              app.kubernetes.io/instance: "usher"
      containers:
        - name: usher
          image: "usher:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --listen=:10250
            - --admin-listen=:8080
            - --tls-cert=/etc/usher/tls/tls.crt
            - --tls-key=/etc/usher/tls/tls.key
            - --policy=/etc/usher/policy/policy.yaml
            - --threads=2
            - --shutdown-delay=10
            - --live
            - --kueue-config-map=kueue-system/kueue-manager-config
            - --yunikorn-namespace=yunikorn
          ports:
            - {name: webhook, containerPort: 10250}
            - {name: admin, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 100m
              memory: 64Mi
          # Whole folders: the kubelet never updates a file that is mounted by subPath.
          volumeMounts:
            - {name: tls, mountPath: /etc/usher/tls, readOnly: true}
            - {name: policy, mountPath: /etc/usher/policy, readOnly: true}
      volumes:
        - name: tls
          secret:
            secretName: usher-issued-tls
        - name: policy
          configMap:
            name: usher-policy
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: usher
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
rules:
  - {apiGroups: ["admissionregistration.k8s.io"], resources: [validatingadmissionpolicies, validatingadmissionpolicybindings], verbs: [get, list, watch]}
  - {apiGroups: ["apiextensions.k8s.io"], resources: [customresourcedefinitions], verbs: [get, list, watch]}
  - {apiGroups: ["cloud.google.com"], resources: [computeclasses], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [namespaces, nodes, persistentvolumes], verbs: [get, list, watch]}
  - {apiGroups: ["karpenter.sh"], resources: [nodepools], verbs: [get, list, watch]}
  - {apiGroups: ["kueue.x-k8s.io"], resources: [admissionchecks, clusterqueues, cohorts, provisioningrequestconfigs, resourceflavors, topologies, workloadpriorityclasses], verbs: [get, list, watch]}
  - {apiGroups: ["node.k8s.io"], resources: [runtimeclasses], verbs: [get, list, watch]}
  - {apiGroups: ["resource.k8s.io"], resources: [deviceclasses, resourceslices], verbs: [get, list, watch]}
  - {apiGroups: ["scheduling.k8s.io"], resources: [priorityclasses], verbs: [get, list, watch]}
  - {apiGroups: ["scheduling.run.ai"], resources: [queues], verbs: [get, list, watch]}
  - {apiGroups: ["scheduling.volcano.sh"], resources: [queues], verbs: [get, list, watch]}
  - {apiGroups: ["serving.kserve.io"], resources: [clusterservingruntimes], verbs: [get, list, watch]}
  - {apiGroups: ["storage.k8s.io"], resources: [storageclasses], verbs: [get, list, watch]}
  - {apiGroups: ["trainer.kubeflow.org"], resources: [clustertrainingruntimes], verbs: [get, list, watch]}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kueue-manager-config, yunikorn-configs, yunikorn-defaults, cluster-autoscaler-status]
    verbs: [get, list, watch]
  - {apiGroups: ["apps"], resources: [daemonsets], verbs: [get, list, watch]}
  - {apiGroups: ["cluster.x-k8s.io"], resources: [machinedeployments, machinepools, machinesets], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [limitranges, persistentvolumeclaims, resourcequotas, serviceaccounts], verbs: [get, list, watch]}
  - {apiGroups: ["kueue.x-k8s.io"], resources: [localqueues], verbs: [get, list, watch]}
  - {apiGroups: ["resource.k8s.io"], resources: [resourceclaims, resourceclaimtemplates], verbs: [get, list, watch]}
  - {apiGroups: ["scheduling.volcano.sh"], resources: [podgroups], verbs: [get, list, watch]}
  - {apiGroups: ["scheduling.x-k8s.io"], resources: [podgroups], verbs: [get, list, watch]}
  - {apiGroups: ["serving.kserve.io"], resources: [servingruntimes], verbs: [get, list, watch]}
  - {apiGroups: ["trainer.kubeflow.org"], resources: [trainingruntimes], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: usher
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: usher}
subjects:
  - {kind: ServiceAccount, name: usher, namespace: "usher"}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: usher
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  maxUnavailable: 1
  # A broken usher must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: "usher"
      app.kubernetes.io/instance: "usher"
---
apiVersion: v1
kind: Service
metadata:
  name: usher
  namespace: "usher"
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
spec:
  selector:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: admin, port: 8080, targetPort: admin}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: 00-usher
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
  annotations:
    cert-manager.io/inject-ca-from: usher/usher
webhooks:
  - name: mutate.usher.internal
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    timeoutSeconds: 3
    clientConfig:
      service:
        name: usher
        namespace: "usher"
        port: 443
        path: /mutate
    rules:
      - apiGroups: ["apps"]
        apiVersions: ["*"]
        resources: ["daemonsets","deployments","replicasets","statefulsets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["apps.nvidia.com"]
        apiVersions: ["*"]
        resources: ["nimservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["argoproj.io"]
        apiVersions: ["*"]
        resources: ["cronworkflows","rollouts","workflows","workflowtemplates"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["batch"]
        apiVersions: ["*"]
        resources: ["cronjobs","jobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["batch.volcano.sh"]
        apiVersions: ["*"]
        resources: ["cronjobs","jobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [""]
        apiVersions: ["*"]
        resources: ["pods"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["grove.io"]
        apiVersions: ["*"]
        resources: ["podcliquesets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["jobset.x-k8s.io"]
        apiVersions: ["*"]
        resources: ["jobsets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["keda.sh"]
        apiVersions: ["*"]
        resources: ["scaledjobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["kubeflow.org"]
        apiVersions: ["*"]
        resources: ["experiments","jaxjobs","mpijobs","notebooks","paddlejobs","pytorchjobs","tfjobs","xgboostjobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["leaderworkerset.x-k8s.io"]
        apiVersions: ["*"]
        resources: ["leaderworkersets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["orchestration.aibrix.ai"]
        apiVersions: ["*"]
        resources: ["rayclusterfleets","stormservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["ray.io"]
        apiVersions: ["*"]
        resources: ["rayclusters","raycronjobs","rayjobs","rayservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["scheduling.volcano.sh"]
        apiVersions: ["*"]
        resources: ["podgroups"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["scheduling.x-k8s.io"]
        apiVersions: ["*"]
        resources: ["podgroups"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["serving.kserve.io"]
        apiVersions: ["*"]
        resources: ["inferenceservices","llminferenceservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["sparkoperator.k8s.io"]
        apiVersions: ["*"]
        resources: ["scheduledsparkapplications","sparkapplications"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["tekton.dev"]
        apiVersions: ["*"]
        resources: ["pipelineruns","pipelines","taskruns","tasks"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["trainer.kubeflow.org"]
        apiVersions: ["*"]
        resources: ["trainjobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["workload.codeflare.dev"]
        apiVersions: ["*"]
        resources: ["appwrappers"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - usher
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
    matchConditions:
      - name: not-being-deleted
        expression: "request.operation != 'UPDATE' || !has(object.metadata) || !has(object.metadata.deletionTimestamp)"
      - name: not-from-a-node
        expression: "!has(request.userInfo.groups) || !('system:nodes' in request.userInfo.groups)"
      - name: not-an-update-by-kueue
        expression: >-
          request.operation != 'UPDATE' || !has(request.userInfo.username) ||
          request.userInfo.username != 'system:serviceaccount:kueue-system:kueue-controller-manager'
      - name: not-in-a-managed-namespace
        expression: '!has(request.namespace) || !["openshift-"].exists(prefix, request.namespace.startsWith(prefix))'
      - name: not-from-a-built-in-controller
        expression: >-
          !has(request.userInfo.username) || !(request.userInfo.username in [
          'system:serviceaccount:kube-system:cronjob-controller',
          'system:serviceaccount:kube-system:daemon-set-controller',
          'system:serviceaccount:kube-system:deployment-controller',
          'system:serviceaccount:kube-system:job-controller',
          'system:serviceaccount:kube-system:replicaset-controller',
          'system:serviceaccount:kube-system:statefulset-controller'])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: usher
  labels:
    app.kubernetes.io/name: "usher"
    app.kubernetes.io/instance: "usher"
    app.kubernetes.io/version: "0.3.0"
  annotations:
    cert-manager.io/inject-ca-from: usher/usher
webhooks:
  - name: validate.usher.internal
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    timeoutSeconds: 3
    clientConfig:
      service:
        name: usher
        namespace: "usher"
        port: 443
        path: /validate
    rules:
      - apiGroups: ["apps"]
        apiVersions: ["*"]
        resources: ["daemonsets","deployments","replicasets","statefulsets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["apps.nvidia.com"]
        apiVersions: ["*"]
        resources: ["nimservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["argoproj.io"]
        apiVersions: ["*"]
        resources: ["cronworkflows","rollouts","workflows","workflowtemplates"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["batch"]
        apiVersions: ["*"]
        resources: ["cronjobs","jobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["batch.volcano.sh"]
        apiVersions: ["*"]
        resources: ["cronjobs","jobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [""]
        apiVersions: ["*"]
        resources: ["pods"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["grove.io"]
        apiVersions: ["*"]
        resources: ["podcliquesets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["jobset.x-k8s.io"]
        apiVersions: ["*"]
        resources: ["jobsets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["keda.sh"]
        apiVersions: ["*"]
        resources: ["scaledjobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["kubeflow.org"]
        apiVersions: ["*"]
        resources: ["experiments","jaxjobs","mpijobs","notebooks","paddlejobs","pytorchjobs","tfjobs","xgboostjobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["leaderworkerset.x-k8s.io"]
        apiVersions: ["*"]
        resources: ["leaderworkersets"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["orchestration.aibrix.ai"]
        apiVersions: ["*"]
        resources: ["rayclusterfleets","stormservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["ray.io"]
        apiVersions: ["*"]
        resources: ["rayclusters","raycronjobs","rayjobs","rayservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["scheduling.volcano.sh"]
        apiVersions: ["*"]
        resources: ["podgroups"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["scheduling.x-k8s.io"]
        apiVersions: ["*"]
        resources: ["podgroups"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["serving.kserve.io"]
        apiVersions: ["*"]
        resources: ["inferenceservices","llminferenceservices"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["sparkoperator.k8s.io"]
        apiVersions: ["*"]
        resources: ["scheduledsparkapplications","sparkapplications"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["tekton.dev"]
        apiVersions: ["*"]
        resources: ["pipelineruns","pipelines","taskruns","tasks"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["trainer.kubeflow.org"]
        apiVersions: ["*"]
        resources: ["trainjobs"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: ["workload.codeflare.dev"]
        apiVersions: ["*"]
        resources: ["appwrappers"]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - usher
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
    matchConditions:
      - name: not-being-deleted
        expression: "request.operation != 'UPDATE' || !has(object.metadata) || !has(object.metadata.deletionTimestamp)"
      - name: not-from-a-node
        expression: "!has(request.userInfo.groups) || !('system:nodes' in request.userInfo.groups)"
      - name: not-an-update-by-kueue
        expression: >-
          request.operation != 'UPDATE' || !has(request.userInfo.username) ||
          request.userInfo.username != 'system:serviceaccount:kueue-system:kueue-controller-manager'
      - name: not-in-a-managed-namespace
        expression: '!has(request.namespace) || !["openshift-"].exists(prefix, request.namespace.startsWith(prefix))'
      - name: not-from-a-built-in-controller
        expression: >-
          !has(request.userInfo.username) || !(request.userInfo.username in [
          'system:serviceaccount:kube-system:cronjob-controller',
          'system:serviceaccount:kube-system:daemon-set-controller',
          'system:serviceaccount:kube-system:deployment-controller',
          'system:serviceaccount:kube-system:job-controller',
          'system:serviceaccount:kube-system:replicaset-controller',
          'system:serviceaccount:kube-system:statefulset-controller'])
  # Refuses a policy that usher cannot load. An administrator must be able to correct one while usher is down.
  - name: policy.validate.usher.internal
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    timeoutSeconds: 3
    clientConfig:
      service:
        name: usher
        namespace: "usher"
        port: 443
        path: /validate
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE], scope: Namespaced}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: "usher"
    matchConditions:
      - name: is-the-policy
        expression: has(request.name) && request.name == 'usher-policy'
  # It only ever warns, and an administrator must be able to change a queue while usher is down.
  - name: config.validate.usher.internal
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    timeoutSeconds: 3
    clientConfig:
      service:
        name: usher
        namespace: "usher"
        port: 443
        path: /validate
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
        expression: "!has(request.userInfo.username) || request.userInfo.username != 'system:serviceaccount:kueue-system:kueue-controller-manager'"

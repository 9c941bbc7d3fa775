# PolicyReports, with the fields that usher writes and the values that the real CRDs allow in them.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: policyreports.wgpolicyk8s.io}
    spec:
      group: wgpolicyk8s.io
      names: {kind: PolicyReport, plural: policyreports}
      scope: Namespaced
      versions: &versions
        - name: v1alpha2
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                summary:
                  type: object
                  properties: {pass: &count {type: integer}, fail: *count, warn: *count, error: *count, skip: *count}
                results:
                  type: array
                  items:
                    type: object
                    required: [policy]
                    properties:
                      policy: &text {type: string}
                      source: *text
                      rule: *text
                      category: *text
                      message: *text
                      result: {type: string, enum: [pass, fail, warn, error, skip]}
                      severity: {type: string, enum: [critical, high, medium, low, info]}
                      scored: {type: boolean}
                      properties: {type: object, additionalProperties: *text}
                      timestamp: {type: object, required: [seconds, nanos], properties: {seconds: *count, nanos: *count}}
                      resources:
                        type: array
                        items:
                          type: object
                          properties: {apiVersion: *text, kind: *text, namespace: *text, name: *text, uid: *text}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: clusterpolicyreports.wgpolicyk8s.io}
    spec:
      group: wgpolicyk8s.io
      names: {kind: ClusterPolicyReport, plural: clusterpolicyreports}
      scope: Cluster
      versions: *versions

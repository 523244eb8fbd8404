# A scalable kind that no plugin knows, with its count off the usual path. No controller runs for it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.testbed.example
spec:
  group: testbed.example
  scope: Namespaced
  names: {kind: Pool, plural: pools, singular: pool}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.workers.count
        statusReplicasPath: .status.workers
        labelSelectorPath: .status.selector
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              workers:
                type: object
                properties:
                  count:
                    type: integer
                    maximum: 20
                    x-kubernetes-validations: [{rule: self != 13, message: must not be 13}]
          status:
            type: object
            properties:
              workers: {type: integer}
              selector: {type: string}

# A reduced KEDA ScaledObject: the fields that the plugin reads or writes. Any other field is kept as it is.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scaledobjects.keda.sh
spec:
  group: keda.sh
  scope: Namespaced
  names: {kind: ScaledObject, plural: scaledobjects, singular: scaledobject, shortNames: [so]}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [scaleTargetRef, triggers]
            x-kubernetes-preserve-unknown-fields: true
            properties:
              scaleTargetRef:
                type: object
                required: [name]
                properties:
                  apiVersion: {type: string}
                  kind: {type: string}
                  name: {type: string}
              minReplicaCount: {type: integer, format: int32, minimum: 0}
              maxReplicaCount: {type: integer, format: int32, minimum: 1}
              idleReplicaCount: {type: integer, format: int32, minimum: 0}
              triggers:
                type: array
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true

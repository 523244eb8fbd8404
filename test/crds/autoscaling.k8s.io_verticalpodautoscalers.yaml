# A reduced VerticalPodAutoscaler: the fields that the plugin reads. Any other field is kept as it is.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: verticalpodautoscalers.autoscaling.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, for tests only
spec:
  group: autoscaling.k8s.io
  scope: Namespaced
  names: {kind: VerticalPodAutoscaler, plural: verticalpodautoscalers, singular: verticalpodautoscaler, shortNames: [vpa]}
  versions:
  - name: v1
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
            required: [targetRef]
            x-kubernetes-preserve-unknown-fields: true
            properties:
              targetRef:
                type: object
                required: [kind, name]
                properties:
                  apiVersion: {type: string}
                  kind: {type: string}
                  name: {type: string}
              updatePolicy:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  updateMode: {type: string, enum: ["Off", Initial, Recreate, InPlaceOrRecreate, InPlace, Auto]}
                  minReplicas: {type: integer, format: int32}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true

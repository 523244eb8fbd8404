# This is a reduction, not the upstream CRD: written for tests from the API of ai-dynamo/dynamo.
# There is no conversion webhook, so read an object in the version it was written in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dynamographdeployments.nvidia.com
spec:
  group: nvidia.com
  scope: Namespaced
  names:
    kind: DynamoGraphDeployment
    plural: dynamographdeployments
    singular: dynamographdeployment
    shortNames: [dgd]
  versions:
  - name: v1alpha1
    served: true
    storage: false
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              services:
                type: object
                maxProperties: 25
                additionalProperties:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    componentType: {type: string}
                    replicas: {type: integer, format: int32, minimum: 0}
                    scalingAdapter:
                      type: object
                      properties:
                        enabled: {type: boolean, default: false}
                    multinode:
                      type: object
                      properties:
                        nodeCount: {type: integer, format: int32, minimum: 2, default: 2}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
  - name: v1beta1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              components:
                type: array
                maxItems: 25
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [name]
                  x-kubernetes-validations:
                  - rule: "!has(self.minAvailable) || (has(self.replicas) ? self.replicas == 0 || self.replicas >= self.minAvailable : self.minAvailable == 1)"
                    message: replicas must be 0 or at least minAvailable
                  - rule: "has(oldSelf.minAvailable) ? has(self.minAvailable) && oldSelf.minAvailable == self.minAvailable : true"
                    message: minAvailable cannot change
                  properties:
                    name: {type: string, minLength: 1, maxLength: 63}
                    type: {type: string}
                    replicas: {type: integer, format: int32, minimum: 0}
                    minAvailable: {type: integer, format: int32, minimum: 1}
                    scalingAdapter: {type: object}
                    multinode:
                      type: object
                      properties:
                        nodeCount: {type: integer, format: int32, minimum: 2, default: 2}
                    roles:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        required: [name]
                        properties:
                          name: {type: string}
                          replicas: {type: integer, format: int32, minimum: 1}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true

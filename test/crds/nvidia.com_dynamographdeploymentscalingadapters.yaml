# This is a reduction, not the upstream CRD: written for tests from the API of ai-dynamo/dynamo.
# There is no conversion webhook, so read an object in the version it was written in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dynamographdeploymentscalingadapters.nvidia.com
spec:
  group: nvidia.com
  scope: Namespaced
  names:
    kind: DynamoGraphDeploymentScalingAdapter
    plural: dynamographdeploymentscalingadapters
    singular: dynamographdeploymentscalingadapter
    shortNames: [dgdsa]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [dgdRef, replicas]
            properties:
              replicas: {type: integer, format: int32, minimum: 0}
              dgdRef:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                required: [name, serviceName]
                properties:
                  name: {type: string, minLength: 1}
                  serviceName: {type: string, minLength: 1}
          status:
            type: object
            properties:
              replicas: {type: integer, format: int32}
              selector: {type: string}
              lastScaleTime: {type: string, format: date-time}
  - name: v1beta1
    served: true
    storage: false
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [dgdRef, replicas]
            properties:
              replicas: {type: integer, format: int32, minimum: 0}
              dgdRef:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                required: [name, componentName]
                properties:
                  name: {type: string, minLength: 1}
                  componentName: {type: string, minLength: 1}
          status:
            type: object
            properties:
              replicas: {type: integer, format: int32}
              selector: {type: string}
              lastScaleTime: {type: string, format: date-time}

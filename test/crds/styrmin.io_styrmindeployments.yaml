# This is a reduction, not the upstream CRD: written for tests from the API of opsmill/styrmin.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: styrmindeployments.styrmin.io
spec:
  group: styrmin.io
  scope: Namespaced
  names:
    kind: StyrminDeployment
    plural: styrmindeployments
    singular: styrmindeployment
    shortNames: [sd]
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
            x-kubernetes-preserve-unknown-fields: true
            required: [deploymentId, releaseReference, appName, appVersion, helm, context]
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true

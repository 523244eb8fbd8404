# This is a reduction, not the upstream CRD: written for tests from the API of ewhauser/celld-operator.
# It keeps the rules on count, placement and sizing; the messages are not upstream's.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: celldfleets.celld.eric.dev
spec:
  group: celld.eric.dev
  scope: Namespaced
  names:
    kind: CelldFleet
    plural: celldfleets
    singular: celldfleet
    shortNames: [cf]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.labelSelector}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            required: [profile, serviceAccountName, storage, placement]
            x-kubernetes-validations:
            - rule: self.placement.azCount <= self.replicas
              message: replicas is below placement.azCount
            - rule: size(self.placement.zones) == self.placement.azCount
              message: placement.azCount differs from the number of zones
            - rule: self.placement.zones.all(zone, zone.matches('[a-z]$') && zone.substring(0, size(zone) - 1) == self.storage.region)
              message: each zone must be storage.region plus one letter
            - rule: "has(self.capacity) ? self.placement.azCount <= self.capacity.minReplicas : true"
              message: capacity.minReplicas is below placement.azCount
            - rule: has(self.storage.storageClassName) == (self.profile == 'PersistentFleet')
              message: storage.storageClassName goes with the PersistentFleet profile, and only with it
            - rule: self.profile == 'Bucket' || self.bucketWorkload == 'Deployment'
              message: only the Bucket profile can be Ordered
            - rule: oldSelf.placement == self.placement && oldSelf.storage == self.storage && oldSelf.profile == self.profile && oldSelf.bucketWorkload == self.bucketWorkload && oldSelf.serviceAccountName == self.serviceAccountName
              message: placement, storage, profile, bucketWorkload and serviceAccountName cannot change
            properties:
              replicas: {type: integer, format: int32, minimum: 1, maximum: 100, default: 3}
              profile: {type: string, enum: [Bucket, PersistentFleet]}
              bucketWorkload: {type: string, enum: [Deployment, Ordered], default: Deployment}
              serviceAccountName: {type: string, minLength: 1, maxLength: 253}
              runtimeImage: {type: string}
              maintenance:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  paused: {type: boolean}
              storage:
                type: object
                required: [bucket, region]
                properties:
                  bucket: {type: string, minLength: 3, maxLength: 63}
                  region: {type: string, maxLength: 32}
                  storageClassName: {type: string, minLength: 1, maxLength: 253}
                  sizeGiB: {type: integer, format: int32, minimum: 1, maximum: 16384, default: 10}
              placement:
                type: object
                required: [azCount, zones]
                properties:
                  azCount: {type: integer, format: int32, minimum: 1, maximum: 6}
                  mode: {type: string, enum: [Strict, Relaxed], default: Strict}
                  zones:
                    type: array
                    minItems: 1
                    maxItems: 6
                    x-kubernetes-list-type: set
                    items: {type: string, minLength: 1, maxLength: 33}
              capacity:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-validations:
                - rule: self.maxReplicas >= self.minReplicas
                  message: maxReplicas is below minReplicas
                properties:
                  mode: {type: string, enum: [Shadow, ScaleOut, Automatic, External], default: Shadow}
                  minReplicas: {type: integer, format: int32, minimum: 1, maximum: 100, default: 3}
                  maxReplicas: {type: integer, format: int32, minimum: 1, maximum: 100, default: 10}
              execution:
                type: object
                x-kubernetes-validations:
                - rule: "has(self.cpuRequest) && has(self.cpuLimit) ? !quantity(self.cpuLimit).isLessThan(quantity(self.cpuRequest)) : true"
                  message: cpuLimit is below cpuRequest
                - rule: "has(self.memoryRequest) && has(self.memoryLimit) ? !quantity(self.memoryLimit).isLessThan(quantity(self.memoryRequest)) : true"
                  message: memoryLimit is below memoryRequest
                properties:
                  cpuRequest: {type: string, maxLength: 32}
                  cpuLimit: {type: string, maxLength: 32}
                  memoryRequest: {type: string, maxLength: 32}
                  memoryLimit: {type: string, maxLength: 32}
                  maxResidentCells: {type: integer, format: int32, minimum: 1, maximum: 1000000}
                  idleEvictSeconds: {type: integer, format: int32, minimum: 1, maximum: 86400}
              lifecycle:
                type: object
                x-kubernetes-validations:
                - rule: "(has(self.terminationGraceSeconds) ? self.terminationGraceSeconds : 30) >= (has(self.shutdownSeconds) ? self.shutdownSeconds : 20) + 5"
                  message: the termination grace must be 5 seconds or more beyond the shutdown time
                properties:
                  shutdownSeconds: {type: integer, format: int32, minimum: 1, maximum: 3600}
                  terminationGraceSeconds: {type: integer, format: int32, minimum: 6, maximum: 3605}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              replicas: {type: integer, format: int32}
              labelSelector: {type: string}

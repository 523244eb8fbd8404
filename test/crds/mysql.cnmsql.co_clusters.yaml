# A reduction of cnmsql's Cluster: its names, subresources and the fields that bear on the count.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.mysql.cnmsql.co
spec:
  group: mysql.cnmsql.co
  scope: Namespaced
  names:
    kind: Cluster
    plural: clusters
    singular: cluster
    shortNames: [mysql, mysqlcluster]
    categories: [all]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.instances
        statusReplicasPath: .status.instances
        labelSelectorPath: .status.labelSelector
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            required: [storage]
            properties:
              instances: {type: integer, minimum: 1, default: 1}
              minSyncReplicas: {type: integer, minimum: 0}
              maxSyncReplicas: {type: integer, minimum: 0}
              enablePDB: {type: boolean, default: true}
              enableSwitchoverOnDrain: {type: boolean, default: true}
              storage: {type: object, x-kubernetes-preserve-unknown-fields: true}
              replication:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  mode: {type: string, enum: [async, groupReplication], default: async}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              instances: {type: integer}
              labelSelector: {type: string}

# The roles for kubectl styrmin. docs/permissions.md explains them, and the tests use this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: styrmin-read
  labels: {kubectl-styrmin/part-of-full: "true"}
rules:
- apiGroups: [apps]
  resources: [deployments, statefulsets, replicasets, controllerrevisions]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [replicationcontrollers, pods, events, resourcequotas, limitranges, persistentvolumeclaims, serviceaccounts]
  verbs: [get, list, watch]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [get, list, watch]
- apiGroups: [batch]
  resources: [cronjobs]
  verbs: [get, list, watch]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch]
# The ledger, Argo CD's settings, and the cluster autoscaler's status.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [styrmin-ledger-0, styrmin-ledger-1, styrmin-ledger-2, styrmin-ledger-3, styrmin-ledger-4,
    styrmin-ledger-5, styrmin-ledger-6, styrmin-ledger-7, styrmin-drivers, argocd-cm, cluster-autoscaler-status]
  verbs: [get, watch]
# Systems that may be installed. Add your own scalable kinds here.
- apiGroups: [autoscaling.k8s.io, keda.sh, argoproj.io, kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io,
    mysql.cnmsql.co, postgresql.cnpg.io, nvidia.com, celld.eric.dev]
  resources: [verticalpodautoscalers, scaledobjects, applications, applicationsets, kustomizations, helmreleases, clusters,
    dynamographdeployments, dynamographdeploymentscalingadapters, dynamocomponentdeployments, celldfleets]
  verbs: [get, list, watch]
# The kinds that have a profile, and those of tools that write counts.
- apiGroups: [acid.zalan.do, apm.k8s.elastic.co, apps.kruise.io, apps.openshift.io, argoproj.io, cluster.x-k8s.io,
    config.openshift.io, controlplane.cluster.x-k8s.io, elasticsearch.k8s.elastic.co, flagger.app, fleet.cattle.io,
    grafana.integreatly.org, helm.cattle.io, k8s.mariadb.com, kafka.strimzi.io, kibana.k8s.elastic.co, kube-green.com,
    leaderworkerset.x-k8s.io, logstash.k8s.elastic.co, monitoring.coreos.com, opentelemetry.io,
    postgres-operator.crunchydata.com, postgresql.cnpg.io, psmdb.percona.com, pxc.percona.com, rabbitmq.com, ray.io,
    redis.redis.opstreelabs.in, serving.knative.dev, serving.kserve.io]
  resources: [alertmanagers, apmservers, bundledeployments, canaries, clonesets, clusters, clusterversions, deploymentconfigs,
    elasticsearches, grafanas, helmcharts, inferenceservices, kafkabridges, kafkaconnectors, kafkaconnects, kafkamirrormaker2s,
    kafkanodepools, kafkas, kibanas, kubeadmcontrolplanes, leaderworkersets, logstashes, machinedeployments, machinepools,
    machinesets, mariadbs, maxscales, opentelemetrycollectors, perconaservermongodbs, perconaxtradbclusters, poolers,
    postgresclusters, postgresqls, prometheusagents, prometheuses, rabbitmqclusters, rayclusters, rayjobs, rayservices,
    redisclusters, redisreplications, redissentinels, revisions, rollouts, services, sleepinfos, thanosrulers]
  verbs: [get, list, watch]
# A StyrminDeployment holds secrets in clear text. Drop this rule for readers who must not see them.
- apiGroups: [styrmin.io]
  resources: [styrmindeployments]
  verbs: [get, list, watch]
# Cluster-scoped, so these count only in a ClusterRoleBinding.
- apiGroups: ["", storage.k8s.io, node.k8s.io, scheduling.k8s.io]
  resources: [nodes, namespaces, persistentvolumes, storageclasses, runtimeclasses, priorityclasses]
  verbs: [get, list, watch]
- apiGroups: [karpenter.sh, resource.k8s.io, admissionregistration.k8s.io]
  resources: [nodepools, deviceclasses, resourceslices, resourceclaims, resourceclaimtemplates,
    validatingadmissionpolicies, validatingwebhookconfigurations]
  verbs: [get, list, watch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: styrmin-scale
  labels: {kubectl-styrmin/part-of-full: "true"}
rules:
- apiGroups: [apps, ""]
  resources: [deployments, statefulsets, replicasets, replicationcontrollers]
  verbs: [get]
- apiGroups: [apps, ""]
  resources: [deployments/scale, statefulsets/scale, replicasets/scale, replicationcontrollers/scale]
  verbs: [get, patch]
# An Event on the workload for each write. Without this rule there is none, and nothing else changes.
- apiGroups: [""]
  resources: [events]
  verbs: [create]
---
# What styrmin-full has beyond the other two.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: styrmin-full-writes
  labels: {kubectl-styrmin/part-of-full: "true"}
rules:
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [styrmin-ledger-0, styrmin-ledger-1, styrmin-ledger-2, styrmin-ledger-3, styrmin-ledger-4,
    styrmin-ledger-5, styrmin-ledger-6, styrmin-ledger-7, styrmin-drivers]
  verbs: [patch]
# RBAC cannot limit create to names. Without this rule, create the ledger's ConfigMaps beforehand.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create]
# Hands a count back to a tool that applies server-side. This right covers the whole workload: drop it where that is too much.
- apiGroups: [apps, ""]
  resources: [deployments, statefulsets, replicasets, replicationcontrollers]
  verbs: [patch]
# --cronjobs. This right covers the whole CronJob.
- apiGroups: [batch]
  resources: [cronjobs]
  verbs: [patch]
# Floors, pins and pauses.
- apiGroups: [autoscaling, keda.sh]
  resources: [horizontalpodautoscalers, scaledobjects]
  verbs: [patch]
- apiGroups: [mysql.cnmsql.co, postgresql.cnpg.io, nvidia.com, celld.eric.dev]
  resources: [clusters/scale, dynamographdeploymentscalingadapters/scale, celldfleets/scale]
  verbs: [get, patch]
# The server dry run that asks a parent's webhook, and a Dynamo component that has no adapter.
- apiGroups: [mysql.cnmsql.co, postgresql.cnpg.io, nvidia.com, celld.eric.dev]
  resources: [clusters, dynamographdeployments, dynamographdeploymentscalingadapters, celldfleets]
  verbs: [patch]
# The kinds that have a profile, but for those that count machines. A count with no scale subresource needs the second
# rule, which covers the whole object: keep only the kinds that you run.
- apiGroups: &profiled [acid.zalan.do, apm.k8s.elastic.co, apps.kruise.io, apps.openshift.io, argoproj.io,
    elasticsearch.k8s.elastic.co, grafana.integreatly.org, k8s.mariadb.com, kafka.strimzi.io, kibana.k8s.elastic.co,
    leaderworkerset.x-k8s.io, logstash.k8s.elastic.co, monitoring.coreos.com, opentelemetry.io,
    postgres-operator.crunchydata.com, postgresql.cnpg.io, psmdb.percona.com, pxc.percona.com, rabbitmq.com, ray.io,
    redis.redis.opstreelabs.in]
  resources: [alertmanagers/scale, apmservers/scale, clonesets/scale, clusters/scale, deploymentconfigs/scale, grafanas/scale,
    kafkabridges/scale, kafkaconnectors/scale, kafkaconnects/scale, kafkamirrormaker2s/scale, kafkanodepools/scale,
    kibanas/scale, leaderworkersets/scale, logstashes/scale, mariadbs/scale, maxscales/scale, opentelemetrycollectors/scale,
    perconaxtradbclusters/scale, poolers/scale, prometheusagents/scale, prometheuses/scale, rollouts/scale]
  verbs: [get, patch]
- apiGroups: *profiled
  resources: [alertmanagers, apmservers, clonesets, clusters, deploymentconfigs, elasticsearches, grafanas, kafkabridges,
    kafkaconnectors, kafkaconnects, kafkamirrormaker2s, kafkanodepools, kibanas, leaderworkersets, logstashes, mariadbs,
    maxscales, opentelemetrycollectors, perconaservermongodbs, perconaxtradbclusters, poolers, postgresclusters, postgresqls,
    prometheusagents, prometheuses, rabbitmqclusters, rayclusters, redisclusters, redisreplications, redissentinels, rollouts,
    thanosrulers]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: styrmin-full
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {kubectl-styrmin/part-of-full: "true"}
---
# The writes of a scheduled stop and start of built-in workloads. Bind it beside styrmin-read: see docs/parking.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: styrmin-park
rules:
- apiGroups: [apps, ""]
  resources: [deployments/scale, statefulsets/scale, replicasets/scale, replicationcontrollers/scale]
  verbs: [get, patch]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [styrmin-ledger-0, styrmin-ledger-1, styrmin-ledger-2, styrmin-ledger-3, styrmin-ledger-4,
    styrmin-ledger-5, styrmin-ledger-6, styrmin-ledger-7]
  verbs: [patch]
- apiGroups: ["", events.k8s.io]
  resources: [configmaps, events]
  verbs: [create]
# Suspends CronJobs, pauses KEDA, and hands a count back to a tool that applies server-side.
- apiGroups: [batch, keda.sh, apps]
  resources: [cronjobs, scaledobjects, deployments, statefulsets]
  verbs: [patch]
---
# For --hold under Argo CD and Flux, beside styrmin-full. Whoever may patch these objects decides what the tools deploy,
# with the tools' own rights. Bind it with a RoleBinding in their namespace, and add resourceNames where you can.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: styrmin-gitops
rules:
- apiGroups: [argoproj.io, kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io]
  resources: [applications, applicationsets, kustomizations, helmreleases]
  verbs: [get, list, watch, patch]

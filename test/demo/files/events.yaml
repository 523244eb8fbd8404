apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: events}
spec:
  replicas: 3

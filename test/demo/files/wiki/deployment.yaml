apiVersion: styrmin/v1
kind: Deployment
metadata: {name: wiki}
spec:
  driver: wiki
  version: 2.1.0
  environment: demo

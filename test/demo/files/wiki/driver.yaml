apiVersion: styrmin.io/v1
kind: ApplicationDriver
metadata: {name: wiki}
spec:
  version: "1"
  supported_versions: ">=2,<3"
  info: {}
  helm:
    main: {location: "oci://registry.example/charts/wiki", version: 1.0.0}
  components:
    pages:
      replicas: 2
      identifier:
        label: {app: wiki-pages}
    db:
      singleton: true
      identifier:
        label: {app: wiki-db}

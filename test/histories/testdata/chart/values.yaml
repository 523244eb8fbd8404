# Each app takes replicas, and min and max for an HPA. Set them with --set-string, so that a count of 0 is rendered.
app: {api: {}, web: {}}
# A Deployment that is paused from the start gets no pods.
paused: "true"

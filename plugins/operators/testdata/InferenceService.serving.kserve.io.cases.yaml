objects:
- apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  metadata: {name: llm}
  spec: {}
runs:
- {kind: Deployment, name: llm-predictor, replicas: 2, labels: {component: predictor}}
cases:
- {name: its Deployment is left to an autoscaler, target: Deployment/llm-predictor, request: {count: 3}, quiet: true, verdict: HOLDS}
- name: with no autoscaler it sets the count
  target: Deployment/llm-predictor
  runs: [{kind: Deployment, name: llm-predictor, replicas: 2, annotations: {serving.kserve.io/autoscalerClass: none}}]
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:error"]
  says: ['{"spec":{"predictor":{"minReplicas":3}}}']
- name: a pin on its HPA
  target: Deployment/llm-predictor
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler, ownerReferences: [{apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, name: llm, uid: uid-inferenceservice-llm, controller: true}]}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: llm-predictor}, minReplicas: 1, maxReplicas: 5}}]
  request: {count: 3, hold: pin}
  raises: ["AUTOSCALER_OWNED:error"]
  verdict: REVERTS
  writes: []
- name: a pin on the HPA of an unknown operator
  target: Deployment/llm-predictor
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler, ownerReferences: [{apiVersion: example.com/v1, kind: Tuner, name: auto, uid: uid-tuner-auto, controller: true}]}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: llm-predictor}, minReplicas: 1, maxReplicas: 5}}]
  request: {count: 3, hold: pin}
  raises: ["AUTOSCALER_OWNED:warning"]
  verdict: UNKNOWN
  says: ['tuner.example/auto']
- name: a pin on an HPA with no owner
  target: Deployment/llm-predictor
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: llm-predictor}, minReplicas: 1, maxReplicas: 5}}]
  request: {count: 3, hold: pin}
  misses: [AUTOSCALER_OWNED]
  verdict: HOLDS

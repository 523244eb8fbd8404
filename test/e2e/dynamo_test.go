package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/standin"
)

const (
	dynamoDecodePods = "nvidia.com/dynamo-component=decode"
	dynamoGraph      = `apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata: {name: chat}
spec:
  components:
  - {name: frontend, type: frontend}
  - name: decode
    type: worker
    replicas: 2
    minAvailable: 2
    scalingAdapter: {}
    multinode:
      nodeCount: 3
    roles:
    - {name: leader, replicas: 1}
    - {name: worker}
`
)

func startDynamo(h *harness.H) {
	startStandIn(h, standin.Dynamo)
	h.Apply(dynamoGraph)
	h.WaitField("dgd/chat", ".status.components.decode.availableReplicas", "2")
	h.WaitField("dgd/chat", ".status.components.frontend.readyReplicas", "1")
}

func TestDynamoScalesComponents(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startDynamo(h)
		if rows := h.Styrmin("get -o json").Exits(0).List().Items; len(rows) != 2 {
			h.Errorf("want a row for each component, and none for the adapter or the Deployment: %+v", rows)
		}
		h.Styrmin("get dgd/chat").Exits(0).Contains("frontend", "decode").Lacks("unknown")
		h.Styrmin("explain dgd/chat --component decode").Exits(0).Contains("2 × 3 = 6 pods (2 leaders, 4 workers)", "omitted, default 2")

		h.Styrmin("scale dgd/chat --component decode --by=1").Exits(0).Contains("3 × 3 = 9 pods")
		h.WantReplicas("dgdsa/chat-decode", 3)
		h.Styrmin("scale dgd/chat --component frontend --replicas=2 -o json").Exits(0).Outcome(api.OutcomeScaled)
		h.WantReplicas("deploy/chat-frontend", 2)

		holdStandIn(h, "dgd/chat")
		shrink := h.StartStyrmin("scale dgdsa/chat-decode --replicas=2").WaitFor("ready 2/2 instances, 9/6 pods, 3 to remove")
		releaseStandIn(h, "dgd/chat")
		shrink.Wait().Exits(0)
		if left := h.Pods(dynamoDecodePods); len(left) != 6 {
			h.Errorf("done with %d pods", len(left))
		}

		h.Styrmin("scale dgd/chat --stop").Exits(0)
		h.WantReplicas("dgdsa/chat-decode", 0)
		h.Styrmin("scale dgd/chat --start").Exits(0)
		h.WantReplicas("dgdsa/chat-decode", 2)
		h.WantReplicas("deploy/chat-frontend", 2)
	})
}

func TestDynamoRefusals(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startDynamo(h)
		h.Styrmin("scale dgd/chat --component decode --replicas=1 -o json").Exits(2).HasFinding("DYNAMO_BELOW_MIN_AVAILABLE")
		h.Styrmin("scale dgdsa/chat-decode --replicas=1 -o json").Exits(2).HasFinding("DYNAMO_BELOW_MIN_AVAILABLE").LacksFinding("OWNED_BY_CONTROLLER")
		h.Styrmin("scale dgd/chat --component decode/worker --replicas=5").Exits(2).StderrContains("DYNAMO_ROLE_NOT_SCALABLE")
		h.Styrmin("scale dgd/chat --replicas=5").Exits(1).StderrContains("--component")
		h.WantReplicas("dgdsa/chat-decode", 2)

		refusal := h.Styrmin("scale deploy/chat-frontend --replicas=2 -o json").Exits(2).Finding("OWNED_BY_CONTROLLER")
		_, command, _ := strings.Cut(refusal.Remedy, ":  ")
		h.Shell(command).Exits(0)
		h.WantReplicas("deploy/chat-frontend", 2)

		h.Styrmin("scale dgd/chat --component decode --replicas=1 --allow=DYNAMO_BELOW_MIN_AVAILABLE").Exits(3).StderrContains("the graph keeps 2")
		h.Eventually("the adapter's event to be quoted", func() bool {
			return strings.Contains(h.Styrmin("explain dgd/chat --component decode").Stdout, "DYNAMO_ADAPTER_STUCK")
		})
	})
}

func TestDynamoManifests(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		check := func(old, replacement, flags string) *harness.Result {
			h.WriteFile("chat.yaml", strings.Replace(dynamoGraph, old, replacement, 1))
			return h.Styrmin("check -f chat.yaml " + flags)
		}
		check("{name: worker}", "{name: worker, replicas: 3}", "--live").Exits(2).Contains("DYNAMO_ROLE_REPLICAS")
		h.Apply(dynamoGraph)
		check("", "", "--live").Exits(0)
		check("nodeCount: 3", "nodeCount: 4", "").Exits(0)
		check("nodeCount: 3", "nodeCount: 4", "--live").Exits(2).Contains("DYNAMO_NODE_COUNT_IMMUTABLE", "chat.yaml:13")
		check("replicas: 2", "replicas: 3", "--live").Exits(2).Contains("DYNAMO_ADAPTER_OWNS_COUNT", "chat.yaml:9")
		check("replicas: 2", "replicas: 1", "").Exits(2).Contains("DYNAMO_BELOW_MIN_AVAILABLE", "chat.yaml:9")
		check("{name: worker}", "{name: worker, replicas: 3}", "").Exits(2).Contains("DYNAMO_ROLE_REPLICAS", "chat.yaml:16")
	})
}

func TestDynamoCountsWholeInstances(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.AddNode("", "8", "32Gi", func(node *corev1.Node) {
			node.Status.Capacity["nvidia.com/gpu"], node.Status.Allocatable["nvidia.com/gpu"] = resource.MustParse("8"), resource.MustParse("8")
		})
		startStandIn(h, standin.Dynamo)
		h.Apply(dynamoGraph + `    podTemplate:
      spec:
        nodeSelector: {` + harness.PoolKey + `: ` + h.Namespace + `}
        tolerations: [{operator: Exists}]
        containers: [{name: main, image: registry.k8s.io/pause:3.10, resources: {limits: {nvidia.com/gpu: 1}}}]
`)
		h.WaitField("dgd/chat", ".status.components.decode.availableReplicas", "2")
		h.Styrmin("scale dgd/chat --component decode --replicas=3 --wait=false -o json").Exits(0).HasFinding("INSUFFICIENT_CAPACITY", "nvidia.com/gpu")
		h.WaitPods(dynamoDecodePods, 1, "Unschedulable")
	}, harness.LocalOnly)
}

func TestDynamoSurvivesAnEditOfTheList(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(dynamoGraph)
		var once sync.Once
		server := beforeGraphWrite(h, func() {
			once.Do(func() {
				insert := `[{"op": "add", "path": "/spec/components/0", "value": {"name": "planner"}}]`
				graphs := h.Dynamic.Resource(schema.GroupVersionResource{Group: "nvidia.com", Version: "v1beta1", Resource: "dynamographdeployments"})
				if _, err := graphs.Namespace(h.Namespace).Patch(h.Context(), "chat", types.JSONPatchType, []byte(insert), metav1.PatchOptions{}); err != nil {
					h.Error(err)
				}
			})
		})
		h.WithServer(server).Styrmin("scale dgd/chat --component frontend --replicas=4 --wait=false").Exits(0)
		got := h.Kubectl("get dgd/chat -o", "jsonpath={range .spec.components[*]}{.name}={.replicas} {end}").Stdout
		if want := "planner= frontend=4 decode=2"; strings.TrimSpace(got) != want {
			h.Errorf("the components are %q, want %q", got, want)
		}
	})
}

// beforeGraphWrite returns a loopback proxy to the API server, which calls edit before it passes on a write of a graph.
func beforeGraphWrite(h *harness.H, edit func()) string {
	upstream, err := url.Parse(h.Config.Host)
	h.Must(err)
	proxy := httputil.NewSingleHostReverseProxy(upstream)
	proxy.Transport, err = rest.TransportFor(h.Config)
	h.Must(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && strings.HasSuffix(r.URL.Path, "/dynamographdeployments/chat") && !r.URL.Query().Has("dryRun") {
			edit()
		}
		proxy.ServeHTTP(w, r)
	}))
	h.Cleanup(server.Close)
	return server.URL
}

func TestDynamoV1alpha1(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		serveOnlyV1alpha1(h)
		startStandIn(h, standin.DynamoV1alpha1)
		h.Apply(`
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata: {name: chat}
spec:
  services:
    Frontend: {componentType: frontend, scalingAdapter: {}}
    Worker: {componentType: worker, scalingAdapter: {enabled: true}, multinode: {}}
`)
		h.WaitField("dgd/chat", ".status.services.Worker.availableReplicas", "1")
		h.Styrmin("get dgd/chat").Exits(0).Contains("Frontend", "Worker")
		h.Styrmin("scale dgd/chat --component Worker --replicas=2").Exits(0).Contains("2 × 2 = 4 pods")
		h.WantReplicas("dgdsa/chat-worker", 2)
		h.Styrmin("scale dgd/chat --component Frontend --replicas=2").Exits(0)
		h.WantReplicas("deploy/chat-frontend", 2)
	}, harness.Alone)
}

// serveOnlyV1alpha1 makes Dynamo's definitions those of an older release, until the test ends.
// It goes past kubectl, which would remember the versions from before.
func serveOnlyV1alpha1(h *harness.H) {
	definitions := h.Dynamic.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	serveV1beta1 := func(served bool) {
		patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/versions/1/served", "value": %t}]`, served)
		for _, name := range []string{"dynamographdeployments.nvidia.com", "dynamographdeploymentscalingadapters.nvidia.com"} {
			_, err := definitions.Patch(context.Background(), name, types.JSONPatchType, patch, metav1.PatchOptions{})
			h.Must(err)
		}
	}
	serveV1beta1(false)
	h.Cleanup(func() { serveV1beta1(true) })
	h.Eventually("discovery to follow", func() bool {
		_, lists, err := h.Client.Discovery().ServerGroupsAndResources()
		return err == nil && !slices.ContainsFunc(lists, func(list *metav1.APIResourceList) bool { return list.GroupVersion == "nvidia.com/v1beta1" })
	})
}

package forecast

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strconv"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// manifest is what a tool deploys: a workload named web, perhaps with an HPA.
type manifest struct {
	// replicas is the count as YAML, or "" to leave it out.
	replicas string
	// custom makes the workload a Widget instead of a Deployment.
	custom              bool
	hpa                 bool
	labels, annotations map[string]string
	// revision makes a deploy differ from the one before.
	revision int
}

var (
	declares    = manifest{replicas: "3"}
	declaresOne = manifest{replicas: "1"}
	omits       = manifest{}
	widget      = manifest{replicas: "3", custom: true}
	autoscaled  = manifest{hpa: true}
)

func (m manifest) annotated(key, value string) manifest {
	m.annotations = map[string]string{key: value}
	return m
}

func (m manifest) target() string {
	if m.custom {
		return "widgets.forecast.example.com/web"
	}
	return "deploy/web"
}

// documents returns each object as one line of JSON, which is YAML too.
func (m manifest) documents(h *harness.H) []string {
	revision := strconv.Itoa(m.revision)
	var workload unstructured.Unstructured
	if m.custom {
		workload = decode(h, `{apiVersion: forecast.example.com/v1, kind: Widget, metadata: {name: web}, spec: {revision: "`+revision+`"}}`)
	} else {
		deployment := harness.Deployment("web", 0, harness.WithImage(imageOf(m.revision)))
		deployment.Spec.Replicas, deployment.Spec.Template.Annotations = nil, map[string]string{"revision": revision}
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(deployment)
		h.Must(err)
		delete(content, "status")
		workload.Object = content
	}
	if m.replicas != "" {
		h.Must(unstructured.SetNestedField(workload.Object, decode(h, "{kind: Count, count: "+m.replicas+"}").Object["count"], "spec", "replicas"))
	}
	workload.SetAnnotations(m.annotations)
	objects := []unstructured.Unstructured{workload}
	if m.hpa {
		objects = append(objects, decode(h, `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
			spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`))
	}
	var documents []string
	for _, object := range objects {
		labels := map[string]string{"app": "web"}
		maps.Copy(labels, m.labels)
		object.SetLabels(labels)
		object.SetNamespace(h.Namespace)
		text, err := json.Marshal(object.Object)
		h.Must(err)
		documents = append(documents, string(text))
	}
	return documents
}

func decode(h *harness.H, text string) (object unstructured.Unstructured) {
	h.Helper()
	h.Must(yaml.Unmarshal([]byte(text), &object))
	return object
}

func asJSON(h *harness.H, object string) string {
	text, err := yaml.YAMLToJSON([]byte(object))
	h.Must(err)
	return string(text)
}

// pinned turns a scene into one that pins the count under the manifest's HPA.
func pinned(h *harness.H, c scene) scene {
	h.WaitField("deploy/web", ".spec.replicas", "2")
	c.flags = "--replicas=5 --autoscaler=pin"
	c.read = func() string { return h.Field("hpa/web", ".spec.minReplicas") }
	return c
}

func testdata(name string) string {
	return filepath.Join(testbed.Root(), "test", "forecast", "testdata", name)
}

// viewer may scale and keep the ledger, and may read all that is in the test's namespace but Secrets.
func viewer(h *harness.H) *harness.H {
	return h.AsClusterUser([]rbacv1.PolicyRule{
		harness.Rule("get,list,watch", "apps,autoscaling,autoscaling.k8s.io,keda.sh,policy", "*"),
		harness.Rule("get,patch,update", "apps", "deployments/scale"),
		harness.Rule("get,list,watch", "", "pods,events,resourcequotas,limitranges,persistentvolumeclaims"),
		harness.Rule("get,list,create,patch,update,delete", "", "configmaps"),
	}, []rbacv1.PolicyRule{harness.Rule("get,list", "", "nodes,pods")})
}

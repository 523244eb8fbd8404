package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func wantLimit(result *harness.Result, i int, want string) {
	limits := result.List().Limits
	result.Expect(len(limits) > i, "want more limits")
	got := strings.Join([]string{limits[i].Name, limits[i].Resource, limits[i].Free, limits[i].Needed, limits[i].Short}, " ")
	result.Expect(got == want, "limit %d is %q, want %q", i, got, want)
}

func TestCapacityOfTargetsThatEachFitAlone(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.AddNode("a", "6", "8Gi")
		h.AddNode("b", "6", "8Gi")
		for _, name := range []string{"a", "b", "c"} {
			h.Apply(harness.Deployment(name, 0, h.OnOwnNodes, harness.Requests("2", "16Mi")))
		}
		h.Styrmin("capacity deploy/a --replicas=4").Exits(0).Matches(`\nfits\n$`)
		wantLimit(h.Styrmin("capacity --replicas=2 -o json").Exits(0).Healthy(), 0, "nodes cpu 12 12 0")
		wantLimit(h.Styrmin("capacity --replicas=4 -o json").Exits(2).Outcome(api.OutcomeRefused), 0, "nodes cpu 12 24 12")
		h.Styrmin("scale deploy --all --replicas=2 --dry-run=server -o json").Exits(0).Healthy()

		h.Styrmin("scale deploy --all --replicas=4 --wait=false -o json").Exits(0).HasFinding("INSUFFICIENT_CAPACITY", "take 6 of the 12 new pods")
		h.WaitPods("app", 6, "Unschedulable")
		h.WaitPods("app", 6, "Ready")
		h.Styrmin("capacity").Exits(2).Contains("the first to run out is cpu")
	}, harness.LocalOnly)
}

func TestCapacityAtTheAutoscalersMaxima(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		hpa := func(name string, most int) string {
			return fmt.Sprintf(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: %[1]s},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}, maxReplicas: %[2]d}}`, name, most)
		}
		small := harness.Requests("100m", "16Mi")
		h.Apply(harness.Deployment("api", 1, small), hpa("api", 6), hpa("web", 6))
		h.WaitRollout("deploy/api")
		roomFence(h, harness.Deployment("web", 1, small), "1")

		h.Styrmin("check -o json").LacksFinding("AUTOSCALER_MAX_UNREACHABLE")
		wantLimit(h.AsBuiltIn("view").Styrmin("capacity -o json").Exits(2), 0, "resourcequota/compute requests.cpu 800m 1 200m")
		h.Apply(hpa("api", 4))
		h.Styrmin("capacity").Exits(0)
		h.Styrmin("scale deploy/api --replicas=4 --autoscaler=pin").Exits(0)
		h.Styrmin("scale deploy/web --replicas=6 --autoscaler=pin").Exits(0)
		h.Apply(hpa("web", 7))
		h.WaitField("quota/compute", `.status.used.requests\.cpu`, "1")
		h.Styrmin("check -o json").HasFinding("AUTOSCALER_MAX_UNREACHABLE", "hpa/web may grow to 7", "stops it at 6")
	})
}

func TestCapacityRefusesBadInput(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		for flags, want := range map[string]string{
			"--at=min": "takes only max", "--by=1 --times=2": "none of the others", "--replicas=many": "not a count", "--by=-2": "cannot be negative",
			"deploy/wob": "not found", "-l app=none": "no target matches", "-n nowhere": "not found",
		} {
			h.Styrmin("capacity " + flags).Exits(1).StderrContains(want).Lacks("fits")
		}
	})
}

func TestAFitIsProvedFromAFewNodesAndAShortageFromAll(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.AddNode("a", "2", "8Gi")
		h.Apply(harness.Deployment("web", 1, h.OnOwnNodes, harness.Requests("1", "16Mi")))
		h.WaitRollout("deploy/web")
		h.Kubectl("patch deploy/web --type=merge -p", `{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null}}}`)
		proxy := faultProxy(h)
		readsAll := func(count int) bool {
			proxy.Inject(func(faultproxy.Request) faultproxy.Fault { return nil })
			h.WithServer(proxy.URL).Styrmin(fmt.Sprintf("scale deploy/web --replicas=%d --dry-run=client", count)).Exits(0)
			return slices.ContainsFunc(proxy.Seen(), func(r faultproxy.Request) bool {
				return strings.HasPrefix(r.Line, "GET /api/v1/pods") && !strings.Contains(r.Line, "spec.nodeName="+h.Namespace)
			})
		}
		if readsAll(2) || !readsAll(3) {
			h.Error("want every pod to be read for a count of 3, and only those of its node for 2")
		}
	}, harness.LocalOnly)
}

func TestAKeptClaimTiesItsReplicaToAZone(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.AddNode("here", "8", "8Gi")
		const claim = `{storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
		for i, zone := range []string{"here", "gone"} {
			volume := fmt.Sprint(h.Namespace, "-", i)
			h.Apply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
  csi: {driver: disk.example, volumeHandle: %[1]s}, claimRef: {namespace: %[2]s, name: data-db-%[3]d},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [%[4]s]}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-%[3]d}, spec: %[5]s}`, volume, h.Namespace, i, zone, claim))
			h.Cleanup(func() { h.Kubectl("delete --wait=false pv/" + volume) })
			h.WaitField(fmt.Sprint("pvc/data-db-", i), ".status.phase", "Bound")
		}
		set := harness.StatefulSet("db", 0, h.OnOwnNodes)
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}}}
		h.Must(yaml.Unmarshal([]byte(claim), &set.Spec.VolumeClaimTemplates[0].Spec))
		h.Apply(set)

		h.Styrmin("scale sts/db --replicas=1 -o json").Exits(0).Healthy().HasFinding("VOLUME_CLAIM_REUSED", "data-db-0")
		h.Styrmin("scale sts/db --replicas=2 --wait=false -o json").Exits(0).HasFinding("INSUFFICIENT_CAPACITY", "1 of 2", "data-db-1")
		h.WaitPods("app=db", 1, "Unschedulable")
		h.AddNode("gone", "8", "8Gi")
		h.Styrmin("capacity").Exits(0)
		h.Styrmin("wait sts/db").Exits(0)
	}, harness.LocalOnly)
}

func TestDevicesRunOutAsTheSchedulerFinds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		if !strings.Contains(h.Kubectl("api-versions").Stdout, "resource.k8s.io/v1\n") {
			h.Skip("this Kubernetes has no stable DRA")
		}
		driver := h.Namespace + ".example"
		h.Apply(fmt.Sprintf(`{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: %[1]s},
  spec: {selectors: [{cel: {expression: 'device.driver == "%[2]s"'}}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: %[1]s}, spec: {driver: %[2]s, nodeName: %[3]s,
  pool: {name: all, generation: 1, resourceSliceCount: 1}, devices: [{name: small, attributes: {size: {int: 1}}},
    {name: a, attributes: {size: {int: 8}}}, {name: b, attributes: {size: {int: 8}}}, {name: c, attributes: {size: {int: 8}}}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu}, spec: {spec: {devices: {requests: [{name: gpu,
  exactly: {deviceClassName: %[1]s, selectors: [{cel: {expression: 'device.attributes["%[2]s"].size > 4'}}]}}]}}}}`,
			h.Namespace, driver, h.AddNode("a", "8", "8Gi")))
		h.Cleanup(func() { h.Kubectl("delete --ignore-not-found deviceclass,resourceslice " + h.Namespace) })
		h.Apply(harness.Deployment("web", 1, h.OnOwnNodes, func(pod *corev1.PodTemplateSpec) {
			pod.Spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimTemplateName: new("gpu")}}
		}))
		h.WaitRollout("deploy/web")

		devices := h.Namespace + ".deviceclass.resource.k8s.io/devices"
		h.Kubectl("create quota gpus --hard=" + devices + "=2")
		h.Until(func() error { return h.Kubectl("get quota").Has("1/2") })
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(2).HasFinding("QUOTA_EXCEEDED", "2 of 3")
		h.Kubectl("scale deploy/web --replicas=3")
		h.Until(func() error { return h.Kubectl("get events").Has("exceeded quota: gpus") })
		h.WaitPods("app=web", 2, "Ready")
		h.Kubectl("delete quota gpus")

		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).LacksFinding("INSUFFICIENT_CAPACITY")
		h.Styrmin("scale deploy/web --replicas=4 --wait=false -o json").Exits(0).HasFinding("INSUFFICIENT_CAPACITY", "3 of 4", "device")
		h.Until(func() error { return h.Kubectl("get pods -o yaml").Has("cannot allocate all claims") })
		h.WaitPods("app=web", 3, "Ready")
	}, harness.LocalOnly)
}

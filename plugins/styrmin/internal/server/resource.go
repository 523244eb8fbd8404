package server

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

var resourceKind = schema.GroupVersionKind{Group: "styrmin.io", Version: "v1alpha1", Kind: "StyrminDeployment"}

const (
	// A deployment's namespace, and the resource in it, are named by this prefix and the deployment's id.
	namespacePrefix = "styrmin-"
	deploymentLabel = "styrmin/deployment_id"
	componentLabel  = "styrmin/component"
)

// resource is the part of a StyrminDeployment that counts depend on. The rest holds secrets, and is never decoded.
// Counts are untyped, because an older server stored whatever a driver said.
type resource struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		DeploymentID string `json:"deploymentId"`
		InstanceID   string `json:"instanceId"`
		AppName      string `json:"appName"`
		Context      struct {
			Components map[string]declared `json:"components"`
			Deployment struct {
				Config struct {
					Components map[string]struct {
						Replicas any `json:"replicas"`
					} `json:"components"`
				} `json:"config"`
			} `json:"deployment"`
		} `json:"context"`
	} `json:"spec"`
	Status struct {
		Phase      string `json:"phase"`
		InstanceID string `json:"instanceId"`
		// The messages are left out, since they quote Helm, which may quote values.
		Conditions []struct {
			Type   string `json:"type"`
			Reason string `json:"reason"`
		} `json:"conditions"`
	} `json:"status"`
}

type declared struct {
	Enabled  *bool `json:"enabled"`
	Override any   `json:"replica_override"`
	Config   struct {
		Replicas   any `json:"replicas"`
		Singleton  any `json:"singleton"`
		Identifier struct {
			Label map[string]string `json:"label"`
		} `json:"identifier"`
	} `json:"config"`
}

func resourceQuery(namespace string, optional bool) framework.Query {
	return framework.Query{Kind: resourceKind.GroupKind(), Namespace: namespace, Optional: optional}
}

func installed(s *framework.Snapshot) bool {
	_, served := s.APIKind(resourceKind.GroupKind())
	return served && s.Origin(nil) != framework.Manifest
}

// deployments returns the StyrminDeployments of a namespace, or with "" of all. The read is optional outside Styrmin's
// own namespaces.
func deployments(s *framework.Snapshot, namespace string) ([]*deployment, framework.Read) {
	if !installed(s) {
		return nil, framework.Read{State: framework.Absent}
	}
	type listing struct {
		sites []*deployment
		read  framework.Read
	}
	if found, ok := memo.Recall[listing](s.Store, namespace); ok {
		return found.sites, found.read
	}
	found := framework.Memo(s, namespace, func() listing {
		resources, read := framework.List[resource](s, resourceQuery(namespace, !strings.HasPrefix(namespace, namespacePrefix)))
		all := listing{read: read}
		for _, r := range resources {
			all.sites = append(all.sites, r.deployment())
		}
		return all
	})
	return found.sites, found.read
}

func (r *resource) deployment() *deployment {
	context := r.Spec.Context
	found := newDeployment(r.Spec.DeploymentID, r.Namespace, model.Driver{Name: r.Spec.AppName})
	handled := r.Status.InstanceID == "" || r.Status.InstanceID == r.Spec.InstanceID
	found.settled = handled && (r.Status.Phase == "Ready" || r.Status.Phase == "Failed")
	if found.settled && r.Status.Phase == "Failed" {
		found.failure = []api.Finding{r.failure()}
	}
	for name, block := range context.Deployment.Config.Components {
		found.override(name, count(block.Replicas))
	}
	for _, name := range slices.Sorted(maps.Keys(context.Components)) {
		c := context.Components[name]
		declaration, ignored := c.declaration(name)
		found.driver.Components = append(found.driver.Components, declaration)
		found.stopped[name], found.ignored[name] = c.Enabled != nil && !*c.Enabled, ignored
		found.override(name, count(c.Override))
	}
	return found
}

func (r *resource) failure() api.Finding {
	reason, effect := "", "what the server stores may not be what runs"
	for _, condition := range r.Status.Conditions {
		if condition.Type == "Ready" && condition.Reason != "" {
			reason = fmt.Sprintf(" (%.60s)", condition.Reason)
		}
		if condition.Reason == "RolledBack" {
			effect = "the counts from before that deploy run, while the server still stores the new ones"
		}
	}
	return rules.DeployFailed.Raise("remove the cause, then send another count or --clear: the same config again starts no deploy",
		"the last deploy of %s/%s has the phase Failed%s, so %s", component.Word, r.Spec.DeploymentID, reason, effect)
}

// declaration passes over invalid values as the server does, and reports them.
func (d declared) declaration(name string) (model.Declaration, []api.Finding) {
	singleton, isFlag := d.Config.Singleton.(bool)
	declaration := model.Declaration{Name: name, Replicas: count(d.Config.Replicas), Singleton: singleton}
	if keys := slices.Sorted(maps.Keys(d.Config.Identifier.Label)); len(keys) > 0 {
		declaration.Label = model.Label{Key: keys[0], Value: d.Config.Identifier.Label[keys[0]]}
	}
	var findings []api.Finding
	ignore := func(key string, value any) {
		findings = append(findings, rules.DriverValueIgnored.Raise("correct the driver, and load it as a new version",
			"the driver gives component %s the invalid value %s: %.40s, which is ignored", name, key, fmt.Sprint(value)))
	}
	if d.Config.Singleton != nil && !isFlag {
		ignore("singleton", d.Config.Singleton)
	}
	if d.Config.Replicas != nil && (declaration.Replicas == nil || singleton && *declaration.Replicas > 1) {
		ignore("replicas", d.Config.Replicas)
		declaration.Replicas = nil
	}
	return declaration, findings
}

// count returns a whole number from 1, and nil for anything else.
func count(value any) *int32 {
	if number, ok := value.(int64); ok && number >= 1 && number <= math.MaxInt32 {
		return new(int32(number))
	}
	return nil
}

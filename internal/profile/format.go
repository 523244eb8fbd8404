// Package profile is the format of what we know about an operator, or about a tool that writes counts:
// one document each, with conditions in CEL. docs/profile.schema.json is generated from this file.
package profile

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"

// The type identifiers of a profile. A later format gets another APIVersion, and this one keeps loading.
const (
	APIVersion   = "kubectl-styrmin/v1"
	KindOperator = "OperatorProfile"
	KindWriter   = "WriterProfile"
)

// Header is what every profile has.
type Header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Title names the operator or the tool in sentences.
	Title string `json:"title"`
	// Upstream says where the facts were read.
	Upstream Upstream `json:"upstream"`
	// Variables are expressions that others use as variables.NAME.
	Variables map[string]Value `json:"variables,omitempty"`
	// Related are other objects, which expressions see as the list related.NAME. It is empty where they cannot be read.
	Related map[string]Related `json:"related,omitempty"`

	source *source
}

// Upstream is the release that a profile describes.
type Upstream struct {
	// Repository is the source, such as github.com/rabbitmq/cluster-operator, or the manual of a product that has none.
	Repository string `json:"repository"`
	Version    string `json:"version"`
	Commit     string `json:"commit,omitempty"`
	// CRD is the file of the repository that defines the kind.
	CRD string `json:"crd,omitempty"`
}

// Related selects objects beside the one that is judged.
type Related struct {
	// Resource is a kind with its group, such as SleepInfo.kube-green.com.
	Resource string `json:"resource"`
	// Name selects one object. Without it, all are listed.
	Name          Text `json:"name,omitzero"`
	AllNamespaces bool `json:"allNamespaces,omitempty"`
	// CRD is the file of upstream's repository that defines the kind.
	CRD string `json:"crd,omitempty"`
}

// OperatorProfile describes one custom kind.
type OperatorProfile struct {
	Header
	// Resource is the kind with its group, such as RabbitmqCluster.rabbitmq.com.
	Resource string `json:"resource"`
	// HoldsData says that each replica may hold a copy of some data, so --times passes over the kind unless it is named.
	HoldsData bool    `json:"holdsData,omitempty"`
	Counts    []Count `json:"counts,omitempty"`
	// Instead says, for a kind with no counts, what to scale or edit.
	Instead string `json:"instead,omitempty"`
	// Paused are the states in which the operator leaves the object's workloads alone.
	Paused []State `json:"paused,omitempty"`
	// Stopped are the states in which the operator runs no pods, whatever the count.
	Stopped []State `json:"stopped,omitempty"`
	// ToStop says how to run no pods, where a count cannot be 0.
	ToStop string `json:"toStop,omitempty"`
	// Workloads are those that the operator has a say in, and that carry none of Counts.
	Workloads []Workloads `json:"workloads,omitempty"`
	// AutoscalerBounds says where to set the bounds of an HPA or a ScaledObject that the operator owns and rewrites.
	AutoscalerBounds *Remedy `json:"autoscalerBounds,omitempty"`
}

// Count is one count of a kind, or one for each entry of a list.
type Count struct {
	// Path leads to the count, such as spec.replicas. In spec.nodeSets[name].count, each entry is a component, named by its key.
	Path string `json:"path"`
	// Scale says that the scale subresource writes this count. It is then the one that a command without --component means.
	Scale bool `json:"scale,omitempty"`
	// Component is the name that --component takes.
	Component Text `json:"component,omitzero"`
	// When says whether the object has this count.
	When Condition `json:"when,omitzero"`
	// Default is the count of an object that sets none.
	Default Number `json:"default,omitzero"`
	// Minimum and Maximum are the range of the schema.
	Minimum int32  `json:"minimum,omitempty"`
	Maximum *int32 `json:"maximum,omitempty"`
	// Unit is what is counted, in the singular, where that is not pods. With "machine", --all passes over the kind unless it is named.
	Unit string `json:"unit,omitempty"`
	// PodsPerReplica is 1 unless it is given.
	PodsPerReplica Number `json:"podsPerReplica,omitzero"`
	// TotalPods is how many pods run once the count is reached, where that is not the count times PodsPerReplica.
	TotalPods Number `json:"totalPods,omitzero"`
	// PodLabels select the pods. Without them Selector does, and without that the selector of the only child.
	PodLabels map[string]Text `json:"podLabels,omitempty"`
	// Selector is a label selector, as a status has it.
	Selector Text `json:"selector,omitzero"`
	// Children are the workloads that carry the count.
	Children *Children `json:"children,omitempty"`
	// Ready and Current read the status, in the count's unit. Without them the children tell, or else the pods.
	Ready   Number `json:"ready,omitzero"`
	Current Number `json:"current,omitzero"`
	// WaitFor is what a count needs, beyond its pods, to be reached.
	WaitFor []Milestone `json:"waitFor,omitempty"`
	// DeadEnds are the states in which waiting cannot help.
	DeadEnds []State `json:"deadEnds,omitempty"`
	// Rollout says when the pods are of the newest revision, where no Deployment or StatefulSet below shows that.
	Rollout *Rollout `json:"rollout,omitempty"`
	// Replica describes one more replica, for quota and capacity, where no child does.
	Replica *Replica `json:"replica,omitempty"`
	// Autoscaler is one that is part of the operator.
	Autoscaler *Autoscaler `json:"autoscaler,omitempty"`
	Rules      []Rule      `json:"rules,omitempty"`
}

// Workloads selects workloads of an operator's object. Expressions see each as child.
type Workloads struct {
	// Resource is a kind with its group, such as StatefulSet.apps.
	Resource string `json:"resource"`
	// Name is the workload's. Without it, every one that the object controls is meant.
	Name Text      `json:"name,omitzero"`
	When Condition `json:"when,omitzero"`
	// Unowned says that the workload has no controller reference to the object, and is found by Name alone.
	Unowned bool `json:"unowned,omitempty"`
	// Outcomes say what becomes of a count that is set on the workload. Where none holds, the operator sets it back at once.
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// Remedy says where the count is set instead.
	Remedy *Remedy `json:"remedy,omitempty"`
}

// Children are the workloads that carry a count. Expressions see them as children.
type Children struct {
	Workloads
	// Split says that the children share the count, so that none has it as its own.
	Split bool `json:"split,omitempty"`
	// RevisionAnnotation numbers children that are revisions of a template.
	RevisionAnnotation string `json:"revisionAnnotation,omitempty"`
}

// Replica is what one more replica adds to the cluster.
type Replica struct {
	// Pods are the pods of a replica. Without them, a new pod is like the newest.
	Pods []PodSet `json:"pods,omitempty"`
	// Resources gives the requests and limits of a pod, for when none runs.
	Resources Value `json:"resources,omitzero"`
	// Claims gives a list of the specs of its volume claims.
	Claims Value `json:"claims,omitzero"`
}

// PodSet is the pods of one replica that share a template.
type PodSet struct {
	// Template gives a pod template.
	Template Value `json:"template"`
	// Count is 1 unless it is given.
	Count Number `json:"count,omitzero"`
}

// Autoscaler is a part of an operator that moves a count by itself.
type Autoscaler struct {
	When Condition `json:"when"`
	Name string    `json:"name"`
	// Range spells its bounds, such as 1-5.
	Range  Text   `json:"range"`
	Remedy Remedy `json:"remedy"`
}

// Rollout is what the verb `wait` needs beyond a count.
type Rollout struct {
	WaitFor []Milestone `json:"waitFor"`
	// DeadEnds are the states in which it has stalled, or waits for a person.
	DeadEnds []State `json:"deadEnds,omitempty"`
}

// Milestone is something that has to be so before a count is reached.
type Milestone struct {
	Until Condition `json:"until"`
	// Status is what a wait prints until then.
	Status Text `json:"status"`
}

// State is something that an object may be in.
type State struct {
	When Condition `json:"when"`
	// Message says what shows the state, such as "spec.paused is set".
	Message Text `json:"message"`
	// Remedy says how to end it.
	Remedy *Remedy `json:"remedy,omitempty"`
}

// Rule says what the operator does about some counts.
type Rule struct {
	When   Condition `json:"when"`
	Effect Effect    `json:"effect"`
	// Unsure says that releases or installations differ, and the cluster does not show which this is. An error is then a warning.
	Unsure Condition `json:"unsure,omitzero"`
	// Code is OPERATOR_RULE unless it is given.
	Code    Code `json:"code,omitempty"`
	Message Text `json:"message"`
	// Remedy is required unless the effect is Notes.
	Remedy *Remedy `json:"remedy,omitempty"`
}

// Effect is what follows when a rule holds.
type Effect string

// The effects of a rule.
const (
	// Refuses means that the operator's webhook rejects the count.
	Refuses Effect = "Refuses"
	// Ignores means that the count stays written, and the pods stay as they are.
	Ignores Effect = "Ignores"
	// Clamps means that the count stays written, and the operator runs another.
	Clamps Effect = "Clamps"
	// Reverts means that the operator writes another count.
	Reverts Effect = "Reverts"
	// Halts means that the operator stops looking after the object.
	Halts Effect = "Halts"
	// LosesData means that the operator deletes data of which it keeps no other copy.
	LosesData Effect = "LosesData"
	// Warns is a warning.
	Warns Effect = "Warns"
	// Notes is info.
	Notes Effect = "Notes"
)

// Code is the code of a rule's finding.
type Code string

// The codes that a rule may raise.
const (
	CodeOperatorRule           Code = "OPERATOR_RULE"
	CodePostgresBelowSync      Code = "POSTGRES_BELOW_SYNC_REPLICAS"
	CodePostgresDeletesVolumes Code = "POSTGRES_SHRINK_DELETES_VOLUMES"
)

// Outcome is what becomes of a count. The first of a list that holds is the one.
type Outcome struct {
	When    Condition   `json:"when,omitzero"`
	Verdict api.Verdict `json:"verdict"`
	// Severity raises a finding too. An error is a warning for a count that is set already.
	Severity api.Severity `json:"severity,omitempty"`
	Message  Text         `json:"message"`
	Remedy   *Remedy      `json:"remedy,omitempty"`
}

// Remedy is advice, with the command that carries it out.
type Remedy struct {
	Text Text `json:"text"`
	// Replicas adds the command that scales to this count.
	Replicas Number `json:"replicas,omitzero"`
	// Kubectl adds a kubectl command with these arguments. It is only ever printed.
	Kubectl []Text `json:"kubectl,omitempty"`
}

// WriterProfile describes a tool that sets the counts of objects which it does not own.
type WriterProfile struct {
	Header
	// Name stands in the REPLICAS cell. A profile replaces the built-in one of the same name.
	Name string `json:"name"`
	// Source is GITOPS or MANIFEST for a tool that applies manifests, and AUTOSCALER for one that works a count out.
	Source api.SourceType `json:"source"`
	// Signs recognise an object of the tool. One has to match, and When has to hold.
	Signs []Sign    `json:"signs"`
	When  Condition `json:"when,omitzero"`
	// Manager is a regular expression for the tool's field managers.
	Manager Pattern `json:"manager,omitzero"`
	// ManifestAnnotation holds the manifest that the tool last applied, as JSON. Without it, managed fields tell what it declares.
	ManifestAnnotation string `json:"manifestAnnotation,omitempty"`
	// Helm says that the tool deploys Helm releases, which tell what it declares.
	Helm bool `json:"helm,omitempty"`
	// Wrote says that an AUTOSCALER set the present count, where its field manager does not show that.
	Wrote Condition `json:"wrote,omitzero"`
	// Outcomes say what the tool does about a count: for a tool that applies manifests, about one that differs from the declared.
	Outcomes []Outcome `json:"outcomes"`
}

// Sign is a trace that a tool leaves. All that it has must match.
type Sign struct {
	// Labels and Annotations give a regular expression for the value of each key.
	Labels      map[string]Pattern `json:"labels,omitempty"`
	Annotations map[string]Pattern `json:"annotations,omitempty"`
	// Manager says that one of the tool's field managers owns a part of the spec.
	Manager bool `json:"manager,omitempty"`
	// Related names an entry of the profile's related, which has to have an object.
	Related string `json:"related,omitempty"`
}

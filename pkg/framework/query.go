package framework

import "k8s.io/apimachinery/pkg/runtime/schema"

// Query is one read of the cluster. Ask for exactly what a rule needs: the
// engine merges many narrow queries into one list, and answers them from it.
type Query struct {
	Kind schema.GroupKind
	// Version is "" for the one that the server prefers.
	Version string
	// Namespace is "" for all namespaces, and for a kind that has none.
	Namespace string
	// Name selects one object. Labels and Fields are selectors for a list. Queries with different Fields are not
	// merged, unless they select on metadata.name, so use few different ones.
	Name, Labels, Fields string
	// Within is a label selector that every wanted object matches. A merged list
	// is narrowed by it. ConfigMaps are merged only with it, and whole Secrets never.
	Within string
	// MetadataOnly gives *metav1.PartialObjectMetadata.
	MetadataOnly bool
	// Scale gives the *autoscalingv1.Scale of the named object.
	Scale bool
	// DryRunPatch is a JSON merge patch to try on the named object in a server
	// dry run. A rejection is a read that is Denied or Failed, with the server's
	// error. The read is Skipped in a client dry run.
	DryRunPatch string
	// DryRunCreate is the JSON of an object to create in a server dry run. It gives the object as admission
	// leaves it, and otherwise behaves as DryRunPatch does.
	DryRunCreate string
	// Footprint trims pods to the fields that the scheduler reads.
	Footprint bool
	// Limit makes a list of more objects than this Skipped. It is 0 for no limit.
	Limit int
	// Optional keeps a read that is denied or fails from raising NOT_CHECKED,
	// for a rule that has another way to know, or that only adds detail.
	Optional bool
	// Speculative marks a read that is made just in case, or that needs cluster-wide rights. If it is denied,
	// NOT_CHECKED is only info and the verdict is kept. Call [Snapshot.Require] once there is evidence that the read
	// matters.
	Speculative bool
	// Detail makes the read Skipped in a listing, which may have thousands of targets. Use it
	// where the target shows no need for the read. Skipping it may hide a finding or make the
	// verdict UNKNOWN, but must never lead to another answer.
	Detail bool
	// BeyondTable is a milder Detail: the read is Skipped only in a listing that is shown as a plain table.
	BeyondTable bool
	// Inventory makes the read Skipped outside `check`.
	Inventory bool
}

// DryRun says whether the query tries a write.
func (q Query) DryRun() bool { return q.DryRunPatch != "" || q.DryRunCreate != "" }

// ReadState says what became of a query.
type ReadState int

// The states of a read.
const (
	// Pending has not been fetched yet.
	Pending ReadState = iota
	// Loaded has its objects. A list may be empty.
	Loaded
	// Absent is a named object that does not exist, or a kind that is not installed.
	Absent
	// Denied was forbidden.
	Denied
	// Failed ended in any other error.
	Failed
	// Skipped was left out on purpose: it is over its limit, it is Detail or Inventory, or there is no cluster to ask.
	Skipped
)

// Read is the result of a query, its objects aside.
type Read struct {
	State ReadState
	// Err is set for Denied and Failed.
	Err error
}

// Known says whether the read succeeded, so that an empty result means that there are no such objects.
func (r Read) Known() bool { return r.State == Loaded || r.State == Absent }

// Package api holds the report that every command renders. Its JSON form is a
// public contract: fields and values are added, never renamed or removed.
package api

import "time"

// The type identifiers of the JSON documents.
const (
	APIVersion     = "kubectl-styrmin/v1"
	KindReport     = "ReplicaReport"
	KindReportList = "ReplicaReportList"
)

// ReplicaReport is all that a command found out about, or did to, one target.
type ReplicaReport struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Context is the kubeconfig's context that the command used.
	Context  string   `json:"context,omitempty"`
	Target   Target   `json:"target"`
	Replicas Replicas `json:"replicas"`
	// Source is the one of Sources that decides the count.
	Source *Source `json:"source,omitempty"`
	// Sources lists everything that sets or limits the count, strongest first.
	Sources []Source `json:"sources,omitempty"`
	// WrittenBy lists the field managers that own the count.
	WrittenBy []Writer   `json:"writtenBy,omitempty"`
	Forecast  *Forecast  `json:"forecast,omitempty"`
	Revisions []Revision `json:"revisions,omitempty"`
	Findings  []Finding  `json:"findings"`
	// Changes are the target's changes that have not been undone, oldest first.
	Changes []Change `json:"changes,omitempty"`
	// Also lists what a command wrote besides the count, such as an autoscaler's bounds.
	Also []ChangedField `json:"also,omitempty"`
	// Change names the change that the command made, and Undo is the command that takes it back.
	Change string `json:"change,omitempty"`
	Undo   string `json:"undo,omitempty"`
	// Details are the sections of the explain page. They are for people, and their wording may change.
	Details []Section `json:"details,omitempty"`
	// Notes say what a command chose or left out, such as the count that --clear returns to.
	Notes []string `json:"notes,omitempty"`
	// Outcome is set by commands that write, and on any failure.
	Outcome Outcome `json:"outcome,omitempty"`
	// Message explains an outcome that is not a plain success.
	Message string `json:"message,omitempty"`
	// Written says whether the command changed anything.
	Written WriteState `json:"written,omitempty"`
	// DryRun is "client" or "server" for a dry run.
	DryRun string `json:"dryRun,omitempty"`
	// OverwrittenBy names who changed the count after it was written.
	OverwrittenBy string `json:"overwrittenBy,omitempty"`
	// Retry is the refused command with the flags that let it go ahead.
	Retry string `json:"retry,omitempty"`
	// WaitAgain is a command that resumes the wait for a count that was not reached. It is absent if repeating the
	// original command does that.
	WaitAgain string `json:"waitAgain,omitempty"`
	// StoredOnly says that the requested count was saved for later, as for a stopped component, and no workload was
	// scaled.
	StoredOnly bool `json:"storedOnly,omitempty"`
}

// ReplicaReportList is the report of a command that was not given exactly one named target.
type ReplicaReportList struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Context is the kubeconfig's context that the command used.
	Context string          `json:"context,omitempty"`
	Items   []ReplicaReport `json:"items"`
	// Undo is the command that takes back what this one changed.
	Undo string `json:"undo,omitempty"`
	// Findings are those that belong to no one item, such as a kind that could not be listed.
	Findings []Finding `json:"findings,omitempty"`
	// Limits are those of `capacity`, with the one that runs out first at the top.
	Limits []Limit `json:"limits,omitempty"`
	// Skipped is set by `check` for manifests.
	Skipped *Skipped `json:"skipped,omitempty"`
	// Outcome is the one that decides the exit code.
	Outcome Outcome `json:"outcome,omitempty"`
	Message string  `json:"message,omitempty"`
	// Written says whether the command changed anything. It is PARTLY where some targets were written and others failed.
	Written WriteState `json:"written,omitempty"`
}

// Target identifies what a report is about.
type Target struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	Component  string `json:"component,omitempty"`
	// Display is the NAME cell, such as "deployment/web". Commands accept it as an argument.
	Display string `json:"display,omitempty"`
}

// Replicas holds the counts of a target. One that is not known is absent.
type Replicas struct {
	Previous    *int32 `json:"previous,omitempty"`
	Requested   *int32 `json:"requested,omitempty"`
	Desired     *int32 `json:"desired,omitempty"`
	Current     *int32 `json:"current,omitempty"`
	Updated     *int32 `json:"updated,omitempty"`
	Ready       *int32 `json:"ready,omitempty"`
	Available   *int32 `json:"available,omitempty"`
	Terminating *int32 `json:"terminating,omitempty"`
	// PodsPerReplica is above 1 where one replica spans several pods.
	PodsPerReplica *int32 `json:"podsPerReplica,omitempty"`
	// Unit is what is counted, such as "shard" or "machine". It is absent for pods and plain replicas.
	Unit string `json:"unit,omitempty"`
}

// Writer is a field manager that owns a count.
type Writer struct {
	Manager string `json:"manager"`
	// Operation is "Apply" for a server-side apply, else "Update".
	Operation   string `json:"operation,omitempty"`
	Subresource string `json:"subresource,omitempty"`
	// Time is absent for a write to the scale subresource, which the API server does not date.
	Time *time.Time `json:"time,omitempty"`
}

// Revision is one pod template in the history of a workload.
type Revision struct {
	Revision    int64      `json:"revision"`
	Name        string     `json:"name"`
	Desired     int32      `json:"desired"`
	Current     int32      `json:"current"`
	Ready       int32      `json:"ready"`
	Created     *time.Time `json:"created,omitempty"`
	Images      []string   `json:"images,omitempty"`
	ChangeCause string     `json:"changeCause,omitempty"`
	// IsCurrent marks the revision of the workload's present template.
	IsCurrent bool `json:"isCurrent,omitempty"`
	// IsRollbackTarget marks the revision that `kubectl rollout undo` would go to.
	IsRollbackTarget bool `json:"isRollbackTarget,omitempty"`
}

// Section is one block of the explain page: lines of text, a table, or both.
type Section struct {
	Title   string     `json:"title"`
	Lines   []string   `json:"lines,omitempty"`
	Columns []string   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows,omitempty"`
}

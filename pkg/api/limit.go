package api

// LimitType says what sets a limit.
type LimitType string

// The types of a limit.
const (
	// LimitQuota is one line of a ResourceQuota.
	LimitQuota LimitType = "QUOTA"
	// LimitNodes is a resource of today's nodes, added up over those that the pods may use.
	LimitNodes LimitType = "NODES"
	// LimitPlacement counts the new pods that find a node today, under all the scheduler's rules.
	LimitPlacement LimitType = "PLACEMENT"
	// LimitNodePool is the capacity that a node pool may still add, for pods that fit on no existing node.
	LimitNodePool LimitType = "NODE_POOL"
)

// Limit is a quota or a node resource that the requested counts use up.
type Limit struct {
	Type      LimitType `json:"type"`
	Namespace string    `json:"namespace,omitempty"`
	// Name is such as "resourcequota/compute", "nodes" or "nodepool/default".
	Name     string `json:"name"`
	Resource string `json:"resource"`
	// Free, Needed and Short are Kubernetes quantities, such as "1500m". Short is "0" where there is enough.
	Free   string `json:"free"`
	Needed string `json:"needed"`
	Short  string `json:"short"`
}

// Skipped counts the input that `check` did not check.
type Skipped struct {
	// Paths counts files and folders.
	Paths int `json:"paths,omitempty"`
	// Kinds counts the skipped objects by kind: custom resources that no rule reads, and objects with an unfilled
	// placeholder.
	Kinds map[string]int `json:"kinds,omitempty"`
}

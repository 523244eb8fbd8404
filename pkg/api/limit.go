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
	// LimitNodePool is what a pool may still add, for the pods that today's nodes cannot take.
	LimitNodePool LimitType = "NODE_POOL"
)

// Limit is one thing that a set of counts draws on.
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

// Skipped is what `check` was given and did not judge.
type Skipped struct {
	// Paths counts files and folders.
	Paths int `json:"paths,omitempty"`
	// Kinds counts, by kind, the custom resources that no rule reads, and the objects that wait for a value to be filled in.
	Kinds map[string]int `json:"kinds,omitempty"`
}

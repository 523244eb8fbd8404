package api

// SourceType says what kind of thing decides a count.
type SourceType string

// The sources of a count.
const (
	SourceOverride      SourceType = "OVERRIDE"
	SourceDriverDefault SourceType = "DRIVER_DEFAULT"
	SourceChart         SourceType = "CHART"
	SourceGitOps        SourceType = "GITOPS"
	SourceAutoscaler    SourceType = "AUTOSCALER"
	SourceOwner         SourceType = "OWNER"
	SourceManifest      SourceType = "MANIFEST"
	SourceManual        SourceType = "MANUAL"
	SourceUnknown       SourceType = "UNKNOWN"
)

// Source is something that sets or limits a count, such as an HPA or a Helm release.
type Source struct {
	Type SourceType `json:"type"`
	// Display is the whole REPLICAS cell, such as "4 (hpa/search, 2-8)".
	Display string `json:"display"`
	// Name is the source itself, such as "hpa/search".
	Name string `json:"name,omitempty"`
	// Count is the count that this source asks for, where it asks for one that is known.
	Count *int32 `json:"count,omitempty"`
	// Detail says in a few words what the source does.
	Detail string `json:"detail,omitempty"`
	// Decides marks the source that wins.
	Decides bool `json:"decides,omitempty"`
}

// Verdict says whether a count will last.
type Verdict string

// The verdicts of a forecast.
const (
	// VerdictHolds means that nothing is known to change the count.
	VerdictHolds Verdict = "HOLDS"
	// VerdictAutoscaled means that an autoscaler moves the count inside its bounds.
	VerdictAutoscaled Verdict = "AUTOSCALED"
	// VerdictUntilNextDeploy means that the next upgrade, sync or apply undoes the count or fails on it.
	VerdictUntilNextDeploy Verdict = "UNTIL_NEXT_DEPLOY"
	// VerdictReverts means that the count is undone with no human action.
	VerdictReverts Verdict = "REVERTS"
	// VerdictUnknown means that something which decides it could not be read or understood.
	VerdictUnknown Verdict = "UNKNOWN"
)

// Forecast predicts what becomes of a count.
type Forecast struct {
	Verdict Verdict `json:"verdict"`
	// Message names who will act, when, and to what count.
	Message string `json:"message"`
	// By is who will act.
	By string `json:"by,omitempty"`
	// Count is the count that will be set, where it is known.
	Count *int32 `json:"count,omitempty"`
	// Remedy is the smallest change that keeps the count.
	Remedy string `json:"remedy,omitempty"`
}

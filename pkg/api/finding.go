package api

// Severity says how much a finding matters.
type Severity string

// The severities of a finding.
const (
	// SeverityInfo is for the record only.
	SeverityInfo Severity = "info"
	// SeverityWarning is printed, and a write goes ahead.
	SeverityWarning Severity = "warning"
	// SeverityError makes scale and apply refuse.
	SeverityError Severity = "error"
)

// Finding is one thing that is wrong, or worth knowing, about a count.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	// Message names the cause with its numbers.
	Message string `json:"message"`
	// Remedy says what to do. If it has a command, that comes last, after a colon and two spaces.
	Remedy string `json:"remedy,omitempty"`
	// File and Line locate the finding in a manifest.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Allowed marks a finding that --allow or an annotation let through.
	Allowed bool `json:"allowed,omitempty"`
}

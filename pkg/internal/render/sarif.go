package render

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// The part of SARIF 2.1.0 that a check fills in.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId,omitempty"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations,omitempty"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifSuppression struct {
		Kind string `json:"kind"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical *sarifPhysical `json:"physicalLocation,omitempty"`
		Logical  []sarifLogical `json:"logicalLocations,omitempty"`
	}
	sarifLogical struct {
		Name string `json:"name"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region,omitzero"`
	}
)

// SARIF prints a check as a SARIF 2.1.0 log.
func SARIF(w io.Writer, check CheckRun) error {
	outcome := check.List.Outcome
	run := sarifRun{Results: []sarifResult{}}
	invocation := sarifInvocation{Successful: outcome == "" || outcome == api.OutcomeRefused}
	for _, message := range check.failures() {
		invocation.Notifications = append(invocation.Notifications, sarifResult{Level: "error", Message: sarifMessage(message)})
	}
	for _, line := range check.lines() {
		// A finding with no location becomes a notification, since GitHub rejects a result without one.
		if result := line.result(); line.subject == "" && line.File == "" {
			invocation.Notifications = append(invocation.Notifications, sarifResult{Level: result.Level, Message: result.Message})
		} else {
			run.Results = append(run.Results, result)
		}
	}
	run.Invocations = []sarifInvocation{invocation}
	run.Tool.Driver = sarifDriver{Name: "kubectl-styrmin", Version: check.Version, Rules: []sarifRule{}}
	for _, rule := range check.Rules {
		if slices.ContainsFunc(run.Results, func(result sarifResult) bool { return result.RuleID == rule.Code }) {
			first, _, _ := strings.Cut(rule.Meaning, ". ")
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
				ID: rule.Code, Short: sarifText{first}, Full: sarifText{rule.Meaning}, Help: sarifText{rule.Advice},
			})
		}
	}
	return JSON(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

func (line checkLine) result() sarifResult {
	result := sarifResult{RuleID: line.Code, Level: string(line.Severity), Message: sarifMessage(line.text())}
	if line.Severity == api.SeverityInfo {
		result.Level = "note"
	}
	if line.Allowed {
		result.Suppressions = []sarifSuppression{{Kind: "external"}}
	}
	var location sarifLocation
	if line.subject != "" {
		location.Logical = []sarifLogical{{Name: Escape(line.subject)}}
	}
	if line.File != "" {
		location.Physical = &sarifPhysical{}
		location.Physical.Artifact.URI, location.Physical.Region.StartLine = uriOf(line.File), line.Line
	}
	result.Locations = []sarifLocation{location}
	return result
}

func uriOf(file string) string {
	if address, err := url.Parse(file); err == nil && address.Host != "" {
		return address.String()
	}
	if path := repositoryPath(file); path != "" {
		file = path
	}
	return (&url.URL{Path: file}).String()
}

// sarifMessage escapes Markdown link syntax, so that text from a manifest cannot become a link.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

package celld

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// shutdownMargin is the seconds that the grace time must leave after the shutdown time.
const shutdownMargin = 5

type execution struct {
	CPURequest       string `json:"cpuRequest"`
	CPULimit         string `json:"cpuLimit"`
	MemoryRequest    string `json:"memoryRequest"`
	MemoryLimit      string `json:"memoryLimit"`
	MaxResidentCells int32  `json:"maxResidentCells"`
	IdleEvictSeconds int32  `json:"idleEvictSeconds"`
}

type lifecycle struct {
	ShutdownSeconds         *int32 `json:"shutdownSeconds"`
	TerminationGraceSeconds *int32 `json:"terminationGraceSeconds"`
}

// setting is a quantity in execution, with the default that the operator fills in.
type setting struct{ field, written, fallback string }

func (s setting) value() string { return cmp.Or(s.written, s.fallback) }

func (s setting) String() string {
	if s.written == "" {
		return cmp.Or(s.fallback, "none") + " (default)"
	}
	return s.written
}

// size is the request and the limit for one resource.
type size struct {
	resource       corev1.ResourceName
	request, limit setting
}

func (e execution) sizes() []size {
	return []size{
		{corev1.ResourceCPU, setting{"cpuRequest", e.CPURequest, "250m"}, setting{"cpuLimit", e.CPULimit, ""}},
		{corev1.ResourceMemory, setting{"memoryRequest", e.MemoryRequest, "512Mi"}, setting{"memoryLimit", e.MemoryLimit, "1Gi"}},
	}
}

func (j judge) sizing() []api.Finding {
	var findings []api.Finding
	parse := func(s setting) *resource.Quantity {
		amount, err := resource.ParseQuantity(s.value())
		if err == nil && amount.Sign() > 0 {
			return &amount
		}
		if s.value() != "" {
			findings = append(findings, j.at(ruleInvalidSizing.Raise("write a quantity such as 500m or 2Gi",
				"execution.%s is %q, which is no positive quantity", s.field, s.value()), "execution", s.field))
		}
		return nil
	}
	for _, size := range j.Spec.Execution.sizes() {
		request, limit := parse(size.request), parse(size.limit)
		if request == nil || limit == nil || limit.Cmp(*request) >= 0 {
			continue
		}
		written := size.limit
		if written.written == "" {
			written = size.request
		}
		remedy := j.Patch("to raise the limit", fmt.Sprintf(`{"spec":{"execution":{%q:%q}}}`, size.limit.field, request))
		findings = append(findings, j.at(ruleInvalidSizing.Raise(remedy, "execution.%s of %s is below %s of %s, so the operator blocks the fleet",
			size.limit.field, size.limit, size.request.field, size.request), "execution", written.field))
	}
	return findings
}

func (l lifecycle) shutdown() int64 { return int64(ptr.Deref(l.ShutdownSeconds, 20)) }

func (l lifecycle) grace() int64 { return int64(ptr.Deref(l.TerminationGraceSeconds, 30)) }

func (l lifecycle) String() string {
	return fmt.Sprintf("shutdownSeconds is %d%s and terminationGraceSeconds %d%s",
		l.shutdown(), defaultMark(l.ShutdownSeconds), l.grace(), defaultMark(l.TerminationGraceSeconds))
}

func defaultMark(written *int32) string {
	if written == nil {
		return " (default)"
	}
	return ""
}

func (j judge) shutdown() []api.Finding {
	l := j.Spec.Lifecycle
	needed := l.shutdown() + shutdownMargin
	if l.grace() >= needed {
		return nil
	}
	field := "terminationGraceSeconds"
	if l.TerminationGraceSeconds == nil {
		field = "shutdownSeconds"
	}
	remedy := j.Patch("to leave time for the shutdown", fmt.Sprintf(`{"spec":{"lifecycle":{"terminationGraceSeconds":%d}}}`, needed))
	return []api.Finding{j.at(ruleInvalidSizing.Raise(remedy, "lifecycle.%s, but the grace time must be at least %d", l, needed), "lifecycle", field)}
}

func (j judge) sizingSection() api.Section {
	e := j.Spec.Execution
	section := api.Section{
		Title: "Size of a member", Columns: []string{"RESOURCE", "REQUEST", "LIMIT"},
		Lines: []string{j.Spec.Lifecycle.String() + ".", "Neither proves that a removed member shut down safely."},
	}
	for _, size := range e.sizes() {
		section.Rows = append(section.Rows, []string{string(size.resource), size.request.String(), size.limit.String()})
	}
	if e.MaxResidentCells > 0 {
		section.Lines = append(section.Lines, fmt.Sprintf("A member keeps at most %d cells resident, which is no promise of throughput.", e.MaxResidentCells))
	}
	if e.IdleEvictSeconds > 0 {
		section.Lines = append(section.Lines, fmt.Sprintf("A cell is evicted after %ds idle.", e.IdleEvictSeconds))
	}
	if j.mode() != "" && j.mode() != modeExternal {
		section.Lines = append(section.Lines, "The policy's thresholds are absolute CPU and memory, so review them with every new size.")
	}
	return section
}

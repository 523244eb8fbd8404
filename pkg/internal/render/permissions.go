package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const missingPermission = "missing permission: "

// LacksPermission says whether a finding names a read that was forbidden.
func LacksPermission(f api.Finding) bool {
	return f.Code == framework.RuleNotChecked.Code && strings.HasPrefix(f.Message, missingPermission)
}

func harmlessDenial(f api.Finding) bool { return LacksPermission(f) && f.Severity == api.SeverityInfo }

// permissionFindings returns the findings that name a forbidden read.
func permissionFindings(findings []api.Finding) []api.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f api.Finding) bool { return !LacksPermission(f) })
}

// joinPermissions makes one finding of all that name a missing permission.
func joinPermissions(findings []api.Finding) []api.Finding {
	var others, needed, harmless []api.Finding
	for _, finding := range findings {
		switch {
		case slices.Contains(needed, finding) || slices.Contains(harmless, finding):
		case harmlessDenial(finding):
			harmless = append(harmless, finding)
		case LacksPermission(finding):
			needed = append(needed, finding)
		default:
			others = append(others, finding)
		}
	}
	if len(needed)+len(harmless) == 0 {
		return findings
	}
	joined := slices.Concat(needed, harmless)[0]
	if len(needed) > 1 {
		joined.Message, joined.Remedy = "missing permissions: "+permissionsByScope(needed), ""
	}
	switch kinds := unreadKinds(harmless, needed); {
	case len(needed) == 0:
		joined.Message, joined.File, joined.Line = "no permission to read "+kinds, "", 0
	case kinds != "":
		joined.Message += "; also not read: " + kinds
	}
	return append(others, joined)
}

// splitPermission takes "list pods in namespace shop" apart before " in ".
func splitPermission(f api.Finding) (right, place string) {
	right, place, _ = strings.Cut(strings.TrimPrefix(f.Message, missingPermission), " in ")
	return right, prefixed(" in ", place)
}

func permissionsByScope(findings []api.Finding) string {
	var clauses []string
	for _, group := range groupBy(findings, func(f api.Finding) string { _, place := splitPermission(f); return place }) {
		rights, place := make([]string, len(group)), ""
		for i, finding := range group {
			rights[i], place = splitPermission(finding)
		}
		clauses = append(clauses, strings.Join(rights, ", ")+place)
	}
	return strings.Join(clauses, "; ")
}

// unreadKinds names a few of the resources in harmless that are not also in needed. Nodes come first, since the
// capacity check depends on them.
func unreadKinds(harmless, needed []api.Finding) string {
	const shown = 3
	var names []string
	for _, finding := range harmless {
		right, _ := splitPermission(finding)
		_, resource, _ := strings.Cut(right, " ")
		name, _, _ := strings.Cut(resource, ".")
		name = cmp.Or(consequences[name], name)
		isNeeded := slices.ContainsFunc(needed, func(f api.Finding) bool { return f.Message == finding.Message })
		if !isNeeded && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if i := slices.Index(names, consequences["nodes"]); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, consequences["nodes"])
	}
	return someOf(names, shown)
}

var consequences = map[string]string{
	"nodes": "nodes (so room on them was not checked)",
	"pods":  "other namespaces' pods (so room on the nodes was not checked)",
}

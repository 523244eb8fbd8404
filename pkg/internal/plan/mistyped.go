package plan

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/spelling"
)

// mistakenKinds pairs the kinds that people take for each other.
var mistakenKinds = map[schema.GroupKind]schema.GroupKind{
	{Group: "apps", Kind: "Deployment"}:  {Group: "apps", Kind: "StatefulSet"},
	{Group: "apps", Kind: "StatefulSet"}: {Group: "apps", Kind: "Deployment"},
}

// hintFor suggests what an item that was not found may have meant: its name under another kind, or a similar name.
func (p *Planner) hintFor(item Item, read framework.Read) string {
	if read.State != framework.Absent || item.Name == "" {
		return ""
	}
	kind := item.Kind.GroupKind()
	siblings, _ := p.snapshot.Objects(framework.Query{Kind: kind, Namespace: item.Namespace, MetadataOnly: true, Optional: true})
	if other, mistaken := mistakenKinds[kind]; mistaken {
		namesakes, _ := p.snapshot.Objects(framework.Query{Kind: other, Namespace: item.Namespace, Name: item.Name, MetadataOnly: true, Optional: true})
		if len(namesakes) > 0 {
			return "; did you mean " + framework.DisplayName(other, item.Name) + "?"
		}
	}
	names := make([]string, len(siblings))
	for i, sibling := range siblings {
		names[i] = sibling.GetName()
	}
	return spelling.Hint(item.Name, framework.DisplayName(kind, ""), names)
}

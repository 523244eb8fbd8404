package plan

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
)

// onePage answers every read with one ledger page.
type onePage struct {
	framework.Store
	page *corev1.ConfigMap
}

func (s onePage) Objects(framework.Query) ([]framework.Object, framework.Read) {
	return []framework.Object{s.page}, framework.Read{State: framework.Loaded}
}

func (onePage) APIKind(schema.GroupKind) (framework.APIKind, bool) { return framework.APIKind{}, true }

func TestAnUnchangedEntryIsStampedAgainOnlyBesideAWriteToTheCluster(t *testing.T) {
	type entry struct {
		framework.Stamp
		Count int32 `json:"count"`
	}
	same := framework.LedgerWrite{Namespace: "shop", Key: "herd_a", Entry: &entry{Count: 2}}
	edit := framework.FieldWrite{}
	for name, c := range map[string]struct {
		writes []framework.Write
		want   string
	}{
		"alone":          {[]framework.Write{same}, ""},
		"before an edit": {[]framework.Write{same, edit}, "EF"},
		"after an edit":  {[]framework.Write{edit, same}, "FE"},
		"twice":          {[]framework.Write{same, edit, same}, "EF"},
	} {
		store := onePage{page: ledger.NewPage("shop", same.Key, `{"count":2,"writeId":"theirs"}`)}
		planner, plan := &Planner{snapshot: &framework.Snapshot{Store: store}}, &Plan{}
		planner.newStepBuilder(plan).add(c.writes...)
		var kinds []string
		for _, step := range plan.Steps {
			kinds = append(kinds, map[bool]string{true: "E", false: "F"}[step.Entry != nil])
		}
		if got := strings.Join(kinds, ""); got != c.want {
			t.Errorf("%s: the entry (E) and field (F) steps are %q, want %q", name, got, c.want)
		}
	}
}

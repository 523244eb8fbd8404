// Package entries describes ledger entries to people.
package entries

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Authorship says who wrote an entry and when, such as " by ada 3h ago". It is "" where neither is known.
func Authorship(s *framework.Snapshot, stamp framework.Stamp) string {
	var text string
	if stamp.By != "" {
		text = fmt.Sprintf(" by %.200s", stamp.By)
	}
	if !stamp.At.IsZero() {
		text += " " + duration.HumanDuration(max(s.Now.Sub(stamp.At), 0)) + " ago"
	}
	return text
}

// Remove spells the command that deletes one entry of a ledger.
func Remove(s *framework.Snapshot, namespace, key string) string {
	patch := fmt.Sprintf(`{"data":{%q:null}}`, key)
	return s.Kubectl(namespace, "patch", "configmap", framework.LedgerPage(key), "--type=merge", "-p", patch)
}

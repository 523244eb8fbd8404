package override

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	// changesPrefix goes before the key of a target's own entry. Both then land in the same ConfigMap.
	changesPrefix = "changes-"
	maxChanges    = 10
	// endedRetention is how long the name of a change is remembered after its end.
	endedRetention = 7 * 24 * time.Hour

	maxNameLength   = 63
	maxReasonLength = 256
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// ValidateName says why a text cannot name a change.
func ValidateName(name string) error {
	if len(name) > maxNameLength || !namePattern.MatchString(name) {
		return fmt.Errorf("%.70q is no name for a change: use up to %d letters, digits, '.', '_' and '-', starting with a letter or digit",
			name, maxNameLength)
	}
	return nil
}

// ValidateReason says why a text cannot be the reason for a change.
func ValidateReason(reason string) error {
	if !utf8.ValidString(reason) || utf8.RuneCountInString(reason) > maxReasonLength {
		return fmt.Errorf("a reason is UTF-8 text of up to %d characters", maxReasonLength)
	}
	return nil
}

// changesEntry stores the changes on one target, oldest first. docs/development/ledger.md describes it.
type changesEntry struct {
	framework.Stamp
	// Kind, Name and UID are those of the object that holds the count. A component has none.
	Kind string    `json:"kind,omitempty"`
	Name string    `json:"name,omitempty"`
	UID  types.UID `json:"uid,omitempty"`

	Changes []layer `json:"changes,omitempty"`
	// Recorded is what the target's other entries held when this entry's command ended. If they differ now, something
	// else has written them.
	Recorded Wish    `json:"recorded,omitzero"`
	Ended    []ended `json:"ended,omitempty"`
}

// layer is what one change asks of one target.
type layer struct {
	Name string `json:"name"`
	// Named says that a person chose the name.
	Named  bool   `json:"named,omitempty"`
	Reason string `json:"reason,omitempty"`
	// By is empty for the author of the entry itself.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
	// Renewed is when a later command last gave the change a reason or an expiry.
	Renewed time.Time `json:"renewed,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
	// Lasting is --hold.
	Lasting bool `json:"lasting,omitempty"`
	// Configured marks a count that comes from a component's configuration. It is not listed as a change.
	Configured bool `json:"configured,omitempty"`
	Wish
	// Was holds the values from before the change, by a name such as "hpa/web".
	Was map[string]Values `json:"was,omitempty"`
}

// title names the change in a message, with its reason if it has one.
func (l layer) title() string {
	if l.Reason == "" {
		return "change " + l.Name
	}
	return fmt.Sprintf("change %s (%s)", l.Name, l.Reason)
}

// ended is a change that was taken back. Its name is kept, so that a second undo is no error.
type ended struct {
	Name string    `json:"name"`
	At   time.Time `json:"at"`
}

// Validate rejects an entry that we would not have written.
func (e *changesEntry) Validate() error {
	if len(e.Changes) > maxChanges || len(e.Ended) > maxChanges {
		return fmt.Errorf("it has more than %d changes", maxChanges)
	}
	if len(content.IsPathSegmentName(e.Name)) > 0 {
		return errors.New("its name is not one that an object can have")
	}
	for _, l := range e.Changes {
		if err := errors.Join(ValidateName(l.Name), ValidateReason(l.Reason), l.Hold.validate()); err != nil {
			return err
		}
		holdsAtZero := l.Hold.Paused || l.Hold.Mode != "" && l.Hold.Count < 1
		if ptr.Deref(l.Count, 1) < 1 || holdsAtZero {
			return fmt.Errorf("change %s has a count below 1", l.Name)
		}
	}
	return nil
}

// Wish is the count, autoscaler hold and stop that one change asks for, or that several add up to.
type Wish struct {
	Count *int32 `json:"count,omitempty"`
	Hold  Hold   `json:"autoscaler,omitzero"`
	Stop  bool   `json:"stop,omitempty"`
	// All marks a stop by --all.
	All bool `json:"all,omitempty"`
}

func wishOf(r framework.Request) Wish {
	w := Wish{Hold: holdOf(r), Stop: Stops(r), All: Stops(r) && r.All}
	if r.Action == framework.ActionSet && !w.Stop && r.Hold == "" {
		w.Count = &r.Count
	}
	return w
}

func (w Wish) empty() bool { return w.equals(Wish{}) }

func (w Wish) equals(other Wish) bool {
	return same(w.Count, other.Count) && w.Hold == other.Hold && w.Stop == other.Stop
}

// count returns the count that the wish asks for, or nil where it only sets bounds.
func (w Wish) count() *int32 {
	switch {
	case w.Stop:
		return new(int32(0))
	case w.Count == nil && w.Hold.Mode != "":
		return &w.Hold.Count
	}
	return w.Count
}

// over returns the older wish with this one applied on top. A new count ends a stop, except that of a component.
func (w Wish) over(older Wish, component bool) Wish {
	next := older
	next.Hold = w.Hold.over(older.Hold)
	if w.Count != nil || w.Hold.Mode != "" {
		next.Count, next.Stop = w.Count, older.Stop && component
	}
	if w.Stop {
		next.Stop, next.All = true, w.All
	}
	return next
}

// changesEntries returns the entries of a namespace, or with "" of all, for workloads and components alike.
func changesEntries(s *framework.Snapshot, namespace string) ([]framework.StoredEntry[changesEntry], framework.Read) {
	view := *s
	view.Store = lenientStore{s.Store}
	s = &view
	workloads, read := framework.AllStored[changesEntry](s, namespace, changesPrefix+workloadFamily)
	components, _ := framework.AllStored[changesEntry](s, namespace, changesPrefix+ComponentFamily)
	suspensions, _ := framework.AllStored[changesEntry](s, namespace, changesPrefix+SuspensionFamily)
	if len(components)+len(suspensions) == 0 {
		return workloads, read
	}
	return slices.Concat(workloads, components, suspensions), read
}

// lenientStore ignores damaged entries, so that one is reported only on its own target and not on all in the namespace.
type lenientStore struct{ framework.Store }

func (lenientStore) Distrust(error) {}

// terms are a change's reason and expiry. They hold for the whole namespace, and the latest command that gave them
// wins.
type terms struct {
	reason         string
	expires, given time.Time
}

func termsOf(s *framework.Snapshot, namespace string) map[string]terms {
	return framework.Memo(s, namespace, func() map[string]terms {
		byName := map[string]terms{}
		entries, _ := changesEntries(s, namespace)
		for _, stored := range entries {
			for _, l := range stored.Entry.Changes {
				given := l.At
				if l.Renewed.After(given) {
					given = l.Renewed
				}
				if latest, found := byName[l.Name]; !found || given.After(latest.given) {
					byName[l.Name] = terms{l.Reason, l.Expires, given}
				}
			}
		}
		return byName
	})
}

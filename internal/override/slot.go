package override

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Slot is the place of one override in the ledger, where it is stored as a T.
//
// An entry is saved before the write that it describes. A second command may replace or delete it in between, and
// the first may still write afterwards. So an entry whose write is outstanding is never just dropped: it moves to
// the family "pending-FAMILY". Should its write land, it is the override again.
type Slot[T any] struct {
	Namespace, Family string
	Names             []string
	// Fields returns the fields of an entry, as the cluster has them now.
	Fields func(*T) []Field
	// Join adds to an entry that stands again what the stored one knows of other fields. It is nil where there are none.
	Join func(landed, stored *T) *T
}

const (
	pendingPrefix = "pending-"
	// A command that has not made its write after this long has died.
	pendingLife = time.Hour
	mostPending = 4
)

type pendingEntry[T any] struct {
	framework.Stamp
	Entries []*T `json:"entries"`
}

// Validate holds each entry to the rules of its own family.
func (p *pendingEntry[T]) Validate() error {
	for _, entry := range p.Entries {
		checked, ok := any(entry).(interface{ Validate() error })
		if entry == nil || !ok {
			return errors.New("one of its entries is empty")
		}
		if err := checked.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// Key returns the key of the slot's entry.
func (p Slot[T]) Key() string { return framework.LedgerKey(p.Family, p.Names...) }

func (p Slot[T]) pendingKey() string { return framework.LedgerKey(pendingPrefix+p.Family, p.Names...) }

// pending costs nothing for each target in the usual case, a namespace with no such entry.
func (p Slot[T]) pending(s *framework.Snapshot) pendingEntry[T] {
	if p.Namespace != "" {
		all, _ := framework.AllStored[pendingEntry[T]](s, p.Namespace, pendingPrefix+p.Family)
		if len(all) > 0 {
			if found, _ := framework.Stored[pendingEntry[T]](s, p.Namespace, p.pendingKey()); found != nil {
				return *found
			}
		}
	}
	return pendingEntry[T]{}
}

// Used says whether anything is stored in the slot. It does not need Fields.
func (p Slot[T]) Used(s *framework.Snapshot) (bool, framework.Read) {
	stored, read := framework.Stored[T](s, p.Namespace, p.Key())
	return stored != nil || len(p.pending(s).Entries) > 0, read
}

// Load returns the entry that stands, or nil.
func (p Slot[T]) Load(s *framework.Snapshot) (*T, framework.Read) {
	stored, read := framework.Stored[T](s, p.Namespace, p.Key())
	pending := p.pending(s).Entries
	if len(pending) == 0 || !read.Known() {
		return stored, read
	}
	var current Override
	if stored != nil {
		current.Fields = p.Fields(stored)
	}
	landed := func(f Field) bool {
		return same(f.Live, f.To) && !slices.ContainsFunc(framework.Writers(f.Object, f.Path...), foreign(s))
	}
	unexplained := func(f Field) bool { return f.moves() && !current.explains(f) }
	for _, entry := range pending {
		fields := p.Fields(entry)
		if !anyWrite(fields, landed) || !slices.ContainsFunc(fields, unexplained) {
			continue
		}
		if stored != nil && p.Join != nil {
			entry = p.Join(entry, stored)
		}
		return entry, framework.Read{State: framework.Loaded}
	}
	return stored, read
}

// Update is what a request does to a slot.
type Update[T any] struct {
	// During is saved before the cluster is written, unless it is nil. After is what stays, or nil for nothing.
	During, After *T
	// Fields are those of the next override.
	Fields []Field
	// Optional lets the request go on when the ledger cannot be written.
	Optional bool
}

// Writes returns the ledger writes that go before and after the request's writes to the cluster.
func (p Slot[T]) Writes(s *framework.Snapshot, u Update[T]) (save, forget []framework.Write) {
	write := func(key string, entry any, present bool) framework.Write {
		if !present {
			entry = nil
		}
		return framework.LedgerWrite{Namespace: p.Namespace, Key: key, Entry: entry, Optional: u.Optional}
	}
	setAside := func(entries []*T) framework.Write {
		return write(p.pendingKey(), &pendingEntry[T]{Entries: entries}, len(entries) > 0)
	}
	earlier := p.pending(s)
	var waiting []*T
	if s.Now.Sub(earlier.At) < pendingLife {
		waiting = slices.Clone(earlier.Entries[:min(len(earlier.Entries), mostPending-1)])
	}
	stored, _ := framework.Stored[T](s, p.Namespace, p.Key())
	if stored != nil && anyWrite(p.Fields(stored), Field.unwritten) && !u.repeats(p.Fields(stored)) {
		waiting = slices.Insert(waiting, 0, stored)
		save = append(save, setAside(slices.Clone(waiting)))
	}
	if u.During != nil {
		save = append(save, write(p.Key(), u.During, true))
	}
	forget = append(forget, write(p.Key(), u.After, u.After != nil))
	if len(waiting)+len(earlier.Entries) > 0 {
		mayLand := func(f Field) bool { return f.unwritten() && !u.replaces(f) }
		forget = append(forget, setAside(slices.DeleteFunc(waiting, func(e *T) bool { return !anyWrite(p.Fields(e), mayLand) })))
	}
	return save, forget
}

func (u Update[T]) counterpart(f Field) (Field, bool) {
	return Override{Fields: u.Fields}.field(f.is)
}

// replaces says that the request writes the field, after which an older write finds another value and fails.
func (u Update[T]) replaces(f Field) bool {
	next, found := u.counterpart(f)
	return found && !same(next.To, f.Live)
}

// repeats says that the request saves an entry for the very same write, as when a killed command is run again.
func (u Update[T]) repeats(fields []Field) bool {
	return u.During != nil && !slices.ContainsFunc(fields, func(f Field) bool {
		next, found := u.counterpart(f)
		return f.moves() && (!found || !same(next.To, f.To))
	})
}

// Bound is embedded in the part of an entry that the first release does not know. That release keeps the part when
// it rewrites the entry, so the part counts only while it has the entry's own write id.
type Bound struct {
	WriteID string `json:"writeId,omitempty"`
}

// Holds says whether the part was written together with the entry.
func (b Bound) Holds(stamp framework.Stamp) bool { return b.WriteID == stamp.WriteID }

// foreign returns the test for a field manager that is not ours.
func foreign(s *framework.Snapshot) func(api.Writer) bool {
	return func(w api.Writer) bool { return w.Manager != s.Manager() && w.Manager != framework.FieldManager }
}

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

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
// A command saves an entry before it writes the cluster. A second command may replace or delete the entry in between,
// and the first may still write afterwards. So an entry whose write has not landed is never dropped: it moves to the
// family "pending-FAMILY", and becomes the override again if its write does land.
type Slot[T any] struct {
	Namespace, Family string
	Names             []string
	// Fields returns the fields of an entry, as the cluster has them now.
	Fields func(*T) []Field
	// Join merges a pending entry whose write has landed with the stored one. It is nil if entries have only one field.
	Join func(landed, stored *T) *T
}

const (
	pendingPrefix = "pending-"
	// A command that has not made its write after this long has died.
	pendingTimeout = time.Hour
	maxPending     = 4
)

type pendingEntry[T any] struct {
	framework.Stamp
	Entries []*T `json:"entries"`
}

// Validate checks each entry by the rules of its own family.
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

// pending returns the slot's pending entries. It lists the namespace's first, because that is cached and usually empty.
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

// Load returns the current entry, or nil. That is the stored one, unless the write of a pending one has landed.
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
	foreign := func(w api.Writer) bool { return !IsOurs(s, w.Manager) }
	landed := func(f Field) bool {
		return same(f.Live, f.To) && !slices.ContainsFunc(framework.Writers(f.Object, f.Path...), foreign)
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
	if s.Now.Sub(earlier.At) < pendingTimeout {
		waiting = slices.Clone(earlier.Entries[:min(len(earlier.Entries), maxPending-1)])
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
		waiting = slices.DeleteFunc(waiting, func(e *T) bool { return !anyWrite(p.Fields(e), mayLand) })
		forget = append(forget, setAside(waiting))
	}
	return save, forget
}

func (u Update[T]) counterpart(f Field) (Field, bool) {
	return Override{Fields: u.Fields}.field(f.is)
}

// replaces says that the request changes the field, which makes an older command's guarded write fail.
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

// Bound is embedded in the "bound" part of an entry, which holds the fields that the first release does not know. That
// release copies the part unchanged when it rewrites the entry, so the part is valid only while both have the same
// write id.
type Bound struct {
	WriteID string `json:"writeId,omitempty"`
}

// WrittenWith says whether the part was written together with the entry.
func (b Bound) WrittenWith(stamp framework.Stamp) bool { return b.WriteID == stamp.WriteID }

// IsOurs says whether a field manager is this command's, or our default one.
func IsOurs(s *framework.Snapshot, manager string) bool {
	return manager == s.Manager() || manager == framework.FieldManager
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

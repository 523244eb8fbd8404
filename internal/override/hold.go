package override

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Hold is a temporary change to an autoscaler: a floor or pin at Count, new bounds, or a pause.
type Hold struct {
	Mode  framework.HoldMode `json:"mode,omitempty"`
	Count int32              `json:"count,omitempty"`
	// Min and Max take the place of the autoscaler's own bounds. A floor or pin applies on top of them.
	Min Limit `json:"min,omitzero"`
	Max Limit `json:"max,omitzero"`
	// Paused says that the autoscaler is paused at zero. The other fields apply again once it is resumed.
	Paused bool `json:"stopped,omitempty"`
}

// Limit is a bound that may be unset. Unlike a pointer, it compares by value.
type Limit struct {
	Value int32
	Set   bool
}

func limitOf(value *int32) Limit { return Limit{ptr.Deref(value, 0), value != nil} }

// MarshalJSON writes a plain number.
func (l Limit) MarshalJSON() ([]byte, error) { return json.Marshal(l.Value) }

// UnmarshalJSON reads a plain number.
func (l *Limit) UnmarshalJSON(text []byte) error {
	l.Set = true
	return json.Unmarshal(text, &l.Value)
}

func (h Hold) String() string {
	var parts []string
	if h.Mode != "" {
		parts = append(parts, fmt.Sprintf("%s of %d", h.Mode, h.Count))
	}
	if h.Min.Set {
		parts = append(parts, fmt.Sprintf("minimum of %d", h.Min.Value))
	}
	if h.Max.Set {
		parts = append(parts, fmt.Sprintf("maximum of %d", h.Max.Value))
	}
	switch bounds := strings.Join(parts, " and a "); {
	case bounds == "":
		return "pause at 0"
	case h.Paused:
		return "pause at 0 over a " + bounds
	default:
		return bounds
	}
}

// noun names the hold's bounds in one word or two.
func (h Hold) noun() string {
	if h.Mode == "" {
		return "new range"
	}
	return string(h.Mode)
}

// flags returns the flags of `scale` that set the hold's bounds.
func (h Hold) flags() (flags []string) {
	if h.Mode != "" {
		flags = append(flags, fmt.Sprintf("--replicas=%d", h.Count), "--autoscaler="+string(h.Mode))
	}
	if h.Min.Set {
		flags = append(flags, fmt.Sprintf("--min=%d", h.Min.Value))
	}
	if h.Max.Set {
		flags = append(flags, fmt.Sprintf("--max=%d", h.Max.Value))
	}
	return flags
}

func (h Hold) unpaused() Hold {
	h.Paused = false
	return h
}

// hasBounds says that the hold has a floor, a pin, a minimum or a maximum.
func (h Hold) hasBounds() bool { return h.unpaused() != Hold{} }

func (h Hold) validate() error {
	switch {
	case h.Mode != "" && h.Mode != framework.HoldFloor && h.Mode != framework.HoldPin:
		return fmt.Errorf("%.20q is neither floor nor pin", h.Mode)
	case min(h.Count, h.Min.Value, h.Max.Value) < 0:
		return errors.New("its count is negative")
	}
	return nil
}

// holdOf returns the bounds that a request asks for.
func holdOf(r framework.Request) Hold {
	if Stops(r) {
		return Hold{}
	}
	h := Hold{Min: limitOf(r.Min), Max: limitOf(r.Max)}
	if r.Hold != "" {
		h.Mode, h.Count = r.Hold, r.Count
	}
	return h
}

// over returns the older hold with this one applied on top. Older values that contradict it are dropped.
func (h Hold) over(older Hold) Hold {
	next := older
	pins := older.Mode == framework.HoldPin
	maxConflicts := h.Max.Set && (pins || h.Max.Value < older.Count)
	if h.Min.Set || maxConflicts {
		next.Mode, next.Count = "", 0
	}
	if h.Mode != "" {
		next.Mode, next.Count, next.Min = h.Mode, h.Count, Limit{}
	}
	if h.Mode == framework.HoldPin || next.Max.Value < max(h.Min.Value, h.Count) {
		next.Max = Limit{}
	}
	if h.Max.Set && next.Min.Value > h.Max.Value {
		next.Min = Limit{}
	}
	if h.Min.Set {
		next.Min = h.Min
	}
	if h.Max.Set {
		next.Max = h.Max
	}
	return next
}

// after returns the hold once a change is made. pauses says that a stop has to pause this kind of autoscaler.
func (h Hold) after(c *framework.Change, undo *Undo, pauses bool) Hold {
	r, paused := c.Request, h.Paused
	switch {
	case undo != nil && undo.changesHold():
		h = undo.To.Hold
	case undo != nil:
	case r.Action == framework.ActionClear:
		h = Hold{}
	default:
		h = holdOf(r).over(h)
	}
	staysAtZero := r.Action != framework.ActionStart && c.To == 0
	h.Paused = staysAtZero && (paused || pauses && Stops(r))
	return h
}

package ledger

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
)

// Merge encodes entry, a pointer to a struct, over the stored text. Fields that
// the struct does not know survive. It reports whether anything but the stamp differs.
func Merge(stored string, entry any) (text string, changed bool, err error) {
	wanted, err := unstamped(entry)
	if err != nil {
		return "", false, err
	}
	known := reflect.New(reflect.TypeOf(entry).Elem()).Interface()
	decodes := json.Unmarshal([]byte(stored), known) == nil && stored != "null"
	if !decodes {
		// The entry is missing or damaged, so there is nothing to keep.
		return string(wanted), true, nil
	}
	before, err := unstamped(known)
	if err != nil {
		return "", false, err
	}
	difference, err := jsonpatch.CreateMergePatch(before, wanted)
	if err != nil {
		return "", false, fmt.Errorf("compare ledger entries: %w", err)
	}
	merged, err := jsonpatch.MergePatch([]byte(stored), difference)
	if err != nil {
		return "", false, fmt.Errorf("merge ledger entries: %w", err)
	}
	return string(merged), string(difference) != "{}", nil
}

// Stamp sets the write id, the author and the time of an encoded entry.
func Stamp(text, writeID, by string, at time.Time) (string, error) {
	var entry struct {
		WriteID string `json:"writeId"`
		By      string `json:"by"`
		At      string `json:"at"`
		// Bound holds the fields that older releases do not know. It repeats the write id, so that it is ignored once
		// an older release has rewritten the entry.
		Bound *struct {
			WriteID string `json:"writeId"`
		} `json:"bound,omitempty"`
	}
	_ = json.Unmarshal([]byte(text), &entry) // Only the presence of the bound part matters.
	entry.WriteID, entry.By, entry.At = writeID, by, at.UTC().Format(time.RFC3339)
	if entry.Bound != nil {
		entry.Bound.WriteID = writeID
	}
	stamp, err := json.Marshal(entry)
	if err != nil {
		return "", fmt.Errorf("encode ledger stamp: %w", err)
	}
	stamped, err := jsonpatch.MergePatch([]byte(text), stamp)
	if err != nil {
		return "", fmt.Errorf("stamp ledger entry: %w", err)
	}
	return string(stamped), nil
}

func unstamped(entry any) ([]byte, error) {
	encoded, err := json.Marshal(entry)
	if err != nil {
		return nil, fmt.Errorf("encode ledger entry: %w", err)
	}
	return jsonpatch.MergePatch(encoded, []byte(`{"writeId":null,"by":null,"at":null}`))
}

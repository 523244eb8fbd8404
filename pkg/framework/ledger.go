package framework

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
)

// Stamp is the part of every ledger entry that the engine fills in when it writes.
type Stamp struct {
	WriteID string    `json:"writeId,omitempty"`
	By      string    `json:"by,omitempty"`
	At      time.Time `json:"at,omitzero"`
}

// LedgerKey makes the key of an entry. The first part is the entry's family,
// such as "workload". The family "driver" is stored apart from the others.
// A key cannot be turned back into its parts, so an entry carries its own names.
func LedgerKey(family string, parts ...string) string { return ledger.Key(family, parts...) }

// LedgerPage returns the name of the ConfigMap that holds a key, for a message that points to an entry.
func LedgerPage(key string) string { return ledger.PageOf(key) }

// Stored reads one entry of a namespace's ledger, which is untrusted input. A
// damaged entry, or a ledger of a newer format, is Failed and is reported by the engine.
// An entry is damaged too when *T has a method `Validate() error` that rejects it.
// With no cluster the read is Skipped.
func Stored[T any](s *Snapshot, namespace, key string) (*T, Read) {
	page, read := ledgerPage(s, namespace, ledger.PageOf(key))
	if page == nil {
		return nil, read
	}
	return decodeEntry[T](s, page, key)
}

// StoredEntry is an entry with its place in the ledger.
type StoredEntry[T any] struct {
	Namespace, Key string
	Entry          *T
}

// AllStored reads every undamaged entry of one family, in one namespace or with "" in all. The read is Loaded unless a
// part of the ledger could not be read.
func AllStored[T any](s *Snapshot, namespace, family string) ([]StoredEntry[T], Read) {
	type result struct {
		entries []StoredEntry[T]
		read    Read
	}
	all := Memo(s, [2]string{namespace, family}, func() result {
		pages, read := ledgerPages(s, namespace, family)
		var entries []StoredEntry[T]
		for _, page := range pages {
			for _, key := range slices.Sorted(maps.Keys(page.Data)) {
				if !strings.HasPrefix(key, ledger.Key(family, "")) {
					continue
				}
				if entry, _ := decodeEntry[T](s, page, key); entry != nil {
					entries = append(entries, StoredEntry[T]{page.Namespace, key, entry})
				}
			}
		}
		return result{entries, read}
	})
	return all.entries, all.read
}

// LedgerQueries are the reads of a namespace's whole ledger, or with "" of every ledger.
func LedgerQueries(namespace string) []Query {
	if namespace == "" {
		return []Query{{Kind: configMapKind, Labels: ledger.Selector}}
	}
	var queries []Query
	for _, name := range ledger.Pages() {
		queries = append(queries, pageQuery(namespace, name))
	}
	return queries
}

var configMapKind = schema.GroupKind{Kind: "ConfigMap"}

func pageQuery(namespace, name string) Query {
	return Query{Kind: configMapKind, Namespace: namespace, Name: name, Within: ledger.Selector}
}

func ledgerPage(s *Snapshot, namespace, name string) (*corev1.ConfigMap, Read) {
	if s.Offline {
		return nil, Read{State: Skipped}
	}
	if namespace == "" {
		return nil, Read{State: Absent}
	}
	// Each target looks up several entries, so this is by far the most frequent read of a listing.
	type pageRead struct {
		page *corev1.ConfigMap
		read Read
	}
	found := Memo(s, [2]string{namespace, name}, func() (found pageRead) {
		found.page, found.read = Get[corev1.ConfigMap](s, pageQuery(namespace, name))
		return found
	})
	page, read := found.page, found.read
	if page == nil {
		return nil, read
	}
	if err := ledger.CheckFormat(page); err != nil {
		s.Distrust(err)
		return nil, Read{State: Failed, Err: err}
	}
	return page, read
}

// ledgerNamespaces returns the namespaces that may have a ledger. A role with resourceNames cannot list ConfigMaps, so
// if that list is forbidden it returns every namespace.
func ledgerNamespaces(s *Snapshot) (names []string, read Read) {
	q := LedgerQueries("")[0]
	q.Optional = true
	pages, read := s.Objects(q)
	if read.State == Denied {
		all, listed := s.Objects(Query{Kind: schema.GroupKind{Kind: "Namespace"}, MetadataOnly: true, Optional: true})
		for _, namespace := range all {
			names = append(names, namespace.GetName())
		}
		if listed.Err == nil {
			return names, listed
		}
	}
	if read.Err != nil {
		// Repeat the read without Optional, so that its failure is reported.
		s.Objects(LedgerQueries("")[0])
	}
	for _, page := range pages {
		names = append(names, page.GetNamespace())
	}
	return slices.Compact(names), read
}

func ledgerPages(s *Snapshot, namespace, family string) ([]*corev1.ConfigMap, Read) {
	namespaces, overall := []string{namespace}, Read{State: Loaded}
	if namespace == "" {
		namespaces, overall = ledgerNamespaces(s)
	}
	var pages []*corev1.ConfigMap
	for _, namespace := range namespaces {
		for _, name := range ledger.PagesOf(family) {
			if page, read := ledgerPage(s, namespace, name); page != nil {
				pages = append(pages, page)
			} else if !read.Known() {
				overall = read
			}
		}
	}
	return pages, overall
}

func decodeEntry[T any](s *Snapshot, page *corev1.ConfigMap, key string) (*T, Read) {
	text, present := page.Data[key]
	if !present {
		return nil, Read{State: Absent}
	}
	entry := new(T)
	err := json.Unmarshal([]byte(text), entry)
	if checked, ok := any(entry).(interface{ Validate() error }); ok && err == nil {
		err = checked.Validate()
	}
	if err != nil {
		err = &ledger.DamagedError{Namespace: page.Namespace, Page: page.Name, Key: key, Cause: err}
		s.Distrust(err)
		return nil, Read{State: Failed, Err: err}
	}
	return entry, Read{State: Loaded}
}

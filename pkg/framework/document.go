package framework

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Document is one object of a manifest.
type Document struct {
	// Content is the object as it was written, with no defaults.
	Content *unstructured.Unstructured
	// File is the file's name as the user gave it, or "stdin".
	File string
	// Index counts the documents of the file from 1.
	Index int
	// Line returns the line of a field, or of its nearest parent that is present.
	// With no path it is the object's first line. A list index is a decimal number.
	Line func(path ...string) int
	// Keys returns the keys of a mapping in the order in which they were written.
	Keys func(path ...string) []string
}

// DocumentOf returns the manifest that an object came from, or nil for an object of the cluster.
func (s *Snapshot) DocumentOf(object Object) *Document {
	if len(s.Documents) == 0 || object == nil {
		return nil
	}
	type identity struct{ kind, namespace, name string }
	identify := func(object Object) identity {
		namespace := object.GetNamespace()
		if namespace == "" {
			namespace = s.Namespace
		}
		return identity{KindOf(object).String(), namespace, object.GetName()}
	}
	return Memo(s, "documents", func() map[identity]*Document {
		index := make(map[identity]*Document, len(s.Documents))
		for i := range s.Documents {
			index[identify(s.Documents[i].Content)] = &s.Documents[i]
		}
		return index
	})[identify(object)]
}

// Place sets a finding's file and line to those of a field in the object's manifest, if the object has one.
func (s *Snapshot) Place(object Object, finding api.Finding, path ...string) api.Finding {
	if document := s.DocumentOf(object); document != nil && document.Line != nil {
		finding.File, finding.Line = document.File, document.Line(path...)
	}
	return finding
}

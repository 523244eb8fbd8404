package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	_ framework.Store  = (*recordingStore)(nil)
	_ framework.Object = (*shift)(nil)
)

// recordingStore spells every method out, since an embedded Store would hide one that the interface gained.
type recordingStore struct {
	inner framework.Store
	asked []string
}

func (r *recordingStore) Objects(q framework.Query) ([]framework.Object, framework.Read) {
	r.asked = append(r.asked, q.Kind.Kind)
	return r.inner.Objects(q)
}

func (r *recordingStore) APIKind(kind schema.GroupKind) (framework.APIKind, bool) {
	return r.inner.APIKind(kind)
}

func (r *recordingStore) Remember(key any, build func() any) any { return r.inner.Remember(key, build) }

func (r *recordingStore) Fetched(key string, fetch func(context.Context) (any, error)) (any, framework.Read) {
	return r.inner.Fetched(key, fetch)
}

func (r *recordingStore) Distrust(err error) { r.inner.Distrust(err) }

// shift is a plugin's own view of any object.
type shift struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

func (s *shift) DeepCopyObject() runtime.Object {
	return &shift{TypeMeta: s.TypeMeta, ObjectMeta: *s.DeepCopy()}
}

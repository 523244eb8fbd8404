package snapshot

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var replicaSetKind = schema.GroupKind{Group: appsv1.GroupName, Kind: "ReplicaSet"}

// Unpacker decodes a [PackedReplicaSet].
type Unpacker interface {
	Unpack(encoded []byte) (framework.Object, error)
}

// PackedReplicaSet is a Deployment's ReplicaSet that is still encoded. Most objects of a cluster are these, and a
// listing reads few of them. Rules never see one: the store decodes it when a query selects it.
type PackedReplicaSet struct {
	// PartialObjectMetadata has only the name, the namespace and the resource version.
	metav1.PartialObjectMetadata
	Encoded  []byte
	Unpacker Unpacker

	decoded framework.Object
	err     error
}

func (p *PackedReplicaSet) unpack() (framework.Object, error) {
	if p.Encoded != nil {
		p.decoded, p.err = p.Unpacker.Unpack(p.Encoded)
		p.Encoded = nil
	}
	return p.decoded, p.err
}

// GetLabels decodes the ReplicaSet only for the moment, so that indexing a namespace does not keep all of its ReplicaSets decoded.
func (p *PackedReplicaSet) GetLabels() map[string]string {
	whole := p.decoded
	if p.Encoded != nil {
		whole, _ = p.Unpacker.Unpack(p.Encoded)
	}
	if whole == nil {
		return nil
	}
	return whole.GetLabels()
}

func isPacked(object framework.Object) bool {
	_, packed := object.(*PackedReplicaSet)
	return packed
}

// Objects implements [framework.Store].
func (s *Store) Objects(q framework.Query) ([]framework.Object, framework.Read) {
	objects, read := s.lookUp(q)
	if q.Kind != replicaSetKind {
		return objects, read
	}
	objects = slices.Clone(objects)
	for i, object := range objects {
		packed, ok := object.(*PackedReplicaSet)
		if !ok {
			continue
		}
		var err error
		if objects[i], err = packed.unpack(); err != nil {
			err = fmt.Errorf("replicaset/%s cannot be decoded", packed.Name)
			s.Distrust(err)
			return nil, framework.Read{State: framework.Failed, Err: err}
		}
	}
	return objects, read
}

// ObjectsForListing is [Store.Objects] for a listing that shows a Deployment in place of its ReplicaSets. It may leave those out.
func (s *Store) ObjectsForListing(q framework.Query) ([]framework.Object, framework.Read) {
	objects, read := s.lookUp(q)
	if q.Kind == replicaSetKind {
		objects = slices.DeleteFunc(slices.Clone(objects), isPacked)
	}
	return objects, read
}

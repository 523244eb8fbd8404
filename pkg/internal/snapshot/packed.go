package snapshot

import (
	"fmt"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var replicaSetKind = schema.GroupKind{Group: appsv1.GroupName, Kind: "ReplicaSet"}

// Unpacker decodes a ReplicaSet that was given to [PackReplicaSet].
type Unpacker interface {
	Unpack(encoded []byte) (framework.Object, error)
	// Label reads one label, and decodes nothing else.
	Label(encoded []byte, key string) (value string, present bool)
}

// packedReplicaSet is a Deployment's ReplicaSet that is still encoded. Most objects of a cluster are these, and a
// listing reads few of them. Rules never see one: the store decodes it when a query selects it.
type packedReplicaSet struct {
	// All share one empty value, which only makes this a [framework.Object].
	*metav1.PartialObjectMetadata
	namespace, name, resourceVersion string

	// Forks of a store share the ReplicaSet.
	mutex    sync.Mutex
	encoded  []byte
	unpacker Unpacker
	decoded  framework.Object
}

var noMetadata metav1.PartialObjectMetadata

// PackReplicaSet returns a stand-in for an encoded ReplicaSet that a Deployment controls, to be put into a [Result].
func PackReplicaSet(identity metav1.ObjectMeta, encoded []byte, unpacker Unpacker) framework.Object {
	return &packedReplicaSet{
		PartialObjectMetadata: &noMetadata, encoded: encoded, unpacker: unpacker,
		namespace: identity.Namespace, name: identity.Name, resourceVersion: identity.ResourceVersion,
	}
}

func (p *packedReplicaSet) GetNamespace() string       { return p.namespace }
func (p *packedReplicaSet) GetName() string            { return p.name }
func (p *packedReplicaSet) GetResourceVersion() string { return p.resourceVersion }

// Lookup implements [labels.Labels], so that a selector can pass over a ReplicaSet without decoding it.
func (p *packedReplicaSet) Lookup(key string) (value string, present bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.decoded != nil {
		return labels.Set(p.decoded.GetLabels()).Lookup(key)
	}
	return p.unpacker.Label(p.encoded, key)
}

func (p *packedReplicaSet) Has(key string) bool {
	_, present := p.Lookup(key)
	return present
}

func (p *packedReplicaSet) Get(key string) string {
	value, _ := p.Lookup(key)
	return value
}

func labelsOf(object framework.Object) labels.Labels {
	if packed, ok := object.(*packedReplicaSet); ok {
		return packed
	}
	return labels.Set(object.GetLabels())
}

func (p *packedReplicaSet) unpack() (_ framework.Object, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.decoded == nil {
		if p.decoded, err = p.unpacker.Unpack(p.encoded); err == nil {
			p.encoded = nil
		}
	}
	return p.decoded, err
}

func isPacked(object framework.Object) bool {
	_, packed := object.(*packedReplicaSet)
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
		packed, ok := object.(*packedReplicaSet)
		if !ok {
			continue
		}
		var err error
		if objects[i], err = packed.unpack(); err != nil {
			err = fmt.Errorf("replicaset/%s cannot be decoded", packed.name)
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

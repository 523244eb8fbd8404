package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/randfill"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

var replicaSetsQuery = framework.Query{Kind: appsv1.SchemeGroupVersion.WithKind("ReplicaSet").GroupKind()}

// encodedReplicaSets returns one of a Deployment, one of another kind's and an orphan, and their list as Kubernetes encodes it.
func encodedReplicaSets(t *testing.T) ([]appsv1.ReplicaSet, []byte) {
	list := &appsv1.ReplicaSetList{ListMeta: metav1.ListMeta{ResourceVersion: "9"}}
	list.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("ReplicaSetList"))
	for i, version := range []string{"apps/v1", "other.example/v1", "apps/v1"} {
		name := string(rune('a' + i))
		set := appsv1.ReplicaSet{Spec: appsv1.ReplicaSetSpec{Replicas: new(int32(i))}, ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: "shop", Labels: map[string]string{"app": name, "empty": "", "only-" + name: "yes"}, Finalizers: []string{"kept"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: version, Kind: "Deployment", Name: "web", Controller: new(i < 2)}},
		}}
		set.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))
		list.Items = append(list.Items, set)
	}
	want := list.DeepCopy().Items
	list.Items[0].ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "controller"}}
	encoded, err := runtime.Encode(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), list)
	if err != nil {
		t.Fatal(err)
	}
	return want, encoded
}

func leanReaderOf(t *testing.T, answers ...[]byte) Reader {
	reader := readerOn(t, func(*http.Request) (*http.Response, error) {
		body := answers[0]
		answers = answers[min(1, len(answers)-1):]
		return answer(http.StatusOK, bytes.NewReader(body))
	})
	sets := metav1.APIResource{Name: "replicasets", Kind: "ReplicaSet", Namespaced: true}
	reader.catalog = catalog.New([]*metav1.APIResourceList{{GroupVersion: "apps/v1", APIResources: []metav1.APIResource{sets}}}, nil)
	reader.Lean = true
	return reader
}

func TestRulesGetWholeReplicaSetsAndAListingOnlyThoseOfNoDeployment(t *testing.T) {
	want, encoded := encodedReplicaSets(t)
	store := snapshot.NewStore(leanReaderOf(t, encoded))
	store.Want(replicaSetsQuery)
	if err := store.FetchWanted(t.Context()); err != nil {
		t.Fatal(err)
	}
	if listed, _ := store.ObjectsForListing(replicaSetsQuery); len(listed) != 2 || listed[0].GetName() != "b" {
		t.Errorf("the listing has %v", listed)
	}
	for i := range want {
		got, _ := store.Objects(framework.Query{Kind: replicaSetsQuery.Kind, Namespace: "shop", Labels: "app=" + want[i].Name})
		if diff := cmp.Diff([]framework.Object{&want[i]}, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestASelectorMatchesAReplicaSetBeforeAndAfterItIsDecoded(t *testing.T) {
	sets, encoded := encodedReplicaSets(t)
	for _, text := range []string{"app=a", "app=a,empty=", "app=a,empty=x", "app!=a", "app in (a,c)", "only-a", "!only-a", "empty", "missing"} {
		selector, err := labels.Parse(text)
		store := snapshot.NewStore(leanReaderOf(t, encoded))
		store.Want(replicaSetsQuery)
		if err = errors.Join(err, store.FetchWanted(t.Context())); err != nil {
			t.Fatal(err)
		}
		want := []framework.Object{}
		for i := range sets {
			if selector.Matches(labels.Set(sets[i].Labels)) {
				want = append(want, &sets[i])
			}
		}
		for _, when := range []string{"before", "after"} {
			got, _ := store.Objects(framework.Query{Kind: replicaSetsQuery.Kind, Namespace: "shop", Labels: text})
			if diff := cmp.Diff(want, append([]framework.Object{}, got...)); diff != "" {
				t.Errorf("%s, %s: %s", text, when, diff)
			}
			store.Objects(replicaSetsQuery)
		}
	}
}

func TestAListThatIsCutOffIsReadAgainOrFails(t *testing.T) {
	want, encoded := encodedReplicaSets(t)
	// The envelope ends with two empty fields.
	for _, length := range []int{len(protobufMark), 20, len(encoded) / 2, len(encoded) - 5} {
		if result := leanReaderOf(t, encoded[:length]).Fetch(t.Context(), replicaSetsQuery); result.State != framework.Failed {
			t.Errorf("%d bytes gave %v", length, result)
		}
		if result := leanReaderOf(t, encoded[:length], encoded).Fetch(t.Context(), replicaSetsQuery); len(result.Objects) != len(want) {
			t.Errorf("%d bytes and then all gave %v", length, result)
		}
	}
}

// The numbers of the pruned fields are written by hand, so hold them against the generated types.
func TestAListedItemIsTheWholeObjectTrimmed(t *testing.T) {
	type message interface {
		framework.Object
		Marshal() ([]byte, error)
	}
	const fieldSet = `{"f:metadata":{"f:labels":{"f:%d":{}}},"f:spec":{"f:paused":{},"f:replicas":{}}}`
	for kind, filled := range map[schema.GroupVersionKind]message{
		corev1.SchemeGroupVersion.WithKind("Pod"):         &corev1.Pod{},
		corev1.SchemeGroupVersion.WithKind("Node"):        &corev1.Node{},
		appsv1.SchemeGroupVersion.WithKind("Deployment"):  &appsv1.Deployment{},
		appsv1.SchemeGroupVersion.WithKind("StatefulSet"): &appsv1.StatefulSet{},
		appsv1.SchemeGroupVersion.WithKind("ReplicaSet"):  &appsv1.ReplicaSet{},
	} {
		reader := leanReaderOf(t)
		reader.catalog = catalog.New([]*metav1.APIResourceList{{
			GroupVersion: kind.GroupVersion().String(), APIResources: []metav1.APIResource{{Name: "things", Kind: kind.Kind}},
		}}, nil)
		l := &listing{Reader: reader, query: framework.Query{Kind: kind.GroupKind()}, kind: kind, trimmer: trimmer{lean: true}}
		// Each seed comes twice, so that the second object shares the values of the first.
		for seed := range int64(6) {
			randfill.NewWithSeed(seed/2).NilChance(0).NumElements(2, 3).Funcs(
				func(q *resource.Quantity, c randfill.Continue) {
					*q = *resource.NewQuantity(c.Int63n(1000), resource.DecimalSI)
				},
				func(f *metav1.FieldsV1, c randfill.Continue) { f.SetRawBytes(fmt.Appendf(nil, fieldSet, c.Int())) },
			).Fill(filled)
			filled.SetOwnerReferences([]metav1.OwnerReference{{}, {APIVersion: "apps/v1", Kind: "Deployment", Controller: new(true)}})
			encoded, errEncode := filled.Marshal()
			want, errWhole := Unmarshal(kind, encoded)
			got, errItem := l.decodeItem(encoded)
			if kind.Kind == "ReplicaSet" {
				got, errItem = l.Unpack(l.scratch)
			}
			if err := errors.Join(errEncode, errWhole, errItem); err != nil || len(l.scratch) >= len(encoded) {
				t.Fatalf("%s: %d of %d bytes are left: %v", kind.Kind, len(l.scratch), len(encoded), err)
			}
			if Trim(want, true); !reflect.DeepEqual(want, got) {
				t.Errorf("%s, seed %d: %s", kind.Kind, seed/2, cmp.Diff(want, got))
			}
		}
	}
}

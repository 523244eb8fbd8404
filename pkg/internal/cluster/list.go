package cluster

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

var errOverLimit = errors.New("the list is longer than its query allows")

// Each page costs a round trip, and costs the server a search. So the pages of small objects grow, up to these limits.
const (
	pageBytes      = 16 << 20
	mostPageGrowth = 10
)

// listing gathers the objects of one list, and trims each as it arrives.
type listing struct {
	Reader
	query   framework.Query
	kind    schema.GroupVersionKind
	trimmer trimmer
	result  snapshot.Result
	// streamedBytes is the size of the protobuf items so far.
	streamedBytes int64
	// scratch holds the item that is being decoded.
	scratch []byte
}

func (r Reader) list(ctx context.Context, q framework.Query) snapshot.Result {
	l := &listing{Reader: r, query: q, kind: r.kindOf(q).GroupVersionKind, trimmer: trimmer{lean: r.Lean}}
	l.result.State = framework.Loaded
	pages := pager.New(l.fetchPage)
	pages.PageSize = r.options.PageSize
	options := metav1.ListOptions{LabelSelector: q.Labels, FieldSelector: q.Fields}
	if q.Footprint && strings.HasPrefix(q.Fields, "spec.nodeName=") {
		// The server's cache has an index by node. Without it, older servers read every pod from etcd.
		options.ResourceVersion = "0"
	}
	switch _, _, err := pages.List(ctx, options); {
	case errors.Is(err, errOverLimit):
		return snapshot.Result{Read: framework.Read{State: framework.Skipped}}
	case err != nil:
		return snapshot.Result{Read: failedRead(err)}
	default:
		return l.result
	}
}

// fetchPage keeps the page's objects, and gives the pager only its metadata.
func (l *listing) fetchPage(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	var page metav1.List
	earlier := l.result.Objects
	// The pager starts over when the server no longer has the next page.
	if options.Continue == "" {
		earlier, l.streamedBytes = nil, 0
	}
	if l.options.GrowPages && l.streamedBytes > 0 {
		fitting := pageBytes * int64(len(earlier)) / l.streamedBytes
		options.Limit = min(max(fitting, options.Limit), mostPageGrowth*options.Limit)
	}
	accept, _ := l.encoding(l.query)
	err := persist(ctx, func() error {
		l.result.Objects = earlier
		request := l.rest.Get().SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
		return l.stream(ctx, l.at(request, l.query).SetHeader("Accept", accept), func(body io.Reader) (err error) {
			page.ListMeta, err = l.readPage(bufio.NewReader(body))
			return err
		})
	})
	switch total := len(l.result.Objects) + int(ptr.Deref(page.RemainingItemCount, 0)); {
	case errors.Is(err, errMalformed):
		return nil, wrongAnswer(l.query)
	case err == nil && l.query.Limit > 0 && total > l.query.Limit:
		return nil, errOverLimit
	}
	l.result.ResourceVersion = page.ResourceVersion
	return &page, err
}

func (l *listing) readPage(body *bufio.Reader) (metav1.ListMeta, error) {
	if mark, _ := body.Peek(len(protobufMark)); bytes.Equal(mark, protobufMark) && !l.query.MetadataOnly {
		return readList(body, l.addEncoded)
	}
	text, err := io.ReadAll(body)
	if err != nil {
		return metav1.ListMeta{}, err
	}
	page, err := l.decode(l.query, text)
	if err != nil {
		return metav1.ListMeta{}, errMalformed
	}
	list, err := meta.ListAccessor(page)
	if err != nil || meta.EachListItem(page, l.addDecoded) != nil {
		return metav1.ListMeta{}, errMalformed
	}
	return metav1.ListMeta{ResourceVersion: list.GetResourceVersion(), Continue: list.GetContinue(), RemainingItemCount: list.GetRemainingItemCount()}, nil
}

func (l *listing) addDecoded(item runtime.Object) error {
	object, ok := item.(framework.Object)
	if !ok {
		return errMalformed
	}
	l.prepare(l.query, object, &l.trimmer)
	l.result.Objects = append(l.result.Objects, object)
	return nil
}

func (l *listing) addEncoded(encoded []byte) error {
	l.streamedBytes += int64(len(encoded))
	object, err := l.decodeItem(encoded)
	l.result.Objects = append(l.result.Objects, object)
	return err
}

// decodeItem decodes no more of a protobuf item than is needed now.
func (l *listing) decodeItem(encoded []byte) (framework.Object, error) {
	switch kind := l.kind.Kind; {
	case kind == "ReplicaSet" && l.Lean:
		if identity, ofDeployment := peek(encoded); ofDeployment {
			return snapshot.PackReplicaSet(identity, bytes.Clone(l.prune(pruneLeanRevision, encoded)), l), nil
		}
	case kind == "Deployment" && l.Lean, kind == "StatefulSet" && l.Lean:
		object, err := Unmarshal(l.kind, l.prune(pruneLeanWorkload, encoded))
		if err != nil {
			return nil, err
		}
		return object, l.trimmer.restoreShared(object, encoded)
	case kind == "Pod" && (l.Lean || l.query.Footprint):
		encoded = l.prune(pruneLeanPod, encoded)
	case kind == "Pod", kind == "Node":
		encoded = l.prune(pruneManagedFields, encoded)
	}
	return l.unmarshal(encoded, &l.trimmer)
}

// prune returns bytes that last until its next call.
func (l *listing) prune(drop pruning, encoded []byte) []byte {
	l.scratch = drop.appendPruned(l.scratch[:0], encoded)
	return l.scratch
}

// Unpack implements [snapshot.Unpacker]. It runs on the rules' goroutine, so it has a trimmer of its own.
func (l *listing) Unpack(encoded []byte) (framework.Object, error) {
	return l.unmarshal(encoded, &trimmer{lean: true})
}

func (l *listing) unmarshal(encoded []byte, t *trimmer) (framework.Object, error) {
	object, err := Unmarshal(l.kind, encoded)
	if err == nil {
		l.prepare(l.query, object, t)
	}
	return object, err
}

package cluster

import (
	"context"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	metascheme "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Reader is a cluster as the source of a snapshot.
type Reader struct {
	*Client
	// Lean drops from workloads what only the page of a single target shows.
	Lean bool
	// NoAdmission skips server dry runs.
	NoAdmission bool
}

var _ snapshot.Source = Reader{}

// Fetch implements [snapshot.Source].
func (r Reader) Fetch(ctx context.Context, q framework.Query) snapshot.Result {
	switch {
	case q.DryRunPatch != "" && r.NoAdmission:
		return snapshot.Result{Read: framework.Read{State: framework.Skipped}}
	case q.Name != "":
		return r.get(ctx, q)
	default:
		return r.list(ctx, q)
	}
}

func (r Reader) get(ctx context.Context, q framework.Query) snapshot.Result {
	// Other objects name this one, and a name that cannot be a path names nothing.
	if len(rest.IsValidPathSegmentName(q.Name)) > 0 {
		return snapshot.Result{Read: framework.Read{State: framework.Absent}}
	}
	decoded, err := r.read(ctx, q, func() *rest.Request {
		if q.DryRunPatch != "" {
			return r.writing(r.rest.Patch(types.MergePatchType), true).Body([]byte(q.DryRunPatch))
		}
		return r.rest.Get()
	})
	if err != nil {
		return snapshot.Result{Read: failedRead(err)}
	}
	result := snapshot.Result{Read: framework.Read{State: framework.Loaded}}
	if err := r.collect(&result, q, decoded); err != nil {
		return snapshot.Result{Read: failedRead(err)}
	}
	return result
}

func (r Reader) list(ctx context.Context, q framework.Query) snapshot.Result {
	result := snapshot.Result{Read: framework.Read{State: framework.Loaded}}
	for next := ""; ; {
		page, err := r.page(ctx, q, next, &result)
		if err != nil {
			return snapshot.Result{Read: failedRead(err)}
		}
		total := int64(len(result.Objects))
		if remaining := page.GetRemainingItemCount(); remaining != nil {
			total += *remaining
		}
		if q.Limit > 0 && total > int64(q.Limit) {
			return snapshot.Result{Read: framework.Read{State: framework.Skipped}}
		}
		if next = page.GetContinue(); next == "" {
			result.ResourceVersion = page.GetResourceVersion()
			return result
		}
	}
}

func (r Reader) page(ctx context.Context, q framework.Query, next string, result *snapshot.Result) (meta.List, error) {
	decoded, err := r.read(ctx, q, func() *rest.Request {
		request := r.rest.Get().Param("limit", strconv.FormatInt(r.options.PageSize, 10))
		for name, value := range map[string]string{"labelSelector": q.Labels, "fieldSelector": q.Fields, "continue": next} {
			if value != "" {
				request.Param(name, value)
			}
		}
		return request
	})
	if err != nil {
		return nil, err
	}
	if err := meta.EachListItem(decoded, func(item runtime.Object) error { return r.collect(result, q, item) }); err != nil {
		return nil, err
	}
	return meta.ListAccessor(decoded)
}

func (r Reader) collect(result *snapshot.Result, q framework.Query, decoded runtime.Object) error {
	object, ok := decoded.(framework.Object)
	if !ok {
		return fmt.Errorf("the server answered with a %T", decoded)
	}
	// The items of a list come without their kind.
	if !q.Scale {
		object.GetObjectKind().SetGroupVersionKind(r.kindOf(q).GroupVersionKind)
	}
	Trim(object, r.Lean)
	result.Objects = append(result.Objects, object)
	return nil
}

func (r Reader) read(ctx context.Context, q framework.Query, start func() *rest.Request) (runtime.Object, error) {
	accept, decoder := r.encoding(q)
	var body []byte
	err := persist(ctx, func() (err error) {
		body, err = r.send(ctx, r.at(start(), q).SetHeader("Accept", accept))
		return err
	})
	if err != nil {
		return nil, err
	}
	decoded, _, err := decoder.Decode(body, nil, nil)
	if err != nil {
		// The decoder's own message may quote the body, and that may hold a secret.
		return nil, fmt.Errorf("the server's answer is not a %s", q.Kind.Kind)
	}
	return decoded, nil
}

// encoding asks for protobuf wherever the server has it, which is not for custom resources.
func (r Reader) encoding(q framework.Query) (accept string, decoder runtime.Decoder) {
	switch {
	case q.MetadataOnly:
		as := ";g=meta.k8s.io;v=v1;as=PartialObjectMetadata"
		if q.Name == "" {
			as += "List"
		}
		return runtime.ContentTypeProtobuf + as + "," + runtime.ContentTypeJSON + as, metascheme.Codecs.UniversalDeserializer()
	case q.Scale:
		return runtime.ContentTypeJSON, scheme.Codecs.UniversalDeserializer()
	case scheme.Scheme.Recognizes(r.kindOf(q).GroupVersionKind):
		return runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON, scheme.Codecs.UniversalDeserializer()
	default:
		return runtime.ContentTypeJSON, unstructured.UnstructuredJSONScheme
	}
}

// send makes one request, within the time that one may take. Whether to repeat it is for the caller to say.
func (c *Client) send(ctx context.Context, request *rest.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	result := request.MaxRetries(0).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, plain(err)
	}
	return result.Raw()
}

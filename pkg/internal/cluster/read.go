package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	extensionsv1beta1 "k8s.io/api/extensions/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	metascheme "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/ptr"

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
	case q.DryRun() && r.NoAdmission:
		return snapshot.Result{Read: framework.Read{State: framework.Skipped}}
	case q.Name != "" || q.DryRun():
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
		switch {
		case q.DryRunPatch != "":
			return r.trying(r.rest.Patch(types.MergePatchType), q.DryRunPatch)
		case q.DryRunCreate != "":
			return r.trying(r.rest.Post().SetHeader("Content-Type", runtime.ContentTypeJSON), q.DryRunCreate)
		}
		return r.rest.Get()
	})
	if err != nil {
		return snapshot.Result{Read: failedRead(err)}
	}
	if old, ok := decoded.(*extensionsv1beta1.Scale); ok {
		decoded = currentScale(old)
	}
	object, ok := decoded.(framework.Object)
	if !ok {
		return snapshot.Result{Read: failedRead(wrongAnswer(q))}
	}
	r.prepare(q, object)
	return snapshot.Result{Objects: []framework.Object{object}, Read: framework.Read{State: framework.Loaded}}
}

// trying drops the server's warnings, which would be about a write that the user did not ask for.
func (r Reader) trying(request *rest.Request, body string) *rest.Request {
	return r.writing(request, true).WarningHandler(rest.NoWarnings{}).Body([]byte(body))
}

// currentScale converts the Scale that some aggregated APIs still serve, such as OpenShift's for a DeploymentConfig.
func currentScale(old *extensionsv1beta1.Scale) *autoscalingv1.Scale {
	return &autoscalingv1.Scale{
		ObjectMeta: old.ObjectMeta,
		Spec:       autoscalingv1.ScaleSpec{Replicas: old.Spec.Replicas},
		Status: autoscalingv1.ScaleStatus{
			Replicas: old.Status.Replicas, Selector: cmp.Or(old.Status.TargetSelector, labels.Set(old.Status.Selector).String()),
		},
	}
}

var errOverLimit = errors.New("the list is longer than its query allows")

func (r Reader) list(ctx context.Context, q framework.Query) snapshot.Result {
	result := snapshot.Result{Read: framework.Read{State: framework.Loaded}}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		// The pager starts over when the server no longer has the next page.
		if options.Continue == "" {
			result.Objects = nil
		}
		page, err := r.read(ctx, q, func() *rest.Request {
			return r.rest.Get().SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
		})
		if err != nil {
			return nil, err
		}
		return page, r.collect(&result, q, page)
	})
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
		return result
	}
}

// collect takes in a page as it arrives, so that no two are held untrimmed.
func (r Reader) collect(result *snapshot.Result, q framework.Query, page runtime.Object) error {
	list, err := meta.ListAccessor(page)
	if err != nil {
		return wrongAnswer(q)
	}
	total := len(result.Objects) + meta.LenList(page) + int(ptr.Deref(list.GetRemainingItemCount(), 0))
	if q.Limit > 0 && total > q.Limit {
		return errOverLimit
	}
	result.ResourceVersion = list.GetResourceVersion()
	return meta.EachListItem(page, func(item runtime.Object) error {
		object, ok := item.(framework.Object)
		if !ok {
			return wrongAnswer(q)
		}
		r.prepare(q, object)
		result.Objects = append(result.Objects, object)
		return nil
	})
}

// prepare makes an object the same whether a get, a list or a watch brought it.
func (r Reader) prepare(q framework.Query, object framework.Object) {
	// The items of a list come without their kind.
	if !q.Scale {
		object.GetObjectKind().SetGroupVersionKind(r.kindOf(q).GroupVersionKind)
	}
	if pod, ok := object.(*corev1.Pod); ok && q.Footprint {
		trimToFootprint(pod)
	}
	Trim(object, r.Lean)
}

func wrongAnswer(q framework.Query) error {
	return fmt.Errorf("the server's answer is not a %s", q.Kind.Kind)
}

// trialTimeout bounds the one dry run of a built-in kind. It only adds a warning, so a webhook that hangs must not hold a write up.
const trialTimeout = 3 * time.Second

func (r Reader) read(ctx context.Context, q framework.Query, start func() *rest.Request) (runtime.Object, error) {
	accept, decoder := r.encoding(q)
	var body []byte
	attempt := func(ctx context.Context) (err error) {
		body, err = r.send(ctx, r.at(start(), q).SetHeader("Accept", accept))
		return err
	}
	var err error
	if q.DryRun() && scheme.Scheme.Recognizes(r.kindOf(q).GroupVersionKind) {
		brief, cancel := context.WithTimeout(ctx, trialTimeout)
		defer cancel()
		err = attempt(brief)
	} else {
		err = persist(ctx, func() error { return attempt(ctx) })
	}
	if err != nil {
		return nil, err
	}
	decoded, _, err := decoder.Decode(body, nil, nil)
	if err != nil {
		// The decoder's own message may quote the body, and that may hold a secret.
		return nil, wrongAnswer(q)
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

package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	extensionsv1beta1 "k8s.io/api/extensions/v1beta1"
	metascheme "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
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
	r.prepare(q, object, &trimmer{lean: r.Lean})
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

// prepare makes an object the same whether a get, a list or a watch brought it.
func (r Reader) prepare(q framework.Query, object framework.Object, t *trimmer) {
	// The items of a list come without their kind.
	if !q.Scale {
		object.GetObjectKind().SetGroupVersionKind(r.kindOf(q).GroupVersionKind)
	}
	if pod, ok := object.(*corev1.Pod); ok && q.Footprint {
		trimToFootprint(pod)
	}
	t.trim(object)
}

func wrongAnswer(q framework.Query) error {
	return fmt.Errorf("the server's answer is not a %s", q.Kind.Kind)
}

// trialTimeout bounds the one dry run of a built-in kind. It only adds a warning, so a webhook that hangs must not hold a write up.
const trialTimeout = 3 * time.Second

func (r Reader) read(ctx context.Context, q framework.Query, start func() *rest.Request) (runtime.Object, error) {
	accept, _ := r.encoding(q)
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
	return r.decode(q, body)
}

func (r Reader) decode(q framework.Query, body []byte) (runtime.Object, error) {
	_, decoder := r.encoding(q)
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
	c.pacer.await(ctx)
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	result := request.MaxRetries(0).Do(ctx)
	if err := result.Error(); err != nil {
		c.pacer.note(err)
		return nil, plain(err)
	}
	return result.Raw()
}

// stream is send for an answer that is read as it arrives.
func (c *Client) stream(ctx context.Context, request *rest.Request, read func(io.Reader) error) error {
	c.pacer.await(ctx)
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	body, err := request.MaxRetries(0).Stream(ctx)
	if err != nil {
		c.pacer.note(err)
		return plain(err)
	}
	defer body.Close()
	if err = read(body); errors.Is(err, context.DeadlineExceeded) {
		return errTooSlow
	}
	if err == nil {
		// An HTTP/1 connection is used again only if its answer was read to the end.
		_, _ = io.Copy(io.Discard, body)
	}
	return err
}

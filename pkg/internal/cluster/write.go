package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Patch sends one patch to the object, or the Scale, that a query names. It never repeats it.
// It returns the JSON of what the server stored, which a webhook may have altered.
func (c *Client) Patch(
	ctx context.Context, q framework.Query, kind types.PatchType, patch any, dryRun bool,
) (stored []byte, err error) {
	return c.write(ctx, c.at(c.rest.Patch(kind), q), patch, dryRun)
}

// Create creates an object. It never repeats the request.
func (c *Client) Create(ctx context.Context, object framework.Object, dryRun bool) error {
	collection := QueryFor(object)
	collection.Name = ""
	_, err := c.write(ctx, c.at(c.rest.Post(), collection).SetHeader("Content-Type", runtime.ContentTypeJSON), object, dryRun)
	return err
}

func (c *Client) write(ctx context.Context, request *rest.Request, content any, dryRun bool) ([]byte, error) {
	body, err := json.Marshal(content)
	if err != nil {
		return nil, fmt.Errorf("encode the write: %w", err)
	}
	return c.send(ctx, c.writing(request, dryRun).SetHeader("Accept", runtime.ContentTypeJSON).Body(body))
}

func (c *Client) writing(request *rest.Request, dryRun bool) *rest.Request {
	if dryRun {
		request.Param("dryRun", metav1.DryRunAll)
	}
	return request.Param("fieldManager", c.options.FieldManager)
}

// User returns the name under which the cluster knows us.
func (c *Client) User(ctx context.Context) (string, error) {
	const question = `{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}`
	var review authenticationv1.SelfSubjectReview
	err := persist(ctx, func() error {
		body, err := c.send(ctx, c.rest.Post().AbsPath("apis/authentication.k8s.io/v1/selfsubjectreviews").
			SetHeader("Content-Type", runtime.ContentTypeJSON).Body([]byte(question)))
		if err != nil {
			return err
		}
		return json.Unmarshal(body, &review)
	})
	return review.Status.UserInfo.Username, err
}

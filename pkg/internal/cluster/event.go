package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
)

// Record creates an Event. It never repeats the request, and passes on no warning about it.
func (c *Client) Record(ctx context.Context, event *corev1.Event) error {
	body, err := json.Marshal(event)
	if err != nil {
		return fmt.Errorf("encode the event: %w", err)
	}
	_, err = c.send(ctx, c.rest.Post().AbsPath("api/v1").Namespace(event.Namespace).Resource("events").
		WarningHandler(rest.NoWarnings{}).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body))
	return err
}

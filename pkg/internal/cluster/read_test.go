package cluster

import (
	"net/http"
	"strings"
	"testing"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func TestAListStartsOverWhenItsNextPageHasExpired(t *testing.T) {
	result := readerOn(t, func(request *http.Request) (*http.Response, error) {
		switch query := request.URL.Query(); {
		case query.Has("continue"):
			return answer(http.StatusGone, strings.NewReader(`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410}`))
		case query.Has("limit"):
			return podList(`"continue": "next"`, "old")
		default:
			return podList(`"resourceVersion": "9"`, "new")
		}
	}).Fetch(t.Context(), podsQuery)
	if len(result.Objects) != 1 || result.Objects[0].GetName() != "new" || result.ResourceVersion != "9" {
		t.Errorf("got %v", result)
	}
}

func TestAListOverItsLimitStopsAtTheFirstPage(t *testing.T) {
	for limit, want := range map[int]framework.ReadState{1: framework.Skipped, 2: framework.Loaded} {
		q, pages := podsQuery, 0
		q.Limit = limit
		result := readerOn(t, func(*http.Request) (*http.Response, error) {
			if pages++; pages == 1 {
				return podList(`"continue": "next", "remainingItemCount": 1`, "first")
			}
			return podList("", "second")
		}).Fetch(t.Context(), q)
		if result.State != want || pages != limit {
			t.Errorf("limit %d: got %v in %d pages", limit, result, pages)
		}
	}
}

func TestTheOlderScaleOfADeploymentConfigIsRead(t *testing.T) {
	q := podsQuery
	q.Name, q.Scale = "web", true
	result := readerOn(t, func(*http.Request) (*http.Response, error) {
		return answer(http.StatusOK, strings.NewReader(`{"apiVersion": "extensions/v1beta1", "kind": "Scale", "metadata": {"name": "web"},
			"spec": {"replicas": 3}, "status": {"replicas": 2, "selector": {"app": "web"}}}`))
	}).Fetch(t.Context(), q)
	if len(result.Objects) != 1 {
		t.Fatalf("got %v", result)
	}
	if scale, ok := result.Objects[0].(*autoscalingv1.Scale); !ok || scale.Spec.Replicas != 3 || scale.Status.Selector != "app=web" {
		t.Errorf("got %v", result.Objects[0])
	}
}

func TestDiscoveryPausesForAsLongAsTheServerAsks(t *testing.T) {
	for asked, want := range map[string]time.Duration{"20": 20 * time.Second, "600": 32 * time.Second, "": 50 * time.Millisecond} {
		_, err := decodeDiscovery(&http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {asked}}})
		if got := Backoff(err, 1); got != want {
			t.Errorf("Retry-After %q gives a pause of %s, want %s", asked, got, want)
		}
	}
}

func TestAPanicInDiscoveryIsAnError(t *testing.T) {
	for _, path := range []string{"/api", "/apis"} {
		err := readerOn(t, func(request *http.Request) (*http.Response, error) {
			if request.URL.Path == path {
				panic("a fault of ours")
			}
			return answer(http.StatusOK, strings.NewReader(`{"kind": "APIGroupDiscoveryList"}`))
		}).Discover(t.Context(), func() error { return nil })
		if err == nil || !strings.Contains(err.Error(), "internal error") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

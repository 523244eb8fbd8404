package cluster

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

func TestOneRetryAfterHoldsEveryRequestBack(t *testing.T) {
	for code, want := range map[int]time.Duration{http.StatusTooManyRequests: 7 * time.Second, http.StatusForbidden: 0} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			reader := readerOn(t, func(request *http.Request) (*http.Response, error) {
				if request.Method == http.MethodGet {
					return podList("", "web")
				}
				response, err := answer(code, strings.NewReader(""))
				response.Header.Set("Retry-After", "7")
				return response, err
			})
			if _, err := reader.Patch(t.Context(), podsQuery, types.MergePatchType, struct{}{}, false); err == nil {
				t.Error("the write passed")
			}
			if result := reader.Fetch(t.Context(), podsQuery); len(result.Objects) != 1 || time.Since(start) != want {
				t.Errorf("after a %d, the next read gave %v in %s, want it after %s", code, result, time.Since(start), want)
			}
		})
	}
}

func TestALargeBatchIsPaced(t *testing.T) {
	for requests, want := range map[int]time.Duration{500: 0, 900: 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			reader := readerOn(t, func(*http.Request) (*http.Response, error) { return podList("", "web") })
			for range requests {
				reader.Fetch(t.Context(), podsQuery)
			}
			if took := time.Since(start).Round(100 * time.Millisecond); took != want {
				t.Errorf("%d requests took %s on the test's clock, want %s", requests, took, want)
			}
		})
	}
}

package cluster

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
)

// server answers in memory, so that these tests run on synctest's clock.
type server func(*http.Request) (*http.Response, error)

func (s server) RoundTrip(request *http.Request) (*http.Response, error) { return s(request) }

func answer(code int, body io.Reader) (*http.Response, error) {
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(body)}, nil
}

var podsQuery = framework.Query{Kind: schema.GroupKind{Kind: "Pod"}, Namespace: "shop"}

func readerOn(t *testing.T, s server) Reader {
	t.Helper()
	client, err := New(&rest.Config{Host: "http://cluster.invalid", Transport: s}, Options{PageSize: 1})
	if err != nil {
		t.Fatal(err)
	}
	pods := metav1.APIResource{Name: "pods", Kind: "Pod", Namespaced: true}
	client.catalog = catalog.New([]*metav1.APIResourceList{{GroupVersion: "v1", APIResources: []metav1.APIResource{pods}}}, nil)
	return Reader{Client: client}
}

func podList(listMeta, name string) (*http.Response, error) {
	return answer(http.StatusOK, strings.NewReader(`{"apiVersion": "v1", "kind": "PodList", "metadata": {`+listMeta+`},
		"items": [{"metadata": {"name": "`+name+`", "resourceVersion": "5"}}]}`))
}

// quietWatch sends no event, and ends when the client asked it to. A silent one never does.
func quietWatch(request *http.Request, silent bool) (*http.Response, error) {
	body, events := io.Pipe()
	context.AfterFunc(request.Context(), func() { _ = events.Close() })
	if seconds, err := strconv.Atoi(request.URL.Query().Get("timeoutSeconds")); err == nil && !silent {
		time.AfterFunc(time.Duration(seconds)*time.Second, func() { _ = events.Close() })
	}
	return answer(http.StatusOK, body)
}

// followFor runs a feed of pods, and returns it with the number of times that it called out.
func followFor(t *testing.T, duration time.Duration, s server) (*Feed, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), duration)
	defer cancel()
	reader, calls := readerOn(t, s), 0
	feed := reader.NewFeed(podsQuery, func() { calls++ })
	feed.Run(ctx, reader.Fetch(ctx, podsQuery), time.Second)
	return feed, calls
}

func TestAHealthyWatchIsRenewedWithoutAList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lists, watches atomic.Int32
		_, calls := followFor(t, 10*time.Minute, func(request *http.Request) (*http.Response, error) {
			if request.URL.Query().Has("watch") {
				watches.Add(1)
				return quietWatch(request, false)
			}
			lists.Add(1)
			return podList(`"resourceVersion": "9"`, "web")
		})
		if lists.Load() != 1 || watches.Load() < 2 || calls != 0 {
			t.Errorf("got %d lists, %d watches and %d calls", lists.Load(), watches.Load(), calls)
		}
	})
}

func TestAPollThatFindsTheSameIsNoNews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lists atomic.Int32
		feed, calls := followFor(t, time.Minute, func(request *http.Request) (*http.Response, error) {
			if request.URL.Query().Has("watch") {
				return answer(http.StatusForbidden, http.NoBody)
			}
			if lists.Add(1) < 30 {
				return podList(`"resourceVersion": "9"`, "old")
			}
			return podList(`"resourceVersion": "10"`, "new")
		})
		news, _ := feed.News()
		if calls != 1 || len(news.Objects) != 1 || news.Objects[0].GetName() != "new" || lists.Load() > 61 {
			t.Errorf("got %d calls in %d lists, and %v", calls, lists.Load(), news)
		}
	})
}

func TestAFeedSaysWhyItIsOutOfDate(t *testing.T) {
	for want, later := range map[string]server{
		"did not answer in time": func(request *http.Request) (*http.Response, error) {
			<-request.Context().Done()
			return nil, request.Context().Err()
		},
		"does not give its pods": func(*http.Request) (*http.Response, error) { return answer(http.StatusForbidden, http.NoBody) },
		"internal error":         func(*http.Request) (*http.Response, error) { panic("a fault of ours") },
	} {
		synctest.Test(t, func(t *testing.T) {
			var lists atomic.Int32
			feed, calls := followFor(t, 90*time.Second, func(request *http.Request) (*http.Response, error) {
				switch {
				case request.URL.Query().Has("watch"):
					return quietWatch(request, true)
				case lists.Add(1) == 1:
					return podList(`"resourceVersion": "9"`, "web")
				default:
					return later(request)
				}
			})
			_, news := feed.News()
			if err := feed.Err(); err == nil || !strings.Contains(err.Error(), want) || calls != 1 || news {
				t.Errorf("want %q, got %v with %d calls and news %t", want, err, calls, news)
			}
		})
	}
}

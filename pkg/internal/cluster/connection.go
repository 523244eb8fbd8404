package cluster

import (
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
)

// firstConnection holds requests back until the first has a connection. A round
// of parallel reads would otherwise make a TLS handshake each, which doubles the time of a small command.
type firstConnection struct {
	next    http.RoundTripper
	started atomic.Bool
	ready   chan struct{}
}

func shareFirstConnection(next http.RoundTripper) http.RoundTripper {
	return &firstConnection{next: next, ready: make(chan struct{})}
}

func (f *firstConnection) RoundTrip(request *http.Request) (*http.Response, error) {
	if f.started.Swap(true) {
		select {
		case <-f.ready:
		case <-request.Context().Done():
		}
		return f.next.RoundTrip(request)
	}
	release := sync.OnceFunc(func() { close(f.ready) })
	defer release()
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { release() }}
	return f.next.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
}

// WrappedRoundTripper lets client-go reach the transport.
func (f *firstConnection) WrappedRoundTripper() http.RoundTripper { return f.next }

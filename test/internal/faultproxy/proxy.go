// Package faultproxy stands between the plugin and the real API server, on
// loopback, and makes the requests that a test picks go wrong.
package faultproxy

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Request identifies a request across runs of one command, whatever order parallel ones arrive in.
type Request struct {
	// Line is the method, the path and the selectors.
	Line string
	// Nth counts the requests with this line from 1.
	Nth int
	// Write is false for an Event, on which nothing may depend.
	Write, Watch, Event bool
}

func (r Request) String() string { return fmt.Sprintf("%s #%d", r.Line, r.Nth) }

// Fault answers a request. Calling act lets the server carry it out, and throws its answer away.
type Fault func(w http.ResponseWriter, r *http.Request, act func())

// Proxy is a running proxy. It adds the credentials itself.
type Proxy struct {
	// URL is the address to give the plugin.
	URL string

	server  *httptest.Server
	forward *httputil.ReverseProxy

	mutex sync.Mutex
	pick  func(Request) Fault
	seen  []Request
}

// Start starts a proxy that injects nothing yet.
func Start(config *rest.Config) (*Proxy, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	p := &Proxy{forward: httputil.NewSingleHostReverseProxy(target)}
	p.forward.FlushInterval, p.forward.ErrorLog = -1, log.New(io.Discard, "", 0)
	if p.forward.Transport, err = rest.TransportFor(config); err != nil {
		return nil, err
	}
	p.server = httptest.NewUnstartedServer(p)
	// Go's client repeats a request that dies on a reused connection, which would hide a drop from the plugin.
	p.server.Config.SetKeepAlivesEnabled(false)
	p.server.Start()
	p.URL = p.server.URL
	return p, nil
}

// Close ends the proxy and all that runs through it.
func (p *Proxy) Close() {
	p.Cut()
	p.server.Close()
}

// Cut drops every open connection, watches included.
func (p *Proxy) Cut() { p.server.CloseClientConnections() }

// Inject forgets the requests so far, and from now on asks pick about each.
// It is called for one request at a time, and returns nil to let one through.
func (p *Proxy) Inject(pick func(Request) Fault) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.pick, p.seen = pick, nil
}

// Seen returns the requests since the last [Proxy.Inject].
func (p *Proxy) Seen() []Request {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return append([]Request(nil), p.seen...)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if fault := p.note(r); fault != nil {
		fault(w, r, func() { p.forward.ServeHTTP(httptest.NewRecorder(), r) })
		return
	}
	p.forward.ServeHTTP(w, r)
}

func (p *Proxy) note(r *http.Request) Fault {
	query := r.URL.Query()
	request := Request{Line: r.Method + " " + r.URL.Path, Nth: 1, Watch: query.Has("watch")}
	request.Event = r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/events")
	request.Write = query.Has("fieldManager") && !request.Event && !query.Has("dryRun")
	if request.Watch {
		request.Line = "WATCH " + r.URL.Path
	}
	if query.Has("dryRun") {
		request.Line = "TRY " + r.URL.Path
	}
	if selectors := query.Get("labelSelector") + query.Get("fieldSelector"); selectors != "" {
		request.Line += "?" + selectors
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, earlier := range p.seen {
		if earlier.Line == request.Line {
			request.Nth++
		}
	}
	p.seen = append(p.seen, request)
	if p.pick == nil {
		return nil
	}
	return p.pick(request)
}

func status(code int32) *metav1.Status {
	return &metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure, Code: code, Message: fmt.Sprintf("injected %d", code),
	}
}

func answer(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) //nolint:errchkjson // A client that has gone needs no answer.
}

// Status answers with an error, and the server never sees the request.
func Status(code int32) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ func()) { answer(w, int(code), status(code)) }
}

// Drop closes the connection without an answer.
func Drop(http.ResponseWriter, *http.Request, func()) { panic(http.ErrAbortHandler) }

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request, _ func()) {
	// The server notices that a client has gone only once the body is read.
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// Expired opens a watch and ends it with a 410, as the server does for a version that it no longer has.
func Expired(w http.ResponseWriter, _ *http.Request, _ func()) {
	answer(w, http.StatusOK, map[string]any{"type": "ERROR", "object": status(http.StatusGone)})
}

// After lets the server act first.
func After(fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, act func()) {
		act()
		fault(w, r, act)
	}
}

// Following runs a function before the fault, such as one that kills the client.
func Following(first func(), fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, act func()) {
		first()
		fault(w, r, act)
	}
}

// Pass is the fault that is none, for use with [Following].
func (p *Proxy) Pass(w http.ResponseWriter, r *http.Request, _ func()) { p.forward.ServeHTTP(w, r) }

// WithoutETags passes a request on as a proxy does that knows nothing of ETags.
func (p *Proxy) WithoutETags(w http.ResponseWriter, r *http.Request, _ func()) {
	forward := *p.forward
	forward.ModifyResponse = func(response *http.Response) error {
		response.Header.Del("ETag")
		return nil
	}
	r.Header.Del("If-None-Match")
	forward.ServeHTTP(w, r)
}

// PlainJSON asks the server for JSON in no special form. Discovery then has a document for each group.
func (p *Proxy) PlainJSON(w http.ResponseWriter, r *http.Request, _ func()) {
	r.Header.Set("Accept", "application/json")
	p.forward.ServeHTTP(w, r)
}

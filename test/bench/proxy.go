package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const latency = 50 * time.Millisecond

// slowProxy stands before the API server, delays each request and records it.
type slowProxy struct {
	server *httptest.Server

	mu       sync.Mutex
	requests []request
}

type request struct {
	line, accept string
	start, end   time.Time
}

// startSlowProxy starts a proxy that speaks HTTP/2 over TLS, as the API server does, and writes a kubeconfig for it.
func startSlowProxy(config *rest.Config, kubeconfig string) (*slowProxy, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	if forward.Transport, err = rest.TransportFor(config); err != nil {
		return nil, err
	}
	p := &slowProxy{}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Authorization")
		start := time.Now()
		time.Sleep(latency)
		forward.ServeHTTP(&firstByte{ResponseWriter: w, then: func() { p.record(r, start) }}, r)
	}))
	p.server.EnableHTTP2 = true
	p.server.StartTLS()
	return p, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"slow": {Server: p.server.URL, InsecureSkipTLSVerify: true}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"slow": {Token: "unused"}}, // or kubectl asks for a password
		Contexts:       map[string]*clientcmdapi.Context{"slow": {Cluster: "slow", AuthInfo: "slow"}},
		CurrentContext: "slow",
	}, kubeconfig)
}

// firstByte calls a function as the answer begins, which is before the client can act on it.
type firstByte struct {
	http.ResponseWriter
	then func()
}

func (f *firstByte) WriteHeader(status int) {
	f.then()
	f.ResponseWriter.WriteHeader(status)
}

func (f *firstByte) Unwrap() http.ResponseWriter { return f.ResponseWriter }

func (p *slowProxy) record(r *http.Request, start time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, request{line: r.Method + " " + r.URL.RequestURI(), accept: r.Header.Get("Accept"), start: start, end: time.Now()})
}

// take returns the requests since the last call, by their start.
func (p *slowProxy) take() []request {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := p.requests
	p.requests = nil
	slices.SortFunc(taken, func(a, b request) int { return a.start.Compare(b.start) })
	return taken
}

// inSequence returns the length of the longest chain in which each request starts after the last was answered.
func inSequence(requests []request) int {
	byEnd := slices.SortedFunc(slices.Values(requests), func(a, b request) int { return a.end.Compare(b.end) })
	var length int
	var last time.Time
	for _, r := range byEnd {
		if !r.start.Before(last) {
			length, last = length+1, r.end
		}
	}
	return length
}

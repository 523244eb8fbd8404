package cmd

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestThePasswordOfAServerIsSentAndNeverPrinted(t *testing.T) {
	var sent atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		sent.Store(user + ":" + password)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	inFolder(t, map[string]string{"proxied": `{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c}}],
  clusters: [{name: c, cluster: {server: "` + server.URL + `", proxy-url: "http://me:CANARY@` + host + `:x"}}]}`})
	for flag, want := range map[string]string{
		"--server=http://me:CANARY@" + host:        "does not accept your credentials",
		"--server=me:CANARY@" + host:               "does not accept your credentials",
		"--server=http://me:CANARY@" + host + ":x": "is not a URL",
		"--server=http://me:CANARY/x@" + host:      "is not a URL",
		"--kubeconfig=proxied":                     "proxy-url",
	} {
		r := runCLI(t, "", "get -o json", flag)
		r.expect(r.code == 1 && strings.Contains(r.stderr, want), "want exit code 1 and %q", want)
		r.expect(!strings.Contains(r.stdout+r.stderr, "CANARY"), "the password is printed")
	}
	if sent.Load() != "me:CANARY" {
		t.Errorf("the server got %v", sent.Load())
	}
}

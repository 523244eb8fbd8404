package cmd

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestPostRenderConnectsAsHelmDoes(t *testing.T) {
	var seen atomic.Value
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(fmt.Sprintf("%s|%s|%s|%s",
			r.Header.Get("Authorization"), r.Header.Get("Impersonate-User"), r.Header.Values("Impersonate-Group"), r.TLS.ServerName))
		http.Error(w, "", http.StatusUnauthorized)
	}))
	defer server.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	const identity = "KUBECAFILE=ca.pem KUBEASUSER=ci KUBEASGROUPS=a,b KUBETLS_SERVER_NAME=example.com"
	for _, c := range []struct{ variables, flags, sends, says string }{
		{variables: identity, sends: "Bearer hunter2|ci|[a b]|example.com"},
		{variables: identity, flags: "--token=own --as=me --as-group=c", sends: "Bearer own|me|[c]|example.com"},
		{variables: "KUBEINSECURE_SKIP_TLS_VERIFY=true KUBECONTEXT=", sends: "Bearer hunter2||[]|"},
		{variables: "KUBEINSECURE_SKIP_TLS_VERIFY=false", says: "certificate"},
		{variables: "KUBEINSECURE_SKIP_TLS_VERIFY=hunter2", says: "HELM_KUBEINSECURE_SKIP_TLS_VERIFY is not a valid"},
		{variables: "KUBECONTEXT=absent", says: `context "absent" does not exist`},
	} {
		t.Run(c.variables+c.flags, func(t *testing.T) {
			inFolder(t, map[string]string{"ca.pem": string(authority)})
			for variable := range strings.FieldsSeq("KUBETOKEN=hunter2 KUBEAPISERVER=" + server.URL + " " + c.variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv("HELM_"+name, value)
			}
			seen.Store("")
			runCLI(t, renderedChart(1, 1), "post-render -n shop "+c.flags).exits(1).prints("").says(c.says).omits("hunter2").
				expect(seen.Load() == c.sends, "the server saw %q, want %q", seen.Load(), c.sends)
		})
	}
}

package client

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func connect(t *testing.T, tokenFile string, variables ...string) (*Client, error) {
	t.Helper()
	data := t.TempDir()
	if err := os.Mkdir(filepath.Join(data, "styrminctl"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(data, "styrminctl", "token"), []byte(tokenFile), 0o600); err != nil {
		t.Fatal(err)
	}
	environment := map[string]string{"XDG_DATA_HOME": data}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		environment["STYRMIN_"+name] = value
	}
	return Connect(func(name string) string { return environment[name] })
}

func TestCredentialsAreTakenInStyrminctlsOrder(t *testing.T) {
	const address, file = "ADDRESS=HTTPS://Styrmin.example:8443/api/", `{"schema_version": 1, "tokens": {"https://styrmin.example:8443/api": "saved"}}`
	for _, c := range []struct {
		file, variables, want string
	}{
		{file, address + " TOKEN=given USERNAME=ada", "token given"},
		{file, address + " USERNAME=ada PASSWORD=x", "user ada"},
		{file, address + " TOKEN=", "token saved"},
		{file, address + " USERNAME=ada", "only one of"},
		{file, "ADDRESS=https://other.example", "no token that styrminctl saved for https://other.example"},
		{" \n", address, "no token that styrminctl saved"},
		{`{"schema_version": 2}`, address, "schema version 1"},
		{file, "TOKEN=given", "STYRMIN_ADDRESS is not set"},
		{file, "ADDRESS=https://ada:hunter2@styrmin.example TOKEN=given", "without a user name"},
		{file, address + " TIMEOUT=soon", "not a number of seconds"},
	} {
		connection, err := connect(t, c.file, strings.Fields(c.variables)...)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("token %s, user %s", connection.token, connection.username)
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q", c.variables, got, c.want)
		}
	}
}

func TestAMisbehavingServerGetsAShortError(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for want, handler := range map[string]http.HandlerFunc{
		"redirects": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		},
		"HTTP status 502": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusBadGateway)
		},
		"too large": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"data": "%s"}`, strings.Repeat("x", maxResponseBytes))
		},
		"an empty error": func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"errors": [null]}`) },
	} {
		server := httptest.NewServer(handler)
		connection, _ := connect(t, "", "ADDRESS="+server.URL, "TOKEN=hunter2")
		_, err := connection.Deployments(t.Context())
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("got %.200q, want %q", got, want)
		}
		server.Close()
	}
}

package helmrelease

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const chartOutput = `---
# Source: shop/templates/secret.yaml
apiVersion: v1
kind: Secret
metadata: {name: web}
stringData: {password: hunter2}
---
# Source: shop/templates/nothing.yaml
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {replicas: 3}
---
apiVersion: v1
kind: List
items:
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: data}}
`

func releaseJSON(tb testing.TB, manifest string) []byte {
	tb.Helper()
	text, err := json.Marshal(map[string]any{"version": 7, "apply_method": "ssa", "manifest": manifest, "config": map[string]string{"password": "hunter2"}})
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func gzipped(tb testing.TB, content []byte) []byte {
	tb.Helper()
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	if _, err := writer.Write(content); errors.Join(err, writer.Close()) != nil {
		tb.Fatal("cannot compress")
	}
	return out.Bytes()
}

func stored(content []byte) []byte { return base64.StdEncoding.AppendEncode(nil, content) }

func TestDecodeKeepsOnlyWhatMayHaveACount(t *testing.T) {
	for name, content := range map[string][]byte{
		"plain":   releaseJSON(t, chartOutput),
		"gzipped": gzipped(t, releaseJSON(t, chartOutput)),
		"CRLF":    releaseJSON(t, strings.ReplaceAll(chartOutput, "\n", "\r\n")),
	} {
		got, err := decode(stored(content))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		web := identity{schema.GroupKind{Group: "apps", Kind: "Deployment"}, "", "web"}
		db := identity{schema.GroupKind{Group: "apps", Kind: "StatefulSet"}, "data", "db"}
		if got.Revision != 7 || got.ApplyMethod != "ssa" || len(got.objects) != 2 || got.objects[web] == nil || got.objects[db] == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDecodeStopsAtTheLimit(t *testing.T) {
	padded := func(size int) []byte {
		content := releaseJSON(t, chartOutput)
		return stored(gzipped(t, append(content, bytes.Repeat([]byte{' '}, size-len(content))...)))
	}
	if _, err := decode(padded(maxSize)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := decode(padded(maxSize + 1)); !errors.Is(err, errTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestDecodeRejectsDamage(t *testing.T) {
	whole := gzipped(t, releaseJSON(t, chartOutput))
	for name, content := range map[string][]byte{
		"empty":       nil,
		"not base64":  []byte("hunter2!"),
		"cut short":   stored(whole[:len(whole)/2]),
		"no manifest": stored([]byte(`{"version": 1}`)),
		"not YAML":    stored(releaseJSON(t, "password: [hunter2")),
	} {
		if _, err := decode(content); !errors.Is(err, errDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzDecode tries its input at each layer. The only errors are the two that quote nothing.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(chartOutput))
	f.Add(releaseJSON(f, chartOutput))
	f.Add(gzipped(f, releaseJSON(f, chartOutput)))
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, content := range [][]byte{input, stored(input), stored(releaseJSON(t, string(input)))} {
			got, err := decode(content)
			if (got == nil) != (errors.Is(err, errDamaged) || errors.Is(err, errTooLarge)) {
				t.Fatalf("got %v and %v", got, err)
			}
		}
	})
}

// Package profiles holds each path of each built-in profile against the CRD of the commit that the profile names.
//
// It fetches those with STYRMIN_TEST_PROFILES=all, which `make test-profiles` sets.
package profiles

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// catalog returns the definition of a kind, or none for one that is not to be checked.
type catalog func(resource string) definition

func builtIn(t *testing.T, plugin string) map[string][]byte {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(testbed.Root(), "plugins", plugin, "profiles", "*.yaml"))
	texts := map[string][]byte{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(filepath.Base(path), ".yaml")] = text
	}
	return texts
}

// upstreams knows the kinds that have a profile, and the related kinds of one.
func upstreams(t *testing.T, operators map[string][]byte, of *profile.Header) catalog {
	t.Helper()
	return func(resource string) definition {
		var from profile.Upstream
		if text, profiled := operators[resource]; profiled {
			from = profile.MustParse[profile.OperatorProfile](text).Upstream
		}
		for _, related := range of.Related {
			if related.Resource == resource && related.CRD != "" {
				from = profile.Upstream{Repository: of.Upstream.Repository, Commit: of.Upstream.Commit, CRD: related.CRD}
			}
		}
		if from.Repository == "" {
			return definition{}
		}
		file, err := testbed.UpstreamFile(t.Context(), from.Repository, from.Commit, from.CRD)
		if err != nil {
			t.Fatal(err)
		}
		return definitionIn(t, file, schema.ParseGroupKind(resource))
	}
}

func TestEveryPathIsInTheRealCRD(t *testing.T) {
	if os.Getenv("STYRMIN_TEST_PROFILES") != "all" {
		t.Skip("runs in make test-profiles")
	}
	operators := builtIn(t, "operators")
	roles, err := os.ReadFile(filepath.Join(testbed.Root(), "docs", "roles.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	conclude := func(t *testing.T, w *walker) {
		t.Helper()
		t.Logf("%d uses of a field confirmed", w.confirmed)
		for _, problem := range w.problems {
			t.Error(problem)
		}
	}
	for name, text := range operators {
		t.Run(name, func(t *testing.T) {
			p := profile.MustParse[profile.OperatorProfile](text)
			kinds := upstreams(t, operators, &p.Header)
			conclude(t, checkOperator(t, p, kinds))
			for _, word := range []string{p.GroupKind().Group, kinds(name).plural} {
				if !regexp.MustCompile(`[ \[]` + word + `\b`).Match(roles) {
					t.Errorf("docs/roles.yaml lacks %s", word)
				}
			}
		})
	}
	for name, text := range builtIn(t, "writers") {
		t.Run(name, func(t *testing.T) {
			p := profile.MustParse[profile.WriterProfile](text)
			w, known := start(t, &p.Header, upstreams(t, operators, &p.Header))
			w.walk("", known)
			conclude(t, w)
		})
	}
}

func start(t *testing.T, header *profile.Header, kinds catalog) (*walker, names) {
	t.Helper()
	expressions, err := header.Expressions()
	if err != nil {
		t.Fatal(err)
	}
	known := names{}
	for name, related := range header.Related {
		known["related."+name] = kinds(related.Resource).shape.inList()
	}
	return &walker{expressions: expressions}, known
}

// walk follows the expressions under a field.
func (w *walker) walk(prefix string, known names) {
	for _, w.at = range slices.Sorted(maps.Keys(w.expressions)) {
		for _, expression := range w.expressions[w.at] {
			if strings.HasPrefix(w.at, prefix) {
				w.shapeOf(expression.NativeRep().Expr(), known)
			}
		}
	}
}

func checkOperator(t *testing.T, p *profile.OperatorProfile, kinds catalog) *walker {
	t.Helper()
	w, known := start(t, &p.Header, kinds)
	own := kinds(p.Resource)
	known["self"], known["spec"], known["status"] = own.shape, w.follow(own.shape, "spec"), w.follow(own.shape, "status")
	w.walk("", known)
	for i, workloads := range p.Workloads {
		w.walk(fmt.Sprintf("workloads[%d].", i), known.with("child", kinds(workloads.Resource).shape))
	}
	current := own.stored
	if current == nil {
		current = own.shape
	}
	for i, count := range p.Counts {
		w.at = fmt.Sprintf("counts[%d]", i)
		outer, key, inner := count.Place()
		field, item := w.follow(current, outer...), shape(nil)
		if key != "" {
			item = field.items()
			w.follow(item, key)
			field = w.follow(item, inner...)
		}
		if own.stored != nil && count.Scale != slices.Contains(own.scalePaths, count.Path) {
			w.report("scale is %t, and the scale subresource writes %v", count.Scale, own.scalePaths)
		}
		w.compare(count, field)
		w.walk(w.at+".", known.with("item", item))
	}
	return w
}

// compare holds what a profile says of a count against the schema of its field.
func (w *walker) compare(count profile.Count, field shape) {
	if len(field) == 0 {
		w.report("the schema does not have %s", count.Path)
	}
	for _, n := range field {
		if n.Type != "integer" && n.Type != "number" {
			w.report("%s is of the type %q", count.Path, n.Type)
		}
		if least := int32(max(ptr.Deref(n.Minimum, 0), 0)); least != count.Minimum {
			w.report("the schema's minimum is %d", least)
		}
		if n.Maximum != nil && float64(ptr.Deref(count.Maximum, -1)) != *n.Maximum || n.Maximum == nil && count.Maximum != nil {
			w.report("the schema's maximum is %v", ptr.Deref(n.Maximum, -1))
		}
		ours := w.expressions[w.at+".default"]
		if theirs, has := n.Default.(float64); has && (ours == nil || ours[0].Source().Content() != strconv.Itoa(int(theirs))) {
			w.report("the schema's default is %v", theirs)
		}
	}
}

func TestTheCheckFindsEachKindOfSlip(t *testing.T) {
	const crd = `{"spec": {"group": "example.com", "names": {"kind": "Herd"}, "versions": [{"served": true, "storage": true,
  "subresources": {"scale": {"specReplicasPath": ".spec.size"}},
  "schema": {"openAPIV3Schema": {"properties": {
    "status": {"properties": {"ready": {"type": "integer"}}},
    "spec": {"properties": {"size": {"type": "integer", "minimum": 1, "default": 3}, "pens": {"type": "array",
      "items": {"properties": {"name": {"type": "string"}, "count": {"type": "integer"}, "open": {"type": "boolean"}}}}}}}}}}]}}`
	const sound = `{apiVersion: kubectl-styrmin/v1, kind: OperatorProfile, resource: Herd.example.com, title: Herd, upstream: {repository: a, version: b},
  variables: {pens: 'spec.?pens.orValue([]).filter(p, true)'},
  counts: [{path: spec.size, scale: true, minimum: 1, default: 3, ready: 'status.?ready.orValue(0)', when: 'variables.pens.all(p, p.open)'},
    {path: 'spec.pens[name].count', when: item.open, ready: 0}]}`
	check := func(text string) []string {
		return checkOperator(t, profile.MustParse[profile.OperatorProfile]([]byte(text)), func(resource string) definition {
			return definitionIn(t, []byte(crd), schema.ParseGroupKind(resource))
		}).problems
	}
	if problems := check(sound); len(problems) > 0 {
		t.Fatalf("a sound profile has the problems %q", problems)
	}
	for right, wrong := range map[string]string{
		"status.?ready": "status.?redy", "p.open": "p.opened", "item.open": "item.shut", "pens[name]": "pens[id]", "].count": "].name",
		"scale: true": "scale: false", "minimum: 1": "minimum: 0", "default: 3": "default: 1", "spec.?pens": "spec.?pen",
	} {
		if len(check(strings.Replace(sound, right, wrong, 1))) == 0 {
			t.Errorf("%s passes in the place of %s", wrong, right)
		}
	}
}

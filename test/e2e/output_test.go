package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

func TestOutputOfEveryVerbFitsTheSchema(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		schema, err := compiler.Compile(filepath.Join(testbed.Root(), "docs", "report.schema.json"))
		h.Must(err)
		validate := func(text string) error {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			h.Must(err)
			return schema.Validate(value)
		}
		h.Apply(harness.Deployment("web", 1), harness.Deployment("stuck", 1, harness.Unschedulable), checkedHPA("lost", "absent"))
		h.WriteFile("shop.yaml", postRenderDriver)
		h.WriteFile("web.yaml", h.YAML(harness.Deployment("web", -1)))
		for _, c := range []struct {
			line string
			exit int
		}{
			{"scale deploy/web --replicas=2", 0},
			{"scale deploy/web --replicas=2", 0},
			{"scale deploy --all --by=1 --dry-run=server", 0},
			{"scale deploy/web --replicas=500", 2},
			{"scale deploy/web --replicas=1.5", 2},
			{"scale deploy/absent --replicas=1", 1},
			{"scale deploy/stuck --replicas=2 --timeout=1s", 3},
			{"apply -f shop.yaml --wait=false", 0},
			{"apply -f absent.yaml", 1},
			{"get", 0},
			{"get -l no=match", 0},
			{"get deploy/web", 0},
			{"get nonsense/web", 1},
			{"explain deploy/stuck", 0},
			{"explain styrmin/shop", 0},
			{"explain deploy/web --replicas=500", 0},
			{"capacity deploy/web --by=1", 0},
			{"capacity deploy/stuck --by=1", 2},
			{"wait deploy/web", 0},
			{"wait deploy/stuck --timeout=1s", 3},
			{"check", 0},
			{"check -f web.yaml", 2},
			{"check -f -", 1},
		} {
			result := h.Styrmin(c.line + " -o json").Exits(c.exit)
			err := validate(result.Stdout)
			result.Expect(err == nil, "%v", err)
		}
		report := h.Styrmin("get deploy/web -o json").Exits(0)
		report.Expect(validate(strings.Replace(report.Stdout, `"verdict": "`, `"verdict": "X`, 1)) != nil, "the schema takes any verdict")
	})
}

func TestOutputKeepsClusterTextFromAlteringTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;title\a\x1b[2J\u009b31m\r\u202e\nforged"
	harness.Run(t, func(h *harness.H) {
		web := harness.Deployment("web", 1)
		web.Annotations = map[string]string{"kubernetes.io/change-cause": hostile}
		web.Spec.Template.Spec.Containers[0].Image = hostile
		web.Spec.Template.Spec.NodeSelector = map[string]string{"no": "node"}
		_, err := h.Client.AppsV1().Deployments(h.Namespace).Create(h.Context(), web, metav1.CreateOptions{})
		h.Must(err)
		h.WaitPods("app=web", 1, "Unschedulable")
		h.SetStatus("pod/"+h.Pods("app=web")[0].Name, `{conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "a\e[2J\u202e\nforged"}]}`)

		for _, line := range []string{
			"explain deploy/web", "get --revisions -o wide", "get -o json", "get -o custom-columns=A:.revisions[*].changeCause",
			"scale deploy/web --replicas=2 --timeout=2s",
		} {
			wantInert(h.Styrmin(line))
		}
		wantInert(h.Styrmin("get", "deploy/"+hostile))
		wantInert(h.Styrmin("check -f", hostile))

		piped := h.Styrmin("get deploy/web -o jsonpath={.revisions[0].changeCause}")
		piped.Expect(piped.Stdout == hostile, "want a pipe to get the exact text")
		for _, format := range []string{"yaml", "jsonpath={.revisions[0].changeCause}"} {
			wantInert(h.WithEnv("NO_COLOR=1").StyrminOnTerminal("get deploy/web -o " + format))
		}
	}, harness.LocalOnly)
}

func wantInert(result *harness.Result) {
	text := strings.ReplaceAll(result.Stdout+result.Stderr, "\r\n", "\n")
	active := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
	result.Expect(!active && !strings.Contains(text, "\nforged"), "want no raw control character")
}

func TestOutputOnATerminal(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1, harness.Unready))
		h.WaitPods("app=web", 1, "Unready")
		h.Styrmin("explain deploy/web").Exits(0).Lacks("\x1b")
		h.StyrminOnTerminal("explain deploy/web").Exits(0).Contains("\x1b[33m0/1 ready")
		h.WithEnv("NO_COLOR=1").StyrminOnTerminal("explain deploy/web").Contains("0/1 ready").Lacks("\x1b")

		// The live line is erased before the result is printed.
		h.StartStyrminOnTerminal("scale deploy/web --replicas=2").WaitFor("ready 0/2").Signal(os.Interrupt).Wait().Exits(130).
			Matches(`waiting for deployment/web: ready 0/2[^\n]*\n\r\x1b\[1A\x1b\[J[^\n]*to undo: [^\n]*\n[^\n]*interrupted: `)
	})
}

package cmd

import (
	"regexp"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

func TestEveryVerbHasExamplesThatParse(t *testing.T) {
	inFolder(t, nil)
	example := regexp.MustCompile(`kubectl styrmin ([^|>\n]*)`)
	root := New("", plugins.All(), genericiooptions.NewTestIOStreamsDiscard())
	for _, verb := range root.Commands() {
		runCLI(t, "", verb.Name()+" --help").exits(0).says("Examples:", "kubectl styrmin "+verb.Name()).omits("--tls-server-name")
		for _, match := range example.FindAllStringSubmatch(verb.Example, -1) {
			// Help is shown only once every flag has been taken.
			runCLI(t, "", strings.TrimSpace(match[1])+" --help").exits(0)
		}
	}
	runCLI(t, "", "options").exits(0).says("--tls-server-name", "--namespace")
}

func TestVersion(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, "", "version").exits(0).prints("kubectl-styrmin v1.2.3\n")
	runCLI(t, "", "version -o json").exits(0).says(`"version": "v1.2.3"`, `"platform"`)
	runCLI(t, "", "version -o yaml").exits(0).says("version: v1.2.3\n")
	runCLI(t, "", "version -o name").exits(1).prints("")
}

func TestCompletionWithoutAClusterIsSilent(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, "", "__complete get", "").exits(0).prints(":4\n").omits("127.0.0.1")
	runCLI(t, "", "__complete get --context", "").prints("none\n:4\n")
	runCLI(t, "", "__complete scale --allow=QUOTA_EXCEEDED,LARGE").prints("QUOTA_EXCEEDED,LARGE_CHANGE\n:4\n")
	runCLI(t, "", "__complete scale --allow=LARGE_CHANGE,LARGE").prints(":4\n")
}

func TestHelpPutsEverydayWorkFirst(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, "", "--help").exits(0).says("OpsMill", "Every day:\n  get ", "Planning and pipelines:\n  capacity ").omits("Other verbs")
	runCLI(t, "", "scale --help").exits(0).says("The count:\n      --replicas N", "Making it last:\n      --hold", "Other flags:")
}

func TestAMistypedWordGetsASuggestion(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, "", "scael").exits(1).says("Did you mean this?\n\tscale")
	runCLI(t, "", "scale deploy/web --replcias=3").exits(1).says("did you mean --replicas?")
	runCLI(t, "", "scale deploy/web --colour=3").exits(1).says("--help").omits("did you mean")
	runCLI(t, "", "scale deploy/web --replicas=3 --allow=large_chnage").exits(1).says("did you mean LARGE_CHANGE?")
	runCLI(t, "", "check --fail-on=DEPLOY_DROPS_POD").exits(1).says("did you mean DEPLOY_DROPS_PODS?")
}

package cmd

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// helmVariables point Helm at its cluster. Each stands beside our flag of the same meaning.
var helmVariables = []struct{ name, flag string }{
	{"HELM_KUBECONTEXT", "context"},
	{"HELM_KUBEAPISERVER", "server"},
	{"HELM_KUBETOKEN", "token"},
	{"HELM_KUBEASUSER", "as"},
	{"HELM_KUBEASGROUPS", "as-group"},
	{"HELM_KUBECAFILE", "certificate-authority"},
	{"HELM_KUBEINSECURE_SKIP_TLS_VERIFY", "insecure-skip-tls-verify"},
	{"HELM_KUBETLS_SERVER_NAME", "tls-server-name"},
}

// followHelm fills in the connection flags that were not given, so that the ledger is read on Helm's cluster.
// A post-renderer inherits Helm's environment, but learns nothing of Helm's flags.
func followHelm(flags *pflag.FlagSet) error {
	for _, variable := range helmVariables {
		if os.Getenv(variable.name) == "" || flags.Changed(variable.flag) {
			continue
		}
		values := []string{os.Getenv(variable.name)}
		if variable.flag == "as-group" {
			values = strings.Split(strings.Trim(values[0], ", "), ",")
		}
		for _, value := range values {
			if flags.Set(variable.flag, value) != nil {
				return fmt.Errorf("%s is not a valid value for --%s", variable.name, variable.flag)
			}
		}
	}
	return nil
}

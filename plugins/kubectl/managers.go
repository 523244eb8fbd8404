package kubectl

import (
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	clientSideApply   = "kubectl-client-side-apply"
	controllerManager = "kube-controller-manager"
)

// What the name of a field manager says about it.
var (
	// Tools that a person drives. Browsers write under the name Mozilla.
	interactive = regexp.MustCompile(`^(kubectl($|[-.])|oc$|k9s$|[lL]ens$|headlamp$|dashboard$|Mozilla$|` + framework.FieldManager + `$)`)
	// Programs that act by themselves. "manager" is the default name of a kubebuilder operator.
	automatic = regexp.MustCompile(`(?i)controller|operator|manager|scal(er|ing)|reconcil|agent|keda|kopf|argocd|flux|crossplane`)
	// Managers that the Helm, Argo CD and Flux plugins handle.
	deployTool = regexp.MustCompile(`^(helm|argocd|kustomize-controller)`)
	// Tools that write whole manifests when they are run, and keep what they declare elsewhere.
	provisioner = regexp.MustCompile(`(?i)^(terraform|hashicorp|opentofu|pulumi|kapp$)`)
)

// isServerSideApply says whether a person or a pipeline applied a manifest under this manager.
func isServerSideApply(manager, operation, subresource string) bool {
	applied := operation == string(metav1.ManagedFieldsOperationApply) && subresource == ""
	return applied && !automatic.MatchString(manager) && !deployTool.MatchString(manager)
}

func findWriter(writers []api.Writer, matches func(api.Writer) bool) *api.Writer {
	if i := slices.IndexFunc(writers, matches); i >= 0 {
		return &writers[i]
	}
	return nil
}

func applier(writers []api.Writer) *api.Writer {
	return findWriter(writers, func(w api.Writer) bool { return isServerSideApply(w.Manager, w.Operation, w.Subresource) })
}

func named(writers []api.Writer, managers ...string) *api.Writer {
	return findWriter(writers, func(w api.Writer) bool { return slices.Contains(managers, w.Manager) })
}

package harness

import (
	"path/filepath"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Rule returns an RBAC rule from comma-separated lists: Rule("get,list", "apps", "deployments,deployments/scale").
func Rule(verbs, groups, resources string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: strings.Split(verbs, ","), APIGroups: strings.Split(groups, ","), Resources: strings.Split(resources, ",")}
}

// AsUser returns a handle whose commands run as a new user, who has these rules in the test's namespace.
func (h *H) AsUser(rules ...rbacv1.PolicyRule) *H {
	h.Helper()
	return h.AsClusterUser(rules, nil)
}

// AsClusterUser is AsUser with further rules that hold in the whole cluster.
func (h *H) AsClusterUser(namespaced, clusterWide []rbacv1.PolicyRule) *H {
	h.Helper()
	user := "user-" + rand.String(6)
	h.grant(user, h.Namespace, namespaced)
	h.grant(user, metav1.NamespaceAll, clusterWide)
	return h.WithKubeconfig(func(_ *clientcmdapi.Cluster, auth *clientcmdapi.AuthInfo, _ *clientcmdapi.Context) {
		auth.Impersonate = user
	})
}

// AsBuiltIn returns a handle whose commands run as a new user who has view, edit or admin in the test's namespace.
func (h *H) AsBuiltIn(role string) *H {
	h.Helper()
	user := role + "-" + rand.String(6)
	h.Kubectl("create rolebinding", user, "--clusterrole="+role, "--user="+user)
	h.waitAllowed(user, h.Namespace, Rule("list", "apps", "deployments"))
	return h.WithKubeconfig(func(_ *clientcmdapi.Cluster, auth *clientcmdapi.AuthInfo, _ *clientcmdapi.Context) {
		auth.Impersonate = user
	})
}

func (h *H) grant(user, namespace string, rules []rbacv1.PolicyRule) {
	h.Helper()
	if len(rules) == 0 {
		return
	}
	rbac, meta := h.Client.RbacV1(), metav1.ObjectMeta{Name: user + "-" + rand.String(4)}
	_, err := rbac.ClusterRoles().Create(h.Context(), &rbacv1.ClusterRole{ObjectMeta: meta, Rules: rules}, metav1.CreateOptions{})
	h.Must(err)
	h.deleteAtEnd(rbac.ClusterRoles().Delete, meta.Name)

	role := rbacv1.RoleRef{Kind: "ClusterRole", Name: meta.Name}
	subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}}
	if namespace == metav1.NamespaceAll {
		_, err = rbac.ClusterRoleBindings().Create(h.Context(), &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: role, Subjects: subjects}, metav1.CreateOptions{})
		h.deleteAtEnd(rbac.ClusterRoleBindings().Delete, meta.Name)
	} else {
		_, err = rbac.RoleBindings(namespace).Create(h.Context(), &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: role, Subjects: subjects}, metav1.CreateOptions{})
	}
	h.Must(err)
	h.waitAllowed(user, namespace, rules[0])
}

// waitAllowed waits until the authorizer, which reads from a cache, has seen a rule.
func (h *H) waitAllowed(user, namespace string, rule rbacv1.PolicyRule) {
	h.Helper()
	access := &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: rule.Verbs[0], Group: rule.APIGroups[0]}
	access.Resource, access.Subresource, _ = strings.Cut(rule.Resources[0], "/")
	if len(rule.ResourceNames) > 0 {
		access.Name = rule.ResourceNames[0]
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: access}}
	h.Eventually("the role of "+user, func() bool {
		answer, err := h.Client.AuthorizationV1().SubjectAccessReviews().Create(h.Context(), review, metav1.CreateOptions{})
		return err == nil && answer.Status.Allowed
	})
}

// WithServer returns a handle whose commands talk to another address, such as a proxy on loopback.
func (h *H) WithServer(url string) *H {
	h.Helper()
	return h.WithKubeconfig(func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo, _ *clientcmdapi.Context) {
		*cluster = clientcmdapi.Cluster{Server: url, InsecureSkipTLSVerify: strings.HasPrefix(url, "https:")}
	})
}

func (h *H) inNamespace(name string) *H {
	h.Helper()
	other := h.WithKubeconfig(func(_ *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo, context *clientcmdapi.Context) {
		context.Namespace = name
	})
	other.Namespace = name
	return other
}

// WithKubeconfig returns a handle whose commands use an edited copy of the kubeconfig.
func (h *H) WithKubeconfig(edit func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo, *clientcmdapi.Context)) *H {
	h.Helper()
	config, err := clientcmd.LoadFromFile(h.Kubeconfig)
	h.Must(err)
	context := config.Contexts[config.CurrentContext]
	edit(config.Clusters[context.Cluster], config.AuthInfos[context.AuthInfo], context)
	other := *h
	other.Kubeconfig = filepath.Join(h.Home, ".kube", "config-"+rand.String(6))
	h.Must(clientcmd.WriteToFile(*config, other.Kubeconfig))
	return &other
}

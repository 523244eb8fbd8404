package controllers

import (
	"encoding/base64"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const postgresModule = "github.com/cloudnative-pg/cloudnative-pg"

// startPostgres runs the real webhook and guard for the test's namespace. No pod is made.
func startPostgres(h *harness.H) {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	h.Must(err)
	h.WriteFile("certs/tls.key", string(key))
	certs := filepath.Dir(h.WriteFile("certs/tls.crt", string(certificate)))
	listener, err := (&net.ListenConfig{}).Listen(h.Context(), "tcp", "127.0.0.1:0")
	h.Must(err)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	h.Must(listener.Close())
	start(h, "cloudnativepg", ".", "-namespace="+h.Namespace, "-cert-dir="+certs, "-port="+port)

	h.Apply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %[1]s}, webhooks: [{
  name: vcluster.cnpg.io, admissionReviewVersions: [v1], sideEffects: None, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}},
  rules: [{apiGroups: [postgresql.cnpg.io], apiVersions: [v1], resources: [clusters], operations: [CREATE, UPDATE]}],
  clientConfig: {url: "https://127.0.0.1:%[2]s/validate-postgresql-cnpg-io-v1-cluster", caBundle: %[3]s}}]}`,
		h.Namespace, port, base64.StdEncoding.EncodeToString(certificate)))
	h.Cleanup(func() { h.Kubectl("delete validatingwebhookconfiguration", h.Namespace) })
	h.Eventually("the webhook to answer", func() bool {
		return strings.Contains(h.WithStdin(postgres("instances: 1, maxSyncReplicas: 1")).TryKubectl("create --dry-run=server -f -").Stderr, "maxSyncReplicas")
	})
}

func postgres(spec string) string {
	return `{"apiVersion": postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {storage: {size: 1Gi}, imageName: "postgresql:17.2", ` + spec + `}}`
}

// The webhook does not see the scale subresource, so a count that it would reject is stored, and the guard then halts.
func TestCloudNativePGRejectsWhatWeRefuse(t *testing.T) {
	for name, c := range map[string]struct {
		spec, code       string
		start, good, bad int
	}{
		"maxSyncReplicas":    {"maxSyncReplicas: 2", "POSTGRES_BELOW_SYNC_REPLICAS", 4, 3, 2},
		"synchronous.number": {"postgresql: {synchronous: {method: any, number: 2}}", "POSTGRES_BELOW_SYNC_REPLICAS", 4, 3, 2},
		"standbys outside":   {"postgresql: {synchronous: {method: any, number: 2, dataDurability: required, standbyNamesPre: [far]}}", "POSTGRES_BELOW_SYNC_REPLICAS", 3, 2, 1},
		"supervised":         {"primaryUpdateStrategy: supervised", "OPERATOR_RULE", 3, 2, 1},
		"wal_log_hints":      {`postgresql: {parameters: {wal_log_hints: "off"}}`, "OPERATOR_RULE", 1, 1, 2},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(h *harness.H) {
				const target = "cluster.postgresql/db"
				startPostgres(h)
				h.Apply(postgres(fmt.Sprintf("instances: %d, %s", c.start, c.spec)))
				edit := func(count int) *harness.Result {
					return h.TryKubectl("patch --dry-run=server --type=merge", target, "-p", fmt.Sprintf(`{"spec": {"instances": %d}}`, count))
				}
				scale := func(count int, flags ...string) *harness.Result {
					return h.Styrmin(fmt.Sprintf("scale %s --replicas=%d -o=json", target, count), flags...)
				}
				edit(c.good).Exits(0)
				scale(c.good, "--wait=false").Exits(0).LacksFinding(c.code)
				edit(c.bad).Exits(1).StderrContains("Invalid value")
				scale(c.bad).Exits(2).HasFinding(c.code, "stops reconciling")

				scale(c.bad, "--allow=ADMISSION_DENIED,"+c.code).Exits(3).Contains("stopped reconciling the cluster, failover included")
				h.WaitField(target, ".status.phase", "Invalid cluster definition")
			})
		})
	}
}

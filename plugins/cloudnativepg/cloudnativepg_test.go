package cloudnativepg_test

import (
	"bytes"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/cmd"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/cloudnativepg"
)

func TestAloneItJudgesItsOwnKindAndNoOther(t *testing.T) {
	const manifests = `apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: db}
spec: {instances: 2, maxSyncReplicas: 2}
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: mq}
spec: {replicas: 3}
`
	var output bytes.Buffer
	root := cmd.New("v1", []framework.Plugin{cloudnativepg.New()}, genericiooptions.IOStreams{In: strings.NewReader(manifests), Out: &output, ErrOut: &output})
	root.SetArgs([]string{"check", "-f", "-"})
	err := root.ExecuteContext(t.Context())
	if err == nil || !strings.Contains(output.String(), "POSTGRES_BELOW_SYNC_REPLICAS") || !strings.Contains(output.String(), "checked 1 target") {
		t.Errorf("got %v and:\n%s", err, &output)
	}
}

package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	manifestsFile = "manifests.yaml"
	// appsPerDeployment scales the manifests with the cluster: 2,000 Deployments give 120,000 objects.
	appsPerDeployment = 20
	objectsPerApp     = 3
)

const service = `---
apiVersion: v1
kind: Service
metadata:
  name: seed-app
spec:
  selector: {app.kubernetes.io/name: seed-app}
  ports: [{port: 80, targetPort: http}]
---
`

// timeOffline is a round of a command on manifests. Round 0 writes them, and fetches the released plugin.
func (c *cluster) timeOffline(ctx context.Context, command command, round, apps int, into *figures) error {
	if round > 0 {
		s, err := c.run(ctx, c.direct, command)
		into.samples = append(into.samples, s)
		return err
	}
	released, err := testbed.ReleasedPlugin(ctx)
	if err != nil {
		return err
	}
	if err := os.Symlink(released, c.direct.Path(releasedName)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return writeManifests(c.direct.Home, apps)
}

// writeManifests writes copies of the seed's Deployment and HPA, with a Service each, into a folder.
func writeManifests(folder string, apps int) error {
	seed, err := os.ReadFile(filepath.Join(testbed.Root(), "test", "bench", "seed.yaml"))
	if err != nil {
		return err
	}
	var text strings.Builder
	for i := range apps {
		text.WriteString(strings.ReplaceAll(string(seed)+service, seedName, deploymentName(i)))
	}
	return os.WriteFile(filepath.Join(folder, manifestsFile), []byte(text.String()), 0o600)
}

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
	// objectsPerDeployment scales the manifests with the cluster: 2,000 Deployments give 120,000 objects.
	objectsPerDeployment = 60
)

const service = `apiVersion: v1
kind: Service
metadata:
  name: seed-app
spec:
  selector: {app.kubernetes.io/name: seed-app}
  ports: [{port: 80, targetPort: http}]
`

const serviceAccount = `apiVersion: v1
kind: ServiceAccount
metadata:
  name: seed-app
`

// timeOffline is a round of a command on manifests. Round 0 writes them, and fetches the released plugin.
func (c *cluster) timeOffline(ctx context.Context, command command, round, objects int, into *figures) error {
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
	return writeManifests(c.direct.Home, objects)
}

// writeManifests writes a file of that many objects, in the cluster's proportions: each copy of the seed's Deployment
// has a Service and a ServiceAccount, and every fourth an HPA.
func writeManifests(folder string, objects int) error {
	seed, err := os.ReadFile(filepath.Join(testbed.Root(), "test", "bench", "seed.yaml"))
	if err != nil {
		return err
	}
	deployment, hpa, _ := strings.Cut(string(seed), "---\n")
	var documents []string
	for i := 0; len(documents) < objects; i++ {
		named := strings.NewReplacer(seedName, deploymentName(i)).Replace
		documents = append(documents, named(deployment), named(service), named(serviceAccount))
		if i%deploymentsPerHPA == 0 {
			documents = append(documents, named(hpa))
		}
	}
	return os.WriteFile(filepath.Join(folder, manifestsFile), []byte(strings.Join(documents[:objects], "---\n")), 0o600)
}

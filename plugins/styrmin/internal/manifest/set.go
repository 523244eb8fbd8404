package manifest

import (
	"reflect"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Set is the documents of a command, sorted by what they are.
type Set struct {
	Drivers     []Driver
	Deployments []Deployment
	// Others are not Styrmin's.
	Others []*framework.Document
}

// Read sorts and reads documents, and rejects the second of two that disagree about one thing.
// Deployments of one name in two environments disagree only when all are meant for one namespace.
func Read(documents []framework.Document, getenv func(string) string, oneNamespace bool) Set {
	var set Set
	drivers, deployments := map[[2]string]Driver{}, map[[2]string]Place{}
	for i := range documents {
		switch document := &documents[i]; document.Content.GroupVersionKind() {
		case DriverKind:
			driver := ReadDriver(document)
			id := [2]string{driver.Name, driver.Version}
			first, repeated := drivers[id]
			if repeated && len(driver.Problems) == 0 {
				if reflect.DeepEqual(first.Driver, driver.Driver) {
					continue
				}
				driver.Problems = append(driver.Problems, driver.Place.At("spec", "version").Invalid("%s is also, and differently, in %s, document %d",
					driver.Driver, first.Place.Document.File, first.Place.Document.Index))
			}
			drivers[id], set.Drivers = driver, append(set.Drivers, driver)
		case DeploymentKind:
			deployment := ReadDeployment(document, getenv)
			id := [2]string{deployment.Name, deployment.environment}
			if oneNamespace {
				id[1] = ""
			}
			if first, repeated := deployments[id]; repeated && len(deployment.Problems) == 0 {
				deployment.Problems = append(deployment.Problems, deployment.Place.At("metadata", "name").Invalid(
					"deployment %s is also in %s, document %d", deployment.Name, first.Document.File, first.Document.Index))
			}
			deployments[id], set.Deployments = deployment.Place, append(set.Deployments, deployment)
		default:
			set.Others = append(set.Others, document)
		}
	}
	return set
}

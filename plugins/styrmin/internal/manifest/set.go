package manifest

import (
	"fmt"
	"reflect"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Set is the documents of a command, sorted by what they are.
type Set struct {
	Drivers     []Driver
	Deployments []Deployment
	// Others are not Styrmin's.
	Others []*framework.Document
}

// Stray returns the problem of a document that is meant for Styrmin but has no type of Styrmin's, or nil.
func Stray(document *framework.Document) *api.Finding {
	kind := document.Content.GroupVersionKind()
	if kind.Group != DeploymentKind.Group && kind.GroupVersion() != DriverKind.GroupVersion() {
		return nil
	}
	return new(Place{Document: document}.At("kind").Invalid("%s", NotOurs(document)))
}

// NotOurs says that a document is of neither of Styrmin's types.
func NotOurs(document *framework.Document) string {
	return fmt.Sprintf("a Styrmin manifest is %s of %s or %s of %s, not %.80s of %.80s", DriverKind.Kind, DriverKind.GroupVersion(),
		DeploymentKind.Kind, DeploymentKind.GroupVersion(), document.Content.GetKind(), document.Content.GetAPIVersion())
}

// Read sorts and reads documents, and rejects the second of two that disagree about one thing.
func Read(documents []framework.Document, getenv func(string) string) Set {
	var set Set
	drivers, deployments := map[[2]string]Driver{}, map[[2]string]Place{}
	named := map[string]Place{}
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
			repeats := func(first Place) api.Finding {
				return deployment.Place.At("metadata", "name").Invalid(
					"deployment %s is also in %s, document %d", deployment.Name, first.Document.File, first.Document.Index)
			}
			if first, repeated := deployments[id]; repeated && len(deployment.Problems) == 0 {
				deployment.Problems = append(deployment.Problems, repeats(first))
			} else if first, repeated := named[deployment.Name]; repeated {
				deployment.Clashes = []api.Finding{repeats(first)}
			}
			named[deployment.Name] = deployment.Place
			deployments[id], set.Deployments = deployment.Place, append(set.Deployments, deployment)
		default:
			set.Others = append(set.Others, document)
		}
	}
	return set
}

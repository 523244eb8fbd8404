package deploytool

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Asker is a deploy tool that can be asked about a field of an object that has no count.
type Asker interface {
	// Ask returns the object's deployer, or nil, and the field as it is with the given value.
	Ask(s *framework.Snapshot, object framework.Object, path []string, value string) (Deployer, Field)
}

// Ask implements [Asker].
func (tool Tool) Ask(s *framework.Snapshot, object framework.Object, path []string, value string) (Deployer, Field) {
	return tool.deployerOf(s, object), settingField(s, object, path, value)
}

// DeclaredBy asks a deployer what it declares for the field, discounting a live value that a deploy copied during a
// hold.
func (f Field) DeclaredBy(s *framework.Snapshot, deployer Deployer) Declaration {
	d := deployer.Declares(s, f)
	f.Ours = f.Value
	d, _ = d.beforeHold(f, userOf(override.Holding{Object: f.Object}).entry(s).field(f.Object, f.Path))
	return d
}

package extension

import (
	"reflect"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

//nolint:staticcheck // The deprecated interfaces are what this test is about.
func TestEachHookHasTheMethodsOfItsReleasedInterface(t *testing.T) {
	for hook, released := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[Keeper]():           reflect.TypeFor[framework.Keeper](),
		reflect.TypeFor[Holder]():           reflect.TypeFor[framework.Holder](),
		reflect.TypeFor[Finder]():           reflect.TypeFor[framework.Finder](),
		reflect.TypeFor[ComponentStandIn](): reflect.TypeFor[framework.ComponentStandIn](),
		reflect.TypeFor[Applier]():          reflect.TypeFor[framework.Applier](),
		reflect.TypeFor[Overrider]():        reflect.TypeFor[framework.Overrider](),
		reflect.TypeFor[Redirector]():       reflect.TypeFor[framework.Redirector](),
	} {
		if !released.Implements(hook) || !hook.Implements(released) {
			t.Errorf("%s and %s differ", hook, released)
		}
	}
}

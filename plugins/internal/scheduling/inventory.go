package scheduling

import (
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// device is one that a ResourceSlice offers.
type device struct {
	*resourcev1.Device
	driver string
}

// inventory is the devices that are not allocated to a claim.
type inventory struct {
	// onNode is nil where the devices could not be read.
	onNode map[string][]*device
	// shared are the devices that several nodes can reach or several claims can use.
	shared     []*device
	unmodelled string
}

func readInventory(s *framework.Snapshot) *inventory {
	return framework.Memo(s, "devices", func() *inventory {
		offered, offeredRead := listDRA[resourcev1.ResourceSlice](s, "ResourceSlice", "", "")
		claims, claimsRead := listDRA[resourcev1.ResourceClaim](s, "ResourceClaim", "", "")
		if !offeredRead.Known() || !claimsRead.Known() {
			return &inventory{unmodelled: "devices, since resource slices or claims could not be listed"}
		}
		taken, generation := takenDevices(claims), map[[2]string]int64{}
		for _, slice := range offered {
			pool := [2]string{slice.Spec.Driver, slice.Spec.Pool.Name}
			generation[pool] = max(generation[pool], slice.Spec.Pool.Generation)
		}
		found := &inventory{onNode: map[string][]*device{}}
		for _, slice := range offered {
			if spec := &slice.Spec; spec.Pool.Generation == generation[[2]string{spec.Driver, spec.Pool.Name}] {
				found.add(spec, taken)
			}
		}
		return found
	})
}

// takenDevices returns the allocated devices, keyed by driver, pool and name.
func takenDevices(claims []*resourcev1.ResourceClaim) map[[3]string]bool {
	taken := map[[3]string]bool{}
	for _, claim := range claims {
		for _, result := range ptr.Deref(claim.Status.Allocation, resourcev1.AllocationResult{}).Devices.Results {
			if !ptr.Deref(result.AdminAccess, false) {
				taken[[3]string{result.Driver, result.Pool, result.Device}] = true
			}
		}
	}
	return taken
}

func (inv *inventory) add(slice *resourcev1.ResourceSliceSpec, taken map[[3]string]bool) {
	for i := range slice.Devices {
		d := &device{Device: &slice.Devices[i], driver: slice.Driver}
		switch node := ptr.Deref(slice.NodeName, ptr.Deref(d.NodeName, "")); {
		case node == "" || ptr.Deref(d.AllowMultipleAllocations, false):
			inv.shared = append(inv.shared, d)
		case !taken[[3]string{slice.Driver, slice.Pool.Name, d.Name}]:
			inv.onNode[node] = append(inv.onNode[node], d)
			if len(d.ConsumesCounters) > 0 || len(d.Taints) > 0 {
				inv.unmodelled = "devices that are parts of another, or have taints"
			}
		}
	}
}

// selectorEnvironment leaves out Kubernetes' CEL functions for quantities and versions, because linking them would slow
// the start of every command.
var selectorEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("device", cel.MapType(cel.StringType, cel.DynType)), cel.OptionalTypes(), ext.Strings(), ext.Bindings())
})

// deviceMatcher returns a function that tests a device against all the selectors.
// It ignores a selector that it cannot compile, and understood is then false.
func deviceMatcher(s *framework.Snapshot, selectors []resourcev1.DeviceSelector) (matches func(*device) bool, understood bool) {
	var programs []cel.Program
	understood = true
	for _, selector := range selectors {
		text := ptr.Deref(selector.CEL, resourcev1.CELDeviceSelector{}).Expression
		if program := framework.Memo(s, text, func() cel.Program { return compileSelector(text) }); program != nil {
			programs = append(programs, program)
		} else {
			understood = false
		}
	}
	known := map[*device]bool{}
	return func(d *device) bool {
		if _, tested := known[d]; !tested {
			known[d] = d.passes(programs)
		}
		return known[d]
	}, understood
}

func compileSelector(text string) cel.Program {
	environment, err := selectorEnvironment()
	if err != nil || strings.Contains(text, "capacity") {
		return nil
	}
	ast, issues := environment.Compile(text)
	if issues.Err() != nil {
		return nil
	}
	program, _ := environment.Program(ast, cel.CostLimit(resourcev1.CELSelectorExpressionMaxCost))
	return program
}

// passes is false only if a selector evaluates to false. An evaluation error lets the device pass.
func (d *device) passes(programs []cel.Program) bool {
	attributes := map[string]map[string]any{}
	for name, attribute := range d.Attributes {
		domain, id, qualified := strings.Cut(string(name), "/")
		if !qualified {
			domain, id = d.driver, domain
		}
		if attributes[domain] == nil {
			attributes[domain] = map[string]any{}
		}
		switch {
		case attribute.IntValue != nil:
			attributes[domain][id] = *attribute.IntValue
		case attribute.BoolValue != nil:
			attributes[domain][id] = *attribute.BoolValue
		case attribute.StringValue != nil:
			attributes[domain][id] = *attribute.StringValue
		}
	}
	input := map[string]any{"device": map[string]any{"driver": d.driver, "attributes": attributes}}
	for _, program := range programs {
		if result, _, err := program.Eval(input); err == nil && result.Value() == false {
			return false
		}
	}
	return true
}

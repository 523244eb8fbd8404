package embedded

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// allowable are the errors that --allow can override. After any other, there is no valid state to apply.
var allowable = []string{framework.RuleAboveMaximum.Code, rules.Overlap.Code, rules.RetiredParameter.Code}

// Veto refuses a deployment that must not be stored in the ledger, such as a server's. It returns nil for any other.
type Veto func(s *framework.Snapshot, given manifest.Deployment, stored bool) *framework.Decision

// Apply stores the command's manifests and brings the counts in line.
func (b Backend) Apply(s *framework.Snapshot, r framework.Request, veto Veto) (*framework.Application, error) {
	set := b.manifests(s)
	if len(set.Others) > 0 {
		other := set.Others[0]
		return nil, fmt.Errorf("%s, document %d: kind: %s", other.File, other.Index, manifest.NotOurs(other))
	}
	maximum, err := b.maximum(r.Limit)
	if err != nil {
		return nil, err
	}
	application := &framework.Application{}
	for _, driver := range set.Drivers {
		addDriver(s, application, driver)
	}
	for _, p := range b.proposals(s) {
		whole := framework.Part{Target: &framework.Target{Ref: component.Ref(b.Kind(), p.key(s, ""))}}
		if refusal := veto(s, p.manifest, p.stored != nil); refusal != nil {
			whole.Decision = *refusal
			application.Parts = append(application.Parts, whole)
			continue
		}
		if err := readable(s); err != nil {
			return nil, err
		}
		whole.Decision.Findings = slices.Concat(p.manifest.Clashes, b.judge(s, p, maximum))
		b.addDeployment(s, application, p, whole, r)
	}
	return application, nil
}

// readable returns the read that failed, so that apply does not mistake an unreadable object for a missing one.
func readable(s *framework.Snapshot) error {
	ledger := ledgerRead(s, s.Namespace)
	_, workloads := component.Workloads(s, s.Namespace)
	switch {
	case !ledger.Known():
		return fmt.Errorf("read the ledger: %w", ledger.Err)
	case !workloads.Known():
		return fmt.Errorf("list the Deployments and StatefulSets: %w", workloads.Err)
	}
	return nil
}

func driverRef(s *framework.Snapshot, driver model.Driver) api.Target {
	return api.Target{
		APIVersion: manifest.DriverKind.GroupVersion().String(), Kind: manifest.DriverKind.Kind, Namespace: s.Namespace,
		Name: driver.Name, Display: "driver/" + driver.Name + "@" + driver.Version,
	}
}

func addDriver(s *framework.Snapshot, application *framework.Application, driver manifest.Driver) {
	key := driverKey(driver.Name, driver.Version)
	stored, _ := framework.Stored[driverEntry](s, s.Namespace, key)
	part := framework.Part{Target: &framework.Target{Ref: driverRef(s, driver.Driver)}, Decision: framework.Decision{Findings: driver.Problems}}
	if len(driver.Problems) == 0 {
		part.Changed = stored == nil || !reflect.DeepEqual(stored.Driver, driver.Driver)
		application.Save = append(application.Save, framework.LedgerWrite{Namespace: s.Namespace, Key: key, Entry: &driverEntry{Driver: driver.Driver}})
	}
	application.Parts = append(application.Parts, part)
}

// addDeployment adds a part for each component, and one for the whole where that has findings or no components.
func (b Backend) addDeployment(s *framework.Snapshot, application *framework.Application, p *proposal, whole framework.Part, r framework.Request) {
	final := slices.ContainsFunc(whole.Decision.Findings, func(finding api.Finding) bool { return !slices.Contains(allowable, finding.Code) })
	var parts []framework.Part
	if p.resolved && !final {
		application.Save = append(application.Save, framework.LedgerWrite{Namespace: s.Namespace, Key: deploymentKey(p.entry.Name), Entry: &p.entry})
		parts = b.componentParts(s, p, r)
		whole.Changed = p.changes
	}
	if len(whole.Decision.Findings) > 0 || p.resolved && len(parts) == 0 {
		application.Parts = append(application.Parts, whole)
	}
	application.Parts = append(application.Parts, parts...)
}

func (b Backend) componentParts(s *framework.Snapshot, p *proposal, r framework.Request) []framework.Part {
	stored := storedComponents(s, s.Namespace)[p.entry.Name]
	names := slices.Concat(p.driver.Names(), slices.Collect(maps.Keys(p.overrides)), slices.Collect(maps.Keys(stored)))
	slices.Sort(names)
	chart := counts{}
	for _, entry := range stored {
		maps.Copy(chart, entry.originalCounts())
	}
	var parts []framework.Part
	for _, name := range slices.Compact(names) {
		c := b.Load(s, p.key(s, name))
		part := framework.Part{Target: c.NewTarget(s)}
		move := transition{slot: b.slot(s, c.Key), after: c.Component, inherited: chart, request: r}
		move.entry, _ = b.loadEntry(s, c.Key)
		move.before = state(model.Driver{}, move.entry)
		if p.stored != nil {
			move.before = state(p.stored.driver, move.entry)
		}
		move.members, move.released = component.Subject{Component: c, Target: part.Target}.Workloads(s), b.released(s, move.entry)
		// As in styrminctl, an apply that changes nothing is silent about an orphan.
		if c.Orphaned() && !p.changes && len(move.released) == 0 {
			continue
		}
		part.Decision.Notes = component.Subject{Component: c, Target: part.Target}.Notes(move.members)
		move.fill(s, &part.Decision)
		part.Changed = p.repinned()
		parts = append(parts, part)
	}
	return parts
}

// originalCounts returns the counts that the workloads would have without the entry.
func (e componentEntry) originalCounts() counts {
	held := counts{}
	if e.Stop != nil {
		maps.Copy(held, e.Stop.Counts)
	}
	maps.Copy(held, e.Replaced)
	return held
}

// released returns the workloads that an entry holds counts for, and that no component selects any more.
func (b Backend) released(s *framework.Snapshot, entry componentEntry) []*framework.Target {
	var targets []*framework.Target
	held := entry.originalCounts()
	workloads, _ := component.Workloads(s, s.Namespace)
	for _, workload := range workloads {
		if _, known := held[workload.GetUID()]; !known {
			continue
		}
		if _, selected := b.Locate(s, workload); !selected {
			targets = append(targets, s.Targets(workload)...)
		}
	}
	for _, target := range targets {
		component.FillClaims(s, target)
	}
	return targets
}

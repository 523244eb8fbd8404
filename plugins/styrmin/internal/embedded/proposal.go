package embedded

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// proposal is a deployment as the command's manifests would leave it.
type proposal struct {
	// manifest is made up for a stored deployment whose driver version is being replaced.
	manifest manifest.Deployment
	// stored is nil for a new deployment.
	stored *deployment
	// resolved says that the manifest is valid and its driver was found. Only then are entry and the fields after it
	// set.
	resolved bool
	findings []api.Finding

	entry     deploymentEntry
	driver    model.Driver
	overrides map[string]*int32
	// changes says that something differs from what is stored.
	changes bool
}

func (b Backend) manifests(s *framework.Snapshot) manifest.Set {
	return framework.Memo(s, "manifests", func() manifest.Set { return manifest.Read(s.Documents, b.Getenv) })
}

func (b Backend) proposals(s *framework.Snapshot) []*proposal {
	return framework.Memo(s, "proposals", func() []*proposal {
		set, stored := b.manifests(s), storedDeployments(s, s.Namespace)
		var all []*proposal
		for _, given := range set.Deployments {
			p := &proposal{manifest: given, stored: stored.find(given.Name), findings: slices.Clone(given.Problems)}
			if len(p.findings) == 0 {
				p.resolve(s, set)
			}
			all = append(all, p)
		}
		for _, d := range stored {
			if !slices.ContainsFunc(set.Deployments, func(given manifest.Deployment) bool { return given.Name == d.entry.Name }) {
				all = append(all, reloaded(s, set, d)...)
			}
		}
		return all
	})
}

// reloaded returns a proposal for a stored deployment if the manifests replace the driver version that it is pinned to.
func reloaded(s *framework.Snapshot, set manifest.Set, d *deployment) []*proposal {
	for _, given := range set.Drivers {
		if len(given.Problems) == 0 && given.Name == d.entry.Driver && given.Version == d.entry.DriverVersion {
			p := &proposal{manifest: manifest.Deployment{Name: d.entry.Name, Version: d.entry.Version, Place: given.Place}, stored: d}
			p.settle(s, given.Driver)
			return []*proposal{p}
		}
	}
	return nil
}

func (p *proposal) resolve(s *framework.Snapshot, set manifest.Set) {
	given := p.manifest
	if slices.ContainsFunc(set.Drivers, func(d manifest.Driver) bool { return d.Name == given.Driver && len(d.Problems) > 0 }) {
		return
	}
	versions := driverVersions(s, set, given.Driver)
	driver, found := model.Pick(versions, given.Version)
	atDriver := given.Place.At("spec", "driver")
	switch {
	case p.stored != nil && p.stored.entry.Driver != given.Driver:
		p.findings = append(p.findings, atDriver.Invalid(
			"deployment %s uses driver %s, and cannot change to %s", given.Name, p.stored.entry.Driver, given.Driver))
	case len(versions) == 0 && !hasLedger(s):
		finding := framework.RuleNotChecked.Raise("give the driver's manifest too",
			"driver %s is not among the files, so its components were not checked", given.Driver)
		finding.Severity = api.SeverityInfo
		p.findings = append(p.findings, atDriver.Locate(finding))
		// The range of a count needs no driver.
		if refusal := driver.Check(p.blocks(nil, nil), nil); refusal != nil && refusal.Finding.Code == framework.RuleInvalidCount.Code {
			p.findings = append(p.findings, p.locate(refusal))
		}
	case len(versions) == 0:
		finding := atDriver.Invalid("driver %s is neither among the files nor stored in namespace %s", given.Driver, s.Namespace)
		finding.Remedy = "apply the driver's manifest first, or in the same command"
		p.findings = append(p.findings, finding)
	case !found:
		p.findings = append(p.findings, given.Place.At("spec", "version").Invalid(
			"no version of driver %s supports %s: %s", given.Driver, given.Version, ranges(versions)))
	default:
		p.settle(s, driver)
		p.findings = retiredParameters(set, given, driver)
	}
}

// driverVersions returns every version of a driver, lowest first. One in the files replaces a stored one.
func driverVersions(s *framework.Snapshot, set manifest.Set, name string) []model.Driver {
	byVersion := map[string]model.Driver{}
	stored, _ := framework.AllStored[driverEntry](s, s.Namespace, driverFamily)
	for _, found := range stored {
		if found.Entry.Name == name && found.Key == driverKey(name, found.Entry.Version) {
			byVersion[found.Entry.Version] = found.Entry.Driver
		}
	}
	for _, given := range set.Drivers {
		if given.Name == name {
			byVersion[given.Version] = given.Driver
		}
	}
	return slices.SortedFunc(maps.Values(byVersion), model.CompareVersions)
}

func ranges(versions []model.Driver) string {
	var parts []string
	for _, driver := range versions {
		parts = append(parts, fmt.Sprintf("version %s takes %q", driver.Version, driver.SupportedVersions))
	}
	return strings.Join(parts, ", ")
}

func (p *proposal) settle(s *framework.Snapshot, driver model.Driver) {
	p.resolved, p.driver = true, driver
	p.entry = deploymentEntry{Name: p.manifest.Name, Driver: driver.Name, DriverVersion: driver.Version, Version: p.manifest.Version}
	stored := storedOverrides(s, s.Namespace, p.entry.Name)
	p.overrides = stored
	if p.manifest.Replaces {
		p.overrides = map[string]*int32{}
		for _, override := range p.manifest.Overrides {
			p.overrides[override.Component] = &override.Count
		}
	}
	p.changes = p.repinned() || !reflect.DeepEqual(stored, p.overrides)
}

// repinned says that the deployment is new, or that its versions or its driver's declarations change.
func (p *proposal) repinned() bool {
	return p.stored == nil || p.stored.entry.Version != p.entry.Version || !reflect.DeepEqual(p.stored.driver, p.driver)
}

// blocks returns the overrides as Styrmin would be sent them: those of the manifest, or else the stored ones.
func (p *proposal) blocks(stored map[string]*int32, present func(name string) *int32) []model.Block {
	var blocks []model.Block
	for _, override := range p.manifest.Overrides {
		block := model.Block{Component: override.Component, Count: override.Count, Stored: stored[override.Component]}
		if present != nil {
			block.Present = present(override.Component)
		}
		blocks = append(blocks, block)
	}
	if !p.manifest.Replaces {
		for _, name := range slices.Sorted(maps.Keys(stored)) {
			blocks = append(blocks, model.Block{Component: name, Count: *stored[name], Stored: stored[name]})
		}
	}
	return blocks
}

func (p *proposal) locate(refusal *model.Refusal) api.Finding {
	if p.manifest.Replaces {
		return p.manifest.Overrides[refusal.Block].Place.Locate(refusal.Finding)
	}
	refusal.Finding.Message = fmt.Sprintf("%s/%s has a stored override, but %s", component.Word, p.entry.Name, refusal.Finding.Message)
	return p.manifest.Place.At("spec", "version").Locate(refusal.Finding)
}

// judge returns all that is wrong with a proposal.
func (b Backend) judge(s *framework.Snapshot, p *proposal, maximum *model.Maximum) []api.Finding {
	if !p.resolved {
		return p.findings
	}
	present := func(name string) *int32 {
		if !hasLedger(s) {
			return nil
		}
		return component.HighestCount(b.Load(s, p.key(s, name)).Members(s))
	}
	findings := slices.Concat(p.findings, b.overlaps(s, p))
	if refusal := p.driver.Check(p.blocks(storedOverrides(s, s.Namespace, p.entry.Name), present), maximum); refusal != nil {
		findings = append(findings, p.locate(refusal))
	}
	return findings
}

func (p *proposal) key(s *framework.Snapshot, name string) component.Key {
	return component.Key{Namespace: s.Namespace, Deployment: p.manifest.Name, Name: name}
}

func (b Backend) overlaps(s *framework.Snapshot, p *proposal) []api.Finding {
	workloads, _ := component.Workloads(s, s.Namespace)
	for _, workload := range workloads {
		if !p.repinned() || p.driver.Select(workload.GetLabels()) == "" {
			continue
		}
		for _, other := range b.deployments(s, s.Namespace) {
			if other.entry.Name != p.entry.Name && other.driver.Select(workload.GetLabels()) != "" {
				return []api.Finding{p.manifest.Place.At("metadata", "name").Locate(rules.Overlap.Raise(
					"give each deployment a namespace of its own", "deployments %s and %s both select %s",
					p.entry.Name, other.entry.Name, framework.RefOf(workload).Display))}
			}
		}
	}
	return nil
}

// retiredParameters finds a value that the chosen driver version would silently drop. It names no value, which may be a secret.
func retiredParameters(set manifest.Set, given manifest.Deployment, chosen model.Driver) []api.Finding {
	versions := slices.DeleteFunc(slices.Clone(set.Drivers), func(d manifest.Driver) bool {
		return d.Name != chosen.Name || model.CompareVersions(d.Driver, chosen) > 0
	})
	slices.SortFunc(versions, func(a, b manifest.Driver) int { return model.CompareVersions(b.Driver, a.Driver) })
	if len(versions) == 0 || versions[0].Version != chosen.Version {
		return nil
	}
	var findings []api.Finding
	report := func(parameter, format string, args ...any) {
		finding := rules.RetiredParameter.Raise("take it out; if it set a count, give that under config.components", format, args...)
		findings = append(findings, given.Place.At("spec", "parameters", parameter).Locate(finding))
	}
	for _, name := range slices.Sorted(maps.Keys(given.Parameters)) {
		last := slices.IndexFunc(versions, func(d manifest.Driver) bool {
			_, declared := d.Defaults[name]
			return declared
		})
		// A driver that lists no parameters, and that no server would load, was written for this plugin and need not
		// list any.
		listsParameters := len(versions[0].Defaults) > 0 || len(versions[0].Warnings) == 0
		if last < 0 && listsParameters {
			report(name, "%s declares no parameter %s", chosen, name)
		} else if last > 0 && !reflect.DeepEqual(versions[last].Defaults[name], given.Parameters[name]) {
			report(name, "%s has dropped parameter %s, which is not at its default of version %s", chosen, name, versions[last].Version)
		}
	}
	return findings
}

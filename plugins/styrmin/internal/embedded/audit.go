package embedded

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// Audit judges the command's manifests, as `apply` would.
func (b Backend) Audit(s *framework.Snapshot) []framework.Audited {
	if len(s.Documents) == 0 {
		return nil
	}
	var audited []framework.Audited
	add := func(ref api.Target, document *framework.Document, findings []api.Finding) {
		audited = append(audited, framework.Audited{Ref: ref, Object: document.Content, Findings: findings})
	}
	for _, driver := range b.manifests(s).Drivers {
		add(driverRef(s, driver.Driver), driver.Place.Document, slices.Concat(driver.Problems, driver.Warnings))
	}
	for _, other := range b.manifests(s).Others {
		if problem := manifest.Stray(other); problem != nil {
			add(framework.RefOf(other.Content), other, []api.Finding{*problem})
		}
	}
	maximum, err := b.maximum(nil)
	for _, p := range b.proposals(s) {
		findings := b.judge(s, p, maximum)
		if err != nil {
			findings = append(findings, framework.RuleValidation.Raise("correct or unset the variable", "%v", err))
		}
		add(component.Ref(b.Kind(), p.key(s, "")), p.manifest.Place.Document, findings)
	}
	return audited
}

// Validate returns why the counts of a namespace's components cannot be known, or nil.
func (b Backend) Validate(s *framework.Snapshot, namespace string) error {
	if hasLedger(s) {
		return validateLedger(s, namespace)
	}
	return framework.Memo(s, "sound", func() error {
		var problems []error
		var findings []api.Finding
		for _, one := range b.Audit(s) {
			findings = append(findings, one.Findings...)
		}
		for _, deployment := range b.manifests(s).Deployments {
			findings = append(findings, deployment.Clashes...)
		}
		// These findings do not fail post-render. A server keeps an orphaned override, or a count above the maximum,
		// once it has stored one, and with no cluster we cannot tell whether it has.
		kept := []string{rules.UnknownComponent.Code, framework.RuleAboveMaximum.Code, rules.DriverNotPortable.Code}
		for _, finding := range slices.DeleteFunc(findings, func(finding api.Finding) bool { return slices.Contains(kept, finding.Code) }) {
			problems = append(problems, fmt.Errorf("%s: %s", finding.Code, finding.Message))
		}
		if len(b.manifests(s).Deployments) == 0 {
			problems = append(problems, errors.New("the files hold no Styrmin deployment manifest, so no count is known"))
		}
		return errors.Join(problems...)
	})
}

func validateLedger(s *framework.Snapshot, namespace string) error {
	if read := ledgerRead(s, namespace); !read.Known() {
		return fmt.Errorf("read the ledger: %w", read.Err)
	}
	for _, d := range storedDeployments(s, namespace) {
		if driver, _ := framework.Stored[driverEntry](s, namespace, driverKey(d.entry.Driver, d.entry.DriverVersion)); driver == nil {
			return fmt.Errorf("%s/%s uses %s, which cannot be read from the ledger", component.Word, d.entry.Name, d.driver)
		}
	}
	return nil
}

// Configured returns the override that post-render carries for the workloads of a component, and a few words on it.
func (b Backend) Configured(s *framework.Snapshot, key component.Key) (*override.Override, string, error) {
	if _, read := b.loadEntry(s, key); !read.Known() && hasLedger(s) {
		return nil, "", fmt.Errorf("read the ledger entry of component %s: %w", key.Name, read.Err)
	}
	c, reason := b.Load(s, key), "driver default"
	source, count := c.Resolve()
	o := &override.Override{Count: count}
	if c.Stopped {
		o.Stop, reason = &override.Stop{}, "stopped"
	} else if source == api.SourceOverride {
		reason = "override"
	}
	return o, reason + ", component " + key.Name, nil
}

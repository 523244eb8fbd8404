// Package argocd forecasts what an Argo CD Application does to a count, and knows how to have it leave one alone.
package argocd

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

const (
	syncOptionsAnnotation = "argocd.argoproj.io/sync-options"
	syncManager           = "argocd-controller"
	respectOption         = "RespectIgnoreDifferences=true"
)

type plugin struct{ deploytool.Tool }

var _ framework.Plugin = plugin{}

// New returns the Argo CD plugin.
func New() framework.Plugin {
	// Argo CD only templates a chart, so any Helm annotations are left over from an earlier `helm install`.
	return plugin{deploytool.Tool{
		Plugin: "argocd", Title: "Argo CD", Find: find, Supersedes: []string{"helm"},
		Switches: []*deploytool.Switch{ignoreDifferences, ignoreApplicationDifferences}, Generator: generator,
	}}
}

func (plugin) Rules() []framework.Rule { return []framework.Rule{deploytool.RuleWillRevert} }

func isArgoCD(manager string) bool {
	return manager == syncManager || manager == "argocd-application-controller"
}

func (t tracked) Identity() deploytool.Identity {
	if t.name == "" {
		return deploytool.Identity{Type: api.SourceGitOps, Name: "an Argo CD Application", Cell: "argocd"}
	}
	return deploytool.Identity{Type: api.SourceGitOps, Name: "Argo CD Application " + t.name, Cell: "argocd/" + t.name}
}

func (t tracked) Declares(s *framework.Snapshot, f deploytool.Field) deploytool.Declaration {
	d := t.applied(s, f)
	// With RespectIgnoreDifferences, a sync copies the autoscaler's count into what it applies, so the source's is not
	// known.
	if d.State == deploytool.Declared && f.Autoscaled && f.Changed {
		if app, _ := t.application(s, false); app != nil && app.hasOption(respectOption) {
			d.Value = ""
		}
	}
	// Whether a sync replaces the object matters only once the field is someone else's.
	taken := f.Changed || f.Value == "0" || d.State != deploytool.Defaulted && len(f.Owners) > 0
	if d.State == deploytool.Declared || !taken || !t.replaces(s, f) {
		return d
	}
	if d.State == deploytool.Omitted {
		return deploytool.Declaration{State: deploytool.Cleared, Evidence: d.Evidence}
	}
	// Without self-heal it makes no difference whether the manifest has the field.
	if app, _ := t.application(s, false); app != nil && !app.heals() {
		return deploytool.Declaration{State: deploytool.Stripped}
	}
	return d
}

// applied reads the manifest from what the last sync left on the object.
func (t tracked) applied(s *framework.Snapshot, f deploytool.Field) deploytool.Declaration {
	lastApplied := t.object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if lastApplied == "" || deploytool.AppliesServerSide(t.object, isArgoCD) {
		return deploytool.FromOwners(f, isArgoCD)
	}
	type key struct {
		object  framework.Object
		pointer string
	}
	return framework.Memo(s, key{t.object, f.Pointer()}, func() deploytool.Declaration {
		var manifest map[string]any
		if json.Unmarshal([]byte(lastApplied), &manifest) != nil {
			return deploytool.FromOwners(f, isArgoCD)
		}
		return deploytool.FromManifest(manifest, f, "the last applied configuration")
	})
}

// replaces says that a sync replaces the whole object, by Replace=true on the object or on the Application.
func (t tracked) replaces(s *framework.Snapshot, f deploytool.Field) bool {
	const option = "Replace=true"
	options := strings.ReplaceAll(t.object.GetAnnotations()[syncOptionsAnnotation], " ", "")
	if slices.Contains(strings.Split(options, ","), option) {
		return true
	}
	if f.Autoscaled && !f.Changed {
		// The autoscaler sets its count again after a sync, so the verdict is its own either way.
		s = s.ForDetail()
	}
	app, _ := t.application(s, false)
	return app != nil && app.hasOption(option)
}

func (t tracked) Acts(s *framework.Snapshot, f deploytool.Field, d deploytool.Declaration) deploytool.Outcome {
	name := t.Identity().Name
	app, read := t.application(s, f.Required)
	if app == nil {
		why := "could not be read"
		if read.Known() {
			why = "is not in this cluster"
		}
		return deploytool.Unsure(f.SetIn("its source"),
			"%s %s; it sets %s %s within seconds if it self-heals, else at its next sync, unless it ignores the field",
			name, why, f, d.Back())
	}
	status, listed := app.statusOf(t.object)
	if listed && status.RequiresPruning {
		return deploytool.Holds("%s no longer has this object in its source", name)
	}
	if f.Exempt {
		return deploytool.Ignores("%s ignores %s, and respects that when it syncs", name, f.Pointer())
	}
	// A field that the manifest lacks is never drift, so only a sync clears it.
	heals, respects := app.heals() && d.State != deploytool.Cleared, app.hasOption(respectOption)
	if !heals && !respects {
		return t.atNextSync(s, app, f, d, status)
	}
	switch ignored := ignoredBy(s, app, f); {
	case ignored.doubt != "":
		return deploytool.Unsure(f.SetIn("its source"), "%s sets %s %s %s, unless %s", name, f, d.Back(), app.when(heals), ignored.doubt)
	case ignored.surely && respects:
		return deploytool.Ignores("%s ignores %s, and respects that when it syncs", name, f.Pointer())
	case ignored.surely:
		message := fmt.Sprintf("%s ignores %s only when it compares, so its next sync will set %s %s", name, f.Pointer(), f, d.Back())
		return deploytool.Undoes(api.VerdictUntilNextDeploy, &deploytool.RuleWillRevert, message,
			f.Hold(), f.Keep()+" for good, add RespectIgnoreDifferences=true to its spec.syncPolicy.syncOptions")
	case !heals || d.Doubtful() && t.reportsSynced(s, f, status):
		return t.atNextSync(s, app, f, d, status)
	}
	why := "self-heals"
	if !app.selfHeals() {
		why = "syncs by itself and has not yet synced its latest revision"
	}
	outcome := deploytool.Undoes(api.VerdictReverts, &deploytool.RuleWillRevert,
		fmt.Sprintf("%s %s, and will set %s %s within seconds", name, why, f, d.Back()), missingGroupHint(app, f), f.Hold(), f.SetIn("its source"))
	outcome.Imminent = true
	return outcome
}

func (t tracked) atNextSync(s *framework.Snapshot, app *application, f deploytool.Field, d deploytool.Declaration, status resourceStatus) deploytool.Outcome {
	name := t.Identity().Name
	if d.Doubtful() && t.reportsSynced(s, f, status) && !t.replaces(s, f) && ignoredBy(s, app, f) == (ignoring{}) {
		return deploytool.Holds("%s finds this object in sync as it is", name)
	}
	message := fmt.Sprintf("%s will set %s %s %s", name, f, d.Back(), app.when(false))
	if t.replaces(s, f) {
		message += ", since it syncs with Replace=true"
	}
	if !app.automated() && app.underRollingSync(s) {
		return deploytool.Unsure(f.SetIn("its source"),
			"%s is synced by its ApplicationSet's RollingSync, which may set %s %s as soon as it finds it out of sync", name, f, d.Back())
	}
	return deploytool.Undoes(api.VerdictUntilNextDeploy, &deploytool.RuleWillRevert, message, missingGroupHint(app, f), f.Hold(), f.SetIn("its source"))
}

// reportsSynced says whether Argo CD has seen the value and found no difference. It compares within seconds of a write.
func (tracked) reportsSynced(s *framework.Snapshot, f deploytool.Field, status resourceStatus) bool {
	return status.Status == "Synced" && !f.Changed && (f.Since.IsZero() || f.WrittenBefore(s.Now))
}

func (t tracked) Describe(s *framework.Snapshot) []string {
	app, _ := t.application(s, false)
	if app == nil {
		return []string{"the Application is not in this cluster, or could not be read"}
	}
	line := fmt.Sprintf("the Application is in namespace %s, and undoes drift %s", app.Namespace, app.when(app.heals()))
	if status, listed := app.statusOf(t.object); listed && status.Status != "" {
		line += "; it last found this object " + status.Status
	}
	return []string{line}
}

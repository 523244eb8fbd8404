package flux

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/helmrelease"
)

type helmReleaseObject struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Interval         string `json:"interval"`
		Suspend          bool   `json:"suspend"`
		StorageNamespace string `json:"storageNamespace"`
		DriftDetection   struct {
			Mode   string       `json:"mode"`
			Ignore []ignoreRule `json:"ignore"`
		} `json:"driftDetection"`
		Upgrade struct {
			Force           bool   `json:"force"`
			ServerSideApply string `json:"serverSideApply"`
		} `json:"upgrade"`
	} `json:"spec"`
	Status struct {
		StorageNamespace string `json:"storageNamespace"`
	} `json:"status"`
}

type helmRelease struct {
	reconciler
	member *helmrelease.Member
}

// newHelmRelease returns nil for an object that has the labels but is part of no release.
func newHelmRelease(r reconciler) *helmRelease {
	member := helmrelease.Of(r.object)
	if member == nil {
		return nil
	}
	member.Storage = func(s *framework.Snapshot) string {
		if stored, _ := framework.Get[helmReleaseObject](s, r.query(false)); stored != nil {
			return cmp.Or(stored.Status.StorageNamespace, stored.Spec.StorageNamespace, r.namespace)
		}
		return r.namespace
	}
	return &helmRelease{r, member}
}

func (h *helmRelease) Declares(s *framework.Snapshot, f deploytool.Field) deploytool.Declaration {
	d := h.member.Declares(s, f)
	// Whether an upgrade replaces the object matters only once the field is someone else's.
	taken := f.Changed || f.Value == "0" || len(f.Owners) > 0 && !d.Wrote
	if d.State != deploytool.Omitted || !taken {
		return d
	}
	if f.Autoscaled && !f.Changed {
		// The autoscaler sets its count again after an upgrade, so the verdict is its own either way.
		s = s.ForDetail()
	}
	if stored, _ := framework.Get[helmReleaseObject](s, h.query(false)); stored != nil && h.replaces(s, d, stored) {
		d.State = deploytool.Cleared
	}
	return d
}

// replaces says that an upgrade replaces each object. A server-side one ignores force.
func (h *helmRelease) replaces(s *framework.Snapshot, d deploytool.Declaration, stored *helmReleaseObject) bool {
	return stored.Spec.Upgrade.Force && h.upgradeMethod(s, d, stored) != helmrelease.ServerSide
}

func (h *helmRelease) Acts(s *framework.Snapshot, f deploytool.Field, d deploytool.Declaration) deploytool.Outcome {
	stored, read := framework.Get[helmReleaseObject](s, h.query(f.Required))
	if stored == nil {
		return h.unreadable(f, d, read)
	}
	name, drift, lasting := h.Identity().Name, stored.Spec.DriftDetection, f.SetIn("its values")
	replaces := h.replaces(s, d, stored)
	exempt := f.Exempt || h.marked("driftDetection", "disabled") || ignores(drift.Ignore, f)
	// A field that the chart lacks is never drift.
	notInChart := replaces && d.State == deploytool.Cleared
	corrects := drift.Mode == "enabled" && !exempt && !notInChart
	switch {
	case corrects && stored.Spec.Suspend:
		return h.suspended(f, d, "when it is resumed")
	case corrects:
		message := fmt.Sprintf("%s corrects drift, and will set %s %s within %s", name, f, d.Back(), stored.Spec.Interval)
		return deploytool.Undoes(api.VerdictReverts, &deploytool.RuleWillRevert, message, f.Hold(), lasting)
	case !replaces && h.upgradeMethod(s, d, stored) == helmrelease.TwoWay:
		return deploytool.Holds("%s upgrades client-side, which leaves %s of a custom resource alone until the chart's own value changes", name, f)
	case stored.Spec.Suspend:
		return h.suspended(f, d, "at the first upgrade after it is resumed")
	}
	// Unlike the Helm CLI, Flux forces conflicts, so a server-side upgrade resets the field too.
	message := fmt.Sprintf("%s will set %s %s at its next upgrade, when its chart or values change", name, f, d.Back())
	if replaces {
		message += ", since it upgrades with force"
	}
	return deploytool.Undoes(api.VerdictUntilNextDeploy, &deploytool.RuleWillRevert, message, lasting, h.suspendCommand(s, f))
}

func (h *helmRelease) upgradeMethod(s *framework.Snapshot, d deploytool.Declaration, stored *helmReleaseObject) helmrelease.Method {
	switch stored.Spec.Upgrade.ServerSideApply {
	case "enabled":
		return helmrelease.ServerSide
	case "disabled":
		return h.member.ClientSide()
	}
	return h.member.Method(s, d)
}

func (h *helmRelease) Describe(s *framework.Snapshot) []string {
	line := "the HelmRelease is not in this cluster, or could not be read"
	if stored, _ := framework.Get[helmReleaseObject](s, h.query(false)); stored != nil {
		line = describeSchedule(stored.Spec.Suspend, stored.Spec.Interval) + "; drift detection: " + cmp.Or(stored.Spec.DriftDetection.Mode, "disabled")
	}
	return append([]string{line}, h.member.Describe(s)...)
}

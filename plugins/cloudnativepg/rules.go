package cloudnativepg

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operator"
)

var (
	ruleBelowSync = framework.Rule{
		Code: "POSTGRES_BELOW_SYNC_REPLICAS", Severity: api.SeverityError,
		Meaning: "A CloudNativePG Cluster's count leaves fewer standbys than `spec.maxSyncReplicas` or `spec.postgresql.synchronous.number` asks for.",
		Advice:  "Keep one more instance than there are synchronous standbys, or lower that setting first.",
	}
	ruleDeletesVolumes = framework.Rule{
		Code: "POSTGRES_SHRINK_DELETES_VOLUMES", Severity: api.SeverityInfo,
		Meaning: "CloudNativePG deletes the volumes of the standbys that it removes. It never removes the primary.",
		Advice:  "Allow for a full copy of the data when the cluster grows again.",
	}
)

func (plugin) Rules() []framework.Rule { return []framework.Rule{ruleBelowSync, ruleDeletesVolumes} }

// standbys returns how many synchronous standbys the cluster itself has to supply, and the field that asks for them.
func (pg *cluster) standbys() (int32, string) {
	sync := pg.Spec.PostgreSQL.Synchronous
	if own := sync.Number - int32(len(sync.StandbyNamesPre)+len(sync.StandbyNamesPost)); own > pg.Spec.MaxSyncReplicas {
		return own, "postgresql.synchronous.number"
	}
	return pg.Spec.MaxSyncReplicas, "maxSyncReplicas"
}

func (p plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	pg := operator.View[cluster](s, t, p)
	if pg == nil || operator.Replaced(s, t.Object) {
		return nil
	}
	c = operator.ChangeOf(s, t, c)
	switch standbys, field := pg.standbys(); {
	case c.Count(t) < 1:
		return []api.Finding{framework.RuleInvalidCount.Raise("choose 1 or more; to run no pods, hibernate the cluster",
			"a CloudNativePG Cluster needs at least 1 instance, so it cannot have %d", c.Count(t))}
	case c.Count(t) <= standbys:
		return operator.RefuseIf(c, c.Shrinks(), ruleBelowSync.Raise(operator.ScaleTo(s, t, "to keep enough standbys", standbys+1),
			"%s needs %s in the cluster, and a count of %d leaves %d", field, operator.Plural(standbys, "standby"), c.Count(t), c.Count(t)-1))
	case c.Shrinks():
		return []api.Finding{ruleDeletesVolumes.Raise("", "the operator removes %s and deletes their volumes", operator.Plural(c.From-c.To, "standby"))}
	default:
		return nil
	}
}

func (p plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	pg := operator.View[cluster](s, t, p)
	if pg == nil || !c.Shrinks() || c.To > pg.Spec.MaxSyncReplicas || c.To < 1 || operator.Replaced(s, t.Object) {
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictReverts, By: "CloudNativePG", Count: new(pg.Status.Instances), Remedy: "lower spec.maxSyncReplicas first",
		Message: fmt.Sprintf("the operator does not shrink to maxSyncReplicas or below, and sets %d again", pg.Status.Instances),
	}
}

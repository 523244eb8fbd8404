package cloudnativepg

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operator"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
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

// judge holds what the rules look at: a cluster at the count that it has, or would have.
type judge struct {
	*cluster
	operator.Case
}

func newJudge(c operator.Case) operator.Judge {
	return judge{framework.As[cluster](c.Snapshot, c.Target.Object), c}
}

func (j judge) Check() []api.Finding {
	if j.Replaced() {
		return nil
	}
	c := j.Change
	switch standbys, field := j.standbys(); {
	case j.Count < 1:
		return []api.Finding{framework.RuleInvalidCount.Raise("choose 1 or more; to run no pods, hibernate the cluster",
			"a CloudNativePG Cluster needs at least 1 instance, so it cannot have %d", j.Count)}
	case j.Count <= standbys:
		return j.RefuseIf(c.Shrinks(), ruleBelowSync.Raise(j.ScaleTo("to keep enough standbys", standbys+1),
			"%s needs %s in the cluster, and a count of %d leaves %d", field, phrase.Count(standbys, "standby"), j.Count, j.Count-1))
	case c.Shrinks():
		return []api.Finding{ruleDeletesVolumes.Raise("", "the operator removes %s and deletes their volumes", phrase.Count(c.From-c.To, "standby"))}
	default:
		return nil
	}
}

func (j judge) Forecast() *api.Forecast {
	if !j.Change.Shrinks() || j.Count > j.Spec.MaxSyncReplicas || j.Count < 1 || j.Replaced() {
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictReverts, By: "CloudNativePG", Count: new(j.Status.Instances), Remedy: "lower spec.maxSyncReplicas first",
		Message: fmt.Sprintf("the operator does not shrink to maxSyncReplicas or below, and sets %d again", j.Status.Instances),
	}
}

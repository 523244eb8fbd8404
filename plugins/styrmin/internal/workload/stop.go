package workload

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// stop serves --stop, and --replicas=0, which goes ahead even when it cannot remember.
func (d decider) stop() *framework.Decision {
	promised := d.request.Action == framework.ActionStop
	if reason := d.reasonNotToPark(); promised && d.request.All && reason != "" {
		return &framework.Decision{Skip: reason}
	}
	if promised && d.target.Replicas.Desired == nil {
		return &framework.Decision{Err: fmt.Errorf("%s has no count set, so --start would have none to return to; %s", d.target,
			framework.Remedy("to run no pods all the same", d.s.Styrmin("scale", d.target, "--replicas=0")))}
	}
	decision := d.moveTo(0)
	next := d.next()
	if next.Stop = d.nextStop(); next.Stop == nil {
		if promised {
			decision.Notes = []string{"it has no count to remember"}
		}
		return decision
	}
	next.Stop.All = d.request.All && (d.Stop == nil || d.Stop.All || d.live > 0)
	if d.Stop == nil || d.live > 0 {
		next.From, next.To = d.live, 0
	}
	decision.Save = d.write(next, !promised)
	if promised {
		decision.Notes = []string{fmt.Sprintf("--start returns to %d", next.Stop.Count)}
	}
	return decision
}

func (d decider) reasonNotToPark() string {
	if parent := owner(d.target); parent != nil {
		return "its count is set by " + parent.Name
	}
	switch {
	case d.target.Replicas.Desired == nil:
		return "it has no count to return to"
	case d.live > 0:
		return ""
	case d.Stop != nil && !d.Stop.All:
		return "it was stopped singly, so --start --all will leave it stopped"
	case d.Stop == nil && !idle(d.target):
		return "it is at 0 already, so --start --all will leave it there"
	}
	return ""
}

// idle says that the autoscaler itself may hold the target at zero, and would wake it.
func idle(t *framework.Target) bool {
	scaler := Autoscaler(t)
	return scaler != nil && scaler.Bounds.Contains(0)
}

// nextStop returns a new stop that remembers the right count, or nil when there is none to remember.
func (d decider) nextStop() *stop {
	switch {
	case d.live > 0 && (d.Stop == nil || d.Stop.Count != d.live):
		return &stop{Count: d.live, Source: presentSource(d.target)}
	case d.Stop != nil:
		return new(*d.Stop)
	case d.Override != nil:
		return &stop{Count: *d.Override, Source: api.SourceOverride}
	case idle(d.target):
		return &stop{Source: api.SourceAutoscaler}
	}
	return nil
}

func (d decider) start() *framework.Decision {
	switch {
	case d.Stop == nil && d.request.Selected:
		return &framework.Decision{Skip: "it is not stopped"}
	case d.Stop == nil:
		return d.startUnrecorded()
	case d.request.All && !d.Stop.All:
		return &framework.Decision{Skip: "it was stopped singly; " + framework.Remedy("to start it", d.s.Styrmin("scale", d.target, "--start"))}
	}
	decision := d.resume(d.Stop.Count, "the count recorded at the stop")
	next := d.entry
	next.Stop, next.From, next.To = nil, 0, decision.Moves[0].To
	decision.Forget = d.write(next, false)
	return decision
}

func (d decider) resume(count int32, origin string) *framework.Decision {
	count, note := Resume(d.target, count, origin)
	decision := d.moveTo(count, note)
	decision.Restores = true
	return decision
}

// startUnrecorded starts a workload that something else took to zero, at the count of its next source.
func (d decider) startUnrecorded() *framework.Decision {
	scaler, declared := Autoscaler(d.target), declaration(d.target)
	switch {
	case d.live > 0 || idle(d.target) || d.target.Replicas.Desired == nil:
		return d.stay("it is not stopped")
	case scaler != nil && scaler.Bounds != nil:
		return d.resume(scaler.Bounds.Min, "the minimum of "+scaler.Name)
	case d.Override != nil:
		return d.resume(*d.Override, "its override")
	case declared != nil && *declared.Count > 0:
		return d.resume(*declared.Count, "which "+declared.Name+" declares")
	}
	return &framework.Decision{Err: fmt.Errorf("%s is at 0, but no stop is recorded and no higher count is declared; %s", d.target,
		framework.Remedy("to give one", d.s.Styrmin("scale", d.target, "--replicas=N")))}
}

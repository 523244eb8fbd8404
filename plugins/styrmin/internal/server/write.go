package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/config"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

const pollInterval = time.Second

// refusals are the server's errors about a count, which are findings of ours too.
var refusals = []framework.Rule{framework.RuleInvalidCount, rules.UnknownComponent, rules.Singleton, framework.RuleAboveMaximum}

// change is one request to the server.
type change struct {
	server *client.Client
	id     string
	action framework.Action
	after  model.Component
}

func (c change) editsConfig() bool {
	return c.action == framework.ActionSet || c.action == framework.ActionClear
}

// storedIn says whether the server already has what the change asks for.
func (c change) storedIn(d *deployment) bool {
	if c.editsConfig() {
		return ptr.Equal(d.overrides[c.after.Name], c.after.Override)
	}
	return d.stopped[c.after.Name] == c.after.Stopped
}

func (c change) input(stored *client.Deployment) (map[string]any, error) {
	if !c.editsConfig() {
		return nil, nil
	}
	if _, err := stored.Config.Input(); err != nil {
		return nil, err
	}
	return stored.Config.WithReplicas(c.after.Name, c.after.Override).Input()
}

func unmappable(err error) api.Finding {
	return rules.ConfigUnmappable.Raise("upgrade kubectl-styrmin, or change the count in Styrmin's web interface",
		"%v, and the server would erase it", err)
}

func (c change) read(ctx context.Context) (*client.Deployment, error) {
	stored, err := c.server.Deployment(ctx, c.id)
	if err == nil && stored == nil {
		err = errors.New("the deployment no longer exists")
	}
	return stored, err
}

func ended(written api.WriteState, outcome api.Outcome, format string, args ...any) framework.RemoteResult {
	return framework.RemoteResult{Written: written, Outcome: outcome, Message: fmt.Sprintf(format, args...)}
}

// do reads the config once more before it writes, since the server has no way to refuse a stale one.
func (c change) do(ctx context.Context, await bool, progress func(string)) framework.RemoteResult {
	before, err := c.read(ctx)
	if err != nil {
		return ended(api.WrittenNo, api.OutcomeFailed, "read the deployment from the Styrmin server: %v", err)
	}
	input, err := c.input(before)
	if err != nil {
		return framework.RemoteResult{Written: api.WrittenNo, Outcome: api.OutcomeRefused, Findings: []api.Finding{unmappable(err)}}
	}
	task, err := c.send(ctx, input)
	if result, refused := refusal(err); refused {
		return result
	}
	result := c.verify(ctx, before, err)
	if result.Outcome == "" && task != nil && (await || task.Result == client.TaskFailed) {
		result.Outcome, result.Message = c.await(ctx, task, progress)
	}
	return result
}

func (c change) send(ctx context.Context, input map[string]any) (*client.Task, error) {
	switch c.action {
	case framework.ActionStop:
		return c.server.Stop(ctx, c.id, c.after.Name)
	case framework.ActionStart:
		return c.server.Start(ctx, c.id, c.after.Name)
	}
	var codes []string
	for _, rule := range refusals {
		codes = append(codes, rule.Code)
	}
	return c.server.Update(ctx, c.id, input, codes...)
}

// refusal returns the result of a write that certainly did not happen.
func refusal(err error) (framework.RemoteResult, bool) {
	failure, answered := errors.AsType[*client.Error](err)
	if answered {
		if i := slices.IndexFunc(refusals, func(rule framework.Rule) bool { return rule.Code == failure.Code }); i >= 0 {
			finding := refusals[i].Raise("choose a count that the server accepts; no flag of this command passes its rules",
				"the Styrmin server refused: %s", failure.Message)
			return framework.RemoteResult{Written: api.WrittenNo, Outcome: api.OutcomeRefused, Findings: []api.Finding{finding}}, true
		}
	}
	if client.Unsent(err) || answered && failure.Code != "INTERNAL_ERROR" {
		return ended(api.WrittenNo, api.OutcomeFailed, "the Styrmin server did not take the change: %v", err), true
	}
	return framework.RemoteResult{}, false
}

// verify reads back what a write stored. doubt is the error of a write that may have succeeded anyway.
func (c change) verify(ctx context.Context, before *client.Deployment, doubt error) framework.RemoteResult {
	after, err := c.read(ctx)
	stored := err == nil && c.storedIn(deploymentFromAPI(after, ""))
	switch {
	case doubt != nil && !stored:
		return ended(api.WrittenUnknown, api.OutcomeIncomplete, "the Styrmin server may have taken the change, but does not show it: %v", doubt)
	case err != nil:
		return ended(api.WrittenYes, api.OutcomeIncomplete, "the Styrmin server took the change, but it could not be read back: %v", err)
	}
	result := framework.RemoteResult{Written: api.WrittenYes}
	if !stored {
		result = ended(api.WrittenYes, api.OutcomeOverwritten, "%s", c.lost(after))
	}
	if !c.editsConfig() {
		return result
	}
	const maxPaths = 10
	others := config.Differences(before.Config.WithReplicas(c.after.Name, nil), after.Config.WithReplicas(c.after.Name, nil))
	if len(others) > 0 {
		result.Findings = []api.Finding{rules.ConfigChanged.Raise(
			"compare those keys with the deployment's manifest, and apply that with styrminctl if they are wrong",
			"besides the count, the stored config now differs in %d of its keys: %.500s",
			len(others), strings.Join(others[:min(len(others), maxPaths)], ", "))}
	}
	return result
}

func (c change) lost(stored *client.Deployment) string {
	now := deploymentFromAPI(stored, "").component(c.after.Name).Cell()
	return fmt.Sprintf("the Styrmin server took the change, but now has %q for component %s", now, c.after.Name)
}

// await follows a task to its end. A failed poll is tried again, since the task runs on without us.
func (c change) await(ctx context.Context, task *client.Task, progress func(string)) (api.Outcome, string) {
	var failure error
	status := ""
	_ = wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		latest, err := c.server.Task(ctx, task.ID)
		if err != nil {
			if ctx.Err() == nil {
				failure = err
			}
			return task.Result != client.TaskRunning, nil
		}
		task, failure = latest, nil
		if now := "Styrmin task " + strings.ToLower(task.Result) + step(task, client.TaskRunning); now != status {
			status = now
			progress(now)
		}
		return task.Result != client.TaskRunning, nil
	})
	switch {
	case task.Result == client.TaskFailed:
		return api.OutcomeNotReached, fmt.Sprintf("the change is stored, but Styrmin task %s failed%s", task.ID, cause(task))
	case task.Result == client.TaskRunning && failure != nil:
		return api.OutcomeNotReached, fmt.Sprintf("the change is stored, but Styrmin task %s could not be followed: %v", task.ID, failure)
	case task.Result == client.TaskRunning:
		return api.OutcomeNotReached, fmt.Sprintf("the change is stored, but Styrmin task %s is still running%s", task.ID, step(task, client.TaskRunning))
	case task.Result == client.TaskSuperseded:
		if stored, err := c.read(ctx); err == nil && !c.storedIn(deploymentFromAPI(stored, "")) {
			return api.OutcomeOverwritten, c.lost(stored)
		}
	}
	return "", ""
}

// step names the first step in a state, with its error.
func step(task *client.Task, status string) string {
	for _, step := range task.Steps {
		if step.Status == status {
			return strings.TrimSuffix(fmt.Sprintf(" at step %.100q: %.500s", step.Name, step.Error), ": ")
		}
	}
	return ""
}

func cause(task *client.Task) string {
	if failed := step(task, client.TaskFailed); failed != "" || task.Message == "" {
		return failed
	}
	return fmt.Sprintf(": %.500s", task.Message)
}

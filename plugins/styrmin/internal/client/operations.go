package client

import (
	"context"
	"errors"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/config"
)

const (
	loginMutation = `mutation Login($username: String!, $password: String!) { login(username: $username, password: $password) { token } }`

	namesQuery = `query Names { environments { name deployments { id name } } }`

	deploymentQuery = `query Deployment($id: UUID!) { deployment(deploymentId: $id) {
		id name config
		applicationDriverVersion { version applicationDriver { name } }
		components { name enabled }
		componentReplicas { component count source override singleton isOrphaned } } }`

	taskQuery = `query Task($id: UUID!) { task(taskId: $id) { id result message steps { name status error } } }`

	updateMutation = `mutation Update($id: UUID!, $input: UpdateDeploymentInput!) { updateDeployment(deploymentId: $id, input: $input) { id result } }`

	stopMutation = `mutation Stop($id: UUID!, $components: [String!]!) { stopComponents(deploymentId: $id, components: $components) { id result } }`

	startMutation = `mutation Start($id: UUID!, $components: [String!]!) { startComponents(deploymentId: $id, components: $components) { id result } }`
)

// ErrOldServer is a server from before replica overrides.
var ErrOldServer = errors.New("it is older than replica overrides, which came with Styrmin v0.1.50; upgrade the server and its agent")

// Listed is one row of the server's list of deployments.
type Listed struct{ ID, Name, Environment string }

// Deployment is what the server has stored for a deployment.
type Deployment struct {
	ID, Name                 string
	Config                   config.Config
	ApplicationDriverVersion struct {
		Version           string
		ApplicationDriver struct{ Name string }
	}
	Components []struct {
		Name    string
		Enabled bool
	}
	ComponentReplicas []Replicas
}

// Replicas is the count of one component, as the server resolves it.
type Replicas struct {
	Component, Source     string
	Count, Override       *int32
	Singleton, IsOrphaned bool
}

// The results of a task.
const (
	TaskRunning    = "RUNNING"
	TaskFailed     = "FAILED"
	TaskSuperseded = "SUPERSEDED"
)

// Task is work that a mutation started.
type Task struct {
	ID, Result, Message string
	Steps               []struct{ Name, Status, Error string }
}

// Deployments lists the deployments of every environment.
func (c *Client) Deployments(ctx context.Context) ([]Listed, error) {
	var data struct {
		Environments []struct {
			Name        string
			Deployments []Listed
		}
	}
	if err := c.call(ctx, namesQuery, nil, &data); err != nil {
		return nil, err
	}
	var all []Listed
	for _, environment := range data.Environments {
		for _, listed := range environment.Deployments {
			listed.Environment = environment.Name
			all = append(all, listed)
		}
	}
	return all, nil
}

// Deployment returns nil for an id that the server does not have.
func (c *Client) Deployment(ctx context.Context, id string) (*Deployment, error) {
	var data struct{ Deployment *Deployment }
	err := c.call(ctx, deploymentQuery, map[string]any{"id": id}, &data)
	switch failure, _ := errors.AsType[*Error](err); {
	case failure != nil && failure.Code == "NOT_FOUND":
		return nil, nil
	case failure != nil && strings.Contains(failure.Message, "componentReplicas"):
		return nil, ErrOldServer
	case err != nil:
		return nil, err
	}
	return data.Deployment, nil
}

// Task reads a task again.
func (c *Client) Task(ctx context.Context, id string) (*Task, error) {
	var data struct{ Task *Task }
	if err := c.call(ctx, taskQuery, map[string]any{"id": id}, &data); err != nil {
		return nil, err
	}
	if data.Task == nil {
		return nil, errors.New("the server no longer has the task")
	}
	return data.Task, nil
}

// Update replaces a deployment's whole config. The task is nil when nothing changed.
// Of an error, the message is kept only for the given codes and for a lack of rights.
func (c *Client) Update(ctx context.Context, id string, input map[string]any, harmless ...string) (*Task, error) {
	var data struct{ UpdateDeployment *Task }
	err := c.call(ctx, updateMutation, map[string]any{"id": id, "input": input}, &data)
	return data.UpdateDeployment, redacted(err, append([]string{"UNAUTHENTICATED", "FORBIDDEN", "NOT_FOUND", "INTERNAL_ERROR"}, harmless...)...)
}

// Stop takes a component to no pods.
func (c *Client) Stop(ctx context.Context, id, component string) (*Task, error) {
	var data struct{ StopComponents *Task }
	err := c.call(ctx, stopMutation, map[string]any{"id": id, "components": []string{component}}, &data)
	return data.StopComponents, err
}

// Start ends the stop of a component.
func (c *Client) Start(ctx context.Context, id, component string) (*Task, error) {
	var data struct{ StartComponents *Task }
	err := c.call(ctx, startMutation, map[string]any{"id": id, "components": []string{component}}, &data)
	return data.StartComponents, err
}

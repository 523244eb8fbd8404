package styrmintest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// Maximum is the server's STYRMIN_MAX_REPLICA_COUNT.
const Maximum = 30

// Deployment is what the server stores for a deployment of the driver "shop".
type Deployment struct {
	ID, Name string
	// Config is in the stored form. Whole numbers are int64.
	Config     map[string]any
	Components map[string]*Component
}

// Component is a component that the driver declares. Replicas is 0 where it declares no count.
type Component struct {
	Replicas           int64
	Singleton, Stopped bool
}

// Override returns the stored override of a component, or 0.
func (d *Deployment) Override(name string) int64 { return overrides(d.Config)[name] }

func overrides(config map[string]any) map[string]int64 {
	counts := map[string]int64{}
	blocks, _ := config["components"].(map[string]any)
	for name, block := range blocks {
		fields, _ := block.(map[string]any)
		if count, set := fields["replicas"].(int64); set {
			counts[name] = count
		}
	}
	return counts
}

// Count returns a declared component's source and count, which is 0 for the chart's.
func (d *Deployment) Count(name string) (source string, count int64) {
	switch c := d.Components[name]; {
	case d.Override(name) > 0:
		return "OVERRIDE", d.Override(name)
	case c.Singleton || c.Replicas > 0:
		return "DRIVER_DEFAULT", max(c.Replicas, 1)
	}
	return "CHART", 0
}

func orNull(count int64) any {
	if count == 0 {
		return nil
	}
	return count
}

func (d *Deployment) answer() map[string]any {
	components, replicas := []any{}, []any{}
	for _, name := range slices.Sorted(maps.Keys(d.Components)) {
		source, count := d.Count(name)
		components = append(components, map[string]any{"name": name, "enabled": !d.Components[name].Stopped})
		replicas = append(replicas, map[string]any{
			"component": name, "source": source, "count": orNull(count), "override": orNull(d.Override(name)),
			"singleton": d.Components[name].Singleton, "isOrphaned": false,
		})
	}
	for name, count := range overrides(d.Config) {
		if d.Components[name] == nil {
			replicas = append(replicas, map[string]any{"component": name, "source": "CHART", "override": count, "singleton": false, "isOrphaned": true})
		}
	}
	return map[string]any{
		"id": d.ID, "name": d.Name, "config": d.Config, "components": components, "componentReplicas": replicas,
		"applicationDriverVersion": map[string]any{"version": "3", "applicationDriver": map[string]any{"name": "shop"}},
	}
}

func (s *Server) resolve(field *ast.Field, arguments map[string]any) (any, error) {
	switch field.Name {
	case "login":
		if arguments["username"] != Username || arguments["password"] != Password {
			return nil, Fail("INVALID_CREDENTIALS", "Invalid username or password")
		}
		return map[string]any{"token": Token}, nil
	case "environments":
		var environments []any
		for i, d := range s.Deployments {
			environments = append(environments, map[string]any{"name": fmt.Sprint("environment-", i), "deployments": []any{d.answer()}})
		}
		return environments, nil
	case "task":
		return s.poll(fmt.Sprint(arguments["taskId"])), nil
	}
	i := slices.IndexFunc(s.Deployments, func(d *Deployment) bool { return d.ID == arguments["deploymentId"] })
	switch {
	case i < 0:
		return nil, Fail("NOT_FOUND", "Deployment not found")
	case field.Name == "deployment":
		return s.Deployments[i].answer(), nil
	case field.Name == "updateDeployment":
		config, _ := s.stored(field.Definition.Arguments.ForName("input").Type, arguments["input"]).(map[string]any)
		return s.update(s.Deployments[i], config)
	}
	names, _ := arguments["components"].([]any)
	for _, name := range names {
		component := s.Deployments[i].Components[fmt.Sprint(name)]
		if component == nil {
			return nil, Fail("INTERNAL_ERROR", "An unexpected error occurred")
		}
		component.Stopped = field.Name == "stopComponents"
	}
	return s.newTask(field.Name, s.Deployments[i]), nil
}

// update replaces the whole config, as soon as the input has any of it.
func (s *Server) update(d *Deployment, config map[string]any) (any, error) {
	for name, count := range overrides(config) {
		if count > Maximum && count != d.Override(name) {
			return nil, Fail("REPLICA_COUNT_ABOVE_MAXIMUM", fmt.Sprintf("%d for %s is above STYRMIN_MAX_REPLICA_COUNT, %d", count, name, Maximum))
		}
	}
	if len(config) == 0 || reflect.DeepEqual(config, d.Config) {
		return nil, nil
	}
	d.Config = config
	return s.newTask("updateDeployment", d), nil
}

type task struct {
	deployment    *Deployment
	polls         int
	result, error string
}

func (s *Server) newTask(mutation string, d *Deployment) map[string]any {
	s.Mutations = append(s.Mutations, mutation)
	id := fmt.Sprintf("00000000-0000-4000-8000-%012d", len(s.tasks))
	s.tasks[id] = &task{deployment: d, result: "RUNNING"}
	return map[string]any{"id": id, "result": "RUNNING"}
}

func (s *Server) poll(id string) any {
	t := s.tasks[id]
	if t == nil {
		return nil
	}
	if t.polls++; t.polls == 2 {
		t.result = "SUCCEEDED"
		if s.Deploy != nil {
			if err := s.Deploy(t.deployment); err != nil {
				t.result, t.error = "FAILED", err.Error()
			}
		}
	}
	return map[string]any{"id": id, "result": t.result, "steps": []any{map[string]any{"name": "Helm release", "status": t.result, "error": t.error}}}
}

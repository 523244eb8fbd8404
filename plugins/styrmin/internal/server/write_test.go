package server

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/styrmintest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

const testID = "11111111-2222-4333-8444-555555555555"

// start returns a stand-in with one deployment, and a change that sets its component web to 12.
func start(t *testing.T, config map[string]any) (*styrmintest.Server, change) {
	t.Helper()
	server := styrmintest.Start(t, &styrmintest.Deployment{
		ID: testID, Name: "eu", Config: config, Components: map[string]*styrmintest.Component{"web": {Replicas: 2}, "db": {}},
	})
	variables := map[string]string{"STYRMIN_ADDRESS": server.URL, "STYRMIN_USERNAME": styrmintest.Username, "STYRMIN_PASSWORD": styrmintest.Password}
	connection, err := client.Connect(func(name string) string { return variables[name] })
	if err != nil {
		t.Fatal(err)
	}
	after := model.Component{Declaration: model.Declaration{Name: "web"}, Declared: true, Override: new(int32(12))}
	return server, change{server: connection, id: testID, action: framework.ActionSet, after: after}
}

func copyOf(t *testing.T, config map[string]any) map[string]any {
	t.Helper()
	var clone map[string]any
	text, _ := json.Marshal(config)
	if err := utiljson.Unmarshal(text, &clone); err != nil {
		t.Fatal(err)
	}
	return clone
}

func child(parent map[string]any, key string) map[string]any {
	if parent[key] == nil {
		parent[key] = map[string]any{}
	}
	value, _ := parent[key].(map[string]any)
	return value
}

func TestAScaleChangesExactlyOneCount(t *testing.T) {
	server, set := start(t, nil)
	clearing := set
	clearing.action, clearing.after.Override = framework.ActionClear, nil
	for seed := range uint64(200) {
		config := server.RandomConfig(rand.New(rand.NewPCG(seed, 0))) //nolint:gosec // A test wants the same numbers each time.
		want := copyOf(t, config)
		server.Edit(func() { server.Deployments[0].Config = config })
		expect := func(write change) {
			result := write.do(t.Context(), false, nil)
			var difference string
			server.Edit(func() { difference = cmp.Diff(want, server.Deployments[0].Config) })
			if result.Outcome != "" || len(result.Findings) > 0 || difference != "" {
				t.Fatalf("seed %d, %s: %+v\n%s", seed, write.action, result, difference)
			}
		}
		web := child(child(want, "components"), "web")
		web["replicas"] = int64(12)
		expect(set)
		if delete(web, "replicas"); len(web) == 0 {
			delete(child(want, "components"), "web")
		}
		expect(clearing)
	}
}

// With STYRMIN_TEST_SCHEMA set, this test and the one above check all that we send against that schema.
func TestEveryOperationFitsTheSchema(t *testing.T) {
	server, write := start(t, map[string]any{})
	if listed, err := write.server.Deployments(t.Context()); err != nil || len(listed) != 1 || listed[0].Name != "eu" {
		t.Errorf("listed %v, %v", listed, err)
	}
	for _, action := range []framework.Action{framework.ActionSet, framework.ActionStop, framework.ActionStart} {
		write.action, write.after.Stopped = action, action == framework.ActionStop
		if result := write.do(t.Context(), action == framework.ActionSet, func(string) {}); result.Outcome != "" || result.Written != api.WrittenYes {
			t.Errorf("%s: %+v", action, result)
		}
	}
	server.Edit(func() {
		if got := strings.Join(server.Mutations, " "); got != "updateDeployment stopComponents startComponents" {
			t.Errorf("the mutations were %s", got)
		}
	})
}

func TestAKeyThatCannotBeSentBackRefusesTheWrite(t *testing.T) {
	for path, config := range map[string]string{
		"mesh":                        `{"mesh": "hunter2"}`,
		"components.db.sidecar":       `{"components": {"db": {"sidecar": "hunter2"}}}`,
		"external_url_scheme":         `{"external_url_scheme": "hunter2"}`,
		"scheduling.tolerations.0.by": `{"scheduling": {"tolerations": [{"by": "hunter2"}]}}`,
		"db_size":                     `{"db_size": {"gi": "hunter2"}}`,
		"components":                  `{"components": ["hunter2"]}`,
	} {
		var stored map[string]any
		if err := json.Unmarshal([]byte(config), &stored); err != nil {
			t.Fatal(err)
		}
		_, write := start(t, stored)
		result := write.do(t.Context(), false, nil)
		if result.Written != api.WrittenNo || len(result.Findings) != 1 ||
			!strings.Contains(result.Findings[0].Message, "has "+path+",") || strings.Contains(result.Findings[0].Message, "hunter2") {
			t.Errorf("%s: %+v", path, result)
		}
	}
}

func TestAFailedUpdateSaysWhetherItHappened(t *testing.T) {
	for _, c := range []struct {
		code    string
		lands   bool
		written api.WriteState
		outcome api.Outcome
	}{
		{"FORBIDDEN", false, api.WrittenNo, api.OutcomeFailed},
		{"VALIDATION_ERROR", false, api.WrittenNo, api.OutcomeFailed},
		{"SINGLETON_REPLICA_OVERRIDE", false, api.WrittenNo, api.OutcomeRefused},
		{"INTERNAL_ERROR", false, api.WrittenUnknown, api.OutcomeIncomplete},
		{"INTERNAL_ERROR", true, api.WrittenYes, ""},
	} {
		server, write := start(t, map[string]any{})
		server.Edit(func() {
			server.Intercept = func(field string) error {
				if field != "updateDeployment" {
					return nil
				}
				if c.lands {
					child(child(server.Deployments[0].Config, "components"), "web")["replicas"] = int64(12)
				}
				return styrmintest.Fail(c.code, "said hunter2")
			}
		})
		result := write.do(t.Context(), false, nil)
		if result.Written != c.written || result.Outcome != c.outcome || c.code == "VALIDATION_ERROR" && strings.Contains(result.Message, "hunter2") {
			t.Errorf("%+v: %+v", c, result)
		}
	}
}

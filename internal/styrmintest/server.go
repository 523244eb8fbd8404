// Package styrmintest is a loopback stand-in for a Styrmin server. It validates every
// request against a GraphQL schema, and replaces a deployment's whole config on update.
package styrmintest

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// The credentials that the server takes.
const (
	Token    = "token-of-the-test-server"
	Username = "ada"
	Password = "password-of-the-test-server" //nolint:gosec // It opens nothing but this stand-in.
)

// Server is a running stand-in. Change its state only inside [Server.Edit].
type Server struct {
	URL         string
	Deployments []*Deployment
	// Deploy plays the operator. A task calls it when it is polled a second time, and fails with its error.
	Deploy func(*Deployment) error
	// Intercept sees each valid request by its field before it is served, and may answer it with an error.
	Intercept func(field string) error
	// Mutations names those that were carried out.
	Mutations []string

	lock   sync.Mutex
	schema *ast.Schema
	tasks  map[string]*task
}

// Start serves deployments until the test ends.
func Start(t testing.TB, deployments ...*Deployment) *Server {
	t.Helper()
	s := &Server{Deployments: deployments, schema: loadSchema(t), tasks: map[string]*task{}}
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	return s
}

// Edit reads or changes the state between requests.
func (s *Server) Edit(edit func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	edit()
}

// PredateOverrides makes the server one from before replica overrides.
func (s *Server) PredateOverrides() {
	s.Edit(func() {
		deployment := s.schema.Types["Deployment"]
		deployment.Fields = slices.DeleteFunc(deployment.Fields, func(f *ast.FieldDefinition) bool { return f.Name == "componentReplicas" })
	})
}

// Fail returns a GraphQL error with a code, as the API does.
func Fail(code, message string) error {
	return &gqlerror.Error{Message: message, Extensions: map[string]any{"code": code}}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body map[string]any
	text, err := io.ReadAll(r.Body)
	if r.Method != http.MethodPost || r.URL.Path != "/graphql" || err != nil || utiljson.Unmarshal(text, &body) != nil {
		http.Error(w, "not a GraphQL request", http.StatusBadRequest)
		return
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	data, err := s.execute(body, r.Header.Get("Authorization") == "Bearer "+Token)
	response := map[string]any{"data": data}
	if failure, ok := errors.AsType[*gqlerror.Error](err); ok {
		response["errors"] = gqlerror.List{failure}
	}
	_ = json.NewEncoder(w).Encode(response)
}

func (s *Server) execute(body map[string]any, authenticated bool) (map[string]any, error) {
	query, _ := body["query"].(string)
	name, _ := body["operationName"].(string)
	given, _ := body["variables"].(map[string]any)
	document, invalid := gqlparser.LoadQueryWithRules(s.schema, query, nil)
	if invalid != nil {
		return nil, Fail("VALIDATION_ERROR", invalid[0].Message)
	}
	operation := document.Operations.ForName(name)
	if operation == nil {
		return nil, Fail("VALIDATION_ERROR", "unknown operation "+name)
	}
	variables, err := validator.VariableValues(s.schema, operation, given)
	if err != nil {
		return nil, Fail("VALIDATION_ERROR", err.Error())
	}
	field, _ := operation.SelectionSet[0].(*ast.Field)
	if !authenticated && field.Name != "login" {
		return nil, Fail("UNAUTHENTICATED", "Authentication required")
	}
	if s.Intercept != nil {
		if err := s.Intercept(field.Name); err != nil {
			return nil, err
		}
	}
	value, err := s.resolve(field, field.ArgumentMap(variables))
	return map[string]any{field.Alias: project(value, field.SelectionSet)}, err
}

// project keeps of a value what the query selects.
func project(value any, selections ast.SelectionSet) any {
	if rows, isList := value.([]any); isList && selections != nil {
		projected := make([]any, len(rows))
		for i, row := range rows {
			projected[i] = project(row, selections)
		}
		return projected
	}
	fields, isObject := value.(map[string]any)
	if !isObject || selections == nil {
		return value
	}
	projected := map[string]any{}
	for _, selection := range selections {
		if field, ok := selection.(*ast.Field); ok {
			projected[field.Alias] = project(fields[field.Name], field.SelectionSet)
		}
	}
	return projected
}

// Package client speaks the GraphQL API of a Styrmin server.
package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/Khan/genqlient/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

const maxResponseBytes = 16 << 20

// Client is a connection to one server.
type Client struct {
	// Address has no credentials in it.
	Address string

	timeout            time.Duration
	username, password string
	// login guards token, which is fetched on first use if only a user name and a password were given.
	login sync.Mutex
	token string
}

// Error is a request that the server answered with an error.
type Error struct {
	// Code is the server's extensions.code.
	Code    string
	Message string
}

func (e *Error) Error() string {
	return strings.TrimSuffix(strings.TrimPrefix(e.Code+": "+e.Message, ": "), ": ")
}

// Unsent says that a request certainly did not reach the server's API.
func Unsent(err error) bool {
	dial, ok := errors.AsType[*net.OpError](err)
	return ok && dial.Op == "dial" || errors.Is(err, errRedirect)
}

var errRedirect = errors.New("the server redirects, and a token is never sent on; set STYRMIN_ADDRESS to the final address")

// bearer sends requests with a token, follows no redirect, and bounds the response.
type bearer struct {
	token   string
	timeout time.Duration
}

func (b bearer) Do(request *http.Request) (*http.Response, error) {
	if b.token != "" {
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	client := http.Client{Timeout: b.timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect }}
	response, err := client.Do(request) //nolint:gosec // The user names the server.
	if err != nil {
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
	return response, nil
}

func (c *Client) send(ctx context.Context, token, query string, variables map[string]any, data any) error {
	transport := graphql.NewClient(c.Address+"/graphql", bearer{token, c.timeout})
	// The operation's name follows its keyword.
	name, _, _ := strings.Cut(strings.Fields(query)[1], "(")
	err := transport.MakeRequest(ctx, &graphql.Request{Query: query, OpName: name, Variables: variables}, &graphql.Response{Data: data})
	if list, ok := errors.AsType[gqlerror.List](err); ok {
		return answered(list[0])
	}
	if failure, ok := errors.AsType[*graphql.HTTPError](err); ok {
		if list := failure.Response.Errors; len(list) > 0 && list[0] != nil && (list[0].Extensions != nil || list[0].Locations != nil) {
			return answered(list[0])
		}
		// The body is some proxy's page, and may repeat the request.
		return fmt.Errorf("HTTP status %d", failure.StatusCode)
	}
	return err
}

func answered(failure *gqlerror.Error) *Error {
	if failure == nil {
		return &Error{Message: "an empty error"}
	}
	code, _ := failure.Extensions["code"].(string)
	return &Error{Code: fmt.Sprintf("%.80s", code), Message: fmt.Sprintf("%.500s", failure.Message)}
}

// call sends one operation, after logging in if that is still to be done.
func (c *Client) call(ctx context.Context, query string, variables map[string]any, data any) error {
	token, err := c.authenticate(ctx)
	if err != nil {
		return err
	}
	return c.send(ctx, token, query, variables, data)
}

func (c *Client) authenticate(ctx context.Context) (string, error) {
	c.login.Lock()
	defer c.login.Unlock()
	if c.token == "" {
		var data struct{ Login struct{ Token string } }
		if err := c.send(ctx, "", loginMutation, map[string]any{"username": c.username, "password": c.password}, &data); err != nil {
			return "", fmt.Errorf("log in: %w", redacted(err, "INVALID_CREDENTIALS"))
		}
		c.token = data.Login.Token
	}
	return c.token, nil
}

// redacted drops the server's message, unless its code is harmless. A validation error repeats the input, which may be
// secret.
func redacted(err error, harmless ...string) error {
	failure, ok := errors.AsType[*Error](err)
	for _, code := range harmless {
		ok = ok && failure.Code != code
	}
	if ok {
		return &Error{Code: failure.Code, Message: "the server's message is not shown, since it may repeat secret values"}
	}
	return err
}

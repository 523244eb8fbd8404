// Package cluster is the only code that calls the Kubernetes API: discovery, reads, watches and writes.
package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
)

// defaultRequestTimeout stands in for kubectl's default of none, so that nothing hangs.
const defaultRequestTimeout = 30 * time.Second

// Options are the settings of a client beside its connection.
type Options struct {
	// CacheDir is where discovery is cached.
	CacheDir     string
	FieldManager string
	// PageSize is the number of objects in one page of a list, or 0 for no paging.
	PageSize int64
	// GrowPages lets the later pages of a list have more objects, where those are small.
	GrowPages bool
}

// Client talks to one cluster. Call [Client.Discover] first; the rest is safe for several goroutines.
type Client struct {
	options  Options
	host     string
	timeout  time.Duration
	rest     *rest.RESTClient
	dynamic  *dynamic.DynamicClient
	metadata metadata.Interface
	pacer    *pacer
	catalog  *catalog.Catalog
}

// New returns a client. It makes no request.
func New(config *rest.Config, options Options) (*Client, error) {
	config = rest.CopyConfig(config)
	c := &Client{options: options, pacer: newPacer(), timeout: cmp.Or(config.Timeout, defaultRequestTimeout)}
	// The timeout is applied to each request instead, because a watch has to outlive it.
	config.Timeout = 0
	// The pacer takes the place of client-go's limit, whose wait would count against a request's time.
	config.QPS = -1
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	config.Wrap(shareFirstConnection)
	httpClient, err := httpClientFor(config)
	if err == nil {
		c.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, httpClient)
	}
	if err == nil {
		c.dynamic, err = dynamic.NewForConfigAndClient(config, httpClient)
	}
	if err == nil {
		c.metadata, err = metadata.NewForConfigAndClient(config, httpClient)
	}
	if err != nil {
		return nil, fmt.Errorf("set up the connection to the cluster: %w", err)
	}
	address := c.rest.Get().URL()
	c.host = address.Scheme + "://" + address.Host + address.Path
	return c, nil
}

// httpClientFor moves a user and password from config.Host into a header, because client-go logs and quotes URLs whole.
func httpClientFor(config *rest.Config) (*http.Client, error) {
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, errors.New("the server's address is not a URL or a host:port pair")
	}
	user := address.User
	address.User = nil
	config.Host = address.String()
	roundTripper, err := rest.TransportFor(config)
	if user != nil {
		password, _ := user.Password()
		roundTripper = transport.NewBasicAuthRoundTripper(user.Username(), password, roundTripper)
	}
	return &http.Client{Transport: roundTripper}, err
}

// Catalog returns the kinds that the cluster serves.
func (c *Client) Catalog() *catalog.Catalog { return c.catalog }

// APIKind looks a kind up in discovery.
func (c *Client) APIKind(kind schema.GroupKind) (framework.APIKind, bool) {
	return c.catalog.Lookup(kind)
}

// Unserved is the read of a kind that discovery does not list.
func (c *Client) Unserved(kind schema.GroupKind) framework.Read {
	if slices.Contains(c.catalog.Broken, kind.Group) {
		return framework.Read{State: framework.Failed, Err: errors.New("its API server does not answer")}
	}
	return framework.Read{State: framework.Absent}
}

// at points a request at the objects of a query.
func (c *Client) at(request *rest.Request, q framework.Query) *rest.Request {
	kind := c.kindOf(q)
	if kind.Group == "" {
		request.AbsPath("api", kind.Version)
	} else {
		request.AbsPath("apis", kind.Group, kind.Version)
	}
	request.NamespaceIfScoped(q.Namespace, kind.Namespaced && q.Namespace != "").Resource(kind.Resource)
	if q.Name != "" {
		request.Name(q.Name)
	}
	if q.Scale {
		request.SubResource("scale")
	}
	return request
}

func (c *Client) kindOf(q framework.Query) framework.APIKind {
	kind, _ := c.catalog.Lookup(q.Kind)
	kind.Version = cmp.Or(q.Version, kind.Version)
	return kind
}

// QueryFor is the read of one object.
func QueryFor(object framework.Object) framework.Query {
	kind := object.GetObjectKind().GroupVersionKind()
	return framework.Query{Kind: kind.GroupKind(), Version: kind.Version, Namespace: object.GetNamespace(), Name: object.GetName()}
}

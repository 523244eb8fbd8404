package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
	discoveryv2 "k8s.io/api/apidiscovery/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
)

// discovered is what is cached: the catalog, and the tag that tells whether it is still true.
type discovered struct {
	ETag    string
	Catalog *catalog.Catalog
}

// Discover runs work once the kinds are known. With a cache, work starts at
// once and the cache is checked beside it, which costs no round trip; work runs
// again if the cache was out of date. So a CRD installed a second ago is never missed.
func (c *Client) Discover(ctx context.Context, work func() error) error {
	cached := c.readCache()
	var fresh discovered
	var checking errgroup.Group
	checking.Go(func() (err error) {
		fresh, err = c.discover(ctx, cached)
		return err
	})
	var workErr error
	if cached.Catalog != nil {
		c.catalog = cached.Catalog
		workErr = work()
	}
	if err := checking.Wait(); err != nil {
		return c.unreachable(err)
	}
	if fresh.Catalog == cached.Catalog {
		return workErr
	}
	c.catalog = fresh.Catalog
	c.writeCache(fresh)
	return work()
}

func (c *Client) unreachable(err error) error {
	switch {
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s does not accept your credentials: log in again", c.host)
	case statusCode(err) != 0:
		return fmt.Errorf("the cluster at %s does not list its kinds: %w", c.host, err)
	default:
		return fmt.Errorf("cannot reach the cluster at %s: %w", c.host, err)
	}
}

func (c *Client) discover(ctx context.Context, cached discovered) (discovered, error) {
	var core, groups *discoveryv2.APIGroupDiscoveryList
	var group errgroup.Group
	readCore := func() (err error) {
		core, _, err = c.document(ctx, "api", "")
		return err
	}
	// The core group changes only with the server's version, and then the others do too.
	if cached.Catalog == nil {
		group.Go(readCore)
	}
	groups, tag, err := c.document(ctx, "apis", cached.ETag)
	if cached.Catalog != nil && groups != nil {
		group.Go(readCore)
	}
	if coreErr := group.Wait(); err == nil {
		err = coreErr
	}
	if err != nil || groups == nil {
		return cached, err
	}
	fresh := discovered{ETag: tag, Catalog: &catalog.Catalog{}}
	fresh.Catalog.Add(core)
	fresh.Catalog.Add(groups)
	return fresh, nil
}

var errNoAggregatedDiscovery = errors.New("it has no aggregated discovery, which needs Kubernetes 1.27 or later")

// document reads one aggregated discovery document. It returns nil when that still has the given tag.
func (c *Client) document(ctx context.Context, root, tag string) (document *discoveryv2.APIGroupDiscoveryList, newTag string, err error) {
	err = persist(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.rest.Get().AbsPath(root).URL().String(), http.NoBody)
		if err != nil {
			return err
		}
		// Kubernetes 1.29 serves the same document under its beta name.
		request.Header.Set("Accept", discovery.AcceptV2+",application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json")
		if tag != "" {
			request.Header.Set("If-None-Match", tag)
		}
		response, err := c.rest.Client.Do(request)
		if err != nil {
			return plain(err)
		}
		defer func() { _ = response.Body.Close() }()
		newTag = response.Header.Get("ETag")
		if response.StatusCode == http.StatusNotModified && tag != "" {
			return nil
		}
		document, err = decodeDiscovery(response)
		return err
	})
	return document, newTag, err
}

func decodeDiscovery(response *http.Response) (*discoveryv2.APIGroupDiscoveryList, error) {
	if response.StatusCode != http.StatusOK {
		return nil, apierrors.NewGenericServerResponse(response.StatusCode, http.MethodGet, schema.GroupResource{}, "", response.Status, 0, false)
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	document := &discoveryv2.APIGroupDiscoveryList{}
	if json.Unmarshal(body, document) != nil || document.Kind != "APIGroupDiscoveryList" {
		return nil, errNoAggregatedDiscovery
	}
	return document, nil
}

func (c *Client) cachePath() string {
	return filepath.Join(c.options.CacheDir, "styrmin", fmt.Sprintf("kinds-v1-%.12x.json", sha256.Sum256([]byte(c.host))))
}

// readCache returns nothing for a cache that is missing or torn, which is then simply made again.
func (c *Client) readCache() discovered {
	var cached discovered
	text, err := os.ReadFile(c.cachePath())
	if c.options.CacheDir == "" || err != nil || json.Unmarshal(text, &cached) != nil || cached.Catalog == nil {
		return discovered{}
	}
	cached.Catalog.Index()
	return cached
}

// writeCache ignores errors: with a read-only home, a command only takes one more round trip.
func (c *Client) writeCache(fresh discovered) {
	text, err := json.Marshal(fresh)
	if c.options.CacheDir != "" && err == nil && os.MkdirAll(filepath.Dir(c.cachePath()), 0o750) == nil {
		_ = os.WriteFile(c.cachePath(), text, 0o600)
	}
}

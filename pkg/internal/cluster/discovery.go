package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"
	discoveryv2 "k8s.io/api/apidiscovery/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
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
	var err error
	var checking errgroup.Group
	checking.Go(snapshot.Recovered(func() { fresh, err = c.discover(ctx, cached) }))
	var workErr error
	if cached.Catalog != nil {
		c.catalog = cached.Catalog
		workErr = work()
	}
	if panicked := checking.Wait(); panicked != nil {
		return panicked
	}
	if err != nil {
		return c.failure("list its kinds", err)
	}
	same := fresh.Catalog.Equal(cached.Catalog)
	if !same || fresh.ETag != cached.ETag {
		c.writeCache(fresh)
	}
	if same {
		return workErr
	}
	c.catalog = fresh.Catalog
	return work()
}

// discover asks for the aggregated documents itself, because client-go reads them
// one after the other and cannot ask whether a catalog that we hold is still true.
func (c *Client) discover(ctx context.Context, cached discovered) (discovered, error) {
	var core *discoveryv2.APIGroupDiscoveryList
	var coreErr error
	var reading errgroup.Group
	readCore := snapshot.Recovered(func() { core, _, coreErr = c.document(ctx, "api", "") })
	// The core group changes only with the server's version, and then the tag of the others does too.
	if cached.ETag == "" {
		reading.Go(readCore)
	}
	groups, tag, err := c.document(ctx, "apis", cached.ETag)
	if cached.ETag != "" && groups != nil {
		reading.Go(readCore)
	}
	panicked := reading.Wait()
	switch err = cmp.Or(panicked, err, coreErr); {
	case errors.Is(err, errNotAggregated):
		return c.discoverEachGroup(ctx)
	case err != nil || groups == nil:
		return cached, err
	}
	groups.Items = append(core.Items, groups.Items...)
	served, resources, stale := discovery.SplitGroupsAndResources(*groups)
	var lists []*metav1.APIResourceList
	for _, group := range served.Groups {
		for _, version := range group.Versions {
			lists = append(lists, resources[schema.GroupVersion{Group: group.Name, Version: version.Version}])
		}
	}
	return discovered{ETag: tag, Catalog: catalog.New(lists, stale)}, nil
}

// discoverEachGroup is for a server or proxy that has only the older form, with one request for each group.
func (c *Client) discoverEachGroup(ctx context.Context) (fresh discovered, err error) {
	client := discovery.NewDiscoveryClient(c.rest)
	client.UseLegacyDiscovery = true
	err = persist(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		_, lists, err := discovery.ServerGroupsAndResourcesWithContext(ctx, client)
		failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
		fresh.Catalog = catalog.New(lists, failed)
		if partial {
			return nil
		}
		return err
	})
	return fresh, err
}

var errNotAggregated = errors.New("the answer is not an aggregated discovery document")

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
		retryAfter, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return nil, apierrors.NewGenericServerResponse(response.StatusCode, http.MethodGet, schema.GroupResource{}, "", response.Status, retryAfter, false)
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	document := &discoveryv2.APIGroupDiscoveryList{}
	if json.Unmarshal(body, document) != nil || document.Kind != "APIGroupDiscoveryList" {
		return nil, errNotAggregated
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

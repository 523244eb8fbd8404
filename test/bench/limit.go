package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
)

// timeLists is a round of the server's own time. Round 0 finds the lists that the command reads.
func (c *cluster) timeLists(ctx context.Context, command command, round int, into *figures) error {
	if round == 0 {
		requests, err := c.trace(ctx, command, false)
		into.requests = listsOf(requests)
		return err
	}
	s, err := drain(ctx, c.config, into.requests)
	into.samples = append(into.samples, s)
	return err
}

// listsOf returns the lists among some requests, each once and without its pages.
func listsOf(requests []request) (lists []request) {
	for _, r := range requests {
		address, err := url.Parse(strings.TrimPrefix(r.line, "GET "))
		if err != nil || !address.Query().Has("limit") || address.Query().Has("continue") {
			continue
		}
		query := address.Query()
		query.Del("limit")
		address.RawQuery = query.Encode()
		lists = append(lists, request{line: address.String(), accept: r.accept, end: r.end})
	}
	return lists
}

// drain has the API server send some lists side by side, and neither decompresses nor decodes them.
func drain(ctx context.Context, config *rest.Config, lists []request) (sample, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return sample{}, err
	}
	start := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for _, list := range lists {
		group.Go(func() error {
			get, err := http.NewRequestWithContext(ctx, http.MethodGet, config.Host+list.line, nil)
			if err != nil {
				return err
			}
			get.Header = http.Header{"Accept": {list.accept}, "Accept-Encoding": {"gzip"}}
			response, err := client.Do(get)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				return fmt.Errorf("%s: %s", list.line, response.Status)
			}
			_, err = io.Copy(io.Discard, response.Body)
			return err
		})
	}
	err = group.Wait()
	return sample{wall: time.Since(start)}, err
}

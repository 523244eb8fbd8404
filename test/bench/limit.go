package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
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

// listsOf returns the requests for lists, with their pages.
func listsOf(requests []request) []request {
	return slices.DeleteFunc(requests, func(r request) bool { return !strings.Contains(r.line, "limit=") })
}

// drain has the API server send some lists side by side, each page after the one before. It neither decompresses nor decodes them.
func drain(ctx context.Context, config *rest.Config, requests []request) (sample, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return sample{}, err
	}
	pages := map[string][]request{}
	for _, r := range requests {
		list, _, _ := strings.Cut(r.line, "?")
		pages[list] = append(pages[list], r)
	}
	start := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for _, list := range pages {
		group.Go(func() error {
			for _, page := range list {
				if err := discard(ctx, client, config.Host+strings.TrimPrefix(page.line, "GET "), page.accept); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err = group.Wait()
	return sample{wall: time.Since(start)}, err
}

func discard(ctx context.Context, client *http.Client, url, accept string) error {
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	get.Header = http.Header{"Accept": {accept}, "Accept-Encoding": {"gzip"}}
	response, err := client.Do(get)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

package model

import (
	"strings"
	"testing"
)

var shop = Driver{Name: "shop", Version: "3", Components: []Declaration{
	{Name: "web", Replicas: new(int32(2)), Label: Label{"tier", "web"}},
	{Name: "db", Singleton: true, Label: Label{"tier", "db"}},
	{Name: "cache", Label: Label{"role", "cache"}},
}}

func TestCells(t *testing.T) {
	for _, c := range []struct {
		name     string
		override *int32
		stopped  bool
		want     string
	}{
		{"web", new(int32(3)), false, "OVERRIDE 3 (override)"},
		{"web", nil, false, "DRIVER_DEFAULT 2 (driver default)"},
		{"web", new(int32(3)), true, "OVERRIDE 3 (override), stopped: 0 pods"},
		{"db", nil, false, "DRIVER_DEFAULT 1 (driver default, singleton)"},
		{"db", new(int32(1)), false, "OVERRIDE 1 (override)"},
		{"db", new(int32(4)), false, "DRIVER_DEFAULT 1 (driver default, singleton)"},
		{"cache", nil, false, "CHART chart"},
		{"cache", nil, true, "CHART chart, stopped: 0 pods"},
		{"mailer", new(int32(3)), true, "CHART 3 (override, not applied: no longer declared)"},
	} {
		component := shop.Component(c.name)
		component.Override, component.Stopped = c.override, c.stopped
		if source, _ := component.Resolve(); string(source)+" "+component.Cell() != c.want {
			t.Errorf("got %s %s, want %s", source, component.Cell(), c.want)
		}
	}
}

func TestOrderOfChecks(t *testing.T) {
	for name, c := range map[string]struct {
		blocks []Block
		want   string
	}{
		"every range comes first":          {[]Block{{Component: "x", Count: 2}, {Component: "web"}}, "INVALID_REPLICA_COUNT"},
		"then block by block":              {[]Block{{Component: "web", Count: 21}, {Component: "x", Count: 2}}, "REPLICA_COUNT_ABOVE_MAXIMUM"},
		"the name before the maximum":      {[]Block{{Component: "x", Count: 21}}, "UNKNOWN_COMPONENT_REPLICA_OVERRIDE"},
		"the singleton before the maximum": {[]Block{{Component: "db", Count: 21}}, "SINGLETON_REPLICA_OVERRIDE"},
		"a stored count on a singleton":    {[]Block{{Component: "db", Count: 2, Stored: new(int32(2))}}, "SINGLETON_REPLICA_OVERRIDE"},
		"a changed orphan":                 {[]Block{{Component: "x", Count: 2, Stored: new(int32(3))}}, "UNKNOWN_COMPONENT_REPLICA_OVERRIDE"},
		"an orphan sent again":             {[]Block{{Component: "x", Count: 30, Stored: new(int32(30))}}, ""},
		"the maximum itself":               {[]Block{{Component: "web", Count: 20}}, ""},
		"lowered above the maximum":        {[]Block{{Component: "web", Count: 25, Present: new(int32(30))}}, ""},
	} {
		got := ""
		if refusal := shop.Check(c.blocks, &Maximum{Count: 20}); refusal != nil {
			got = refusal.Finding.Code
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPickTakesTheHighestVersionThatFits(t *testing.T) {
	var versions []Driver
	for _, spec := range []string{"9 >=1.5,<2.0", "10 >=1.7,<2.0", "11 ~=2.1", "2 "} {
		version, supported, _ := strings.Cut(spec, " ")
		versions = append(versions, Driver{Version: version, SupportedVersions: supported})
	}
	for application, want := range map[string]string{
		"1.6": "9", "1.10.0": "10", "1.8.0rc1": "10", "v1.8": "10", "2.0.0rc1": "2", "2.4.1": "11", "3": "2", "latest": "",
	} {
		if driver, _ := Pick(versions, application); driver.Version != want {
			t.Errorf("%s gets version %q, want %q", application, driver.Version, want)
		}
	}
}

func TestTheLaterOfTwoComponentsSelects(t *testing.T) {
	if got := shop.Select(map[string]string{"tier": "web", "role": "cache"}); got != "cache" {
		t.Errorf("got %q", got)
	}
}

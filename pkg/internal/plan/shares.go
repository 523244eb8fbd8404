package plan

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/parallel"
)

const (
	// Each share builds the rules' indexes anew. So there are few shares, and no small ones.
	mostShares    = 4
	smallestShare = 250
)

// Shares says into how many shares the work on that many objects should be divided.
func (p *Planner) Shares(objects int) int {
	shares := min(objects/smallestShare, runtime.GOMAXPROCS(0), mostShares)
	if shares <= 1 || !OnlyOwn(p.snapshot.Plugins) {
		return 1
	}
	return shares
}

// InShares calls work for each share, side by side. Share 0 gets this planner, and the others one on a fork of its store.
func (p *Planner) InShares(count int, work func(share int, planner *Planner)) {
	planners := []*Planner{p}
	for len(planners) < count {
		fork, view := *p, *p.snapshot
		fork.store, fork.snapshot = p.store.Fork(), &view
		view.Store = fork.store
		planners = append(planners, &fork)
	}
	parallel.Each(count, func(share int) { work(share, planners[share]) })
	for _, fork := range planners[1:] {
		p.store.Join(fork.store)
	}
}

// OnlyOwn is false in a program that adds plugins of its own. Those may read any field of a document, and need not
// be safe for several goroutines.
func OnlyOwn(plugins []framework.Plugin) bool {
	module, _, _ := strings.Cut(reflect.TypeFor[Planner]().PkgPath(), "/pkg/")
	return !slices.ContainsFunc(plugins, func(plugin framework.Plugin) bool {
		path := reflect.Indirect(reflect.ValueOf(plugin)).Type().PkgPath()
		return !strings.HasPrefix(path, module+"/plugins/") && !strings.HasPrefix(path, module+"/internal/")
	})
}

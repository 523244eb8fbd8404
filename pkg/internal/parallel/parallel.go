// Package parallel spreads work that only needs the processor over all its cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with every index below n, and returns when all calls have. A panic is raised again in the caller.
func Each(n int, work func(i int)) {
	var next atomic.Int64
	var cause atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if recovered := recover(); recovered != nil {
					cause.Store(&recovered)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if recovered := cause.Load(); recovered != nil {
		panic(*recovered)
	}
}

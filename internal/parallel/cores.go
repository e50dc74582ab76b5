package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// OnCores calls do for every index below n and returns when all are done. A panic
// in do is raised again in the caller, where a request can recover from it.
func OnCores(n int, do func(i int)) {
	const largestBatch = 64
	workers := min(runtime.GOMAXPROCS(0), n)
	batch := min(largestBatch, n/(8*max(workers, 1))+1)
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		group    sync.WaitGroup
	)
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(&cause)
			}
		}()
		for panicked.Load() == nil {
			start := int(next.Add(int64(batch))) - batch
			if start >= n {
				return
			}
			for i := start; i < min(start+batch, n); i++ {
				do(i)
			}
		}
	}
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// Gather calls do for every item, on all cores, and joins the results in the items' order.
func Gather[In, Out any](items []In, do func(In) []Out) []Out {
	parts := make([][]Out, len(items))
	OnCores(len(items), func(i int) { parts[i] = do(items[i]) })
	total := 0
	for _, part := range parts {
		total += len(part)
	}
	all := make([]Out, 0, total)
	for _, part := range parts {
		all = append(all, part...)
	}
	return all
}

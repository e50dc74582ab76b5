// Package parallel spreads numbered jobs over a few goroutines.
package parallel

import (
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls job with 0 to count-1 on up to workers goroutines, or in order if
// one is enough. It starts no job after an error, and returns the first.
func Each(count, workers int, job func(i int) error) error {
	var next atomic.Int64
	work := func() error {
		for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
			if err := job(int(i)); err != nil {
				next.Store(int64(count))
				return err
			}
		}
		return nil
	}
	if min(count, workers) <= 1 {
		return work()
	}
	var group errgroup.Group
	for range min(count, workers) {
		group.Go(work)
	}
	return group.Wait()
}

package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector bounds the garbage that may pile up beside the index. Go's
// default lets it equal the live heap: too little for a small vault, which
// would be collected all the time, and too much for a large one.
func tuneCollector() {
	const (
		leastSlack = 10 << 20
		// A large heap is mostly text, which costs the collector nothing to scan.
		leastPercent = 10
		// The runtime never aims below 4 MB times the percentage.
		smallestHeap = 4 << 20
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	var adjust func(struct{})
	adjust = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(max(leastPercent, int(100*leastSlack/max(live[0].Value.Uint64(), smallestHeap))))
		// The next collection frees this object, and so calls adjust again.
		runtime.AddCleanup(new(*int), adjust, struct{}{})
	}
	adjust(struct{}{})
}

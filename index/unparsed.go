package index

// Unparsed returns how many notes Backlinks may have to read before it can
// answer. It falls to 0 as Warm proceeds.
func (s *Snapshot) Unparsed() (count int) {
	for l := s.top; l != nil; l = l.below {
		if linkTable.slot(l).built.Load() {
			continue
		}
		for _, f := range l.sorted {
			if f.parsed.Load() == nil && f.hasLinks() {
				count++
			}
		}
	}
	return count
}

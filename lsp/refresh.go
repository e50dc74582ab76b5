package lsp

import (
	"cmp"
	"sync"

	"vault-lsp/index"
)

// refresher has the client ask again for lenses and tokens, which depend on other files.
type refresher struct {
	*session
	vault *servedVault
	wake  signal

	mutex sync.Mutex
	// last is nil until the client shows a lens or token of the vault.
	last *index.Snapshot
	// owed is set when an answer was put off until the vault is parsed.
	owed bool
}

func (s *session) refreshesLenses() bool {
	return isSet(orZero(orZero(s.can.Workspace).CodeLens).RefreshSupport)
}

func (s *session) refreshesTokens() bool {
	return isSet(orZero(orZero(s.can.Workspace).SemanticTokens).RefreshSupport)
}

// refreshAfterChanges notes that the client shows an answer about d, or is owed one.
func (s *session) refreshAfterChanges(d *document, owed bool) {
	s.mutex.Lock()
	vault := s.vaults[d.Root()]
	s.mutex.Unlock()
	if vault == nil || !s.refreshesLenses() && !s.refreshesTokens() {
		return
	}
	f := &vault.refresher
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.owed = f.owed || owed; owed || f.last == nil {
		vault.behind.raise() // the background may have just passed
	}
	f.last = cmp.Or(f.last, d.Snapshot)
}

// advance is called when the background has parsed a snapshot.
func (f *refresher) advance(now *index.Snapshot) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.last == nil {
		return
	}
	if f.owed || now.Policy() != f.last.Policy() || !f.onlyTyping(now.Since(f.last), now) {
		f.wake.raise()
	}
	f.last, f.owed = now, false
}

// onlyTyping reports whether at most the one open document has changed, after which a client asks by itself.
func (f *refresher) onlyTyping(differences []index.Difference, now *index.Snapshot) bool {
	if len(differences) != 1 {
		return len(differences) == 0
	}
	open, path := f.editor.Load().documentsOf(f.vault), differences[0].Path
	return len(open) == 1 && open[0].path == path && !now.OnDisk(path)
}

// refresh does not wait, so that a client that never answers one kind still gets the other.
func (f *refresher) refresh() {
	if f.refreshesLenses() {
		go func() { _ = f.client.CodeLensRefresh(f.vault.ctx) }()
	}
	if f.refreshesTokens() {
		go func() { _ = f.client.SemanticTokensRefresh(f.vault.ctx) }()
	}
}

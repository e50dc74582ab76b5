package workspace

import "vault-lsp/internal/settings"

// LinksOverridden reports whether the editor or a flag sets the policy, so that
// the vault's own file has no say in it.
func (v *Vault) LinksOverridden() bool {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return settings.SetsLinks(v.overrides)
}

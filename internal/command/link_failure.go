package command

import (
	"vault-lsp/internal/markdown"
	"vault-lsp/internal/workspace"
)

// LinkFailure returns why a link does not resolve, as vault.resolveWikilink would say it.
func LinkFailure(view workspace.View, source string, link *markdown.Link) error {
	return linkFailure(view, source, link, view.Resolve(source, link))
}

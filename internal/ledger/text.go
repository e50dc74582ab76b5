package ledger

import "vault-lsp/internal/plaintext"

func lines(text string) (all []string) {
	for line := range plaintext.Lines(text) {
		all = append(all, plaintext.CutEnding(line))
	}
	return all
}

package command

import (
	"context"
	"time"

	"vault-lsp/internal/newnote"
	"vault-lsp/internal/workspace"
)

// CreateNote creates a note with the given text, and never replaces one.
func (e Env) CreateNote(ctx context.Context, path, text string) error {
	_, err := e.ensureNote(ctx, func(view workspace.View) (newnote.Note, error) {
		_, err := newnote.At(view, path, "", time.Time{})
		return newnote.Note{Path: path, Text: text}, err
	})
	return err
}

package lsp_test

import (
	"fmt"

	"vault-lsp/internal/lsptest"
)

// applyEdit carries out a workspace edit, and prints each step and each edited text.
func (s *script) applyEdit(edit lsptest.WorkspaceEdit) (lines []string) {
	for _, step := range edit.Steps() {
		s.must(s.ApplyStep(step))
		switch path := s.Path(step.TextDocument.URI); {
		case step.Kind == "rename":
			lines = append(lines, "rename "+s.Path(step.OldURI)+" -> "+s.Path(step.NewURI))
		case step.Kind == "create":
			lines = append(lines, "create "+s.Path(step.URI))
		case step.TextDocument.Version != nil:
			lines = append(append(lines, fmt.Sprintf("edit %s, version %d", path, *step.TextDocument.Version)), s.quoted(s.Text(path))...)
		default:
			lines = append(append(lines, "edit "+path), s.quoted(s.Text(path))...)
		}
	}
	s.Sync()
	return lines
}

func init() {
	// rename PATH CURSOR NAME: asks, and applies the answer.
	verbs["rename"] = func(s *script, args []string) ([]string, error) {
		var edit lsptest.WorkspaceEdit
		err := s.Call("textDocument/rename", lsptest.Merge(s.at(args), object{"newName": args[2]}), &edit)
		return s.applyEdit(edit), err
	}
}

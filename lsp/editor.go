package lsp

import (
	"maps"

	"go.lsp.dev/uri"

	"vault-lsp/index"
)

// editorState is what the client has told us. It is never changed, only
// replaced, so a request keeps the state that it arrived in.
type editorState struct {
	folders   []string
	documents map[uri.URI]*openDocument
	buffers   map[*servedVault]index.Buffers
}

// openDocument is one version of a document that the client has open.
type openDocument struct {
	place
	uri     uri.URI
	version int32
	text    string
	// edited is set if the text has changed since it was opened or saved.
	edited bool
	// shadowed is set if the same file is open under another URI, and that
	// one's text is the one in the buffers.
	shadowed bool
}

// change replaces the editor's state. It must be called in wire order.
func (r *request) change(edit func(*editorState)) {
	next := &editorState{folders: r.editor.folders, documents: map[uri.URI]*openDocument{}, buffers: maps.Clone(r.editor.buffers)}
	maps.Copy(next.documents, r.editor.documents)
	edit(next)
	r.editor = next
	r.session.editor.Store(next)
}

// put makes document the current text of its file.
func (e *editorState) put(document openDocument) {
	for _, twin := range e.documentsOf(document.vault) {
		if twin.path == document.path && twin.uri != document.uri {
			shadowed := *twin
			shadowed.shadowed = true
			e.documents[twin.uri] = &shadowed
		}
	}
	buffers := e.buffers[document.vault].Edited(document.path, document.text)
	if !document.edited {
		buffers = buffers.Saved(document.vault.Index, document.path)
	}
	document.shadowed = false
	e.documents[document.uri], e.buffers[document.vault] = &document, buffers
}

func (e *editorState) remove(document *openDocument) {
	delete(e.documents, document.uri)
	e.buffers[document.vault] = e.buffers[document.vault].Closed(document.path)
	remaining := e.documentsOf(document.vault)
	if len(remaining) == 0 {
		delete(e.buffers, document.vault)
	}
	for _, twin := range remaining {
		if twin.path == document.path {
			e.put(*twin)
		}
	}
}

func (e *editorState) documentsOf(vault *servedVault) (documents []*openDocument) {
	for _, document := range e.documents {
		if document.vault == vault {
			documents = append(documents, document)
		}
	}
	return documents
}

// openAt returns the document whose text stands for a file, or nil.
func (e *editorState) openAt(vault *servedVault, path string) *openDocument {
	for _, document := range e.documents {
		if document.vault == vault && document.path == path && !document.shadowed {
			return document
		}
	}
	return nil
}

// view returns the vault as the editor has it.
func (e *editorState) view(vault *servedVault) index.View {
	return index.View{Buffers: e.buffers[vault]}
}

// viewFrom is view with the text of one document exactly as the user sees it.
func (e *editorState) viewFrom(at place, document uri.URI) index.View {
	view := e.view(at.vault)
	if open := e.documents[document]; open != nil && open.shadowed {
		view.Buffers = view.Buffers.Edited(open.path, open.text)
	}
	view.Pinned = func(path string) bool { return path == at.path }
	return view
}

package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"vault-lsp/index"
	"vault-lsp/internal/markdown"
)

func init() { registered = append(registered, codeLenses) }

const (
	// showReferencesCommand is the client's, and takes a URI, a position and locations.
	showReferencesCommand = "vault-lsp.showReferences"
	// Lenses are asked for after every edit, so one for a hub note must stay small.
	mostLensLocations = 1000
	// With more notes than this still to parse, lenses come once that is done.
	mostUnparsedForLenses = 2000
)

func codeLenses() feature {
	return feature{
		declare: func(_ *session, server *protocol.ServerCapabilities) {
			server.CodeLensProvider = &protocol.CodeLensOptions{}
		},
		calls: map[string]handler{protocol.MethodTextDocumentCodeLens: call(answerCodeLenses)},
	}
}

func answerCodeLenses(r *request, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	return inDocument(r, params.TextDocument.URI, func(d *document) ([]protocol.CodeLens, error) {
		postponed := r.refreshesLenses() && d.Unparsed() > mostUnparsedForLenses
		if r.refreshAfterChanges(d, postponed); postponed {
			return nil, nil
		}
		return d.referenceLenses(), nil
	})
}

// referenceLenses has one for the note and for each heading and block, if anything links to it.
func (d *document) referenceLenses() (lenses []protocol.CodeLens) {
	add := func(span markdown.Span, references []index.Reference, suffix string) {
		if len(references) > 0 {
			lenses = append(lenses, d.referenceLens(d.rangeOf(d.path, span), references, suffix))
		}
	}
	backlinks := d.Backlinks(d.path)
	add(markdown.Span{}, backlinks, " to this note")

	byAnchor := map[anchorKey][]index.Reference{}
	for _, reference := range backlinks {
		if reference.Link.Subpath != "" {
			anchor := anchorOf(d.Resolve(reference.Source, reference.Link))
			byAnchor[anchor] = append(byAnchor[anchor], reference)
		}
	}
	for i, heading := range d.note.Headings {
		add(markdown.Span{Start: heading.Span.Start, End: heading.Span.Start}, byAnchor[anchorKey{heading: i}], "")
	}
	for _, block := range d.note.Blocks {
		anchor := anchorKey{-1, block.ID}
		add(writtenID(block), byAnchor[anchor], "")
		delete(byAnchor, anchor) // links go to the first block with an id
	}
	return lenses
}

func (d *document) referenceLens(at protocol.Range, references []index.Reference, suffix string) protocol.CodeLens {
	title := fmt.Sprintf("%d references%s", len(references), suffix)
	if len(references) == 1 {
		title = "1 reference" + suffix
	} else if len(references) > mostLensLocations {
		title, references = fmt.Sprintf("%s (%d listed)", title, mostLensLocations), references[:mostLensLocations]
	}
	command := protocol.Command{Title: title, Command: showReferencesCommand}
	for _, argument := range []any{d.uri(d.path), at.Start, d.linkLocations(references)} {
		encoded, _ := protocol.Marshal(argument) // the protocol's own types
		command.Arguments = append(command.Arguments, encoded)
	}
	return protocol.CodeLens{Range: at, Command: command}
}

package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"vault-lsp/index"
	"vault-lsp/internal/parallel"
	"vault-lsp/resolve"
)

func references() feature {
	return feature{
		declare: func(_ *session, server *protocol.ServerCapabilities) {
			server.ReferencesProvider = protocol.Boolean(true)
		},
		calls: map[string]handler{protocol.MethodTextDocumentReferences: call(answerReferences)},
	}
}

func answerReferences(r *request, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	return atPosition(r, params.TextDocumentPositionParams, func(d *document, offset int) ([]protocol.Location, error) {
		subject := d.subjectAt(offset)
		if subject.Path == "" {
			return nil, nil
		}
		locations := d.linkLocations(d.linksTo(subject))
		if params.Context.IncludeDeclaration {
			locations = slices.Insert(locations, 0, d.location(subject.Path, d.Anchor(subject)))
		}
		return locations, nil
	})
}

// subjectAt returns what the cursor stands for, in the form of a verdict: the
// target of a link, a heading, a block, or else the note.
func (d *document) subjectAt(offset int) resolve.Verdict {
	if link := d.linkAt(offset); link != nil {
		return d.Resolve(d.path, link)
	}
	subject := resolve.Verdict{Path: d.path}
	for _, block := range d.note.Blocks {
		if block.IDSpan.Touches(offset) || offset == block.IDSpan.Start-len("^") {
			subject.Block = block.ID
			return subject
		}
	}
	for i, heading := range d.note.Headings {
		if heading.Span.Touches(offset) {
			subject.Headings = []int{i}
		}
	}
	return subject
}

// linksTo returns the backlinks of a file, or those that name one heading or block of it.
func (l *locator) linksTo(subject resolve.Verdict) []index.Reference {
	backlinks := l.Backlinks(subject.Path)
	if len(subject.Headings) == 0 && subject.Block == "" {
		return backlinks
	}
	return slices.DeleteFunc(backlinks, func(reference index.Reference) bool {
		if reference.Link.Subpath == "" {
			return true
		}
		verdict := l.Resolve(reference.Source, reference.Link)
		return verdict.Block != subject.Block || innermost(verdict.Headings) != innermost(subject.Headings)
	})
}

func innermost(headings []int) int {
	if len(headings) == 0 {
		return -1
	}
	return headings[len(headings)-1]
}

func (l *locator) linkLocations(references []index.Reference) []protocol.Location {
	const batch = 1024
	return parallel.Gather(slices.Collect(slices.Chunk(references, batch)), func(references []index.Reference) []protocol.Location {
		own := l.fork()
		locations := make([]protocol.Location, len(references))
		for i, reference := range references {
			locations[i] = own.location(reference.Source, reference.Link.Span)
		}
		return locations
	})
}

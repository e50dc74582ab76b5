package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"vault-lsp/resolve"
)

func documentLinks() feature {
	return feature{
		declare: func(_ *session, server *protocol.ServerCapabilities) {
			server.DocumentLinkProvider = &protocol.DocumentLinkOptions{}
		},
		calls: map[string]handler{protocol.MethodTextDocumentDocumentLink: call(answerDocumentLinks)},
	}
}

// answerDocumentLinks leaves out ambiguous links, so that a click on one falls
// to definition, which asks. Editors find URLs by themselves.
func answerDocumentLinks(r *request, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	withTooltips := isSet(orZero(orZero(r.can.TextDocument).DocumentLink).TooltipSupport)
	return inDocument(r, params.TextDocument.URI, func(d *document) (links []protocol.DocumentLink, _ error) {
		// A locator for each target, since links may alternate between large notes.
		targets := map[string]*locator{}
		for i := range d.note.Links {
			verdict := d.Resolve(d.path, &d.note.Links[i])
			if verdict.Status != resolve.Resolved {
				continue
			}
			if targets[verdict.Path] == nil {
				targets[verdict.Path] = d.fork()
			}
			link := protocol.DocumentLink{Range: d.rangeOf(d.path, d.note.Links[i].Span), Target: new(targets[verdict.Path].linkTarget(verdict))}
			if withTooltips {
				link.Tooltip = new(plainMessage("Open " + verdict.Path))
			}
			links = append(links, link)
		}
		return links, nil
	})
}

// linkTarget names the line of a heading or block in the fragment, as VS Code reads it.
func (l *locator) linkTarget(verdict resolve.Verdict) uri.URI {
	if anchor := l.Anchor(verdict); anchor.End > 0 {
		return uri.URI(fmt.Sprintf("%s#L%d", l.uri(verdict.Path), l.position(verdict.Path, anchor.Start).Line+1))
	}
	return l.uri(verdict.Path)
}

package lsp

import (
	"fmt"
	"time"

	"go.lsp.dev/protocol"

	"vault-lsp/internal/complete"
	"vault-lsp/internal/markdown"
	"vault-lsp/internal/tags"
)

func init() { registered = append(registered, completion) }

func completion() feature {
	return feature{
		declare: func(_ *session, server *protocol.ServerCapabilities) {
			server.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{"[", "#", "^", "(", "!", "/", "|"}}
		},
		calls:    map[string]handler{protocol.MethodTextDocumentCompletion: call(answerCompletion)},
		commands: map[string]handler{finishCompletionCommand: call(finishCompletion)},
		prepare:  tags.Prepare,
	}
}

// completionKinds keeps to those that every client knows.
var completionKinds = [...]protocol.CompletionItemKind{
	complete.File:     protocol.CompletionItemKindFile,
	complete.Alias:    protocol.CompletionItemKindReference,
	complete.Heading:  protocol.CompletionItemKindModule,
	complete.Block:    protocol.CompletionItemKindText,
	complete.Date:     protocol.CompletionItemKindFile,
	complete.Tag:      protocol.CompletionItemKindKeyword,
	complete.Key:      protocol.CompletionItemKindProperty,
	complete.Value:    protocol.CompletionItemKindValue,
	complete.Footnote: protocol.CompletionItemKindReference,
	complete.Callout:  protocol.CompletionItemKindEnum,
}

func answerCompletion(r *request, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	return atPosition(r, params.TextDocumentPositionParams, func(d *document, offset int) (*protocol.CompletionList, error) {
		found := complete.At(complete.Request{View: d.View, Path: d.path, Offset: offset, Now: time.Now(), EditsOtherNotes: r.appliesEdits()})
		// Even a short list is incomplete: the client must leave matching to us.
		list := &protocol.CompletionList{IsIncomplete: len(found.Items) > 0, Items: make([]protocol.CompletionItem, len(found.Items))}
		for i, item := range found.Items {
			list.Items[i] = r.completionItem(d, markdown.Span{Start: found.Start, End: offset}, item)
			list.Items[i].SortText.Set(fmt.Sprintf("%03d", i))
		}
		return list, nil
	})
}

func (r *request) completionItem(d *document, typed markdown.Span, item complete.Item) protocol.CompletionItem {
	out := protocol.CompletionItem{
		Label: item.Label, Kind: completionKinds[item.Kind],
		TextEdit: &protocol.TextEdit{Range: d.rangeOf(d.path, markdown.Span{Start: typed.Start, End: item.End}), NewText: item.Text},
		// Clients filter and rank again by this. With what is typed in front, every
		// item passes and scores the same; the label keeps it through the next key.
		FilterText: protocol.NewOptional(typed.In(d.note.Text) + item.Label),
	}
	if item.Detail != "" {
		out.Detail.Set(item.Detail)
		if isSet(orZero(orZero(orZero(r.can.TextDocument).Completion).CompletionItem).LabelDetailsSupport) {
			out.LabelDetails = &protocol.CompletionItemLabelDetails{Description: &item.Detail}
		}
	}
	rest := completionRest{Day: item.NewDay}
	if block := item.NewBlock; block != nil && block.Path == d.path {
		out.AdditionalTextEdits = []protocol.TextEdit{{Range: d.rangeOf(d.path, markdown.Span{Start: block.At, End: block.At}), NewText: block.Text}}
	} else if block != nil {
		rest.Block = newBlockID{block.Path, block.Anchor, block.ID}
	}
	if item.End > typed.End && r.appliesEdits() {
		rest.Leftover = leftover{
			Start: d.position(d.path, typed.Start), Inserted: item.Text, Text: d.note.Text[typed.End:item.End],
			Following: markdown.LineAt(d.note.Text, item.End).End - item.End,
		}
	}
	if rest != (completionRest{}) {
		rest.URI = d.uri(d.path)
		out.Command = commandCall("Finish the completion", finishCompletionCommand, rest)
	}
	return out
}

package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/util"
)

// This file reads Markdown links by CommonMark's rules: inline, by reference,
// and the definitions of references.

// maxLabel is CommonMark's limit on the length of a label.
const maxLabel = 999

// brackets holds the "[" and "![" of a block that are not yet closed.
type brackets struct {
	open []int
	// lastLink is the start of the last link: one that opened earlier cannot hold it.
	lastLink int
}

func (s *scanner) scanOpenBracket(i int) int {
	text, start := s.reach(i), i
	if i > s.span.Start && text[i-1] == '!' && s.escapeEnd != i {
		start--
	}
	if link, ok := wikilinkAt(text, i); ok {
		return s.addWikilink(link, start)
	}
	if label, ok := footnoteLabel(text, i); ok && byteAt(text, label.End+1) != '(' {
		return s.mark(footnoteMark, Span{i, label.End + 1}, label)
	}
	s.brackets.open = append(s.brackets.open, start)
	return i + 1
}

func (s *scanner) scanCloseBracket(i int) int {
	last := len(s.brackets.open) - 1
	if last < 0 {
		return i + 1
	}
	start := s.brackets.open[last]
	s.brackets.open = s.brackets.open[:last]
	link := Link{Span: Span{Start: start}, DisplaySpan: Span{start + 1, i}, Syntax: Inline}
	if link.Embed = s.text[start] == '!'; link.Embed {
		link.DisplaySpan.Start++
	} else if start < s.brackets.lastLink {
		return i + 1
	}
	to, end, ok := inlineTail(s.reach(i), i+1)
	if !ok {
		link.Syntax = Reference
		if to, end, ok = s.referenceTail(link.DisplaySpan); !ok {
			return i + 1
		}
	}
	link.Span.End = end
	if !link.Embed {
		s.brackets.lastLink = start
	}
	s.dropTagsFrom(start)
	if to.fill(&link, s.text) {
		s.addLink(link)
	}
	return s.markLink(link, to)
}

func (s *scanner) markLink(link Link, to destination) int {
	kind := localLinkMark
	if isExternal(to.In(s.text)) {
		kind = externalLinkMark
	}
	return s.mark(kind, link.Span, link.DisplaySpan)
}

// inlineTail reads the `(destination "title")` at i.
func inlineTail(text string, i int) (to destination, end int, ok bool) {
	if byteAt(text, i) != '(' {
		return to, 0, false
	}
	if to, end, ok = destinationAt(text, skipGap(text, i+1)); !ok {
		return to, 0, false
	}
	end = skipGap(text, skipTitle(text, end))
	return to, end + 1, byteAt(text, end) == ')'
}

// skipTitle returns the end of the title that follows a destination ending at i, or i.
func skipTitle(text string, i int) int {
	start := skipGap(text, i)
	opener := byteAt(text, start)
	kind := strings.IndexByte(`"'(`, opener)
	if start == i || kind < 0 {
		return i
	}
	if end, ok := closedAt(text, start, `"')`[kind]); ok {
		return end + 1
	}
	return i
}

// closedAt returns the offset of the closer that matches the opener at start,
// with no other opener between them.
func closedAt(text string, start int, closer byte) (int, bool) {
	for i := start + 1; i < len(text); i += escapeLength(text, i) {
		if text[i] == closer || text[i] == text[start] {
			return i, text[i] == closer
		}
	}
	return 0, false
}

// labelAt reads the "[label]" at i.
func labelAt(text string, i int) (Span, bool) {
	if byteAt(text, i) != '[' {
		return Span{}, false
	}
	end, ok := closedAt(text[:min(len(text), i+maxLabel+len("[]"))], i, ']')
	return Span{i + 1, end}, ok
}

func normalLabel(label string) string {
	return util.ToLinkReference([]byte(strings.Join(strings.Fields(label), " ")))
}

// referenceTail looks up the label that follows display, or else display itself.
func (s *scanner) referenceTail(display Span) (to destination, end int, ok bool) {
	if s.labels == nil {
		return to, 0, false
	}
	text := s.reach(display.End)
	end = display.End + 1
	label, ok := labelAt(text, end)
	if ok {
		end = label.End + 1
	}
	if !ok || label.empty() {
		if label, ok = labelAt(text, display.Start-1); !ok || label != display {
			return to, 0, false
		}
	}
	to, ok = s.labels[normalLabel(label.In(text))]
	return to, end, ok
}

// scanDefinitions reads the definitions that open a paragraph, and returns
// where its text starts.
func (s *scanner) scanDefinitions(paragraph Span) int {
	text, i := s.text[:paragraph.End], paragraph.Start
	for {
		label, to, end, ok := definitionAt(text, i)
		if !ok {
			return i
		}
		s.define(normalLabel(label.In(text)), to)
		link := Link{Span: Span{i, end}, Syntax: Reference, Place: InDefinition}
		if to.fill(&link, text) {
			s.links = append(s.links, link)
		}
		i = skipGap(text, s.markLink(link, to))
	}
}

func (s *scanner) define(label string, to destination) {
	if s.defined == nil {
		s.defined = map[string]destination{}
	}
	if _, taken := s.defined[label]; !taken {
		s.defined[label] = to
	}
}

// definitionAt reads the `[label]: destination "title"` at i.
func definitionAt(text string, i int) (label Span, to destination, end int, ok bool) {
	label, ok = labelAt(text, i)
	if !ok || byteAt(text, label.End+1) != ':' || label.trimmed(text).empty() {
		return label, to, 0, false
	}
	start := skipGap(text, label.End+len("]:"))
	if to, end, ok = destinationAt(text, start); !ok || end == start {
		return label, to, 0, false
	}
	if titled := skipTitle(text, end); endsLine(text, titled) {
		end = titled
	}
	// Whoever writes "[source]: [[Note]]" means the wikilink, and a %% keeps its meaning too.
	isText := strings.Contains(to.In(text), "[[") || strings.Contains(to.In(text), "](") || strings.Contains(text[i:end], commentMark)
	return label, to, end, endsLine(text, end) && !isText
}

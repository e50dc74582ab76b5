package search

import (
	"regexp"
	"slices"
	"strings"

	"vault-lsp/internal/markdown"
	"vault-lsp/internal/vaultpath"
)

// Query is what a note must meet, all of it, to be a hit.
type Query struct {
	wanted, unwanted []term
	folders          []filter
	// facts are the filters that need the note parsed.
	facts []filter
}

type filter struct {
	operator   string
	key, value string
	negated    bool
}

// The operators of a query.
const (
	Text     = ""
	Tag      = "tag"
	Folder   = "folder"
	Property = "property"
)

// part is an optional minus and operator, then a word whose spaces are in quotes.
var part = regexp.MustCompile(`(-?)(?:(tag|folder|property):)?((?:"[^"]*"?|[^\s\pZ"])+)`)

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// Parse reads a query as people type it. Any text is one.
func Parse(text string) *Query {
	q := &Query{}
	for _, match := range part.FindAllStringSubmatch(straightQuotes.Replace(text), -1) {
		operator, value := match[2], match[3]
		if name, marked := strings.CutPrefix(value, "#"); operator == Text && marked && markdown.IsTagName(name) {
			operator = Tag
		}
		q.add(operator, strings.ReplaceAll(value, `"`, ""), match[1] != "")
	}
	return q
}

// Require adds a phrase or a filter, taken literally. A blank one adds nothing.
func (q *Query) Require(operator, value string) { q.add(operator, value, false) }

func (q *Query) add(operator, value string, negated bool) {
	written := strings.TrimSpace(value)
	if value = strings.TrimSpace(fold(value)); value == "" {
		return
	}
	switch operator {
	case Tag:
		q.facts = append(q.facts, filter{Tag, strings.Trim(value, "#/"), "", negated})
	case Property:
		key, wanted, _ := strings.Cut(value, "=")
		q.facts = append(q.facts, filter{Property, strings.TrimSpace(key), strings.TrimSpace(wanted), negated})
	case Folder:
		q.folders = append(q.folders, filter{Folder, strings.Trim(strings.TrimPrefix(value+"/", "./"), "/"), written, negated})
	default:
		list := &q.wanted
		if negated {
			list = &q.unwanted
		}
		words := term(strings.Fields(value))
		if !slices.ContainsFunc(*list, func(other term) bool { return slices.Equal(other, words) }) {
			*list = append(*list, words)
		}
	}
}

// Size returns the number of words, phrases and filters.
func (q *Query) Size() int { return len(q.wanted) + len(q.unwanted) + len(q.folders) + len(q.facts) }

func (q *Query) admitsPath(path string) bool {
	return !slices.ContainsFunc(q.folders, func(f filter) bool { return f.holdsPath(path) == f.negated })
}

func (f filter) holdsPath(path string) bool { return vaultpath.Within(fold(vaultpath.Dir(path)), f.key) }

func (q *Query) admitsNote(note *markdown.Note) bool {
	return !slices.ContainsFunc(q.facts, func(f filter) bool { return f.holdsNote(note) == f.negated })
}

func (f filter) holdsNote(note *markdown.Note) bool {
	if f.operator == Tag {
		return slices.ContainsFunc(note.Tags, func(tag markdown.Tag) bool {
			return tag.Place != markdown.InComment && vaultpath.Within(fold(tag.Name), f.key)
		})
	}
	return slices.ContainsFunc(note.Properties, func(property markdown.Property) bool {
		return fold(property.Key) == f.key && (f.value == "" || slices.ContainsFunc(property.Values, f.isValue))
	})
}

// isValue also takes "Books" for "[[Books]]", as properties so often are links.
func (f filter) isValue(value markdown.Value) bool {
	if fold(value.Text) == f.value {
		return true
	}
	link, isLink := markdown.ParseWikilink(value.Text)
	return isLink && (fold(link.Path) == f.value || fold(vaultpath.Name(link.Path)) == f.value)
}

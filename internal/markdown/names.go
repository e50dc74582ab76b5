package markdown

import "strings"

const aliasesKey = "aliases"

// Aliases returns the note's other names. The note may be nil.
func (n *Note) Aliases() []Value {
	if n == nil {
		return nil
	}
	for _, property := range n.Properties {
		if property.Key == aliasesKey {
			return property.Values
		}
	}
	return nil
}

// MayHaveAliases is false for most texts that have none, without parsing them.
func MayHaveAliases(text string) bool { return strings.Contains(text, aliasesKey) }

// FitsInLink reports whether a heading can be written in a link as it is.
func FitsInLink(heading string) bool {
	return !strings.ContainsAny(heading, "#|^\r\n") && !strings.Contains(heading, "[[") && !strings.Contains(heading, "]]")
}

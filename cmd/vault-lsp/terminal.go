package main

import (
	"fmt"
	"strings"
	"unicode"
)

// printable escapes control characters other than newline and tab, so that
// the text of a note or a file name cannot drive the terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

package ledger

import (
	"strings"
	"unicode"
)

// isSpace counts the separator controls too, as the format does.
func isSpace(r rune) bool { return unicode.IsSpace(r) || (r >= 0x1c && r <= 0x1f) }

func trim(text string) string { return strings.TrimFunc(text, isSpace) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n",
	"\x1c", "\n", "\x1d", "\n", "\x1e", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

func lines(text string) []string { return strings.Split(lineEnds.Replace(text), "\n") }

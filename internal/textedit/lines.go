// Package textedit makes the small changes that a program asks for in a note,
// and leaves every other byte as it is. Added lines take the note's line ends.
package textedit

import "strings"

const byteOrderMark = "\uFEFF"

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// lineEndAt returns the end of the line that holds offset, or else of the last line that has one.
func lineEndAt(text string, offset int) string {
	at := strings.IndexAny(text[offset:], "\r\n")
	if at >= 0 {
		at += offset
	} else if at = strings.LastIndexAny(text, "\r\n"); at < 0 {
		return "\n"
	}
	if strings.HasPrefix(text[at:], "\r\n") || text[at] == '\n' && strings.HasSuffix(text[:at], "\r") {
		return "\r\n"
	}
	return text[at : at+1]
}

// splice puts lines, which end in LF, in place of text[start:end].
func splice(text string, start, end int, lines string) string {
	return text[:start] + strings.ReplaceAll(lines, "\n", lineEndAt(text, start)) + text[end:]
}

func lineStart(text string, offset int) int { return strings.LastIndexAny(text[:offset], "\r\n") + 1 }

// nextLine returns the start of the line after the one that holds offset, or the end of text.
func nextLine(text string, offset int) int {
	at := strings.IndexAny(text[offset:], "\r\n")
	if at < 0 {
		return len(text)
	}
	return offset + at + len(lineEndAt(text, offset))
}

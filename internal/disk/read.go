package disk

import (
	"path/filepath"
	"unsafe"
)

// Abs returns the system's path for a vault-relative one.
func Abs(root, path string) string {
	if path == "" {
		return root
	}
	return root + string(filepath.Separator) + filepath.FromSlash(path)
}

// Read returns the text of the file at an absolute path, provided that it is
// still the version that stamp names.
func Read(path string, stamp Stamp) (string, error) {
	buffer := make([]byte, stamp.Size)
	n, after, err := read(path, buffer)
	if err != nil {
		after = Stat(path)
	}
	if after != stamp {
		return "", ErrChanged
	}
	// Nothing else refers to the buffer, and a copy would double the index's garbage.
	return unsafe.String(unsafe.SliceData(buffer), n), err
}

//go:build unix

package txn

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"syscall"

	"vault-lsp/internal/confined"
	"vault-lsp/internal/vaultpath"
)

// memFS is a disk that forgets. It promises no more than POSIX: a file's bytes
// last once the file is synced, and a change to folders once all of those
// folders are. A rename is atomic, and changes to one name keep their order.
type memFS struct {
	traits
	mutex  sync.Mutex
	root   *node
	clock  int64
	inodes uint64
	// log holds each change to a folder since power came on.
	log []*change
}

// traits are the ways in which file systems differ.
type traits struct {
	// lockFolder is a real folder, for the flock.
	lockFolder              string
	ignoresCase, noExchange bool
}

type node struct {
	confined.Info
	data          []byte
	unsynced      bool
	entries, base map[string]entry // now, and when power came on
}

type entry struct {
	name string
	*node
}

type place struct {
	folder *node
	key    string
}

type change struct {
	sets    map[place]entry
	emptied *node // the folder that it removes
	waiting map[*node]bool
}

func newMemFS(t traits) *memFS {
	m := &memFS{traits: t}
	m.root = m.newNode(confined.Folder, 0o755, 1)
	return m
}

func (m *memFS) newNode(kind confined.Kind, mode fs.FileMode, device uint64) *node {
	m.inodes++
	m.clock++
	n := &node{Info: confined.Info{Kind: kind, Mode: mode, Device: device, Inode: m.inodes, ModifiedNanos: m.clock}}
	if kind == confined.Folder {
		n.entries = map[string]entry{}
	}
	return n
}

func (m *memFS) locate(path string) (place, entry, error) {
	at, found := place{}, entry{node: m.root}
	for name := range strings.SplitSeq(path, "/") {
		switch {
		case name == "":
			continue
		case found.node == nil:
			return place{}, entry{}, fs.ErrNotExist
		case found.Kind != confined.Folder:
			return place{}, entry{}, confined.ErrNotFolder
		case m.ignoresCase:
			name = vaultpath.Key(name)
		}
		at, found = place{found.node, name}, found.entries[name]
	}
	return at, found, nil
}

// with runs do on the entry at path, which must exist or must not.
func (m *memFS) with(path string, exists bool, do func(at place, found entry) error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	at, found, err := m.locate(path)
	switch {
	case err != nil:
	case exists && found.node == nil:
		err = fs.ErrNotExist
	case !exists && found.node != nil:
		err = fs.ErrExist
	default:
		err = do(at, found)
	}
	if err != nil {
		return &fs.PathError{Op: "memfs", Path: path, Err: err}
	}
	return nil
}

func (m *memFS) record(sets map[place]entry, emptied *node) error {
	c := &change{sets: sets, emptied: emptied, waiting: map[*node]bool{}}
	for at, value := range sets {
		set(at.folder.entries, at.key, value)
		c.waiting[at.folder] = true
	}
	m.log = append(m.log, c)
	return nil
}

func set(entries map[string]entry, key string, value entry) {
	if entries[key] = value; value.node == nil {
		delete(entries, key)
	}
}

func (m *memFS) Root() string               { return m.lockFolder }
func (m *memFS) IsRoot(fs.FileInfo) bool    { return true }
func (m *memFS) Pin(string) (func(), error) { return func() {}, nil }
func (m *memFS) Verify() error              { return nil }
func (m *memFS) Close() error               { return nil }

func (m *memFS) Stat(path string) (info confined.Info, err error) {
	err = m.with(path, true, func(_ place, found entry) error {
		info = found.Info
		return nil
	})
	return info, err
}

func (m *memFS) Mount(folder string) (confined.MountID, error) {
	info, err := m.Stat(folder)
	if err == nil && info.Kind != confined.Folder {
		err = confined.ErrNotFolder
	}
	return confined.MountID{Device: info.Device}, err
}

func (m *memFS) List(folder string) (names []string, err error) {
	err = m.with(folder, true, func(_ place, found entry) error {
		if found.Kind != confined.Folder {
			return confined.ErrNotFolder
		}
		for _, child := range found.entries {
			names = append(names, child.name)
		}
		return nil
	})
	slices.Sort(names)
	return names, err
}

type memFile struct {
	*bytes.Reader
	info confined.Info
}

func (f memFile) Stat() (confined.Info, error) { return f.info, nil }
func (f memFile) Close() error                 { return nil }

func (m *memFS) Open(path string) (file confined.File, err error) {
	err = m.with(path, true, func(_ place, found entry) error {
		if found.Kind != confined.Regular {
			return confined.ErrNotRegular
		}
		file = memFile{bytes.NewReader(found.data), found.Info}
		return nil
	})
	return file, err
}

func (m *memFS) Create(path string, data []byte, mode fs.FileMode) error {
	return m.with(path, false, func(at place, _ entry) error {
		n := m.newNode(confined.Regular, mode, at.folder.Device)
		n.data, n.Size, n.unsynced = data, int64(len(data)), true
		return m.record(map[place]entry{at: {vaultpath.Base(path), n}}, nil)
	})
}

func (m *memFS) Mkdir(path string, mode fs.FileMode) error {
	return m.with(path, false, func(at place, _ entry) error {
		return m.record(map[place]entry{at: {vaultpath.Base(path), m.newNode(confined.Folder, mode, at.folder.Device)}}, nil)
	})
}

func (m *memFS) Remove(path string) error {
	return m.with(path, true, func(at place, found entry) error {
		if found.Kind == confined.Folder {
			return syscall.EISDIR
		}
		return m.record(map[place]entry{at: {}}, nil)
	})
}

func (m *memFS) RemoveFolder(path string) error {
	return m.with(path, true, func(at place, found entry) error {
		if found.Kind != confined.Folder {
			return confined.ErrNotFolder
		} else if len(found.entries) > 0 {
			return syscall.ENOTEMPTY
		}
		return m.record(map[place]entry{at: {}}, found.node)
	})
}

func (m *memFS) Rename(from, to string, how confined.Renaming) error {
	return m.with(from, true, func(source place, moved entry) error {
		target, displaced, err := m.locate(to)
		switch {
		case err != nil:
			return err
		case how == confined.Exchange && m.noExchange:
			return errors.ErrUnsupported
		case source.folder.Device != target.folder.Device:
			return syscall.EXDEV
		case how == confined.Exchange && displaced.node == nil:
			return fs.ErrNotExist
		case how == confined.NoReplace && displaced.node != nil:
			return fs.ErrExist
		case how != confined.Exchange:
			displaced.node = nil
		}
		return m.record(map[place]entry{source: {moved.name, displaced.node}, target: {vaultpath.Base(to), moved.node}}, nil)
	})
}

func (m *memFS) Sync(paths ...string) error {
	for _, path := range paths {
		_ = m.with(path, true, func(_ place, found entry) error {
			found.unsynced = false
			for _, c := range m.log {
				delete(c.waiting, found.node)
			}
			return nil
		})
	}
	return nil
}

// overwrite edits a file in place, as if within one tick of the clock.
func (m *memFS) overwrite(path, content string) error {
	return m.with(path, true, func(_ place, found entry) error {
		if found.Kind != confined.Regular {
			return confined.ErrNotRegular
		}
		found.data, found.Size = []byte(content), int64(len(content))
		return nil
	})
}

// powerCut says which unsynced work survives. age is 0 for the latest change.
type powerCut struct {
	name       string
	keepChange func(age int) bool
	keepBytes  func(size int) int
}

var cleanShutdown = powerCut{"nothing lost", func(int) bool { return true }, func(size int) int { return size }}

// after returns the disk as it would be found after cut.
func (m *memFS) after(cut powerCut) *memFS {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	survivors := map[*node]map[string]entry{}
	for _, c := range m.surviving(cut) {
		for at, value := range c.sets {
			if survivors[at.folder] == nil {
				survivors[at.folder] = map[string]entry{}
				maps.Copy(survivors[at.folder], at.folder.base)
			}
			set(survivors[at.folder], at.key, value)
		}
	}
	var revive func(n *node) *node
	revive = func(n *node) *node {
		revived := &node{Info: n.Info, data: n.data}
		if n.unsynced {
			revived.data = n.data[:cut.keepBytes(len(n.data))]
			revived.Size = int64(len(revived.data))
		}
		if n.Kind == confined.Folder {
			entries, changed := survivors[n]
			if !changed {
				entries = n.base
			}
			revived.base = map[string]entry{}
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				revived.base[key] = entry{entries[key].name, revive(entries[key].node)}
			}
			revived.entries = maps.Clone(revived.base)
		}
		return revived
	}
	return &memFS{traits: m.traits, root: revive(m.root), clock: m.clock, inodes: m.inodes}
}

// surviving returns the changes that last, with all those that they build on.
func (m *memFS) surviving(cut powerCut) (kept []*change) {
	neededPlaces, neededFolders := map[place]bool{}, map[*node]bool{}
	for i, c := range slices.Backward(m.log) {
		keep := len(c.waiting) == 0 || cut.keepChange(len(m.log)-1-i)
		for at := range c.sets {
			keep = keep || neededPlaces[at] || neededFolders[at.folder]
		}
		if !keep {
			continue
		}
		for at := range c.sets {
			neededPlaces[at] = true
		}
		neededFolders[c.emptied] = true
		kept = append(kept, c)
	}
	slices.Reverse(kept)
	return kept
}

// hookedFS calls before ahead of each call, and fails the call if that fails.
type hookedFS struct {
	confined.FS
	before func(call string) error
	// skipSync, if it is set and says so, turns a barrier into nothing.
	skipSync func() bool
}

// changesDisk reports whether a call of a hookedFS can alter what a crash leaves.
func changesDisk(call string) bool {
	return slices.Contains([]string{"create", "mkdir", "rename", "remove", "sync"}, call)
}

func hooked[T any](h hookedFS, call string, do func(string) (T, error), path string) (value T, err error) {
	if err := h.before(call); err != nil {
		return value, err
	}
	return do(path)
}

func (h hookedFS) then(call string, do func() error) error {
	if err := h.before(call); err != nil {
		return err
	}
	return do()
}

func (h hookedFS) Pin(path string) (func(), error)         { return hooked(h, "pin", h.FS.Pin, path) }
func (h hookedFS) Stat(path string) (confined.Info, error) { return hooked(h, "stat", h.FS.Stat, path) }
func (h hookedFS) List(path string) ([]string, error)      { return hooked(h, "list", h.FS.List, path) }
func (h hookedFS) Open(path string) (confined.File, error) { return hooked(h, "open", h.FS.Open, path) }

func (h hookedFS) Mount(path string) (confined.MountID, error) {
	return hooked(h, "mount", h.FS.Mount, path)
}

func (h hookedFS) Create(path string, data []byte, mode fs.FileMode) error {
	if err := h.before("create"); err != nil {
		if !errors.Is(err, errDead) {
			_ = h.FS.Create(path, data[:len(data)/2], mode) // a write fails halfway
		}
		return err
	}
	return h.FS.Create(path, data, mode)
}

func (h hookedFS) Mkdir(path string, mode fs.FileMode) error {
	return h.then("mkdir", func() error { return h.FS.Mkdir(path, mode) })
}

func (h hookedFS) Rename(from, to string, how confined.Renaming) error {
	return h.then("rename", func() error { return h.FS.Rename(from, to, how) })
}

func (h hookedFS) Remove(path string) error {
	return h.then("remove", func() error { return h.FS.Remove(path) })
}

func (h hookedFS) RemoveFolder(path string) error {
	return h.then("remove", func() error { return h.FS.RemoveFolder(path) })
}

func (h hookedFS) Sync(paths ...string) error {
	if err := h.before("sync"); err != nil || h.skipSync != nil && h.skipSync() {
		return err
	}
	return h.FS.Sync(paths...)
}

// errDead answers every call of a process that has been killed.
var errDead = errors.New("the process is dead")

// Package textfile turns files as editors and shells save them into UTF-8 text.
//
// A byte-order mark selects UTF-8 or UTF-16 and is dropped. Without one the
// bytes pass unchanged, so that whoever reads them can point at an invalid one.
// Line ends are left as they are, except by [PlainLineEnds].
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader reads text.
type Reader struct {
	io.Reader
	decoder prompt
}

// NewReader returns a reader of the text in r.
func NewReader(r io.Reader) *Reader {
	text := &Reader{decoder: prompt{Transformer: unicode.BOMOverride(transform.Nop)}}
	text.Reader = transform.NewReader(bufio.NewReaderSize(r, 64<<10), &text.decoder) // which asks for only 4 KiB at a time
	return text
}

// HadMark reports whether what has been read began with a byte-order mark.
func (r *Reader) HadMark() bool { return r.decoder.hadMark }

// prompt stops BOMOverride from holding back a first line as short as "5\n"
// while it waits for three bytes, which an interactive pipe may never send.
type prompt struct {
	transform.Transformer
	started, hadMark bool
}

func (p *prompt) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	shortLine := !p.started && len(src) < 3 && bytes.HasSuffix(src, []byte("\n"))
	nDst, nSrc, err = p.Transformer.Transform(dst, src, atEOF || shortLine)
	p.hadMark = p.hadMark || !p.started && nSrc > 0 && !bytes.Equal(dst[:nDst], src[:nSrc])
	p.started = p.started || nSrc > 0
	return nDst, nSrc, err
}

// Read returns the text of a file. If that is longer than limit bytes, it stops
// one byte further on, which is enough for the caller to refuse it.
func Read(path string, limit int64) (string, error) {
	text, err := ReadBytes(path, limit)
	return string(text), err
}

// ReadBytes is Read, for a caller that wants bytes.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text bytes.Buffer
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
	}
	_, err = text.ReadFrom(io.LimitReader(NewReader(file), limit+1))
	return text.Bytes(), err
}

package textfile

import (
	"bytes"
	"io"
)

// PlainLineEnds returns a reader of the text in r with LF for each CRLF or CR,
// so that a stream has the same lines as a program has. It holds nothing back.
func PlainLineEnds(r io.Reader) io.Reader { return &lineEnds{r: r} }

type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	kept := 0
	for rest := p[:n]; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, l.afterCR = bytes.Cut(rest, []byte("\r"))
		if kept += copy(p[kept:], line); l.afterCR {
			p[kept], kept = '\n', kept+1
		}
	}
	return kept, err
}

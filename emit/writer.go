package emit

import "io"

// writer lets append-style code stream: append to buffer, and hand it back to put.
type writer struct {
	w      io.Writer
	buffer []byte
	err    error
}

func (w *writer) put(buffer []byte) {
	w.buffer = buffer
	if len(buffer) >= 64<<10 {
		_ = w.flush() // the last flush returns the first error
	}
}

func (w *writer) flush() error {
	if w.err == nil && len(w.buffer) > 0 {
		_, w.err = w.w.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
	return w.err
}

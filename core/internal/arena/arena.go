// Package arena makes many short strings with few allocations.
package arena

import "strings"

// Text hands out strings that share blocks of memory. The zero Text is ready to use.
type Text struct {
	block strings.Builder
}

// Copy returns text as a string.
func (t *Text) Copy(text []byte) string {
	const smallest, largest = 512, 8 << 10
	if full := t.block.Cap(); full-t.block.Len() < len(text) {
		t.block.Reset()
		t.block.Grow(max(len(text), min(2*full, largest), smallest))
	}
	t.block.Write(text)
	return t.block.String()[t.block.Len()-len(text):]
}

package strictjson

import (
	"slices"
	"strings"
)

// memberKey reads a key and its colon.
func (p *parser) memberKey(i int) (next int, keyStart, bits uint32, prefix uint64) {
	text := p.text
	if i >= len(text) || text[i] != '"' {
		return p.unexpected(i, "a key in double quotes"), 0, 0, 0
	}
	end, flags := p.str(i, i+1)
	if end < 0 {
		return -1, 0, 0, 0
	}
	key := text[i+1 : end-1]
	keyStart = uint32(i + 1)
	if flags&hasEscapes != 0 {
		keyStart, bits = uint32(len(p.keys)), keyDecoded
		p.keys = appendUnescaped(p.keys, key)
		key = view(p.keys[keyStart:])
	}
	prefix = leadingBytes(key[:min(len(key), 8)]+"\x00\x00\x00\x00\x00\x00\x00\x00", len(key))
	if flags&(hasEscapes|notASCII) != 0 {
		p.wideKeys = true
	}
	if end = skipSpace(text, end); end >= len(text) || text[end] != ':' {
		return p.unexpected(end, `":"`), 0, 0, 0
	}
	return skipSpace(text, end+1), keyStart, bits | uint32(len(key))<<keyLengthLow, prefix
}

// leadingBytes returns the first n bytes of s, at most eight, as a number that sorts as they do.
func leadingBytes(s string, n int) uint64 {
	_ = s[7]
	word := uint64(s[7]) | uint64(s[6])<<8 | uint64(s[5])<<16 | uint64(s[4])<<24 |
		uint64(s[3])<<32 | uint64(s[2])<<40 | uint64(s[1])<<48 | uint64(s[0])<<56
	return word &^ (^uint64(0) >> (8 * uint(min(n, 8))))
}

// sort orders members by key and refuses duplicates. It reports whether the order may have changed.
func (p *parser) sort(members []member) (moved bool) {
	if len(members) > 24 {
		slices.SortFunc(members, p.compare)
		moved = true
	}
	for i := 1; i < len(members); i++ {
		m, j := members[i], i
		for ; j > 0 && m.prefix <= members[j-1].prefix; j-- {
			if m.prefix == members[j-1].prefix {
				order := p.compare(m, members[j-1])
				if order == 0 {
					at := int(max(m.keyAt, members[j-1].keyAt))
					p.fail(at, CodeDuplicateKey, "the key "+Quote(clip(p.key(&p.nodes[m.index])))+" occurs twice in one object")
					return moved
				}
				if order > 0 {
					break
				}
			}
			members[j], moved = members[j-1], true
		}
		members[j] = m
	}
	return moved
}

func (d *document) compare(a, b member) int {
	switch {
	case a.prefix < b.prefix:
		return -1
	case a.prefix > b.prefix:
		return 1
	}
	return strings.Compare(d.key(&d.nodes[a.index]), d.key(&d.nodes[b.index]))
}

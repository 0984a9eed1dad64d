package sha256

import (
	"crypto/sha256"
	"math/rand/v2"
	"testing"
)

func TestPortableSumIsTheLibrarys(t *testing.T) {
	data := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	lengths := []int{8191, 8192, 1 << 16, len(data)}
	for n := range 5 * blockSize {
		lengths = append(lengths, n)
	}
	for _, n := range lengths {
		if got, want := portableSum(data[:n]), sha256.Sum256(data[:n]); got != want {
			t.Errorf("%d bytes: got %x, want %x", n, got, want)
		}
	}
}

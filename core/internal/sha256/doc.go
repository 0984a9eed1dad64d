// Package sha256 is crypto/sha256, except in WebAssembly. There the library runs at
// half the speed of this code, and links its FIPS module, AES and package os, for
// which the module's size limit has no room. The tests of wasm/runner compare the two.
package sha256

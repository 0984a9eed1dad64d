// Command build writes the WebAssembly module to the path that it is given.
package main

import (
	"context"
	"log"
	"os"

	"github.com/preflight/preflight/wasm/internal/compile"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./wasm/build FILE.wasm")
	}
	if err := compile.Module(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

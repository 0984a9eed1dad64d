// Package bench measures the product through each of its interfaces, and beside
// its peers. "make bench" builds what it needs and prints the tables;
// docs/benchmarks.md gives the method.
package bench

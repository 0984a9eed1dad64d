// Package proof holds the black-box tests that the core's answers are right. They
// go through core.Call, and package oracle judges each answer. With -v, each test
// prints its figures.
package proof

// Package install uses pktgen from outside the checkout, in each way that docs/install.md gives.
//
// The slow tests run only if PKTGEN_TEST_INSTALL=1, and need git, make and tar.
// They take their modules from Go's module cache, which they fill first.
package install

# MAPS is the folder of the Moving AI maps. BENCH holds more flags, or the suites to run.
.PHONY: bench
bench:
	cd bench && go run . -maps "$(if $(MAPS),$(shell cd "$(MAPS)" && pwd || echo "$(MAPS)"))" $(BENCH)

# Release archives in dist/. PLATFORMS narrows them, as in PLATFORMS="linux/amd64 windows/amd64".
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
.PHONY: dist
dist:
	go run ./internal/dist -version "$(VERSION)" -platforms "$(PLATFORMS)"

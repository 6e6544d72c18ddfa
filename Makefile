# MAPS is the folder of the Moving AI maps. BENCH holds more flags, or the suites to run.
.PHONY: bench
bench:
	cd bench && go run . -maps "$(if $(MAPS),$(shell cd "$(MAPS)" && pwd || echo "$(MAPS)"))" $(BENCH)

# Bakes WORLD whenever a file that the last bake read has changed, and exports it when the plants have.
WORLD ?= world.json
VEGBAKE ?= vegbake

foliage.glb: foliage.bin
	$(VEGBAKE) export $< -o $@

# A bake that gives the same bytes leaves foliage.bin's time alone, so a stamp records that it ran.
foliage.bin: foliage.stamp ;
foliage.stamp:
	$(VEGBAKE) bake '$(WORLD)' -o foliage.bin --quiet --depfile foliage.d --depfile-target $@
	touch $@
-include foliage.d

# The stamp counts for nothing once either of these is deleted.
ifneq ($(wildcard foliage.bin) $(wildcard foliage.d),foliage.bin foliage.d)
.PHONY: foliage.stamp
endif

# The commands of CUDA Ladder. Each is a thin alias: common/make/ finds the tools and builds the
# programs, and build/cuda-ladder does the work. `make help` lists them.

include common/make/settings.mk

LADDER := build/cuda-ladder
GRADING := $(call option,DEVICE,device) $(call option,STAGE,stage) $(call option,SIZE,size) \
           $(call option,SEED,seed) $(call option,FORMAT,format)

.PHONY: status check run profile help programs test test-all lint clean

status: programs
	@$(LADDER) status $(call option,DEVICE,device)

ex%: programs
	@$(LADDER) grade '$*' $(GRADING) $(call option,SRC,source)

sol%: programs
	@$(LADDER) grade '$*' $(GRADING) --solution

hint%: programs
	@$(LADDER) hint '$*'

check: programs
	@$(LADDER) check $(GRADING)

run: programs
	@$(LADDER) run $(call option,DEVICE,device) $(call option,BUDGET,budget) "$$LADDER_SRC" -- $(ARGS)

profile: programs
	@$(LADDER) profile $(call option,EX,exercise) $(call option,SOLUTION,solution) \
	    $(call option,SIZE,size) $(call option,DEVICE,device) $(call option,BUDGET,budget) \
	    $(call option,FORMAT,format) $(call option,PICTURES,pictures) "$$LADDER_SRC" -- $(ARGS)

help:
	@cat common/make/help.txt

programs: tools
	@$(BUILD_MAKE) -q programs || { echo "Building the simulator and the grader..." >&2; \
	                                $(BUILD_MAKE) programs >&2; }

include common/make/classroom.mk
include common/make/tests.mk
include common/make/bench.mk
include common/make/figures.mk
include common/make/lint.mk

clean:
	rm -rf build

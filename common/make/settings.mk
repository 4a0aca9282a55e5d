# How the top Makefile reads a user's variables and starts the real build.

# Two gradings at once would disturb each other's timing. The build below is parallel by itself.
.NOTPARALLEL:
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := status

# A file name may hold quotes, spaces or a dollar sign, so values reach the shell through the
# environment, unexpanded. Only the command line counts: conda, for one, exports a SIZE of its own.
typed = $(if $(filter command line,$(origin $1)),$(value $1))
VARIABLES := SRC STAGE SIZE SEED FORMAT BUDGET EX SOLUTION PICTURES \
             SUBMISSIONS RESULTS ROSTER COURSE ENGINE SLURM_FLAGS SANDBOX JOBS
$(foreach name,$(VARIABLES),$(eval export LADDER_$(name) := $$(call typed,$(name))))
export LADDER_DEVICE := $(value DEVICE)
unexport $(VARIABLES) ARGS
MAKEOVERRIDES :=

# $(call option,SEED,seed) is --seed=VALUE if SEED was given, and nothing otherwise.
option = $(if $(LADDER_$1),--$2="$$LADDER_$1")

CORES := $(shell nproc 2>/dev/null || echo 2)
BUILD_MAKE = MAKEFLAGS= $(MAKE) -j$(CORES) --no-print-directory -s -f common/make/build.mk

.PHONY: tools
tools:
	@sh common/make/find-tools.sh

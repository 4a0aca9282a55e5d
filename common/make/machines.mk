# The course on other machines: a notebook for Colab, and proofs on a bare Debian and on Arm.

NOTEBOOK_OBJECTS := $(patsubst %.c,build/objects/%.o,$(wildcard common/course/notebook/*.c))

# An address may hold any character, so it reaches the shell as the values in settings.mk do.
export LADDER_REPOSITORY := $(call typed,REPOSITORY)
unexport REPOSITORY

.PHONY: notebook test-bare-debian test-arm

notebook: programs
	@$(BUILD_MAKE) $(NOTEBOOK_OBJECTS)
	@$(CC) -o build/write-notebook $(NOTEBOOK_OBJECTS) build/libgrader.a -lm
	@build/write-notebook build/cuda-ladder.ipynb "$$LADDER_REPOSITORY"

# It needs root and debootstrap, and runs all of `make test` once for each way of fetching.
WAYS := conda pip
test-bare-debian:
	@sh tests/machines/bare-debian.sh $(WAYS)

# Emulation is slow, so this runs the simulator's and the grader's tests and one whole grading.
# Two of those tests hold the host's code to a real clock, which an emulator cannot keep up with.
TIMED_TESTS := tests/sim/time_test tests/grader/verdict_test
ARM_TESTS := $(filter-out $(TIMED_TESTS),$(filter tests/sim/% tests/grader/%,$(QUICK_TESTS)))
test-arm: tools
	@sh tests/machines/arm.sh test sol04 QUICK_TESTS="$(ARM_TESTS)"

# The project's own tests. Each tests/AREA/NAME_test.c is a Check program; one named
# NAME_slow_test.c runs only in `make test-all`, and so do the classroom's, which need more
# than a student's tools.

ALL_TESTS := $(patsubst %.c,%,$(wildcard tests/*/*_test.c))
# The longest starts first, or it would run on alone after the others.
LONGEST_TEST := $(filter tests/exercises/attempts_slow_test,$(ALL_TESTS))
SLOW_TESTS := $(LONGEST_TEST) \
              $(filter-out $(LONGEST_TEST),$(filter %_slow_test tests/classroom/%,$(ALL_TESTS)))
QUICK_TESTS := $(filter-out $(SLOW_TESTS),$(ALL_TESTS))
SANITIZED_TESTS := $(filter-out %_slow_test,$(filter tests/sim/% tests/grader/% tests/classroom/%,$(ALL_TESTS)))

# $(call run_tests,FOLDER,TESTS,BUILD FLAGS)
define run_tests
@$(BUILD_MAKE) $3 programs $(addprefix $1/,$2)
@sh common/make/run-tests.sh $(addprefix $1/,$2)
endef

.PHONY: test-slow test-sanitized test-classroom test-generate

# With EX, everything about those exercises and nothing else.
EXERCISE_TESTS := $(filter tests/exercises/ladder% tests/exercises/attempts%,$(ALL_TESTS))
test: tools
	$(call run_tests,build,$(if $(LADDER_EX),$(EXERCISE_TESTS),$(QUICK_TESTS)))

test-slow: tools
	$(call run_tests,build,$(SLOW_TESTS))

test-sanitized: tools
	$(call run_tests,build/sanitized,$(SANITIZED_TESTS),SANITIZE=1)

test-classroom: tools
	$(call run_tests,build,$(filter tests/classroom/%,$(ALL_TESTS)))

test-generate: tools
	$(call run_tests,build,$(filter tests/generate/%,$(ALL_TESTS)))

test-all: test test-slow test-sanitized

# Minutes of libFuzzer on the simulator's readers; FUZZ_SECONDS is the PTX reader's share.
FUZZ_SECONDS := 135
.PHONY: fuzz
fuzz: tools
	@sh tests/fuzz/fuzz.sh $(FUZZ_SECONDS)

# One area's quick tests, such as `make test-sim`.
# That of the exercises grades every solution and skeleton.
test-%: tools
	$(call run_tests,build,$(filter tests/$*/%,$(QUICK_TESTS) $(filter %/ladder_slow_test,$(ALL_TESTS))))

# One file of the build, such as `make build/libsim.a`.
build/%: tools
	@$(BUILD_MAKE) $@

# A target that does not exist gets a suggestion. The candidates are the commands of help.txt, and
# the tests and benchmarks that the folders hold.

TEST_AREAS := $(sort $(patsubst tests/%/,test-%,$(dir $(QUICK_TESTS))))
SUGGEST = $(SET_UP) && $(BUILD_PROGRAMS) && \
    $(LADDER) suggest $(call quoted,$@) $(call quoted,$(MAKECMDGOALS)) $(TEST_AREAS) $(BENCHMARKS)

.DEFAULT:
	@$(SUGGEST)

# Make takes any variable, so `make ex04 src=copy.cu` would quietly grade another file.
SMALL_LETTERS := $(shell echo $(VARIABLES) DEVICE ARGS | tr A-Z a-z)
$(foreach name,$(SMALL_LETTERS),$(if $(call typed,$(name)), \
    $(error Write $(name) in capitals: $(shell echo $(name) | tr a-z A-Z)=$(value $(name)))))

# Of a folder or file that exists, make would only say that there is nothing to be done.
NOT_TARGETS := $(sort build common docs exercises solutions tests \
                      $(filter exercises/% solutions/%,$(MAKECMDGOALS)))
.PHONY: $(NOT_TARGETS)
$(NOT_TARGETS):
	@$(SUGGEST)

# The rules test-% and bench-% match any name. For test-foo, the pattern test%foo is a closer match
# than theirs, and still gives way to a rule with a name of its own, such as test-all.
UNKNOWN := $(filter-out $(TEST_AREAS) $(BENCHMARKS),$(filter test-% bench-%,$(MAKECMDGOALS)))
ifneq ($(UNKNOWN),)
$(subst test-,test%,$(subst bench-,bench%,$(UNKNOWN))):
	@$(SUGGEST)
endif

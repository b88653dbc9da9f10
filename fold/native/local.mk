libflamedex_a_SOURCES += \
	fold/native/arch.c fold/native/arch.h \
	fold/native/bytes.h \
	fold/native/demangle.c fold/native/demangle.h \
	fold/native/elf_file.c fold/native/elf_file.h \
	fold/native/elf_symbols.c fold/native/elf_symbols.h \
	fold/native/expression.c fold/native/expression.h \
	fold/native/locations.c fold/native/locations.h \
	fold/native/lookup.h \
	fold/native/module.c fold/native/module.h \
	fold/native/naming.c fold/native/naming.h \
	fold/native/origin.c fold/native/origin.h \
	fold/native/perf_records.c fold/native/perf_records.h \
	fold/native/processes.c fold/native/processes.h \
	fold/native/rule.c fold/native/rule.h \
	fold/native/sources.c fold/native/sources.h \
	fold/native/stack_copy.c fold/native/stack_copy.h \
	fold/native/tally.c fold/native/tally.h \
	fold/native/text_symbols.c fold/native/text_symbols.h \
	fold/native/tracker.c fold/native/tracker.h \
	fold/native/unwind.c fold/native/unwind.h

unit_tests += \
	tests/native/damage_test \
	tests/native/parts_test \
	tests/native/tracker_test

script_tests += \
	tests/native/live.sh \
	tests/native/names.sh \
	tests/native/perf_data.sh \
	tests/native/unwinding.sh

EXTRA_DIST += tests/native/lib.sh

result_reader_sources = \
	collect/results/readers/benchmarkdotnet.c \
	collect/results/readers/catch2_text.c \
	collect/results/readers/catch2_xml.c \
	collect/results/readers/criterion_estimates.c \
	collect/results/readers/criterion_messages.c \
	collect/results/readers/criterion_text.c \
	collect/results/readers/custom.c \
	collect/results/readers/gbench_json.c \
	collect/results/readers/gbench_text.c \
	collect/results/readers/go.c \
	collect/results/readers/go_json.c \
	collect/results/readers/hyperfine.c \
	collect/results/readers/iai_json.c \
	collect/results/readers/iai_text.c \
	collect/results/readers/jmh_csv.c \
	collect/results/readers/jmh_json.c \
	collect/results/readers/jmh_text.c \
	collect/results/readers/libtest.c \
	collect/results/readers/memray_stats.c \
	collect/results/readers/mx.c \
	collect/results/readers/pytest.c

libflamedex_a_SOURCES += $(result_reader_sources) \
	collect/import/attachments.c collect/import/attachments.h \
	collect/import/copies.c collect/import/copies.h \
	collect/import/layout.c collect/import/layout.h \
	collect/import/likeness.c collect/import/likeness.h \
	collect/import/listing.c collect/import/listing.h \
	collect/import/roster.c collect/import/roster.h \
	collect/import/scan.c collect/import/scan.h \
	collect/import/source.c collect/import/source.h \
	collect/results/distinct.c collect/results/distinct.h \
	collect/results/documents.c collect/results/documents.h \
	collect/results/gbench.c collect/results/gbench.h \
	collect/results/iai.c collect/results/iai.h \
	collect/results/jmh.c collect/results/jmh.h \
	collect/results/lines.c collect/results/lines.h \
	collect/results/merge.c collect/results/merge.h \
	collect/results/name.c collect/results/name.h \
	collect/results/reader.c collect/results/reader.h \
	collect/results/result.c collect/results/result.h

BUILT_SOURCES += collect/results/reader_list.h
collect/results/reader_list.h: Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/scripts/list-names $@ READER $(result_reader_sources)

unit_tests += \
	tests/results/import_test \
	tests/results/outcome_test

script_tests += \
	tests/results/formats.sh \
	tests/results/import.sh \
	tests/results/logs.sh

EXTRA_DIST += docs/results.md

libflamedex_a_SOURCES += \
	compare/attribution.c compare/attribution.h \
	compare/bisect.c compare/bisect.h \
	compare/bisect_probe.c compare/bisect_probe.h \
	compare/busy_machine.c compare/busy_machine.h \
	compare/changes.c compare/changes.h \
	compare/difference.c compare/difference.h \
	compare/noise.c compare/noise.h \
	compare/pairing.c compare/pairing.h \
	compare/ranks.c compare/ranks.h \
	compare/run_group.c compare/run_group.h \
	compare/statistics.c compare/statistics.h \
	compare/tolerance.c compare/tolerance.h \
	compare/verdict.c compare/verdict.h

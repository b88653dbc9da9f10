libflamedex_a_SOURCES += \
	render/bars.c render/bars.h \
	site/markdown_tables.c site/markdown_tables.h \
	site/report/facts.c \
	site/report/flamegraphs.c \
	site/report/kept.c \
	site/report/report.c site/report/report.h \
	site/report/results.c \
	site/report/sections.h \
	site/serve/reply.c site/serve/reply.h \
	site/serve/server.c site/serve/server.h

script_tests += tests/report/report.sh tests/report/serve.sh

# The page is made from the program's --help. A cross build cannot run the program that it makes:
# it takes a native one from `make MAN_PROGRAM=PATH`, or leaves the commands out of the page.
if CROSS_COMPILING
MAN_PROGRAM =
else
MAN_PROGRAM = ./flamedex$(EXEEXT)
endif

man_sources = man/flamedex.1.in man/from-help man/help-to-roff.awk
nodist_man_MANS = man/flamedex.1
CLEANFILES += man/flamedex.1
EXTRA_DIST += $(man_sources)

man/flamedex.1: $(man_sources) flamedex$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) man && AWK='$(AWK)' $(SHELL) $(srcdir)/man/from-help \
		$(srcdir)/man/flamedex.1.in $(VERSION) '$(docdir)' $(MAN_PROGRAM) >$@.new && \
	mv $@.new $@

libflamedex_a_SOURCES += \
	render/amount.c render/amount.h \
	render/bars.c render/bars.h \
	render/captions.c render/captions.h \
	render/change.c render/change.h \
	render/color.c render/color.h \
	render/deflater.c render/deflater.h \
	render/figure.c render/figure.h \
	render/fills.c render/fills.h \
	render/huffman.c render/huffman.h \
	render/label.c render/label.h \
	render/layout.c render/layout.h \
	render/legend.c render/legend.h \
	render/module.c render/module.h \
	render/options.c \
	render/palette.c render/palette.h \
	render/palette_map.c render/palette_map.h \
	render/png_encoder.c render/png_encoder.h \
	render/render.c render/render.h \
	render/scene.c render/scene.h \
	render/svg.c render/svg.h \
	render/towers.c render/towers.h

# The style sheet and scripts that go into each interactive SVG, in this order.
render_viewer_names = style.css frames.js drawing.js controls.js
render_viewer_paths = render/viewer/style.css render/viewer/frames.js \
	render/viewer/drawing.js render/viewer/controls.js
nodist_libflamedex_a_SOURCES += render/viewer_files.c
CLEANFILES += render/viewer_files.c
EXTRA_DIST += $(render_viewer_paths)
render/viewer_files.c: $(render_viewer_paths) scripts/embed
	$(AM_V_GEN)$(MKDIR_P) render && $(SHELL) $(srcdir)/scripts/embed render_viewer_files \
		$(srcdir)/render/viewer $(render_viewer_names) >$@.new && mv $@.new $@

# The drawing module is linked as a program, which spares the build libtool. Automake allows no
# programs in pkglibdir, hence the second name for it.
drawexecdir = $(pkglibdir)
drawexec_PROGRAMS = flamedex-draw.so
flamedex_draw_so_SOURCES = \
	render/draw/draw.c render/draw/draw.h \
	render/draw/fonts.c render/draw/fonts.h \
	render/draw/paint.c render/draw/paint.h
flamedex_draw_so_CFLAGS = $(AM_CFLAGS) $(CAIRO_CFLAGS) $(RSVG_CFLAGS) -fPIC -fvisibility=hidden
flamedex_draw_so_LDFLAGS = $(AM_LDFLAGS) -shared
flamedex_draw_so_LDADD = $(RSVG_LIBS) $(CAIRO_LIBS) $(FONTCONFIG_LIBS) $(GLIB_LIBS)
EXTRA_flamedex_DEPENDENCIES = flamedex-draw.so$(EXEEXT)

/* PNGs, decoded again by cairo: our own graphs, and previews of SVGs from elsewhere. */
#include <cairo.h>

#include "core/base/file.h"
#include "render/change.h"
#include "render/palette.h"
#include "render/render.h"
#include "tests/lib/unit.h"

#define SVG(attributes, body)                      \
	"<svg xmlns='http://www.w3.org/2000/svg' " \
	"xmlns:xlink='http://www.w3.org/1999/xlink' " attributes ">" body "</svg>"
#define RED_HALF "<rect width='50%' height='100%' fill='red'/>"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

static cairo_status_t take_bytes(void *context, unsigned char *bytes, unsigned length)
{
	Span *rest = context;

	if (length > rest->length)
		return CAIRO_STATUS_READ_ERROR;
	memcpy(bytes, rest->data, length);
	*rest = span_after(*rest, length);
	return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *decode(const Output *png)
{
	Span rest = output_contents(png);
	cairo_surface_t *image = cairo_image_surface_create_from_png_stream(take_bytes, &rest);

	assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
	return image;
}

static Color pixel_at(cairo_surface_t *image, int x, int y)
{
	const uint32_t *pixels = (const void *)cairo_image_surface_get_data(image);

	return pixels[y * cairo_image_surface_get_stride(image) / 4 + x] & 0xffffff;
}

static cairo_surface_t *preview(const char *svg, int width)
{
	g_autoptr(Output) png = output_new_in_memory();

	assert_true(render_svg_preview(span_of(svg), width, png, NULL));
	return decode(png);
}

static cairo_surface_t *draw(const char *folded, const RenderOptions *options)
{
	g_autoptr(Profile) profile = read_text(folded, NULL);
	g_autoptr(Output) png = output_new_in_memory();

	assert_true(render_profile(profile, options, RENDER_PNG, png, NULL, NULL));
	return decode(png);
}

static Color fill_of(const char *name)
{
	return palette_color(palette_find(NULL, NULL), &(Frame){ .name = span_of(name) }, false);
}

TEST(a_png_has_each_frame_in_its_place_and_colour)
{
	RenderOptions options;

	render_options_init(&options);
	options.no_title_band = options.inverted = true;
	options.background = "#102030";
	options.frame_height = 100;
	options.scale = 2;

	g_autoptr(cairo_surface_t) image = draw("a;b 1\na 1\nc 2\n", &options);
	assert_int_equal(cairo_image_surface_get_width(image), 2400);
	/* This column crosses the seam between two of the bands that are painted apart. */
	for (int y = 220; y < 418; y++)
		assert_int_equal(pixel_at(image, 1100, y), fill_of("a"));
	assert_int_equal(pixel_at(image, 2000, 300), fill_of("c"));
	assert_int_equal(pixel_at(image, 500, 500), fill_of("b"));
	assert_int_equal(pixel_at(image, 700, 500), 0x102030);
}

TEST(a_preview_is_scaled_to_its_width_and_lies_on_white)
{
	g_autoptr(cairo_surface_t) sized = preview(SVG("width='40' height='10'", RED_HALF), 200);
	g_autoptr(cairo_surface_t) fluid = preview(SVG("viewBox='0 0 10 20'", RED_HALF), 200);

	assert_int_equal(cairo_image_surface_get_width(sized), 200);
	assert_int_equal(cairo_image_surface_get_height(sized), 50);
	assert_int_equal(pixel_at(sized, 90, 45), 0xff0000);
	assert_int_equal(pixel_at(sized, 110, 45), 0xffffff);
	assert_int_equal(cairo_image_surface_get_height(fluid), 400);
}

TEST(a_preview_of_a_huge_svg_is_bounded)
{
	g_autoptr(cairo_surface_t) image = preview(SVG("width='10' height='1e9'", ""), 10);

	assert_int_equal(cairo_image_surface_get_height(image), 32767);
}

TEST(a_preview_loads_no_file)
{
	g_autoptr(ScratchDirectory) directory = scratch_directory_new(NULL);
	g_autofree char *path = g_build_filename(directory, "red.svg", NULL);
	const char *red = SVG("width='8' height='8'", "<g id='r'>" RED_HALF "</g>");
	g_autofree char *svg = g_strdup_printf(
		SVG("width='8' height='8'", "<image width='8' height='8' xlink:href='file://%s'/>"
					    "<use xlink:href='%s#r'/>"),
		path, path);

	assert_true(file_write(path, span_of(red), NULL));

	g_autoptr(cairo_surface_t) image = preview(svg, 8);
	assert_int_equal(pixel_at(image, 1, 4), 0xffffff);
}

TEST(malformed_svg_is_an_error_and_writes_nothing)
{
	static const char *const wrong[] = { "", "words", "<html/>", SVG("", "<g>") };

	for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
		g_autoptr(Output) png = output_new_in_memory();
		g_autoptr(GError) error = NULL;

		assert_false(render_svg_preview(span_of(wrong[i]), 100, png, &error));
		assert_true(error_is(error, ERROR_INPUT));
		assert_int_equal(output_contents(png).length, 0);
	}
}

static bool has_dark_pixel(cairo_surface_t *image, int y, int left, int right)
{
	for (int x = left; x < right; x++)
		if (color_is_dark(pixel_at(image, x, y)))
			return true;
	return false;
}

TEST(the_interactive_svg_draws_without_its_script)
{
	g_autoptr(Profile) profile = read_text("main 1\n", NULL);
	g_autoptr(Output) svg = output_new_in_memory();
	RenderOptions options;

	render_options_init(&options);
	options.no_title_band = true;
	assert_true(render_profile(profile, &options, RENDER_SVG, svg, NULL, NULL));

	g_autoptr(cairo_surface_t) image = preview(output_contents(svg).data, 1200);
	assert_int_equal(pixel_at(image, 600, 17), fill_of("main"));
	assert_true(has_dark_pixel(image, 17, 12, 44));
}

TEST(a_logo_is_in_the_top_right_corner_and_a_bad_one_is_left_out)
{
	RenderOptions options;

	render_options_init(&options);
	options.logo = SPAN(SVG("viewBox='0 0 20 10'", RED_HALF));

	g_autoptr(cairo_surface_t) image = draw("main 1\n", &options);
	Color paper = pixel_at(image, 600, 20);

	assert_int_equal(pixel_at(image, 1150, 20), 0xff0000);
	assert_int_equal(pixel_at(image, 1130, 20), paper);
	assert_int_equal(pixel_at(image, 1180, 20), paper);
	options.logo = SPAN("<svg");

	g_autoptr(cairo_surface_t) plain = draw("main 1\n", &options);
	assert_int_equal(pixel_at(plain, 1150, 20), paper);
}

TEST(a_png_of_a_diff_has_its_removed_frames_and_its_legend)
{
	RenderOptions options;

	render_options_init(&options);
	options.no_title_band = options.inverted = true;

	g_autoptr(cairo_surface_t) image = draw("gone 50 0\nkept 50 50\n", &options);
	assert_int_equal(pixel_at(image, 500, 33), change_step_color(-CHANGE_STEPS, false));
	assert_int_equal(pixel_at(image, 1100, 33), change_step_color(0, false));
	for (int step = -CHANGE_STEPS; step <= CHANGE_STEPS; step++)
		assert_int_equal(pixel_at(image, 64 + 55 * (step + CHANGE_STEPS), 56),
				 change_step_color(step, false));
}

#define THREAD_COUNT 4

/* One graph in every format that the module draws, each with fonts and a logo. */
static void *draw_every_format(G_GNUC_UNUSED void *unused)
{
	static const RenderFormat formats[] = { RENDER_PNG, RENDER_PDF, RENDER_STATIC_SVG };
	g_autoptr(Profile) profile = read_text("main;parse 3\nmain;draw;λ 2\n", NULL);
	g_autoptr(Output) out = output_new_in_memory();
	RenderOptions options;

	render_options_init(&options);
	options.logo = SPAN(SVG("width='40' height='20'", RED_HALF));
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if (!render_profile(profile, &options, formats[i], out, NULL, NULL))
			return NULL;
	return g_steal_pointer(&out);
}

TEST(threads_that_draw_at_once_get_the_bytes_that_one_alone_does)
{
	GThread *threads[THREAD_COUNT];
	Output *drawn[THREAD_COUNT];

	for (int i = 0; i < THREAD_COUNT; i++)
		threads[i] = g_thread_new("draw", draw_every_format, NULL);
	for (int i = 0; i < THREAD_COUNT; i++)
		drawn[i] = g_thread_join(threads[i]);

	g_autoptr(Output) alone = draw_every_format(NULL);
	assert_non_null(alone);
	for (int i = 0; i < THREAD_COUNT; i++) {
		assert_non_null(drawn[i]);
		assert_true(span_equal(output_contents(drawn[i]), output_contents(alone)));
		output_free(drawn[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		/* It comes first, so that its threads also race to load the module. */
		cmocka_unit_test(threads_that_draw_at_once_get_the_bytes_that_one_alone_does),
		cmocka_unit_test(a_png_has_each_frame_in_its_place_and_colour),
		cmocka_unit_test(a_preview_is_scaled_to_its_width_and_lies_on_white),
		cmocka_unit_test(a_preview_of_a_huge_svg_is_bounded),
		cmocka_unit_test(a_preview_loads_no_file),
		cmocka_unit_test(malformed_svg_is_an_error_and_writes_nothing),
		cmocka_unit_test(the_interactive_svg_draws_without_its_script),
		cmocka_unit_test(a_logo_is_in_the_top_right_corner_and_a_bad_one_is_left_out),
		cmocka_unit_test(a_png_of_a_diff_has_its_removed_frames_and_its_legend),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

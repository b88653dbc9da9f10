/* The format is described in https://www.w3.org/TR/png/. */
#include "render/png_encoder.h"

#include <zlib.h>

#include "render/deflater.h"

#define SIGNATURE "\x89PNG\r\n\x1a\n"
#define COLOR_TYPE_RGB 2
#define FILTER_UP 2
#define CHUNK_BYTES (64 << 10)
/* How many pixels are compared with those above at once. */
#define STRIDE 16

struct png_encoder {
	Output *out;
	const char *comment;
	size_t width;
	int rows_left;
	uint32_t *above; /* the previous row */
	uint8_t *filtered;
	GString *packed; /* not yet written */
	Deflater *deflater;
};

PngEncoder *png_encoder_new(Output *out, const char *comment)
{
	PngEncoder *png = g_new0(PngEncoder, 1);

	png->out = out;
	png->comment = comment;
	png->packed = g_string_new(NULL);
	png->deflater = deflater_new(png->packed);
	return png;
}

void png_encoder_free(PngEncoder *png)
{
	if (!png)
		return;
	deflater_free(png->deflater);
	g_string_free(png->packed, true);
	g_free(png->above);
	g_free(png->filtered);
	g_free(png);
}

static void write_u32(PngEncoder *png, uint32_t value)
{
	uint32_t big_endian = GUINT32_TO_BE(value);

	output_write(png->out, SPAN_OF_OBJECT(big_endian));
}

static void write_chunk(PngEncoder *png, const char *type, const void *data, size_t length)
{
	write_u32(png, (uint32_t)length);
	output_text(png->out, type);
	output_write(png->out, (Span){ data, length });
	write_u32(png, (uint32_t)crc32_z(crc32(0, (const Bytef *)type, 4), data, length));
}

static void write_comment(PngEncoder *png)
{
	/* A keyword, two bytes that say "not compressed", and no language or translated keyword. */
	static const char head[] = "Comment\0\0\0\0";
	g_autoptr(GString) data = g_string_new_len(head, sizeof(head));

	g_string_append(data, png->comment);
	write_chunk(png, "iTXt", data->str, data->len);
}

static void begin(void *context, int width, int height)
{
	PngEncoder *png = context;
	uint32_t size[] = { GUINT32_TO_BE((uint32_t)width), GUINT32_TO_BE((uint32_t)height) };
	uint8_t header[13] = { [8] = 8 /* bits */, [9] = COLOR_TYPE_RGB };

	png->width = (size_t)width;
	png->rows_left = height;
	png->above = g_new0(uint32_t, png->width);
	png->filtered = g_malloc(1 + 3 * png->width);
	memcpy(header, size, sizeof(size));
	output_text(png->out, SIGNATURE);
	write_chunk(png, "IHDR", header, sizeof(header));
	if (png->comment)
		write_comment(png);
}

static void subtract_pixels(uint8_t *bytes, const uint32_t *pixels, uint32_t *above, size_t count)
{
	for (size_t x = 0; x < count; x++) {
		uint32_t pixel = pixels[x], former = above[x];

		above[x] = pixel;
		bytes[3 * x] = (uint8_t)(color_red(pixel) - color_red(former));
		bytes[3 * x + 1] = (uint8_t)(color_green(pixel) - color_green(former));
		bytes[3 * x + 2] = (uint8_t)(color_blue(pixel) - color_blue(former));
	}
}

/* Nearly every pixel of a flamegraph repeats the one above, so their difference is mostly zeros. */
static void filter_row(PngEncoder *png, const uint32_t *pixels)
{
	uint8_t *bytes = png->filtered + 1;
	size_t x = 0;

	png->filtered[0] = FILTER_UP;
	memset(bytes, 0, 3 * png->width);
	for (; png->width - x >= STRIDE; x += STRIDE)
		if (memcmp(pixels + x, png->above + x, STRIDE * sizeof(*pixels)) != 0)
			subtract_pixels(bytes + 3 * x, pixels + x, png->above + x, STRIDE);
	subtract_pixels(bytes + 3 * x, pixels + x, png->above + x, png->width - x);
}

static void add_row(void *context, const uint32_t *pixels)
{
	PngEncoder *png = context;
	bool last = --png->rows_left == 0;

	filter_row(png, pixels);
	deflater_add_row(png->deflater, png->filtered, 1 + 3 * png->width);
	if (last)
		deflater_finish(png->deflater);
	if (last || png->packed->len >= CHUNK_BYTES) {
		write_chunk(png, "IDAT", png->packed->str, png->packed->len);
		g_string_truncate(png->packed, 0);
	}
	if (last)
		write_chunk(png, "IEND", "", 0);
}

PixelSink png_encoder_sink(PngEncoder *png)
{
	return (PixelSink){ begin, add_row, png };
}

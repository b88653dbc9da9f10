#include "site/publish/tar.h"

#include "core/base/file.h"
#include "core/base/interrupt.h"
#include "core/base/limits.h"

#define BLOCK_BYTES ((size_t)512)
/* What eleven octal digits hold. */
#define LATEST_TIME INT64_C(077777777777)

typedef struct {
	char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8];
	char type, link[100], magic[6], version[2], user_name[32], group_name[32];
	char major[8], minor[8], prefix[155], unused[12];
} Header;
G_STATIC_ASSERT(sizeof(Header) == BLOCK_BYTES);

enum {
	TYPE_FILE = '0',
	TYPE_DIRECTORY = '5',
	TYPE_PAX = 'x',
	TYPE_PAX_GLOBAL = 'g',
	TYPE_GNU_NAME = 'L',
	TYPE_GNU_LINK_NAME = 'K',
};

#define FIELD(array) ((Span){ array, strnlen(array, sizeof(array)) })

static const char zeros[2 * BLOCK_BYTES];

static size_t padding_after(size_t length)
{
	return (BLOCK_BYTES - length % BLOCK_BYTES) % BLOCK_BYTES;
}

static unsigned checksum_of(Header header)
{
	unsigned sum = 0;

	memset(header.checksum, ' ', sizeof(header.checksum));
	for (size_t i = 0; i < sizeof(header); i++)
		sum += ((const unsigned char *)&header)[i];
	return sum;
}

static void write_member(Output *out, char type, Span name, Span contents, int64_t time_ms)
{
	Header header = { .mode = "0000644",
			  .user = "0000000",
			  .group = "0000000",
			  .type = type,
			  .magic = "ustar",
			  .version = { '0', '0' } };
	Span folder, last;

	if (name.length > sizeof(header.name) && span_split_last(name, '/', &folder, &last)) {
		memcpy(header.prefix, folder.data, MIN(folder.length, sizeof(header.prefix)));
		name = last;
	}
	memcpy(header.name, name.data, MIN(name.length, sizeof(header.name)));
	g_snprintf(header.size, sizeof(header.size), "%011zo", contents.length);
	g_snprintf(header.time, sizeof(header.time), "%011" G_GINT64_MODIFIER "o",
		   (uint64_t)CLAMP(time_ms / 1000, 0, LATEST_TIME));
	g_snprintf(header.checksum, sizeof(header.checksum), "%07o", checksum_of(header));
	output_write(out, SPAN_OF_OBJECT(header));
	output_write(out, contents);
	output_write(out, (Span){ zeros, padding_after(contents.length) });
}

static bool fits_header(Span path)
{
	size_t last = span_basename(path).length;

	return last <= sizeof((Header){ 0 }.name) &&
	       path.length - last <= sizeof((Header){ 0 }.prefix);
}

void tar_write_file(Output *out, const char *path, Span contents, int64_t time_ms)
{
	if (!fits_header(span_of(path))) {
		/* A record starts with its own length, here in a fixed number of digits. */
		g_autofree char *record = g_strdup_printf(
			"%05zu path=%s\n", strlen("00000 path=\n") + strlen(path), path);

		write_member(out, TYPE_PAX, SPAN("pax"), span_of(record), time_ms);
	}
	write_member(out, TYPE_FILE, span_of(path), contents, time_ms);
}

bool tar_write_changes(Output *out, const char *directory, const FileChanges *changes,
		       int64_t time_ms, GError **error)
{
	for (guint i = 0; i < changes->len && file_changes_at(changes, i)->kind != CHANGE_DELETE;
	     i++) {
		const char *path = file_changes_at(changes, i)->path;
		g_autofree char *full = g_build_filename(directory, path, NULL);
		g_autoptr(GBytes) contents = file_read(full, error);

		if (!contents || !interrupt_check(error))
			return false;
		tar_write_file(out, path, span_of_bytes(contents), time_ms);
	}
	return true;
}

void tar_write_end(Output *out)
{
	output_write(out, (Span){ zeros, sizeof(zeros) });
}

typedef struct {
	const char *origin;
	SitePart part;
	const char *directory;
	GString *path; /* of the next member, where an extended header gave it */
} Extraction;

static bool parse_octal(Span field, uint64_t *value)
{
	g_autofree char *digits = span_dup(span_trim(field));

	return g_ascii_string_to_unsigned(digits, 8, 0, G_MAXUINT64, value, NULL);
}

static bool peek(Input *in, size_t length, Span *bytes, GError **error)
{
	*bytes = span_first(input_peek(in, length), length);
	return bytes->length == length ||
	       error_set(error, ERROR_INPUT, "the tar archive is cut short; fetch it again");
}

/* Each record is "LENGTH KEY=VALUE\n". */
static bool read_pax_path(Span records, GString *path, GError **error)
{
	Span digits, rest;
	uint64_t length;

	for (; records.length; records = span_after(records, length)) {
		if (!span_split_first(records, ' ', &digits, &rest) ||
		    !span_to_u64(digits, &length) || length > records.length ||
		    length < digits.length + 2)
			return error_set(error, ERROR_INPUT, "an extended tar header is damaged");
		rest = span_first(rest, length - digits.length - 2);
		if (span_take_prefix(&rest, "path="))
			span_assign(path, rest);
	}
	return true;
}

static char *take_path(Extraction *extraction, const Header *header)
{
	/* GNU's own format, whose magic ends in a blank, keeps other things in the prefix. */
	bool has_prefix = span_is(FIELD(header->magic), "ustar") && header->prefix[0];
	char *path = extraction->path->len ? g_strdup(extraction->path->str)
		     : has_prefix ? g_strdup_printf("%.*s/%.*s", SPAN_FORMAT(FIELD(header->prefix)),
						    SPAN_FORMAT(FIELD(header->name)))
				  : span_dup(FIELD(header->name));

	g_string_truncate(extraction->path, 0);
	return path;
}

static bool extract_entry(Extraction *extraction, const Header *header, Span contents,
			  GError **error)
{
	g_autofree char *name = take_path(extraction, header);
	Span path = span_of(name);

	span_take_prefix(&path, "./");
	if (!site_files_check_path(extraction->origin, path, error))
		return false;
	if (header->type == TYPE_DIRECTORY || !site_files_include(extraction->part, path))
		return true;
	if (header->type != TYPE_FILE && header->type != '\0')
		return site_files_refuse_link(extraction->origin, path, error);

	g_autofree char *full = g_build_filename(extraction->directory, path.data, NULL);
	return file_write(full, contents, error);
}

static bool extract_member(Extraction *extraction, const Header *header, Span contents,
			   GError **error)
{
	switch (header->type) {
	case TYPE_PAX:
		return read_pax_path(contents, extraction->path, error);
	case TYPE_GNU_NAME:
		span_assign(extraction->path, contents);
		return true;
	case TYPE_PAX_GLOBAL:
	case TYPE_GNU_LINK_NAME:
		return true;
	default:
		return extract_entry(extraction, header, contents, error);
	}
}

static bool read_size(const Header *header, uint64_t *size, GError **error)
{
	uint64_t checksum;

	if (!parse_octal(FIELD(header->checksum), &checksum) || checksum != checksum_of(*header) ||
	    !parse_octal(FIELD(header->size), size))
		return error_set(
			error, ERROR_INPUT,
			"expected a tar header; 'flamedex publish tar' writes such archives");
	return *size <= LIMIT_WHOLE_FILE_BYTES ||
	       error_set(error, ERROR_INPUT,
			 "a member is larger than %zu MiB, which no site's file is",
			 LIMIT_WHOLE_FILE_BYTES / MEBIBYTE);
}

bool tar_extract(Input *in, const char *origin, SitePart part, const char *directory,
		 GError **error)
{
	g_autoptr(GString) path = g_string_new(NULL);
	Extraction extraction = { origin, part, directory, path };
	Header header;
	uint64_t size;
	Span bytes;

	while (interrupt_check(error) && peek(in, BLOCK_BYTES, &bytes, error)) {
		if (memcmp(bytes.data, zeros, BLOCK_BYTES) == 0)
			return true;
		memcpy(&header, bytes.data, BLOCK_BYTES);
		if (!read_size(&header, &size, error))
			return false;
		input_consume(in, BLOCK_BYTES);
		if (!peek(in, size + padding_after(size), &bytes, error) ||
		    !extract_member(&extraction, &header, span_first(bytes, size), error))
			return false;
		input_consume(in, bytes.length);
	}
	return false;
}

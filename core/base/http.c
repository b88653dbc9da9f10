#include "core/base/http.h"

#include "core/base/file.h"
#include "core/base/process.h"

#define LARGEST_RESPONSE "64M"

void http_response_clear(HttpResponse *response)
{
	g_bytes_unref(response->head);
	if (response->body)
		g_string_free(response->body, true);
	*response = (HttpResponse){ 0 };
}

/* The quoting is that of curl(1), under --config. */
static void add_option(GString *config, const char *name, const char *value)
{
	g_autoptr(GString) quoted = g_string_new(value);

	g_string_replace(quoted, "\\", "\\\\", 0);
	g_string_replace(quoted, "\"", "\\\"", 0);
	g_string_replace(quoted, "\n", "\\n", 0);
	g_string_append_printf(config, "%s = \"%s\"\n", name, quoted->str);
}

static bool add_headers(GString *config, const char *const *headers, GError **error)
{
	for (; headers && *headers; headers++) {
		if (strpbrk(*headers, "\r\n"))
			return error_set(error, ERROR_USAGE,
					 "the HTTP header %.*s cannot hold a line break",
					 (int)strcspn(*headers, ":\r\n"), *headers);
		add_option(config, "header", *headers);
	}
	return true;
}

/* Before version 8.2, curl refuses a line of configuration over 100 KiB. */
static bool add_body(GString *config, Span body, const char *directory, GError **error)
{
	g_autofree char *source = g_strconcat("@", directory, "/body", NULL);

	add_option(config, "data-binary", source);
	add_option(config, "header", "Expect:");
	return file_write(source + 1, body, error);
}

/* A proxy's reply and interim ones come before the head that counts. */
static bool read_last_head(const char *path, HttpResponse *response, GError **error)
{
	g_autoptr(GBytes) heads = file_read(path, error);
	Span line, version, code, last = SPAN("");
	uint64_t status;

	if (!heads)
		return false;
	for (Span rest = span_of_bytes(heads); span_next_line(&rest, &line);)
		if (span_starts_with(line, "HTTP/"))
			last = span_between(line.data, span_end(rest));
	response->head = g_bytes_new(last.data, last.length);
	if (!span_next_word(&last, &version) || !span_next_word(&last, &code) || code.length != 3 ||
	    !span_to_u64(code, &status))
		return error_set(error, ERROR_FAILED, "the reply has no HTTP status");
	response->status = (int)status;
	return true;
}

static bool run_curl(const GString *config, HttpResponse *response, GError **error)
{
	/* --disable counts only as the first argument. */
	const char *const arguments[] = { "curl", "--disable", "--config", "-", NULL };
	Process curl = { .arguments = arguments, .input = span_of_string(config) };
	g_auto(ProcessResult) result = { 0 };

	if (!process_run(&curl, &result, error))
		return false;
	if (result.exit_code != 0)
		return error_set(error, ERROR_FAILED, "%s",
				 result.errors->len ? g_strchomp(result.errors->str)
						    : "curl failed, and gave no reason");
	response->body = g_steal_pointer(&result.output);
	return true;
}

bool http_send(const HttpRequest *request, HttpResponse *response, GError **error)
{
	g_autoptr(GString) config = g_string_new("silent\nshow-error\ngloboff\n");
	g_autoptr(ScratchDirectory) scratch = scratch_directory_new(error);

	http_response_clear(response);
	if (!scratch)
		return false;

	g_autofree char *heads = g_build_filename(scratch, "heads", NULL);
	add_option(config, "proto", "=http,https");
	add_option(config, "max-filesize", LARGEST_RESPONSE);
	g_string_append_printf(config, "max-time = %d\n", request->timeout_s);
	add_option(config, "dump-header", heads);
	add_option(config, "request", request->method);
	add_option(config, "url", request->url);
	return add_headers(config, request->headers, error) &&
	       (!request->body.length || add_body(config, request->body, scratch, error)) &&
	       run_curl(config, response, error) && read_last_head(heads, response, error);
}

static bool is_word(Span span, const char *word)
{
	return span.length == strlen(word) &&
	       g_ascii_strncasecmp(span.data, word, span.length) == 0;
}

char *http_header(const HttpResponse *response, const char *name)
{
	GString *joined = NULL;
	Span line, field, value;

	for (Span rest = span_of_bytes(response->head); span_next_line(&rest, &line);) {
		if (!span_split_first(line, ':', &field, &value) || !is_word(field, name))
			continue;
		value = span_trim(value);
		joined = joined ? g_string_append(joined, ", ") : g_string_new(NULL);
		span_append(joined, value);
	}
	return joined ? g_string_free(joined, false) : NULL;
}

/* `parameters` is what follows a link's target, as in `; rel="next last", ` (RFC 8288, 3). */
static bool has_relation(Span parameters, const char *relation)
{
	Span parameter, name, value, word;

	parameters = span_trim(parameters);
	span_take_suffix(&parameters, ",");
	while (span_next_field(&parameters, ';', &parameter)) {
		if (!span_split_first(parameter, '=', &name, &value) ||
		    !is_word(span_trim(name), "rel"))
			continue;
		value = span_trim(value);
		span_take_prefix(&value, "\"");
		span_take_suffix(&value, "\"");
		while (span_next_word(&value, &word))
			if (is_word(word, relation))
				return true;
	}
	return false;
}

char *http_find_link(const char *links, const char *relation)
{
	Span link, target, parameters;

	for (Span rest = span_of(links); span_next_field(&rest, '<', &link);)
		if (span_split_first(link, '>', &target, &parameters) &&
		    has_relation(parameters, relation))
			return span_dup(target);
	return NULL;
}

char *http_resolve_within_origin(const char *base, const char *reference)
{
	GUriFlags flags = G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE;
	g_autoptr(GUri) from = g_uri_parse(base, flags, NULL);
	g_autoptr(GUri) to = from ? g_uri_parse_relative(from, reference, flags, NULL) : NULL;

	if (!to || !g_uri_get_host(from) || !g_uri_get_host(to) || g_uri_get_userinfo(to))
		return NULL;
	if (!g_str_equal(g_uri_get_scheme(from), g_uri_get_scheme(to)) ||
	    g_ascii_strcasecmp(g_uri_get_host(from), g_uri_get_host(to)) != 0 ||
	    g_uri_get_port(from) != g_uri_get_port(to))
		return NULL;
	return g_uri_to_string(to);
}

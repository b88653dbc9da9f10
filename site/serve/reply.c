#include "site/serve/reply.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

static const char *type_of(const char *path)
{
	static const char *const types[][2] = {
		{ ".html", "text/html; charset=utf-8" },
		{ ".css", "text/css; charset=utf-8" },
		{ ".js", "text/javascript; charset=utf-8" },
		{ ".json", "application/json" },
		{ ".svg", "image/svg+xml" },
		{ ".png", "image/png" },
		{ ".jpg", "image/jpeg" },
		{ ".woff2", "font/woff2" },
		{ ".csv", "text/csv; charset=utf-8" },
		{ ".md", "text/plain; charset=utf-8" },
		{ ".txt", "text/plain; charset=utf-8" },
		{ ".folded", "text/plain; charset=utf-8" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (g_str_has_suffix(path, types[i][0]))
			return types[i][1];
	return "application/octet-stream";
}

static bool send_head(int connection, const char *status, const char *type, off_t length,
		      const char *more)
{
	g_autofree char *head =
		g_strdup_printf("HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %" PRId64
				"\r\nCache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\n"
				"Connection: close\r\n%s\r\n",
				status, type, (int64_t)length, more);

	return file_write_fully(connection, span_of(head));
}

/* `status` starts with its number, and is the body too. */
static int send_status(int connection, const char *status, const char *more, bool with_body)
{
	if (send_head(connection, status, type_of(".txt"), (off_t)strlen(status), more) &&
	    with_body)
		file_write_fully(connection, span_of(status));
	return (int)g_ascii_strtoll(status, NULL, 10);
}

/* A web page elsewhere can point a name of its own at 127.0.0.1, and would then read the site. */
static bool is_for_this_machine(Span headers)
{
	Span line, name, value, port;

	while (span_next_line(&headers, &line)) {
		if (!span_split_first(line, ':', &name, &value) || name.length != 4 ||
		    g_ascii_strncasecmp(name.data, "host", 4) != 0)
			continue;
		value = span_trim(value);
		if (!span_ends_with(value, "]"))
			span_split_last(value, ':', &value, &port);
		return span_is(value, "127.0.0.1") || span_is(value, "localhost") ||
		       span_is(value, "[::1]");
	}
	return true;
}

/* The file or directory that `target` names, with links resolved, if that is in `root`. */
static char *resolve(const char *root, Span target)
{
	g_autofree char *decoded = g_uri_unescape_segment(target.data, span_end(target), NULL);

	if (!decoded || decoded[0] != '/' || strstr(decoded, "/.") || strstr(decoded, "//") ||
	    strchr(decoded, '\\'))
		return NULL;

	g_autofree char *path = g_strconcat(
		root, decoded, g_str_has_suffix(decoded, "/") ? "index.html" : "", NULL);
	g_autofree char *real = realpath(path, NULL);
	Span inside = span_of(real);

	return span_take_prefix(&inside, root) && span_starts_with(inside, "/")
		       ? g_steal_pointer(&real)
		       : NULL;
}

static int send_file(int connection, const char *path, Span target, bool with_body)
{
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
	struct stat file = { 0 };
	int status = 200;

	if (fd >= 0 && fstat(fd, &file) == 0 && S_ISDIR(file.st_mode)) {
		/* Relative links work only from below the final slash. */
		g_autofree char *location =
			g_strdup_printf("Location: %.*s/\r\n", SPAN_FORMAT(target));

		status = send_status(connection, "302 Found", location, with_body);
	} else if (!S_ISREG(file.st_mode)) {
		status = send_status(connection, "404 Not Found", "", with_body);
	} else if (send_head(connection, "200 OK", type_of(path), file.st_size, "") && with_body) {
		for (off_t sent = 0;
		     sent < file.st_size &&
		     sendfile(connection, fd, &sent, (size_t)(file.st_size - sent)) > 0;) {
		}
	}
	if (fd >= 0)
		close(fd);
	return status;
}

int reply_send(int connection, const char *root, Span request)
{
	Span line, method, target, query;

	if (!span_next_line(&request, &line) || !span_next_word(&line, &method) ||
	    !span_next_word(&line, &target))
		return send_status(connection, "400 Bad Request", "", true);

	bool with_body = !span_is(method, "HEAD");
	if (with_body && !span_is(method, "GET"))
		return send_status(connection, "405 Method Not Allowed", "Allow: GET, HEAD\r\n",
				   true);
	if (!is_for_this_machine(request))
		return send_status(connection, "403 Forbidden: use 127.0.0.1 or localhost", "",
				   with_body);
	span_split_first(target, '?', &target, &query);

	g_autofree char *path = resolve(root, target);
	return send_file(connection, path, target, with_body);
}

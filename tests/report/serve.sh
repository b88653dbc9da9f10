#!/usr/bin/env bash
# The server for a local browser.
. "$(dirname "$0")/../lib/repository.sh"

serve_site() {
	require curl
	import_profile 3 --rev r
	start_server . flamedex serve --port 0
}

status_of() {
	curl -s --path-as-is -o body -w '%{http_code}' "${@:2}" "$server_url$1"
}

test_pages_are_served_with_their_types_until_a_signal() {
	serve_site
	expect_equal "$(status_of '')" 200
	cmp body flamedex-site/index.html
	expect_equal "$(status_of 'rev/r?x=1' -L)" 200
	cmp body flamedex-site/rev/r/index.html
	expect_equal "$(status_of assets/style.css -I)" 200
	expect_contains body 'Content-Type: text/css'
	expect_equal "$(status_of index.html -X POST)" 405
	kill "$server_pid"
	wait "$server_pid"
}

test_nothing_outside_the_site_is_served() {
	serve_site
	echo secret >secret.txt
	mkdir flamedex-site-private && cp secret.txt flamedex-site-private
	ln -s ../secret.txt flamedex-site/link.txt
	ln -s ../flamedex-site-private flamedex-site/sibling
	for path in ../secret.txt %2e%2e/secret.txt rev/..%2f..%2fsecret.txt link.txt sibling/secret.txt \
		.gitignore index.html%00 "$PWD/secret.txt" absent; do
		expect_equal "$path $(status_of "$path")" "$path 404"
	done
	expect_equal "$(status_of '' -H 'Host: elsewhere.example')" 403
}

test_it_listens_on_loopback_only() {
	serve_site
	port=${server_url##*:}
	expect_equal "$(awk -v port="$(printf ':%04X' "${port%/}")" '$4 == "0A" && $2 ~ port "$" { print $2 }' /proc/net/tcp | cut -d: -f1)" 0100007F
}

run_tests

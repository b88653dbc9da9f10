# shellcheck shell=bash
# Lets `make check` run a browser test, or skip it where the tools are absent.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

# run_browser_tests FILE.js: FILE.js is in tests/browser. $CHROMIUM may name the browser.
run_browser_tests() {
	command -v node >/dev/null || skip_all "node is not installed"
	[ -d "$FLAMEDEX_SOURCE/node_modules/playwright-core" ] || skip_all "run 'npm ci' first"
	CHROMIUM=$(command -v "${CHROMIUM:-chromium}" || command -v chromium-browser) ||
		skip_all "chromium is not installed"
	export CHROMIUM
	exec node --test-reporter=tap "$FLAMEDEX_SOURCE/tests/browser/$1"
}

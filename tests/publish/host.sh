#!/usr/bin/env bash
# publish and pull over ssh and rsync, against a real sshd on loopback.
. "$(dirname "$0")/lib.sh"

# over COMMAND TARGET DIRECTORY [FLAG...]
over() {
	flamedex "$1" "$2" "127.0.0.1:$PWD/$3" --ssh-command "$ssh_command" "${@:4}"
}

keeps_everything_in_an_awkward_directory() {
	local www="new/it's \"a\" \$(touch x) [d]*r\\;"
	import_profile 3 --rev 1.0 --variant fips --label stable --site a
	import_number 4 --rev 1.0 --site b
	import_number 5 --rev 1.1 --site b
	over publish "$1" "$www" --site a
	echo theirs >"$www/other.txt"
	over publish "$1" "$www" --site b
	expect_lines "$www/other.txt" theirs
	rm "$www/other.txt"
	expect_rebuilt "$www"
	over pull "$1" "$www" --site pulled
	diff -r -x .gitignore "$www" pulled
	expect_equal "$(flamedex log --site pulled --format json | jq -c '[.[].runs[].variant] | sort')" \
		'["default","default","fips"]'
}

test_ssh_keeps_what_others_put_there_and_needs_only_the_listed_programs() {
	start_sshd
	keeps_everything_in_an_awkward_directory ssh
}

test_rsync_keeps_what_others_put_there() {
	start_sshd rsync
	keeps_everything_in_an_awkward_directory rsync
}

test_a_dry_run_lists_data_before_pages_and_writes_nothing() {
	start_sshd
	import_profile 3 --rev 1
	over publish scp www --dry-run >changes
	[ ! -e www ]
	expect_equal "$(cut -f2 changes | cut -d/ -f1-2 | grep -E '^(data|rev|index)' | uniq | grep -v events | xargs)" \
		'data/FORMAT data/profiles data/runs rev/1 index.html'
	over publish scp www
	expect_equal "$(cut -f2 changes | sort)" "$(find www -type f -printf '%P\n' | sort)"
}

test_pages_that_are_no_longer_needed_go() {
	start_sshd
	import_number 3 --rev 1
	import_number 3 --rev closed --pr 1
	over publish ssh www
	flamedex -q prune --closed 1
	over publish ssh www --budget 1kB
	[ ! -e www/rev/closed ]
	expect_rebuilt www
}

test_sixteen_racing_publishers_all_land() {
	start_sshd
	race 16 ssh "127.0.0.1:$PWD/www" --ssh-command "$ssh_command"
	expect_equal "$(revisions www)" "$(seq -f r%02g 16 | xargs)"
	expect_rebuilt www
}

test_a_dropped_connection_keeps_the_site_and_the_next_attempt_completes() {
	start_sshd rsync
	import_number 3 --rev 1 --site a
	over publish ssh www --site a
	import_profile 4 --rev 2
	# Carries the connection, and ends it after 16 KB from the client: inside the upload.
	cat >relay.py <<-'END'
		import os, select, socket, sys
		server, left = socket.create_connection(("127.0.0.1", int(sys.argv[1]))), 16000
		while left > 0:
		    if server in select.select([0, server], [], [])[0]:
		        sys.stdout.buffer.write(data := server.recv(4096))
		        sys.stdout.flush()
		    else:
		        left -= server.send(data := os.read(0, 4096))
		    if not data:
		        break
	END
	for target in ssh rsync; do
		ssh_command="$ssh_command -o 'ProxyCommand=python3 relay.py %p'" expect_exit 3 over publish $target www
		expect_contains stderr 'cannot update the site'
		flamedex check --site www
		expect_equal "$(revisions www)" 1
	done
	over publish ssh www
	expect_equal "$(revisions www)" '1 2'
	expect_rebuilt www
}

test_a_lock_is_honoured_until_it_expires() {
	start_sshd
	import_number 3 --rev 1
	expiry=$(($(date +%s) + 1))
	mkdir -p "www/.flamedex-lock/$expiry-dead/data"
	over publish ssh www
	[ "$(date +%s)" -gt $expiry ]
	expect_rebuilt www
}

test_a_publisher_whose_lock_was_broken_starts_again() {
	start_sshd
	import_number 3 --rev ours
	import_number 4 --rev rival --site rival
	# Before our second connection, our lock expires, and a rival publishes.
	cat >slow-ssh <<-END
		#!/bin/sh
		if [ -e connected ] && mkdir raced 2>/dev/null; then
			(cd www/.flamedex-lock && for lock in *; do mv "\$lock" "1-\${lock#*-}"; done)
			flamedex -q publish ssh "127.0.0.1:$PWD/www" --site rival --ssh-command ./slow-ssh </dev/null
		fi
		touch connected
		exec $ssh_command "\$@"
	END
	chmod +x slow-ssh
	ssh_command=./slow-ssh expect_exit 0 over publish ssh www
	expect_contains stderr 'the lock expired'
	expect_equal "$(revisions www)" 'ours rival'
	expect_rebuilt www
}

test_an_interrupt_releases_the_lock() {
	start_sshd
	import_number 3 --rev 1
	# The first connection leaves the lock taken, and the signal comes just after it.
	cat >fatal-ssh <<-END
		#!/bin/sh
		$ssh_command "\$@" || exit
		if mkdir signalled 2>/dev/null && [ -d www/.flamedex-lock ]; then kill -TERM \$PPID; fi
	END
	chmod +x fatal-ssh
	ssh_command=./fatal-ssh expect_exit 143 over publish ssh www
	expect_equal "$(ls -A www)" ''
}

test_an_unknown_host_key_is_refused() {
	start_sshd rsync
	import_number 3 --rev 1
	: >keys/known_hosts
	for target in ssh rsync; do
		expect_exit 3 over publish $target www
		expect_contains stderr 'Host key verification failed'
	done
	[ ! -e www ] && [ ! -s keys/known_hosts ]
}

test_a_link_or_another_website_on_the_host_is_refused_and_left_unlocked() {
	start_sshd rsync
	import_number 3 --rev 1
	mkdir www linked elsewhere
	echo home >www/index.html
	ln -s ../elsewhere linked/rev
	expect_exit 2 over publish ssh www
	expect_contains stderr "127.0.0.1:$PWD/www is no flamedex site"
	for target in ssh rsync; do
		expect_exit 3 over publish $target linked
		expect_contains stderr "'rev' is a link"
	done
	expect_equal "$(find www linked elsewhere -mindepth 1 | paste -sd ' ')" 'www/index.html linked/rev'
}

test_a_bad_place_or_an_empty_site_never_reaches_ssh() {
	printf '#!/bin/sh\ntouch ran\n' >no-ssh && chmod +x no-ssh
	expect_exit 3 flamedex publish ssh 127.0.0.1:www --ssh-command ./no-ssh
	import_number 3 --rev 1
	for place in -V:www user@-V:www www 127.0.0.1: 127.0.0.1::module; do
		expect_exit 2 flamedex publish ssh --ssh-command ./no-ssh -- $place
		expect_contains stderr 'expected [USER@]HOST:DIR'
	done
	[ ! -e ran ]
}

# OpenSSH 9.2 and 10.0 say these when the server already has too many callers.
test_a_host_that_turns_us_away_is_called_again() {
	local said
	start_sshd du
	import_number 1 --rev 1
	printf '%s\n' '#!/bin/sh' 'if cat refusal >&2 2>/dev/null; then rm refusal; exit 255; fi' "exec $ssh_command \"\$@\"" >busy-ssh
	chmod +x busy-ssh
	for said in 'kex_exchange_identification: read: Connection reset by peer' 'Connection closed by 127.0.0.1 port 22'; do
		echo "$said" >refusal
		rm -rf www
		expect_exit 0 flamedex publish ssh "127.0.0.1:$PWD/www" --ssh-command "$PWD/busy-ssh"
		expect_contains stderr 'turned us away; trying again'
		expect_equal "$(revisions www)" 1
	done
}

run_tests

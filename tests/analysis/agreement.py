"""Usage: agreement.py SEED

Makes a random history in the current directory, with gaps, branches, failures and rewrites, and
checks that everything flamedex says of it agrees with everything else, and with git.
"""

import html
import json
import random
import subprocess
import sys
from pathlib import Path

STEPS = 24
SITE = Path("flamedex-site")
# Pages that are nothing but their variables.
THEME = {
    "revision.html": "{{#changes}}{{#metrics}}{{title}}|{{metric}}|{{verdict}}\n{{/metrics}}"
    "{{#lead}}{{title}}|lead|{{metric}}|{{base.id}}|{{cause.name}}|{{gap}}\n{{/lead}}{{/changes}}"
    "{{#later_steps}}{{title}}|{{metric}}|{{verdict}}\n{{/later_steps}}",
    "benchmark.html": "{{#steps}}{{title}}|{{metric}}|{{verdict}}|{{base.id}}|{{head.id}}\n"
    "{{#also}}{{title}}|{{metric}}|{{verdict}}\n{{/also}}{{/steps}}",
}


def run(*words, check=True):
    return subprocess.run(words, check=check, capture_output=True, text=True).stdout.strip()


def ask(*words):
    return json.loads(run("flamedex", *words, "--format", "json"))


def measure(chance, costs):
    if chance.random() < 0.12:
        run("flamedex", "record", "--collector", "none", "--name", "count", "--", "false", check=False)
        return
    Path("count.out").write_text(
        "# callgrind format\nevents: Ir\n" + "".join(f"fn={name}\n1 {costs[name]}\n" for name in "ab"))
    run("flamedex", "import", "--name", "count", "count.out")
    if chance.random() < 0.85:
        Path("time.txt").write_text(f"BenchmarkTime 9 {costs['a'] * chance.gauss(1, 0.01):.0f} ns/op\n")
        run("flamedex", "import", "time.txt")


def make_history(chance):
    run("git", "init", "-q", "-b", "main")
    costs = {"a": 50000, "b": 50000}
    for step in range(STEPS):
        kind = chance.choice(["commit"] * 7 + ["amend", "reset", "branch"]) if 2 < step < STEPS - 1 else "commit"
        if kind == "reset":
            run("git", "reset", "-q", "--hard", "HEAD~1")
        if kind == "branch":
            run("git", "checkout", "-qb", f"topic{step}")
        if chance.random() < 0.25:
            name = chance.choice("ab")
            costs[name] = int(costs[name] * chance.choice([0.6, 1.5, 2]))
        run("git", "commit", "-q", "--allow-empty", "-m", f"step {step}", *["--amend"] * (kind == "amend"))
        if step in (0, STEPS - 1) or chance.random() < 0.8:
            measure(chance, costs)
        if step == 0:
            run("flamedex", "site", "--theme", "theme")
        run("git", "checkout", "-q", "main")


def page_lines(path):
    return [html.unescape(line).split("|") for line in path.read_text().splitlines()]


def check_row(revision, row, page, reports):
    """One row of `show` against git, `compare`, the comment and the page."""
    base, cause = row["base"], (row["cause"] or {}).get("function")
    if row["failed"]:
        return
    assert [row["title"], row["metric"], row["verdict"]] in page, (revision, row, page)
    if row["verdict"] == "incomparable":
        return
    between = run("git", "rev-list", "--first-parent", revision).split()
    assert base in between[1:], f"{revision} is judged against {base}, which is no ancestor"
    assert row["unmeasured"] == between.index(base) - 1, (revision, row)
    assert bool(row["gap"]) == (row["unmeasured"] > 0), (revision, row)
    assert [row["title"], "lead", row["metric"], base, cause or "", row["gap"] or ""] in page, (row, page)
    if base not in reports:
        reports[base] = ask("compare", base, revision)
    assert row in reports[base]["rows"], (revision, row, reports[base])
    if row["verdict"] in ("regressed", "improved"):
        text = run("flamedex", "compare", base, revision, "--format", "md")
        line = next(line for line in text.splitlines() if row["title"] in line and line.startswith("|"))
        assert row["verdict"] in line.lower() and (not cause or f"`{cause}`" in line), (row, line)


def check_revisions(log):
    rows = []
    for entry in log:
        page, reports = page_lines(SITE / "rev" / entry["rev"][:12] / "index.html"), {}
        shown = ask("show", entry["rev"])
        assert shown["changes"] == entry["changes"], (shown, entry)
        for step in entry["changes"]:
            assert step["verdict"] == "inconclusive" or [step["title"], step["metric"], step["verdict"]] in page, step
        for row in shown["comparison"]["rows"]:
            check_row(entry["rev"], row, page, reports)
            rows.append(row)
    assert any(row["cause"] for row in rows) and any(row["gap"] for row in rows), "a dull history"


def check_steps(log):
    steps = [step for entry in log for step in entry["changes"]]
    listed = sorted([step[key] for key in ("title", "metric", "verdict", "from", "to")] for step in steps)
    shown = sorted(line for page in SITE.glob("bench/*/index.html") for line in page_lines(page))
    assert listed and listed == shown, (listed, shown)
    return {step[end] for step in steps for end in ("from", "to")}


def profiled(log):
    return {entry["rev"] for entry in log if any(one["profiles"] for one in entry["runs"])}


def main():
    Path("theme").mkdir()
    for name, text in THEME.items():
        Path("theme", name).write_text(text)
    Path("flamedex.ini").write_text("[project]\nimages = 0\n")
    make_history(random.Random(int(sys.argv[1])))
    log = ask("log", "--all")
    assert [entry["rev"] for entry in ask("log")] == [
        commit for commit in run("git", "rev-list", "--first-parent", "main").split()
        if commit in {entry["rev"] for entry in log}]
    check_revisions(log)
    landmarks = check_steps(log) & profiled(log)
    run("flamedex", "prune", "--budget", "1kB")
    left = profiled(ask("log", "--all"))
    assert landmarks <= left < profiled(log), (landmarks, left)


if __name__ == "__main__":
    main()

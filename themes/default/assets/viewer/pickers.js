/* The menus that choose what to look at, and what to compare it with. */
/* exported showPickers, fillMenu, revisionLabel, pick */
"use strict";

/** No slug holds a blank. */
const MORE_REVISIONS = "more revisions";
const LONGEST_IN_MENU = 40;

/** @param {Revision} revision */
function revisionLabel({ name, labels = [], pr, subject }) {
	return [name, ...labels.map((label) => `[${label}]`), pr ? `#${pr}` : "", subject]
		.filter(Boolean)
		.join(" ");
}

/** @param {string} id @param {[value: string, label: string][]} choices @param {string} chosen */
function fillMenu(id, choices, chosen) {
	const menu = /** @type {HTMLSelectElement} */ (byId(id));
	remember(id, [JSON.stringify(choices)], () =>
		menu.replaceChildren(...choices.map(([value, label]) => new Option(label, value))),
	);
	menu.value = chosen;
	return menu;
}

/** @param {Catalog} catalog @param {string} series @returns {[string, string][]} */
function revisionChoices(catalog, series) {
	/** @type {[string, string][]} */
	const choices = catalog.revisions
		.filter((revision) => profileIn(revision, series, ""))
		.map((revision) => [revision.slug, revisionLabel(revision)]);
	if (catalog.unloadedMonths().length > 0) choices.push([MORE_REVISIONS, "Load more revisions…"]);
	return choices;
}

/** @param {Catalog} catalog @returns {[string, string][]} */
function seriesChoices({ series, revisions }) {
	const profiled = new Set(
		revisions.flatMap(({ runs }) =>
			runs.filter((run) => run.profiles.length > 0).map((run) => run.series),
		),
	);
	const listed = series.filter(({ key }) => profiled.has(key));
	const titles = listedNames(listed.map(({ title }) => title), LONGEST_IN_MENU);
	return listed.map(({ key }, i) => [key, titles[i]]);
}

/** @param {State} state @param {Catalog} catalog */
function showPickers(state, catalog) {
	const revision = catalog.revision(state.rev);
	const series = remember("series", [catalog.revisions], () => seriesChoices(catalog));
	const baseSeries = state.baseseries || state.series;
	const names = profilesIn(revision, state.series).map(({ name }) => name);

	byId("pickers").hidden = series.length === 0;
	fillMenu("pick-series", series, state.series);
	fillMenu(
		"pick-profile",
		names.map((name) => [name, name]),
		state.profile,
	).hidden = names.length < 2;
	fillMenu("pick-rev", revisionChoices(catalog, state.series), state.rev);
	const bases = revisionChoices(catalog, baseSeries);
	// A base that was only measured beside its descendant is not in the catalog.
	if (state.base && !bases.some(([slug]) => slug === state.base))
		bases.unshift([state.base, `${state.base} (paired)`]);
	fillMenu(
		"pick-base",
		[["", state.base ? "No comparison" : "Compare with…"], ...bases],
		state.base,
	);
	fillMenu("pick-baseseries", series, baseSeries).hidden = !state.baseid || series.length < 2;
	byId("older").toggleAttribute("disabled", !catalog.neighbour(state, -1));
	byId("newer").toggleAttribute("disabled", !catalog.neighbour(state, 1));

	byId("revision-page").hidden = !revision;
	if (!revision) return;
	byId("revision-page").setAttribute(
		"href",
		`${document.body.dataset.root}rev/${revision.slug}/index.html`,
	);
	const title = catalog.seriesTitle(state.series);
	document.title = [title, revisionLabel(revision)].filter(Boolean).join(" · ");
}

/**
 * The change of state that a choice in a menu asks for.
 * @param {State} state @param {Catalog} catalog @param {string} key @param {string} value
 * @returns {Promise<Partial<State>>}
 */
async function pick(state, catalog, key, value) {
	if (value === MORE_REVISIONS) {
		await catalog.loadSome(catalog.unloadedMonths());
		return {};
	}
	/** @type {State} */
	const { rev, series, profile, base, baseseries } = { ...state, [key]: value };
	const found = catalog.locate({ rev, series, profile }) ?? catalog.locate({ series, profile });
	if (key === "rev" && found?.profile === state.profile) return found;

	const followsSeries =
		key === "series" && (!state.baseseries || state.baseseries === state.series);
	const other = {
		series: followsSeries ? series : baseseries || series,
		profile: found?.profile,
	};
	const usual = catalog.usualBase({ ...state, ...found });
	const isUsual = base && base === usual.base && other.series === usual.baseseries;
	const baseFound = isUsual ? usual : catalog.locateBase(base ? { rev: base, ...other } : undefined);
	return {
		...found,
		...(key === "baseseries" && !baseFound.baseid ? catalog.locateBase(other) : baseFound),
		...(key === "series" && { zoom: [], at: [], span: "", weight: "" }),
	};
}

/* Searches every revision from the overview. The catalog is loaded a month at a time, as needed. */
/* global loadCatalogFile */
"use strict";

/**
 * @typedef {object} ListedRevision
 * @property {string} id
 * @property {string} name
 * @property {string} slug
 * @property {string | null} subject
 * @property {number} time
 * @property {number | null} pr
 * @property {string[]} labels
 */

{
	const MOST_RESULTS = 50;
	const root = document.body.dataset.root ?? "";
	const box = document.querySelector("#revision-search");
	/** @type {Map<string, Promise<ListedRevision[] | undefined>>} */
	const months = new Map();
	let newestSearch = 0;

	/** @param {string} selector @param {ParentNode} [within] */
	const find = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

	/** Resolves to undefined if the file is missing or damaged. @param {string} month */
	const loadMonth = (month) => {
		const revisions = months.get(month) ?? loadCatalogFile(month).then((file) => file.revisions, () => undefined);
		months.set(month, revisions);
		return revisions;
	};

	/** @param {ListedRevision} revision */
	const tagsOf = ({ labels, pr }) => [...labels, ...(pr ? [`PR #${pr}`] : [])].join(", ");

	/** @param {ListedRevision} revision @param {string[]} words */
	const matches = (revision, words) => {
		const text = `${revision.name === revision.id ? revision.id : ""} ${revision.subject ?? ""} ${tagsOf(revision)}`;
		return words.every((word) => text.toLowerCase().includes(word) || revision.id.startsWith(word));
	};

	/** @param {ListedRevision} revision */
	const makeRow = (revision) => {
		const row = document.importNode(/** @type {HTMLTemplateElement} */ (find("#search-result")).content, true);
		find("a", row).textContent = revision.subject || revision.name;
		find("a", row).setAttribute("href", `${root}rev/${revision.slug}/index.html`);
		find("code", row).textContent = revision.name;
		find("time", row).textContent = new Date(revision.time).toISOString().slice(0, 10);
		find("span", row).textContent = tagsOf(revision);
		return row;
	};

	/** @param {string[]} words */
	const gather = async (words) => {
		/** @type {ListedRevision[]} */
		const found = [];
		const missing = [];
		for (const link of words.length ? document.querySelectorAll("#months [data-month]") : []) {
			const month = link.getAttribute("data-month") ?? "";
			const revisions = await loadMonth(month);
			if (!revisions) missing.push(month);
			for (const revision of revisions ?? []) if (matches(revision, words)) found.push(revision);
			if (found.length > MOST_RESULTS) break;
		}
		return { found, missing };
	};

	/** @param {number} count @param {string[]} missing */
	const summarize = (count, missing) => {
		const gaps = missing.length ? ` Could not search ${missing.join(", ")}: the catalog is missing or damaged.` : "";
		if (count > MOST_RESULTS) return `The newest ${MOST_RESULTS} matches.${gaps}`;
		return `${count || "No"} match${count === 1 ? "" : "es"}.${gaps}`;
	};

	/** @param {string} query */
	const search = async (query) => {
		const words = query.toLowerCase().split(/\s+/).filter(Boolean);
		const turn = ++newestSearch;
		const { found, missing } = await gather(words);
		if (turn !== newestSearch) return;
		find("#search-results").replaceChildren(...found.slice(0, MOST_RESULTS).map(makeRow));
		find("#search-results").hidden = found.length === 0;
		find("#recent-revisions").hidden = words.length > 0;
		find("#search-status").textContent = words.length ? summarize(found.length, missing) : "";
	};

	if (box instanceof HTMLInputElement) {
		box.hidden = false;
		box.addEventListener("input", () => search(box.value));
	}
}

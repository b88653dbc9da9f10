/* Makes the elements and the figures of pages that a script draws. */
/* exported Show */
"use strict";

/** @typedef {Node | string | false | null | undefined} Content */
/** @typedef {Record<string, string | number | false | null | undefined>} Attributes */

const Show = {
	root: document.body.dataset.root ?? "",

	/** @template {Element} T @param {T} element @param {Attributes} attributes @param {Content[]} contents */
	fill(element, attributes, contents) {
		for (const [name, value] of Object.entries(attributes)) {
			if (value || value === 0) element.setAttribute(name, String(value));
		}
		for (const content of contents) if (content) element.append(content);
		return element;
	},

	/** @param {string} tag @param {Attributes} [attributes] @param {Content[]} contents @returns {HTMLElement} */
	html: (tag, attributes = {}, ...contents) => Show.fill(document.createElement(tag), attributes, contents),

	/** @param {string} tag @param {Attributes} [attributes] @param {Content[]} contents @returns {SVGElement} */
	svg: (tag, attributes = {}, ...contents) =>
		Show.fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, contents),

	/** @param {string} path From the site's top. @param {Content[]} contents @returns {HTMLElement} */
	link: (path, ...contents) => Show.html("a", { href: Show.root + path }, ...contents),

	/** @param {string} verdict @param {string} text @returns {HTMLElement} */
	chip: (verdict, text) => Show.html("span", { class: `verdict ${verdict}`, title: verdict }, text),

	/** A name that may wrap between its words. @param {string} name @returns {Content[]} */
	wrappable: (name) =>
		name.split(/(?<=[._/:,<(])(?=[A-Za-z])|(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, Show.html("wbr")]),

	/** @param {number} time @returns {string} */
	date: (time) => new Date(time).toISOString().slice(0, 10),

	/** @param {number} value @param {number} places @returns {string} */
	fixed: (value, places) => value.toFixed(places).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")),

	/** The places after the point that give three significant digits. @param {number} value */
	places(value) {
		let places = 0;
		for (let size = Math.abs(value); size > 0 && size < 99.95 && places < 12; size *= 10) places++;
		return places;
	},

	/** As unit_format() gives it. @param {number} value @param {string} unit As it is stored. @returns {string} */
	amount(value, unit) {
		const [, top, rest] = /^([^/]*)(.*)$/s.exec(unit) ?? [];
		/** @type {[string, number][]} */
		const steps =
			top === "ns"
				? ["ps", "ns", "µs", "ms", "s"].map((name, index) => [name, 1000 ** (index - 1)])
				: ["B", "KiB", "MiB", "GiB", "TiB"].map((name, index) => [name, 1024 ** index]);

		if (top === "ns" || top === "bytes") {
			const [name, size] = steps.filter((step) => (Math.abs(value) || 1) >= step[1] * 0.9995).at(-1) ?? steps[0];
			const places = size === 1 && Number.isInteger(value) ? 0 : Show.places(value / size);
			return `${Show.fixed(value / size, places)} ${name}${rest}`;
		}
		const digits = Show.fixed(value, Math.max(Show.places(value), Math.abs(value) < 1000 ? 2 : 0));
		const number = digits.includes(".") ? digits.replace(/\.?0*$/, "") : digits;
		if (unit === "" || unit === "count") return number;
		return top === "1" ? number + rest : `${number} ${unit}`;
	},

	/** As unit_format_change() gives it. @param {number} change @returns {string} */
	change(change) {
		const percent = 100 * Math.abs(change);
		const sign = change < 0 ? "−" : "+";
		if (percent === Infinity) return `${sign}∞`;
		if (change >= 9.995) return `×${Show.fixed(1 + change, Show.places(1 + change))}`;
		return `${percent < 0.05 ? "" : sign}${percent.toFixed(percent < 99.95 ? 1 : 0)}%`;
	},
};

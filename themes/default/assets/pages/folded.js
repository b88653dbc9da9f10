/* For the page of an old revision, which keeps no downloads: saves a profile as folded stacks. */
/* global loadProfile, foldedName, offerDownload */
"use strict";

/** @param {number} weight In 10^-scale of the unit. @param {number} scale */
function spellScaled(weight, scale) {
	const digits = String(BigInt(weight)).padStart(scale + 1, "0");
	const point = digits.length - scale;
	return `${digits.slice(0, point)}.${digits.slice(point)}`.replace(/\.?0*$/, "");
}

/** As fold/writers/folded.c writes the main column. @param {Profile} profile @returns {string[]} */
function foldProfile({ strings, frames, nodes, columns, default: chosen }) {
	const { weights, scale } = columns[chosen];
	const labels = frames.name.map((name, frame) => {
		const mark = frames.mark[frame] ? `_[${String.fromCharCode(frames.mark[frame])}]` : "";
		return foldedName(strings[name]) + mark;
	});
	const stacks = [""];
	/** @type {Map<string, number>} Frames that differ only in their place share a line. */
	const sums = new Map();
	nodes.frame.forEach((frame, index) => {
		const parent = index + 1 - nodes.back[index];
		const stack = parent ? `${stacks[parent]};${labels[frame]}` : labels[frame];
		stacks.push(stack);
		if (weights[index]) sums.set(stack, (sums.get(stack) ?? 0) + weights[index]);
	});
	return [...sums.keys()].sort().map((stack) => `${stack} ${spellScaled(sums.get(stack) ?? 0, scale)}\n`);
}

/** @param {HTMLElement} button */
async function saveStoredFolded(button) {
	const { fold = "", name = "" } = button.dataset;
	try {
		const lines = foldProfile(await loadProfile(fold));
		offerDownload(`${name.replace(/[^\p{L}\p{N}.]+/gu, "-")}.folded`, new Blob(lines));
	} catch (error) {
		const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
		notice.textContent = /** @type {Error} */ (error).message;
		button.closest(".heading")?.after(notice);
	}
}

addEventListener("click", ({ target }) => {
	if (target instanceof HTMLElement && target.dataset.fold) saveStoredFolded(target);
});

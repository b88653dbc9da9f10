/* Downloads what the viewer shows. A site keeps such files for only some of its revisions. */
/* exported saveFolded, savePicture, foldedLines */
"use strict";

const PICTURE_SCALE = 2;
const PICTURE_MARGIN = 10;
/** For each pane. Browsers refuse a canvas much taller than two of these. */
const MOST_PICTURE_ROWS = 140;

/** Fifteen digits leave out what adding fractions has put in. @param {number} weight */
function spellWeight(weight) {
	return Number.isInteger(weight) ? BigInt(weight) : Number(weight.toPrecision(15));
}

/** A line for each stack, with two counts in a diff. @param {Stacks} stacks */
function* foldedLines(stacks) {
	const pending = [{ call: topDown(stacks, { byWeight: false, widths: "" }), stack: "" }];
	for (let next; (next = pending.pop()); ) {
		const { call, stack } = next;
		const { before, after } = selfCostOf(call);
		const counts = stacks.isDiff ? [before, after] : [after];
		if (before + after > 0) yield `${stack} ${counts.map(spellWeight).join(" ")}\n`;

		for (const child of childrenOf(call).reverse()) {
			const word = foldedName(stacks.routines[child.routine].name);
			pending.push({ call: child, stack: stack ? `${stack};${word}` : word });
		}
		// The tree is ours alone, and would be large if it were kept whole.
		call.children = undefined;
	}
}

/** @param {Model} model @param {string} extension @param {Blob} contents */
function download({ state, stacks, column }, extension, contents) {
	const words = ["flamegraph", state.base, state.rev, stacks.isDiff ? "diff" : column.name];
	offerDownload(`${words.filter(Boolean).join("-")}.${extension}`, contents);
}

/** @param {Model} model */
function saveFolded(model) {
	download(model, "folded", new Blob([...foldedLines(model.stacks)]));
}

/** The panes one above the other, with the rows that scrolling hides. @param {Viewer} viewer */
function savePicture({ model, graphs }) {
	if (!model) return;
	const panes = ["callers", ""].filter((pane) => model.scenes[pane]).map((pane) => graphs[pane]);
	const heights = panes.map(
		({ rows, rowHeight }) => Math.min(rows.length, MOST_PICTURE_ROWS) * rowHeight,
	);
	const width = graphs[""].scroller.clientWidth + 2 * PICTURE_MARGIN;
	const height = heights.reduce((sum, own) => sum + own + PICTURE_MARGIN, PICTURE_MARGIN);
	const canvas = document.createElement("canvas");
	const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
	sizeCanvas(canvas, width, height, PICTURE_SCALE);

	let top = PICTURE_MARGIN;
	for (const [i, graph] of panes.entries()) {
		const painter = new Painter(canvas, PICTURE_SCALE, graph);
		// A zoom deep in the tree must not leave only its callers in the picture.
		const deepest = Math.min(graph.rows.length, painter.scene.zoomed.depth + MOST_PICTURE_ROWS);
		context.translate(PICTURE_MARGIN, 0);
		painter.paint(top, heights[i], deepest * graph.rowHeight - heights[i]);
		top += heights[i] + PICTURE_MARGIN;
	}
	context.resetTransform();
	context.globalCompositeOperation = "destination-over";
	context.fillStyle = readPalette().color("card");
	context.fillRect(0, 0, canvas.width, canvas.height);
	canvas.toBlob((png) => png && download(model, "png", png));
}

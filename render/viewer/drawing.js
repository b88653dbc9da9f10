/* Reads the frames out of the SVG, and moves their shapes. Sizes follow render/figure.h. */
/* global linkFrames, isWithin */
/* exported FlameDrawing */
"use strict";

class FlameDrawing {
	static margin = 10;
	static labelInset = 3;
	static roundWidth = 5;

	/** @param {SVGSVGElement} svg */
	constructor(svg) {
		const layer = /** @type {SVGGElement} */ (svg.getElementById("frames"));
		this.svg = svg;
		this.rowStep = Number(svg.dataset.rowStep);
		for (const list of layer.querySelectorAll(".tower")) this.takeApart(list);
		this.groups = [...layer.children];
		this.rects = this.groups.map((group) => group.children[1]);
		this.tops = this.rects.map((rect) => Number(rect.getAttribute("y")));
		this.frames = linkFrames(this.groups.map((group, index) => this.readRow(group, index)));
		this.frameOfGroup = new Map(this.groups.map((group, index) => [group, this.frames[index]]));
		this.cursor = this.add(svg, "rect", { id: "cursor", rx: 2 });

		const { fontSize, fontFamily } = getComputedStyle(layer);
		const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
		this.ruler = /** @type {CanvasRenderingContext2D} */ (
			/** @type {HTMLCanvasElement} */ (canvas).getContext("2d")
		);
		this.ruler.font = `${fontSize} ${fontFamily}`;
		/** @type {string[]} */
		this.firstLabels = [];
		/** @type {Map<string, number>} */
		this.widths = new Map();
	}

	/** @param {Element} group */
	readTitle(group) {
		const title = group.children[0].textContent ?? "";
		const [, name, figures] = /^(.*) \((\d.*)\)$/s.exec(title) ?? ["", title, ""];
		return { name, figures };
	}

	/** Gives each frame of a tower (render/towers.h) a group of its own. @param {Element} list */
	takeApart(list) {
		const group = /** @type {Element} */ (list.parentElement);
		const rect = group.children[1];
		const lines = (list.textContent ?? "").split("\n");
		const rise = lines.length * this.rowStep;
		const y = Number(rect.getAttribute("y")) - Math.min(rise, 0);
		const { figures } = this.readTitle(group);

		list.remove();
		this.set(rect, { y, height: Number(rect.getAttribute("height")) - Math.abs(rise) });
		const callees = lines.map((line, index) => {
			const callee = /** @type {Element} */ (group.cloneNode(true));
			const blank = line.indexOf(" ");
			callee.removeAttribute("gap");
			callee.children[0].textContent = `${line.slice(blank + 1)} (${figures})`;
			this.set(callee.children[1], {
				y: y + (index + 1) * this.rowStep,
				fill: line.slice(0, blank),
			});
			return callee;
		});
		group.after(...callees);
	}

	/** @param {Element} group @param {number} index */
	readRow(group, index) {
		const { name, figures } = this.readTitle(group);
		const weight = parseFloat(group.getAttribute("w") ?? figures.replaceAll(",", ""));
		return {
			name,
			figures,
			depth: index && (this.tops[index] - this.tops[0]) / this.rowStep,
			weight,
			span: Number(group.getAttribute("span") ?? weight),
			gap: Number(group.getAttribute("gap")),
		};
	}

	/** @param {Element} element @param {Record<string, string | number>} attributes */
	set(element, attributes) {
		for (const name in attributes) element.setAttribute(name, String(attributes[name]));
		return element;
	}

	/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
	add(parent, tag, attributes) {
		const element = document.createElementNS(this.svg.namespaceURI, tag);
		return parent.appendChild(this.set(element, attributes));
	}

	/** @param {EventTarget | null} target */
	frameAt(target) {
		const group = target instanceof Element ? target.closest("g") : null;
		return group ? this.frameOfGroup.get(group) : undefined;
	}

	/** @param {string} character */
	widthOf(character) {
		const width = this.widths.get(character) ?? this.ruler.measureText(character).width;
		this.widths.set(character, width);
		return width;
	}

	/** @param {string} name @param {number} room */
	fitLabel(name, room) {
		const ellipsis = this.widthOf("…");
		let used = 0;
		let kept = "";
		for (const character of name.replace(/\s/g, " ")) {
			used += /\p{M}/u.test(character) ? 0 : this.widthOf(character);
			if (used > room) return room >= 3 * ellipsis ? `${kept}…` : "";
			if (used + ellipsis <= room) kept += character;
		}
		return name.replace(/\s/g, " ");
	}

	/** @param {Element} rect */
	isDark(rect) {
		const color = parseInt(rect.getAttribute("fill")?.slice(1) ?? "", 16);
		return 299 * (color >> 16) + 587 * ((color >> 8) & 255) + 114 * (color & 255) < 110000;
	}

	/** @param {FlameFrame} frame @param {number} x @param {number} width */
	place({ index, name }, x, width) {
		const { labelInset, roundWidth } = FlameDrawing;
		const { labelDrop } = this.svg.dataset;
		const group = this.groups[index];
		const rect = this.set(this.rects[index], { x, width });
		const room = width - 2 * labelInset;
		const prefix = group.getAttribute("prefix") ?? "";
		const words = room >= 2 * prefix.length * this.widthOf("0") ? prefix + name : name;
		// The label that the file came with may lack the name's packages, to keep its end.
		const first = (this.firstLabels[index] ??= group.children[2]?.textContent ?? "");
		let label = labelDrop && room > 0 ? this.fitLabel(words, room) : "";
		if (label.endsWith("…") && first && !words.startsWith(first.replace(/…$/, "")))
			label = this.fitLabel(first, room);

		if (width >= roundWidth) rect.setAttribute("rx", "2");
		else rect.removeAttribute("rx");
		group.children[2]?.remove();
		if (!label) return;
		const y = this.tops[index] + Number(labelDrop);
		const text = this.add(group, "text", { x: x + labelInset, y });
		if (this.isDark(rect)) text.setAttribute("fill", "#ffffff");
		text.textContent = label;
	}

	/** Stretches `root` over the whole width. @param {FlameFrame} root */
	zoom(root) {
		const { margin } = FlameDrawing;
		const width = this.svg.viewBox.baseVal.width - 2 * margin;
		const scale = width / root.span;
		for (const frame of this.frames) {
			const inside = isWithin(frame, root);
			const calls = !inside && isWithin(root, frame);
			const { classList } = this.groups[frame.index];
			classList.toggle("hidden", !inside && !calls);
			classList.toggle("caller", calls);
			if (inside)
				this.place(
					frame,
					margin + (frame.start - root.start) * scale,
					frame.span * scale,
				);
			else if (calls) this.place(frame, margin, width);
		}
	}

	/** @param {FlameFrame[]} matches @param {boolean} searching */
	highlight(matches, searching) {
		for (const group of this.svg.querySelectorAll(".match")) group.classList.remove("match");
		for (const { index } of matches) this.groups[index].classList.add("match");
		this.svg.classList.toggle("searching", searching);
	}

	/** @param {FlameFrame | undefined} frame */
	outline(frame) {
		for (const name of ["x", "y", "width", "height"])
			this.cursor.setAttribute(
				name,
				(frame && this.rects[frame.index].getAttribute(name)) ?? "0",
			);
	}
}

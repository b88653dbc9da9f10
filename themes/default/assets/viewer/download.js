/* Hands the reader a file that was made in the page. */
/* exported offerDownload, foldedName */
"use strict";

/** How long the browser gets to begin reading a download. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** @param {string} name @param {Blob} contents */
function offerDownload(name, contents) {
	const link = document.createElement("a");
	link.download = name;
	link.href = URL.createObjectURL(contents);
	link.click();
	setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

/** Without what would end a frame or a line of folded text. @param {string} name */
function foldedName(name) {
	return name.replaceAll(";", ":").replace(/[\n\r]/g, " ");
}

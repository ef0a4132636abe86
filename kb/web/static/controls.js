// Controls that only work with JavaScript are hidden until it runs: filters, copying, printing and QR codes.

import { anchors } from "./anchors.js";
import { all, el } from "./dom.js";
import { players } from "./players.js";
import { share } from "./share.js";

const fold = (text) => text.normalize("NFKD").toLowerCase().replaceAll("œ", "oe").replace(/[^\p{L}\p{N}|]/gu, "");

function filter(input) {
  const rows = all("[data-names]").map((row) => [row, fold(row.dataset.names || row.textContent)]);
  input.parentNode.hidden = false;
  input.addEventListener("input", () => {
    const wanted = fold(input.value);
    for (const [row, names] of rows) row.hidden = !names.includes(wanted);
    for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-names]:not([hidden])");
    for (const part of all("[data-unfold]")) part.open = Boolean(wanted);
    const shown = rows.filter(([row]) => !row.hidden).length;
    input.nextElementSibling.textContent = wanted && (shown ? `${shown} of ${rows.length}` : "Nothing here has that. Try fewer letters, or the search box.");
  });
}

async function draw(figure) {
  const { data, size } = (await import("./vendor/uqr.js")).encode(figure.dataset.qr, { ecc: "M", border: 4 });
  const canvas = el("canvas", { width: size, height: size, role: "img", ariaLabel: "QR code of the link" });
  const pen = canvas.getContext("2d");
  data.forEach((row, y) => row.forEach((isDark, x) => Object.assign(pen, { fillStyle: isDark ? "#000" : "#fff" }).fillRect(x, y, 1, 1)));
  figure.replaceChildren(canvas, figure.querySelector("figcaption"));
}

// The server draws a code if it knows the site's address and can be reached.
function code(figure) {
  const image = figure.querySelector("img");
  if (image) return image.addEventListener("error", () => draw(figure));
  const drawIfShown = () => figure.offsetParent && !figure.querySelector("canvas") && draw(figure);
  addEventListener("hashchange", drawIfShown);
  drawIfShown();
}

export function controls() {
  all("[data-filter]").forEach(filter);
  all(".share").forEach(share);
  anchors();
  players();
  all("[data-qr]").forEach(code);
  for (const button of all("[data-print]")) Object.assign(button, { hidden: false, onclick: () => print() });
  // Paper can't be unfolded.
  addEventListener("beforeprint", () => all(".entry details:not(.original), .ruling details, details.change").forEach((fold) => (fold.open = true)));
}

// Controls that only work with JavaScript are hidden until it runs: filters, copying, printing and QR codes.

import { all, el } from "./dom.js";

const fold = (text) => text.normalize("NFKD").toLowerCase().replaceAll("œ", "oe").replace(/[^\p{L}\p{N}|]/gu, "");

function filter(input) {
  const rows = all("[data-names]").map((row) => [row, fold(row.dataset.names)]);
  input.parentNode.hidden = false;
  input.addEventListener("input", () => {
    const wanted = fold(input.value);
    for (const [row, names] of rows) row.hidden = !names.includes(wanted);
    for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-names]:not([hidden])");
    const shown = rows.filter(([row]) => !row.hidden).length;
    input.nextElementSibling.textContent = wanted && (shown ? `${shown} of ${rows.length}` : "No name has that. Try fewer letters, or the search box.");
  });
}

async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Browsers offer the clipboard only over HTTPS, and a club's laptop has none.
    field.closest("details").open = true;
    field.select();
    return document.execCommand("copy");
  }
}

function copyButton(button) {
  const share = button.closest(".share");
  button.parentNode.hidden = false;
  button.addEventListener("click", async () => {
    const done = await copy(document.getElementById(button.dataset.copy));
    const isLocal = "local" in share.dataset;
    const status = share.querySelector(".copied");
    status.textContent = (done ? "Copied." : "Select the text below and copy it.") + (isLocal ? " The link works only on this computer or its network." : "");
    status.classList.toggle("caveat", isLocal);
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
  all("button[data-copy]").forEach(copyButton);
  all("[data-qr]").forEach(code);
  for (const button of all("[data-print]")) Object.assign(button, { hidden: false, onclick: () => print() });
  addEventListener("keydown", (event) => event.key === "Escape" && location.hash === "#show" && location.replace("#main"));
  // Paper can't be unfolded.
  addEventListener("beforeprint", () => all(".entry details:not(.original), .ruling details").forEach((fold) => (fold.open = true)));
}

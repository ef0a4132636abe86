// Runs inside the frame. It tells the page around it how high it is, and when Escape is pressed.

const THIS_COMPUTER = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
const page = document.documentElement;
let listener = "";

/** @param {object} message */
function tell(message) {
  if (listener) parent.postMessage(message, listener);
}

const tellHeight = () => tell({ rulings: "height", height: Math.ceil(page.getBoundingClientRect().height) });

addEventListener("message", ({ source, origin, data }) => {
  // A height shows whether a card exists, so a site that is not public tells only pages on this computer.
  const mayKnow = "public" in page.dataset || THIS_COMPUTER.test(origin);
  if (source !== parent || data?.rulings !== "listening" || !mayKnow) return;
  listener = origin === "null" ? "*" : origin;
  tellHeight();
});
addEventListener("keydown", ({ key }) => key === "Escape" && tell({ rulings: "escape" }));
new ResizeObserver(tellHeight).observe(page);

const empty = document.querySelector("main[data-left-out]");
if (empty instanceof HTMLElement) await (await import("./from-files.js")).fill(empty);

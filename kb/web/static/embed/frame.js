// Runs inside an embedded frame. It tells the parent page the frame's height, and when Escape is pressed.

const THIS_COMPUTER = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
const page = document.documentElement;
let parentOrigin = "";

/** @param {object} message */
function tellParent(message) {
  if (parentOrigin) parent.postMessage(message, parentOrigin);
}

const tellHeight = () => tellParent({ rulings: "height", height: Math.ceil(page.getBoundingClientRect().height) });

addEventListener("message", ({ source, origin, data }) => {
  // The height reveals whether a card exists, so a private site sends it only to pages on this computer.
  const mayKnow = "public" in page.dataset || THIS_COMPUTER.test(origin);
  if (source !== parent || data?.rulings !== "listening" || !mayKnow) return;
  parentOrigin = origin === "null" ? "*" : origin;
  tellHeight();
});
addEventListener("keydown", ({ key }) => key === "Escape" && tellParent({ rulings: "escape" }));
new ResizeObserver(tellHeight).observe(page);

const empty = document.querySelector("main[data-left-out]");
if (empty instanceof HTMLElement) await (await import("./from-files.js")).fill(empty);

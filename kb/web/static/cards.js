// Tapping or hovering a linked name or an abbreviation opens a small card. Without this, each is a plain link.

import { el, isCopy } from "./dom.js";

const LINKS = "a[data-card], a[data-meaning]";
const card = el("div", { className: "popover", hidden: true, tabIndex: -1, role: "dialog" });
let anchor = null;
let pinned = false;
let timer;

function close() {
  clearTimeout(timer);
  card.hidden = true;
  anchor = null;
  pinned = false;
}

async function contents(link) {
  if (link.dataset.meaning) return [el("p", {}, `${link.textContent}: ${link.dataset.meaning}`)];
  const reply = await fetch(link.href.replace(/\/?(\?|$)/, "/card$&"));
  if (!reply.ok) throw new Error(reply.statusText);
  const html = await reply.text(); // our own template, escaped by the server
  const fromCopy = (isCopy || reply.headers.has("x-saved-copy")) && (await import("./copy/page.js"));
  const main = fromCopy ? await fromCopy.forTable(fromCopy.parse(html), html) : new DOMParser().parseFromString(html, "text/html").querySelector("main");
  return main.childNodes;
}

async function open(link) {
  anchor = link;
  const nodes = await contents(link);
  if (anchor !== link) return;
  card.replaceChildren(...nodes);
  card.setAttribute("aria-label", link.textContent);
  card.hidden = false;
  const box = link.getBoundingClientRect();
  const fitsBelow = box.bottom + card.offsetHeight < innerHeight - 60 || box.top < card.offsetHeight;
  card.style.left = `${Math.max(8, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - 8))}px`;
  card.style.top = `${scrollY + (fitsBelow ? box.bottom + 4 : box.top - card.offsetHeight - 4)}px`;
}

function onClick(event) {
  const link = event.target.closest(LINKS);
  if (!link) return card.contains(event.target) || close();
  // A second tap, or one that asks for a new tab, follows the link.
  if ((link === anchor && pinned) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  clearTimeout(timer);
  pinned = true;
  open(link).then(() => card.focus({ preventScroll: true }), () => location.assign(link.href));
}

function onHover(event) {
  if (event.pointerType !== "mouse" || pinned) return;
  clearTimeout(timer);
  const link = event.target.closest(LINKS);
  if (link && link !== anchor) timer = setTimeout(() => open(link).catch(close), 250);
  else if (!link && !card.contains(event.target)) timer = setTimeout(close, 300);
}

function onKey(event) {
  if (event.key !== "Escape" || !anchor) return;
  if (pinned) anchor.focus();
  close();
}

export function cards() {
  document.body.append(card);
  document.addEventListener("click", onClick);
  document.addEventListener("pointerover", onHover);
  document.addEventListener("keydown", onKey);
}

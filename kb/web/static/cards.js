// Tapping or hovering a linked name or an abbreviation opens a small card. Without this, each is a plain link.

const LINKS = "a[data-card], a[data-meaning]";
const card = Object.assign(document.createElement("div"), { className: "popover", hidden: true, tabIndex: -1 });
let anchor = null;
let pinned = false;
let timer;

card.setAttribute("role", "dialog");
document.body.append(card);

function close() {
  clearTimeout(timer);
  card.hidden = true;
  anchor = null;
  pinned = false;
}

async function open(link) {
  anchor = link;
  if (link.dataset.meaning) {
    card.replaceChildren(Object.assign(document.createElement("p"), { textContent: `${link.textContent}: ${link.dataset.meaning}` }));
  } else {
    const reply = await fetch(link.dataset.card);
    if (!reply.ok) throw new Error(reply.statusText);
    const html = await reply.text();
    if (anchor !== link) return;
    card.innerHTML = html; // our own template, escaped by the server
  }
  card.setAttribute("aria-label", link.textContent);
  card.hidden = false;
  const box = link.getBoundingClientRect();
  const fitsBelow = box.bottom + card.offsetHeight < innerHeight || box.top < card.offsetHeight;
  card.style.left = `${Math.max(8, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - 8))}px`;
  card.style.top = `${scrollY + (fitsBelow ? box.bottom + 4 : box.top - card.offsetHeight - 4)}px`;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(LINKS);
  if (!link) return card.contains(event.target) || close();
  // A second tap, or one that asks for a new tab, follows the link.
  if ((link === anchor && pinned) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  clearTimeout(timer);
  pinned = true;
  open(link).then(() => card.focus({ preventScroll: true }), () => location.assign(link.href));
});

document.addEventListener("pointerover", (event) => {
  if (event.pointerType !== "mouse" || pinned) return;
  clearTimeout(timer);
  const link = event.target.closest(LINKS);
  if (link && link !== anchor) timer = setTimeout(() => open(link).catch(close), 250);
  else if (!link && !card.contains(event.target)) timer = setTimeout(close, 300);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !anchor) return;
  if (pinned) anchor.focus();
  close();
});

// For other sites: a pop-up for each link to a ruling, rule or subject of this site, and a link for each [[Card name]].
//
// It is one classic script, since a module can't be loaded from a host that sends no CORS header. The pop-up holds the
// site's frame, so our markup never enters the other page, and that page's styles never reach the ruling.

(() => {
  "use strict";

  const script = document.currentScript;
  if (!(script instanceof HTMLScriptElement)) return;
  const root = new URL("../..", script.src);
  const game = script.dataset.game;
  const started = Symbol.for(`rulings-kb ${root}`);
  if (started in window) return;
  Object.assign(window, { [started]: true });

  // The pages that a frame can show: r/RULING, s/SUBJECT and g/GAME/rule/NUMBER.
  const FRAMED = /^(?:[rs]|g\/[^/]+\/rule)\/[^/]+\/?$/;
  const NAME = /\[\[([^[\]\n]{1,200})\]\]/g;
  // Nothing inside these is changed: code, controls and text editors.
  const LEFT_ALONE = `code, pre, kbd, samp, script, style, noscript, textarea, select, button, svg, math, [role=textbox],
    [contenteditable]:not([contenteditable=false]), .CodeMirror, .cm-editor, .monaco-editor, .ace_editor, [data-no-rulings]`;
  const [WIDTH, FIRST_HEIGHT, MAX_HEIGHT, BAR_HEIGHT, GAP] = [440, 160, 520, 44, 8]; // pixels
  const [OPEN_DELAY, CLOSE_DELAY] = [300, 400]; // ms

  /** @param {Element} element */
  const isLeftAlone = (element) => document.designMode === "on" || element.closest(LEFT_ALONE) !== null;

  // Links

  /**
   * The address of the frame that shows what a link leads to, or null.
   * @param {HTMLAnchorElement} link
   */
  function frameFor(link) {
    const path = link.pathname.slice(root.pathname.length);
    const isOurs = link.host === root.host && link.pathname.startsWith(root.pathname);
    if (!isOurs || !FRAMED.test(path) || path.endsWith(".json") || isLeftAlone(link)) return null;
    const [address, given] = [new URL("embed/", root), new URLSearchParams(link.search)];
    address.searchParams.set("of", `/${path}`);
    for (const [name, value] of given) if (name === "edition" || name === "as_of") address.searchParams.set(name, value);
    return address;
  }

  /** @param {Event} event */
  function linkOf({ target }) {
    const link = target instanceof Element ? target.closest("a[href]") : null;
    return link instanceof HTMLAnchorElement && frameFor(link) ? link : null;
  }

  // Names

  /**
   * Normalises a name's case, accents, quotes and dashes, for comparing. Signs are kept: "+1" is not "-1".
   * @param {string} name
   */
  function fold(name) {
    const plain = name.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
    return plain.replace(/['‘’"“”,:]/g, "").replace(/[‐-―−]/g, "-").replace(/\s+/g, " ").trim();
  }

  /** Maps each folded name to its subject's id, or to null if several subjects have that name. */
  async function fetchNames() {
    const address = new URL("embed/names.json", root);
    if (game) address.searchParams.set("game", game);
    const reply = await fetch(address, { credentials: "omit", referrerPolicy: "no-referrer" });
    /** @type {{games: Record<string, Record<string, string[]>>}} */
    const { games } = await reply.json();
    /** @type {Map<string, string | null>} */
    const subjects = new Map();
    for (const [id, names] of (game ? [games[game] ?? {}] : Object.values(games)).flatMap(Object.entries)) {
      for (const name of new Set(names.map(fold))) subjects.set(String(name), subjects.has(String(name)) ? null : id);
    }
    return subjects;
  }

  /** @type {Promise<Map<string, string | null>> | undefined} */
  let fetchedNames;

  /** @param {Text} text */
  const mayLink = ({ parentElement: parent }) => parent && !parent.closest("a") && !isLeftAlone(parent);

  /** @param {Text} text */
  async function linkNames(text) {
    if (text.data.search(NAME) < 0 || !mayLink(text)) return;
    fetchedNames ??= fetchNames().catch(() => new Map()); // the host may send no CORS header
    const subjects = await fetchedNames;
    if (!mayLink(text)) return;
    // Split from the end, so that earlier offsets stay right. The first node stays, since the page's script may hold it.
    for (const { 0: whole, 1: name, index } of [...text.data.matchAll(NAME)].reverse()) {
      const id = subjects.get(fold(name));
      if (!id) continue;
      const marked = text.splitText(index);
      marked.splitText(whole.length);
      const href = new URL(`s/${encodeURIComponent(id)}`, root).href;
      marked.replaceWith(Object.assign(document.createElement("a"), { href, textContent: name.trim() }));
    }
  }

  // The pop-up

  /** @type {{link: HTMLAnchorElement, box: HTMLElement, frame: HTMLIFrameElement, height: number, isPinned: boolean} | null} */
  let shown = null;
  /** @type {HTMLAnchorElement | null} */
  let hovered = null;
  let timer = 0;

  /**
   * Makes an element with inline styles. They are set as a property, which a Content-Security-Policy does not block.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {string} style
   */
  function styled(tag, style) {
    const element = document.createElement(tag);
    element.style.cssText = `all: revert; box-sizing: border-box; ${style}`;
    return element;
  }

  /** @param {HTMLAnchorElement} link */
  function open(link) {
    close();
    const label = link.textContent?.trim() || "Ruling";
    const box = styled("div", `position: fixed; inset: auto; z-index: 2147483647; margin: 0; padding: 0; overflow: hidden;
      border: 1px solid #7b7b90; border-radius: 8px; box-shadow: 0 6px 24px #0005; color-scheme: light dark; background: Canvas`);
    Object.assign(box, { role: "dialog", ariaLabel: label, tabIndex: -1, popover: "manual" });
    const button = styled("button", `display: block; height: ${BAR_HEIGHT}px; margin-left: auto; padding: 0 16px; border: 0;
      background: none; color: CanvasText; font: 600 14px system-ui, sans-serif; cursor: pointer; outline-offset: -4px`);
    Object.assign(button, { type: "button", textContent: "Close", onclick: dismiss });
    const frame = styled("iframe", "display: block; width: 100%; border: 0");
    // With `credentialless` a browser sends no cookie even where both sites share a domain.
    Object.assign(frame, { title: label, credentialless: true, referrerPolicy: "no-referrer", src: frameFor(link) });
    box.append(button, frame);
    (link.closest("dialog") ?? document.body).append(box); // everything outside a modal dialog is inert
    // With a `source`, Tab goes on from the pop-up to what follows the link.
    if ("showPopover" in box) Reflect.apply(box.showPopover, box, [{ source: link }]);
    link.ariaExpanded = "true";
    shown = { link, box, frame, height: FIRST_HEIGHT, isPinned: false };
    place();
    return shown;
  }

  /** Puts the pop-up below the link, or above it if it needs more room, and keeps it inside the window. */
  function place() {
    if (!shown) return;
    const { link, box, frame } = shown;
    const linkRect = link.getBoundingClientRect();
    const [above, below] = [linkRect.top - 2 * GAP, innerHeight - linkRect.bottom - 2 * GAP];
    const isBelow = below >= Math.min(above, MAX_HEIGHT);
    const height = Math.min(shown.height, MAX_HEIGHT, Math.max(FIRST_HEIGHT, (isBelow ? below : above) - BAR_HEIGHT));
    const room = document.documentElement.clientWidth;
    const width = Math.min(WIDTH, room - 2 * GAP);
    frame.style.height = `${height}px`;
    box.style.width = `${width}px`;
    box.style.left = `${Math.max(GAP, Math.min(linkRect.left, room - width - GAP))}px`;
    box.style.top = `${isBelow ? linkRect.bottom + GAP / 2 : linkRect.top - GAP / 2 - height - BAR_HEIGHT}px`;
  }

  function close() {
    clearTimeout(timer);
    const last = shown;
    shown = null;
    last?.box.remove();
    last?.link.removeAttribute("aria-expanded");
  }

  /** Closes the pop-up, and gives the focus back to its link. */
  function dismiss() {
    const link = shown?.box.contains(document.activeElement) ? shown.link : null;
    close();
    link?.focus();
  }

  /** @param {Event} event */
  const isInside = ({ target }) => target instanceof Node && Boolean(shown?.box.contains(target));

  /**
   * A tap or Enter opens the pop-up, and a second one follows the link. A click follows it at once: hovering has opened it.
   * @param {MouseEvent} event
   */
  function onClick(event) {
    const link = linkOf(event);
    if (!link) return isInside(event) || close();
    const isByMouse = link === hovered && event.detail > 0;
    const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (isByMouse || wantsNewTab || (link === shown?.link && shown.isPinned)) return close();
    event.preventDefault();
    event.stopPropagation(); // a forum's own script may count the click, and then follow the link
    const opened = open(link);
    opened.isPinned = true;
    opened.box.focus({ preventScroll: true });
  }

  /** @param {PointerEvent} event */
  function onHover(event) {
    const link = event.pointerType === "mouse" ? linkOf(event) : null;
    hovered = link;
    if (event.pointerType !== "mouse" || shown?.isPinned) return;
    clearTimeout(timer);
    if (link && link !== shown?.link) timer = window.setTimeout(open, OPEN_DELAY, link);
    else if (!link && !isInside(event)) timer = window.setTimeout(close, CLOSE_DELAY);
  }

  // Frames. The pop-up's frame, and those pasted from Share, are resized to fit their ruling.

  const FRAMES = `iframe[src^="${CSS.escape(new URL("embed/", root).href)}"]`;

  /** @param {unknown} frame */
  function listenTo(frame) {
    if (frame instanceof HTMLIFrameElement && frame.matches(FRAMES)) frame.contentWindow?.postMessage({ rulings: "listening" }, "*");
  }

  /** @param {MessageEvent} event */
  function onMessage({ origin, source, data }) {
    const frame = [...document.querySelectorAll("iframe")].find(({ contentWindow }) => contentWindow === source);
    if (origin !== root.origin || !frame) return;
    if (data?.rulings === "escape" && frame === shown?.frame) dismiss();
    if (data?.rulings !== "height" || !Number.isFinite(data.height)) return;
    if (frame === shown?.frame) {
      shown.height = data.height;
      place();
    } else if (!isLeftAlone(frame)) frame.style.height = `${data.height}px`;
  }

  // Scanning the page, and each post that is added to it later

  /** @param {Node} top */
  function scan(top) {
    const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = /** @type {Node | null} */ (top); node; node = walker.nextNode()) {
      if (node instanceof Text) linkNames(node);
      else if (node instanceof HTMLAnchorElement && frameFor(node)) node.ariaHasPopup = "dialog";
      else listenTo(node);
    }
  }

  function start() {
    new MutationObserver((changes) => {
      for (const { type, target, addedNodes } of changes) (type === "characterData" ? [target] : [...addedNodes]).forEach(scan);
      if (shown && !shown.link.isConnected) close();
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    scan(document.body);
    document.addEventListener("click", onClick, true);
    document.addEventListener("pointerover", onHover);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
    document.addEventListener("focusin", (event) => shown?.isPinned && !isInside(event) && event.target !== shown.link && close());
    document.addEventListener("load", ({ target }) => listenTo(target), true);
    document.addEventListener("scroll", place, { capture: true, passive: true });
    addEventListener("resize", place);
    addEventListener("message", onMessage);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();

// Update a ruling's preview as the writer types, and complete names. The form also works without this.

import { el } from "./dom.js";

const PAUSE = 350; // ms without typing

/**
 * Debounces `work`: it runs once typing has paused, and an earlier run that still waits for the site is aborted.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
function afterPause(work) {
  let [timer, running] = [0, new AbortController()];
  return () => {
    window.clearTimeout(timer);
    running.abort();
    running = new AbortController();
    // If the request fails, the page stays as it is.
    timer = window.setTimeout(() => work(running.signal).catch(() => {}), PAUSE);
  };
}

/** @param {HTMLFormElement} form @param {string} name */
const field = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {HTMLInputElement} input @param {string} value */
function fill(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLFormElement} form @param {Element} preview */
function keepPreviewCurrent(form, preview) {
  const showReplaceButtons = () => preview.querySelectorAll("[data-replace]").forEach((button) => button.removeAttribute("hidden"));
  const refresh = afterPause(async (signal) => {
    const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const reply = await fetch(form.dataset.previewFrom ?? "", { method: "POST", body, signal });
    if (!reply.ok) return;
    preview.innerHTML = await reply.text();
    showReplaceButtons();
  });
  form.addEventListener("input", refresh);
  form.querySelector("[data-needs-no-press]")?.remove();
  showReplaceButtons();
  preview.addEventListener("click", ({ target }) => {
    const ruling = target instanceof HTMLElement && target.dataset.replace;
    if (ruling) fill(field(form, "overrides"), `${field(form, "overrides").value} ${ruling}`.trim());
  });
}

/**
 * Suggests names for the text after the field's last semicolon.
 * @param {HTMLFormElement} form @param {HTMLInputElement} input
 */
function completeNames(form, input) {
  const offered = el("div", { className: "completions", role: "group", ariaLabel: "Names to pick", ariaLive: "polite" });
  input.closest("label")?.after(offered);
  /** @param {string} name */
  const choice = (name) => {
    const button = el("button", { type: "button" }, name);
    button.addEventListener("click", () => {
      const before = input.value.split(";").slice(0, -1).map((part) => part.trim());
      fill(input, `${[...before, name].join("; ")}; `);
      offered.replaceChildren();
      input.focus();
    });
    return button;
  };
  const offer = afterPause(async (signal) => {
    const [q, game] = [input.value.split(";").at(-1)?.trim() ?? "", field(form, "play").value.split("/")[0]];
    const address = `${form.dataset.names}?${new URLSearchParams({ game, of: input.name, q })}`;
    /** @type {string[]} */
    const names = q && game ? await (await fetch(address, { signal })).json() : [];
    offered.replaceChildren(...names.map(choice));
  });
  input.addEventListener("input", offer);
}

const [form, preview] = [document.querySelector("[data-preview-from]"), document.querySelector("[data-preview]")];
if (form instanceof HTMLFormElement && preview && !form.querySelector("fieldset:disabled")) {
  keepPreviewCurrent(form, preview);
  form.querySelectorAll("input[data-completes]").forEach((input) => completeNames(form, /** @type {HTMLInputElement} */ (input)));
}

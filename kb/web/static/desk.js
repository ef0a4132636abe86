// The form for a ruling works without this. With it, the preview follows the typing, and names are completed.

import { el } from "./dom.js";

const PAUSE = 350; // ms without typing

/**
 * Runs `work` after a pause. An earlier run that is still waiting for the site is given up.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
function afterPause(work) {
  let [timer, running] = [0, new AbortController()];
  return () => {
    window.clearTimeout(timer);
    running.abort();
    running = new AbortController();
    // With no signal, the page stays as it is.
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
function follow(form, preview) {
  const offerReplacing = () => preview.querySelectorAll("[data-replace]").forEach((button) => button.removeAttribute("hidden"));
  const refresh = afterPause(async (signal) => {
    const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const reply = await fetch(form.dataset.previewFrom ?? "", { method: "POST", body, signal });
    if (!reply.ok) return;
    preview.innerHTML = await reply.text();
    offerReplacing();
  });
  form.addEventListener("input", refresh);
  form.querySelector("[data-needs-no-press]")?.remove();
  offerReplacing();
  preview.addEventListener("click", ({ target }) => {
    const ruling = target instanceof HTMLElement && target.dataset.replace;
    if (ruling) fill(field(form, "overrides"), `${field(form, "overrides").value} ${ruling}`.trim());
  });
}

/** Offers names for what follows the field's last semicolon. @param {HTMLFormElement} form @param {HTMLInputElement} input */
function complete(form, input) {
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
    const asked = `${form.dataset.names}?${new URLSearchParams({ game, of: input.name, q })}`;
    /** @type {string[]} */
    const names = q && game ? await (await fetch(asked, { signal })).json() : [];
    offered.replaceChildren(...names.map(choice));
  });
  input.addEventListener("input", offer);
}

const [form, preview] = [document.querySelector("[data-preview-from]"), document.querySelector("[data-preview]")];
if (form instanceof HTMLFormElement && preview && !form.querySelector("fieldset:disabled")) {
  follow(form, preview);
  form.querySelectorAll("input[data-completes]").forEach((input) => complete(form, /** @type {HTMLInputElement} */ (input)));
}

// The briefing's form: pick items one after another, and remember the skills that were entered for each troop.

import { all, keep, recall } from "./dom.js";

// The server has taken the count and the cost off the troop's name.
const key = (input) => input.dataset.troop.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "").replace(/s$/, "");

function addToList(picker) {
  const list = picker.closest("fieldset").querySelector("textarea");
  list.value = [list.value.trim(), picker.value.trim()].filter(Boolean).join("\n");
  picker.value = "";
}

export function troops() {
  const form = document.querySelector("[data-armies]");
  const memory = `troops:${form.dataset.armies}`;
  const inputs = all("[data-troop]", form);
  const known = new Map(recall(memory, []));
  // A briefing that is already made was made without them, so its form must not show them.
  if (form.dataset.step !== "read") for (const input of inputs) input.value ||= known.get(key(input)) ?? "";
  const shown = new Map(inputs.map((input) => [input, input.value]));

  for (const picker of all("[data-pick]", form)) {
    // Typing gives an event with an inputType, and choosing from the list gives another or none.
    picker.addEventListener("input", ({ inputType }) => (!inputType || inputType === "insertReplacementText") && addToList(picker));
    picker.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !picker.value) return;
      event.preventDefault();
      addToList(picker);
    });
  }

  // The names to pick from are those of one game.
  form.elements.play.addEventListener("change", ({ target }) => {
    if (target.value && target.value.split("/")[0] !== form.dataset.armies) form.requestSubmit();
  });

  // Paper can't be unfolded.
  addEventListener("beforeprint", () => all("details.naming").forEach((fold) => (fold.open = true)));

  form.addEventListener("submit", () => {
    const changed = inputs.filter((input) => input.value !== shown.get(input) || (input.value && !known.has(key(input))));
    keep(memory, [...new Map([...known, ...changed.map((input) => [key(input), input.value])])]);
  });
}

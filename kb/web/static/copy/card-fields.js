// Filter cards by their fields, as `rulings/card_fields.py` does in a search and `views/card_filter.py` on a page.

/**
 * @typedef {object} Game
 * @property {[string, [string, number[]][]][]} cardFields Each field's name, with each value and the entries that have it.
 * @property {Record<string, RegExp>} patterns
 * @property {{ plainWords(text: string): string[] }} text
 */

/** @type {Record<string, (actual: number, wanted: number) => boolean>} */
const RELATIONS = {
  "<": (actual, wanted) => actual < wanted,
  "<=": (actual, wanted) => actual <= wanted,
  ">": (actual, wanted) => actual > wanted,
  ">=": (actual, wanted) => actual >= wanted,
  "=": (actual, wanted) => actual === wanted,
};

/**
 * The entries of the cards that match, or undefined if no card has that field.
 * @param {string} name @param {string} typed @param {Game} game
 */
export function cardsWith(name, typed, game) {
  const values = new Map(game.cardFields).get(name);
  return values && new Set(values.flatMap(([value, entries]) => (matches(typed, value, game) ? entries : [])));
}

/** @param {string} typed @param {string} value @param {Game} game */
function matches(typed, value, game) {
  const wanted = asNumber(typed, game);
  if (wanted) {
    const actual = asNumber(value, game);
    if (actual && !actual.relation) return RELATIONS[wanted.relation ?? "="](Number(actual.number), Number(wanted.number));
    if (wanted.relation) return typed === value;
  }
  const sought = game.text.plainWords(typed).join(" ");
  return sought ? ` ${game.text.plainWords(value).join(" ")} `.includes(` ${sought} `) : typed === value;
}

/** @param {string} text @param {Game} game */
function asNumber(text, game) {
  const [first] = text.matchAll(game.patterns.cardNumber);
  return first?.[0] === text ? first.groups : undefined;
}

/**
 * Removes the cards that fail any `has` filter in the address. A copy's page starts with every card.
 * @param {HTMLFormElement} form
 */
export function filterCards(form) {
  form.hidden = false;
  const wanted = new URLSearchParams(location.search).getAll("has").filter(Boolean);
  if (!wanted.length) return;
  const options = [...form.querySelectorAll("option")].filter(({ value }) => wanted.includes(value));
  for (const option of options) option.selected = true;
  const isEachKnown = wanted.every((value) => options.some((option) => option.value === value));
  for (const row of document.querySelectorAll("[data-has]")) {
    const choices = row.getAttribute("data-has")?.split(" ") ?? [];
    if (!isEachKnown || !options.every(({ dataset }) => choices.includes(dataset.choice ?? ""))) row.remove();
  }
  for (const group of document.querySelectorAll("[data-group]")) {
    if (!group.querySelector("[data-has]")) group.remove();
  }
  document.querySelector(".facets.types")?.remove();
  form.querySelector("details")?.setAttribute("open", "");
  form.querySelector("[data-outcome]")?.removeAttribute("hidden");
  form.querySelector("[data-outcome] b")?.replaceChildren(String(document.querySelectorAll("[data-has]").length));
}

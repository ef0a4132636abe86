// The Share control: it copies the link or a quote, and remembers the format that the reader last chose.

import { keep, recall, root } from "./dom.js";

const UNKNOWN_ORIGIN = "https://the-browser-fills-in-the-address-of-this-site.invalid";

/** @param {HTMLTextAreaElement} field */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // The clipboard API needs HTTPS, which a site on a club's laptop does not have.
    field.select();
    return document.execCommand("copy");
  }
}

/**
 * The HTML that shows a ruling or a subject inside another site, or "" for any other link.
 * @param {string} link
 */
function frameOf(link) {
  const { site, page, query } = link.match(/^(?<site>[^?]+)(?<page>\/[rs]\/[^/?]+)\/?(?:\?(?<query>.*))?$/)?.groups ?? {};
  if (!page) return "";
  const src = `${site}/embed/?of=${page.replaceAll("%", "%25")}${query ? `&${query}` : ""}`;
  const escaped = (/** @type {string} */ text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<iframe src="${escaped(src)}" title="${escaped(document.title)}" width="600" height="360" style="max-width:100%;border:0"></iframe>`;
}

/** @param {HTMLElement} section */
export async function share(section) {
  const [menu, field, button, status, label, controls] = /** @type {[HTMLSelectElement, HTMLTextAreaElement, ...HTMLElement[]]} */ (
    ["select", "textarea", "button", ".copied", "label", ".copy"].map((selector) => section.querySelector(selector))
  );
  const withOrigin = (/** @type {string} */ address) => address.replace(UNKNOWN_ORIGIN, root.href.slice(0, -1));
  const link = withOrigin(field.value);
  const pinned = withOrigin(menu.querySelector("[data-text]")?.getAttribute("data-text") ?? "");
  const { quotes } = await import("./quotes.js"); // loaded late, so that the rest of the page does not wait
  const frame = frameOf(link);
  if (frame) menu.add(new Option("as a frame for a web page", "frame"));
  const forum = recall("forum", "link");
  menu.value = [...menu.options].some(({ value }) => value === forum) ? forum : "link";

  async function onShare() {
    /** @type {Record<string, string>} */
    const texts = { link, pinned, frame, ...quotes(JSON.parse(section.dataset.quotes ?? ""), link) };
    field.value = texts[menu.value];
    field.rows = Math.min(8, field.value.split("\n").length + 1);
    label.firstChild?.replaceWith("To paste");
    label.hidden = false;
    const isLocal = "local" in section.dataset;
    const done = (await copy(field)) ? "Copied." : "Select the text below and copy it.";
    status.textContent = done + (isLocal ? " The link works only on this computer or its network." : "");
    status.classList.toggle("caveat", isLocal);
  }

  button.addEventListener("click", onShare);
  menu.addEventListener("change", () => {
    keep("forum", menu.value);
    status.textContent = "";
    label.hidden = true;
  });
  label.hidden = true;
  controls.hidden = false;
}

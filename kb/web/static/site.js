// The one script that a page names. Each module adds to a page that already works without it.

import { cards } from "./cards.js";
import { controls } from "./controls.js";
import { isCopy, recall } from "./dom.js";
import { offline } from "./offline.js";
import { searchBox } from "./searchbox.js";
import { starred } from "./starred.js";

if (document.querySelector("form.search")) searchBox();
cards();
if (isCopy) await (await import("./copy/page.js")).prepare();
const cardFilter = isCopy && document.querySelector(".card-filter");
if (cardFilter) (await import("./copy/card-fields.js")).filterCards(cardFilter);
controls();
if (document.body.dataset.page === "search") (await import("./results.js")).results();
starred();
offline();
if (document.querySelector("[data-armies]")) (await import("./troops.js")).troops();
const isJudging = document.querySelector("[data-calls]") || recall("call-form", "") || recall("unsent-calls", []).length;
if (isJudging) (await import("./calls.js")).calls();
document.documentElement.dataset.ready = "";

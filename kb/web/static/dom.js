// What every script needs: the site's address, a way to make elements, and this browser's memory.

export const root = new URL("..", import.meta.url);
export const isCopy = "copy" in document.documentElement.dataset;

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Children that are strings become text, never markup.
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// One host may carry several sites, so a key holds the site's path. Storage may be full, forbidden or damaged.
export function recall(name, otherwise) {
  try {
    const value = JSON.parse(localStorage.getItem(`rulings-kb:${root.pathname}:${name}`));
    return value?.constructor === otherwise.constructor ? value : otherwise;
  } catch {
    return otherwise;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(`rulings-kb:${root.pathname}:${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// Where the reader is. It stands in the URL's fragment, so that a link shows the same to someone else.

import { html } from "./dom.js";

/** @typedef {Record<string, string | undefined>} Place */

/** @returns {Place} */
export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Place} place */
export function address(place) {
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(place)) if (value !== undefined) fields.set(name, value);
  return `#${fields}`;
}

/** @param {Place} place */
export function go(place) {
  location.hash = address(place);
}

/**
 * A line can hold secrets, so it goes into the tab's history and not into the URL.
 * @param {string | undefined} line
 */
export function tryLine(line) {
  history.pushState(line === undefined ? null : { line, at: Date.now() }, "", address({ view: "try" }));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @type {() => {line: string, at: number} | null} */
export const triedLine = () => history.state;

/**
 * A box that sets the place's filter, and what passes it. Every word must occur, in any case.
 * @param {string} label
 * @param {(matches: (text: string) => boolean) => import("./dom.js").Child[]} build
 */
export function filtered(label, build) {
  const input = html("input", {
    id: "filter",
    value: here().filter,
    placeholder: "Filter",
    "aria-label": label,
  });
  const results = html("div");
  const fill = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    results.replaceChildren(
      html(
        "div",
        {},
        build((text) => words.every((word) => text.toLowerCase().includes(word))),
      ),
    );
  };
  input.addEventListener("input", () => {
    history.replaceState(null, "", address({ ...here(), filter: input.value || undefined }));
    fill();
  });
  fill();
  return [input, results];
}

/** @type {(name: string, layer?: string) => HTMLElement} */
export function moduleLink(name, layer) {
  const kept = here().view === "modules" ? here() : {};
  return html("a", { href: address({ ...kept, view: "modules", module: name, layer }) }, name);
}

/** @type {(name: string) => HTMLElement} */
export const loaderLink = (name) => html("a", { href: address({ view: "loaders", loader: name }) }, name);

/**
 * A menu that sets one field of the place.
 * @param {string} label
 * @param {string} field
 * @param {string} chosen
 * @param {[value: string, text: string][]} choices
 */
export function menu(label, field, chosen, choices) {
  const options = choices.map(([value, text]) =>
    html("option", { value, selected: value === chosen && "" }, text),
  );
  const select = html("select", { id: `menu-${field}` }, options);
  select.addEventListener("change", () => go({ ...here(), [field]: select.value }));
  return html("label", {}, label, select);
}

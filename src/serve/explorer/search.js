// The search box, which completes class names.

import * as api from "./api.js";
import { find, html } from "./dom.js";
import { go, here } from "./place.js";

export function startSearch() {
  const input = /** @type {HTMLInputElement} */ (find("#search"));
  const list = find("#completions");
  /** @type {string[]} */
  let names = [];
  let active = -1;

  /** @type {(offered: string[], index: number) => void} */
  const offer = (offered, index) => {
    [names, active] = [offered, index];
    const option = (/** @type {string} */ name, /** @type {number} */ at) => {
      const attributes = { role: "option", id: `completion-${at}`, "aria-selected": String(at === active) };
      const dot = name.lastIndexOf(".") + 1;
      const element = html(
        "div",
        attributes,
        html("span", { class: "muted" }, name.slice(0, dot)),
        name.slice(dot),
      );
      element.addEventListener("mousedown", () => choose(name));
      return element;
    };
    list.replaceChildren(...names.map(option));
    list.hidden = names.length === 0;
    list.children[active]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `completion-${active}`);
  };
  /** @param {string} name */
  const choose = (name) => {
    input.value = "";
    offer([], -1);
    go({ view: "which", name, loader: here().loader, kind: name.includes("/") ? "resource" : undefined });
  };

  input.addEventListener("input", async () => {
    const typed = input.value;
    active = -1;
    const offered = typed.trim() ? await api.names(typed).catch(() => []) : [];
    // A dotted name is taken at its word, since the class that is missing is often the one of interest.
    if (input.value === typed) offer(offered, typed.includes(".") ? -1 : 0);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && names.length > 0) offer(names, (Math.max(active + step, -1) + names.length) % names.length);
    else if (event.key === "Enter" && input.value.trim()) choose(names[active] ?? input.value.trim());
    else if (event.key === "Escape") offer([], -1);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => offer([], -1));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || (event.target instanceof Element && event.target.matches("input, textarea")))
      return;
    event.preventDefault();
    input.focus();
  });
}

// The search box, which completes the names of classes and resources.

import * as api from "./api.js";
import { find, html } from "./dom.js";
import { go, here } from "./place.js";

/** @typedef {{name: string, kind: "class" | "resource"}} Entry */

/** @type {(typed: string) => string} */
const asClass = (typed) => typed.replace(/^\/|\.class$/g, "").replaceAll("/", ".");

/**
 * What completes the text. `meant` is the one that it names in full or by its last parts, and comes first.
 * @param {string} typed
 */
async function completions(typed) {
  /** @type {(kind: Entry["kind"]) => Promise<Entry[]>} */
  const of = async (kind) => (await api.names(typed, kind).catch(() => [])).map((name) => ({ name, kind }));
  const all = typed ? (await Promise.all([of("class"), of("resource")])).flat() : [];
  /** @type {(fits: (name: string, wanted: string) => boolean) => Entry | undefined} */
  const first = (fits) =>
    all.find(({ name, kind }) =>
      kind === "class"
        ? fits(`.${name}`, `.${asClass(typed)}`)
        : fits(`/${name}`, `/${typed.replace(/^\//, "")}`),
    );
  const meant =
    first((name, wanted) => name === wanted) ??
    first((name, wanted) => name.toLowerCase().endsWith(wanted.toLowerCase())) ??
    (/[./]/.test(typed) ? undefined : all[0]);
  return { meant, all: meant ? [meant, ...all.filter((entry) => entry !== meant)] : all };
}

/**
 * A name that nothing has is taken at its word, since what is missing is often the point.
 * @param {string} typed
 * @returns {Entry}
 */
function literally(typed) {
  const isFile = !typed.endsWith(".class") && /\.[a-z][a-z0-9]*$|^\/?META-INF\//.test(typed);
  return isFile
    ? { name: typed.replace(/^\//, ""), kind: "resource" }
    : { name: asClass(typed), kind: "class" };
}

export function startSearch() {
  const input = /** @type {HTMLInputElement} */ (find("#search"));
  const list = find("#completions");
  /** @type {Entry[]} */
  let entries = [];
  let active = -1;
  /** Counts what was typed and chosen, so that a late answer opens no list. */
  let turn = 0;

  /** @type {(offered: Entry[], index: number) => void} */
  const offer = (offered, index) => {
    [entries, active] = [offered, index];
    const option = (/** @type {Entry} */ { name, kind }, /** @type {number} */ at) => {
      const attributes = { role: "option", id: `completion-${at}`, "aria-selected": String(at === active) };
      const last = name.lastIndexOf(kind === "class" ? "." : "/") + 1;
      const element = html(
        "div",
        attributes,
        html("span", { class: "muted" }, name.slice(0, last)),
        name.slice(last),
      );
      element.addEventListener("mousedown", () => choose({ name, kind }));
      return element;
    };
    list.replaceChildren(...entries.map(option));
    list.hidden = entries.length === 0;
    list.children[active]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `completion-${active}`);
  };
  const close = () => {
    turn++;
    offer([], -1);
  };
  /** @param {Entry} entry */
  const choose = ({ name, kind }) => {
    close();
    go({ view: "which", name, loader: here().loader, kind });
  };
  const submit = async () => {
    const typed = input.value.trim();
    choose(entries[active] ?? (await completions(typed)).meant ?? literally(typed));
  };

  input.addEventListener("input", async () => {
    const mine = ++turn;
    active = -1;
    const { meant, all } = await completions(input.value.trim());
    if (mine === turn) offer(all, meant ? 0 : -1);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && entries.length > 0)
      offer(entries, (Math.max(active + step, -1) + entries.length) % entries.length);
    else if (event.key === "Enter" && input.value.trim()) submit();
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || (event.target instanceof Element && event.target.matches("input, textarea")))
      return;
    event.preventDefault();
    input.select();
    input.focus();
  });
}

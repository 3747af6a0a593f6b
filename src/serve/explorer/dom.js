// Building the page. Strings only ever become text nodes and attribute values, never markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | false | undefined>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Attributes, ...children: (Child | Child[])[]) => HTMLElementTagNameMap[T]} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {<T extends keyof SVGElementTagNameMap>(tag: T, attributes?: Attributes, ...children: (Child | Child[])[]) => SVGElementTagNameMap[T]} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} selector */
export function find(selector) {
  const element = document.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} text */
export function copyButton(text) {
  const copy = async () => {
    // A page that is neither on loopback nor encrypted has no clipboard.
    const copied = Promise.resolve().then(() => navigator.clipboard.writeText(text));
    element.textContent = await copied.then(() => "Copied").catch(() => "Select it to copy");
  };
  const element = button("Copy", copy);
  return element;
}

/**
 * A list that folds, and starts folded if it is long. An empty one is left out.
 * @param {string} title
 * @param {(Child | Child[])[]} items
 */
export function section(title, items) {
  const summary = html("summary", {}, title, html("span", { class: "muted" }, ` ${items.length}`));
  const list = html(
    "ul",
    {},
    items.map((item) => html("li", {}, item)),
  );
  return items.length > 0 && html("details", { open: items.length <= 12 && "" }, summary, list);
}

/**
 * A part that folds, and is built when it first opens.
 * @param {string} title
 * @param {boolean} isOpen
 * @param {() => Node[]} build
 */
export function fold(title, isOpen, build) {
  const element = html("details", { open: isOpen && "" }, html("summary", {}, title), isOpen && build());
  if (!isOpen) element.addEventListener("toggle", () => element.append(...build()), { once: true });
  return element;
}

/** @param {Record<string, Child>} rows */
export function facts(rows) {
  const known = Object.entries(rows).filter(([, value]) => value);
  return html(
    "dl",
    {},
    known.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(location: string, cwd: string) => string} */
export const short = (location, cwd) =>
  location.startsWith(`${cwd}/`) ? location.slice(cwd.length + 1) : location;

/** @param {unknown} error */
export const failure = (error) =>
  html("p", { class: "card error", role: "alert" }, error instanceof Error ? error.message : String(error));

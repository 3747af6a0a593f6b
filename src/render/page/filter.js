const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const notes = /** @type {HTMLInputElement} */ (document.getElementById("notes"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const findings = [...document.querySelectorAll("details")];

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const finding of findings) {
    const text = finding.textContent.toLowerCase();
    const isQuiet = finding.className === "note" && !notes.checked;
    finding.hidden = isQuiet || !words.every((word) => text.includes(word));
  }
  count.value = `${findings.filter((finding) => !finding.hidden).length} of ${findings.length} shown`;
}

document.addEventListener("input", applyFilter);
applyFilter();

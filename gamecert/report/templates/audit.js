// The page is whole without this script, which adds the filters, opens what is linked to, and
// lets Back return to the filters and the place that a link was followed from.
const form = document.getElementById(":filters");
const claims = [...document.querySelectorAll(".claim")];
const folds = [...document.querySelectorAll("details")];
const fields = [...form.querySelectorAll("select, input")];
const { paper, kind, evidence, words, expand, shown } = form.elements;

const spaced = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const said = claims.map((claim) =>
  spaced([...claim.querySelectorAll(".said")].map((part) => part.textContent).join(" | ")),
);

// "Lemma 1" is not in "Lemma 12".
function hasPhrase(text, phrase) {
  const rests = text.split(phrase).slice(1);
  return rests.some((rest) => !(/\d$/.test(phrase) && /^\d/.test(rest)));
}

function filter() {
  const phrase = spaced(words.value);
  claims.forEach((claim, place) => {
    claim.hidden = !(
      [claim.dataset.paper, ""].includes(paper?.value ?? "") &&
      [...claim.dataset.kind.split(" "), ""].includes(kind.value) &&
      [claim.dataset.evidence, ""].includes(evidence.value) &&
      (!phrase || hasPhrase(said[place], phrase))
    );
  });
  for (const group of document.querySelectorAll(".claims")) {
    group.hidden = !group.querySelector(".claim:not([hidden])");
  }
  shown.value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length} shown`;
}

function setFilters(values) {
  fields.forEach((field, place) => (field.value = values[place] ?? ""));
  filter();
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.hidden) setFilters([]);
  for (const fold of folds) fold.open ||= fold.contains(target);
  target.scrollIntoView();
}

function remember() {
  const values = fields.map((field) => field.value);
  history.replaceState({ values, open: folds.map((fold) => fold.open), top: scrollY }, "");
}

function arrive() {
  const { values, open, top } = history.state ?? {};
  if (open?.length !== folds.length) return reveal();
  setFilters(values);
  folds.forEach((fold, place) => (fold.open = open[place]));
  scrollTo(0, top);
}

function light(event, on) {
  const id = event.target.closest(".graph a")?.dataset.id;
  for (const path of id ? event.target.closest(".graph").querySelectorAll("path") : []) {
    path.classList.toggle("lit", on && [path.dataset.from, path.dataset.to].includes(id));
  }
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setFilters([]));
expand.addEventListener("click", () => {
  const open = expand.textContent === "Open all";
  for (const claim of claims) claim.open = open;
  expand.textContent = open ? "Close all" : "Open all";
});
for (const type of ["pointerover", "focusin"]) addEventListener(type, (event) => light(event, true));
for (const type of ["pointerout", "focusout"]) addEventListener(type, (event) => light(event, false));
addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  remember();
  if (!address.startsWith("#")) return;
  event.preventDefault();
  history.pushState(null, "", address);
  reveal();
});
addEventListener("popstate", arrive);
addEventListener("pagehide", remember);
addEventListener("load", arrive);
filter();

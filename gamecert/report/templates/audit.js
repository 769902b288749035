// The page is whole without this script, which adds the filters and opens a claim that is linked to.
const form = document.getElementById(":filters");
const claims = [...document.querySelectorAll(".claim")];
const { verdict, evidence, words, expand, shown } = form.elements;

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const claim of claims) {
    const text = claim.textContent.toLowerCase();
    claim.hidden = !(
      [claim.dataset.verdict, ""].includes(verdict.value) &&
      [claim.dataset.evidence, ""].includes(evidence.value) &&
      wanted.every((word) => text.includes(word))
    );
  }
  for (const paper of document.querySelectorAll(".claims")) {
    paper.hidden = !paper.querySelector(".claim:not([hidden])");
  }
  shown.value = `${claims.filter((claim) => !claim.hidden).length} shown`;
}

function reveal(hash) {
  const claim = claims.find(({ id }) => `#${id}` === hash);
  if (!claim) return;
  if (claim.hidden) {
    form.reset();
    filter();
  }
  claim.open = true;
  claim.scrollIntoView();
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
expand.addEventListener("click", () => {
  const open = expand.textContent === "Open all";
  for (const claim of claims) claim.open = open;
  expand.textContent = open ? "Close all" : "Open all";
});
for (const type of ["pointerover", "focusin"]) addEventListener(type, (event) => light(event, true));
for (const type of ["pointerout", "focusout"]) addEventListener(type, (event) => light(event, false));
addEventListener("hashchange", () => reveal(location.hash));
// A link to the present address changes no hash.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.getAttribute("href") === location.hash) reveal(location.hash);
});
filter();
reveal(location.hash);

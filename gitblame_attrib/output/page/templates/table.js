"use strict";
// Sorts and filters the tables. Without this script they are complete, in their first order.
const collator = new Intl.Collator("en", { numeric: true });

for (const box of document.querySelectorAll(".sortable")) {
  const body = box.querySelector("tbody");
  const rows = [...body.rows];
  const headings = [...box.querySelectorAll("th")];
  const search = box.querySelector("input");
  const kind = box.querySelector("select");
  const list = box.querySelector(".scroll");
  const words = rows.map((row) =>
    [row.dataset.name ?? "", ...[...row.cells].map((cell) => (cell.dataset.key ? "" : cell.textContent))]
      .join("\n")
      .toLowerCase(),
  );

  const filter = () => {
    const wanted = search.value.trim().toLowerCase();
    rows.forEach((row, number) => {
      row.hidden = !words[number].includes(wanted) || (!!kind?.value && row.dataset.kind !== kind.value);
    });
    const shown = rows.filter((row) => !row.hidden).length;
    box.querySelector("output").value = !shown
      ? "Nothing fits this filter."
      : shown < rows.length
        ? `${shown} of ${rows.length} shown`
        : "";
  };

  const sort = (heading) => {
    const numeric = "key" in rows[0].cells[heading.cellIndex].dataset;
    const before = heading.getAttribute("aria-sort");
    const down = before ? before === "ascending" : numeric;
    const key = (row) => row.cells[heading.cellIndex].dataset.key ?? row.cells[heading.cellIndex].textContent;
    const compare = numeric ? (a, b) => key(a) - key(b) : (a, b) => collator.compare(key(a), key(b));
    for (const each of headings) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", down ? "descending" : "ascending");
    body.replaceChildren(...[...rows].sort((a, b) => (down ? compare(b, a) : compare(a, b))));
    list.scrollTop = 0;
  };

  for (const heading of headings) heading.addEventListener("click", () => sort(heading));
  box.querySelector(".controls").addEventListener("input", () => {
    filter();
    list.scrollTop = 0;
  });
  // After Back or a reload, the browser fills the controls in again, and tells no listener.
  addEventListener("pageshow", () => setTimeout(filter));
  addEventListener("popstate", () => setTimeout(filter));
  box.querySelector(".controls").hidden = false;
}

// Coming back from an account, by its link or by Back, returns to the link that led there.
let origin = null;
const returnToOrigin = () => {
  origin.focus({ preventScroll: true });
  origin.scrollIntoView({ block: "center" });
};
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.matches('[href^="#account-"]')) origin = link;
  else if (!link?.matches(".back")) origin = link ? null : origin;
  else if (origin?.hash === `#${link.closest("article").id}` && origin.offsetParent) {
    event.preventDefault();
    location.hash = "overview";
  }
});
addEventListener("hashchange", (event) => {
  const left = new URL(event.oldURL).hash;
  if (origin?.hash === left && !location.hash.startsWith("#account-")) setTimeout(returnToOrigin);
});

// Paper can't be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const each of folded) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of folded) each.open = false;
});

"use strict";
// A table too wide for the screen becomes a list of records, with each heading beside its value.
function fitTables() {
  const tables = [...document.querySelectorAll(".scroll > table")];
  for (const table of tables) table.classList.remove("stacked");
  for (const table of tables.filter(table => table.offsetWidth > table.parentNode.clientWidth + 1)) {
    const [headings, ...rows] = table.rows;
    for (const row of rows) for (const cell of row.cells) cell.dataset.heading = headings.cells[cell.cellIndex].textContent;
    table.classList.add("stacked");
  }
}
fitTables();
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, true);

// On a phone, a tap shows a figure at a size that can be read, to be scrolled sideways.
document.addEventListener("click", event => event.target.closest("figure img")?.closest("figure").classList.toggle("enlarged"));

// SPDX-License-Identifier: GPL-2.0-or-later
// The first column holds names. The others hold counts, which may be too large for a Number.
function keyOf(cell) {
  if (cell.cellIndex === 0) return cell.textContent.toLowerCase();
  return "value" in cell.dataset ? BigInt(cell.dataset.value) : null;
}

// Unknown values come last in both directions.
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * ((a > b) - (a < b));
}

function sortBy(heading) {
  const table = heading.closest("table");
  const column = heading.cellIndex;
  const previous = heading.getAttribute("aria-sort");
  const ascending = previous ? previous === "descending" : column === 0;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = table.tBodies[0];
  const entries = Array.from(body.rows, (row) => ({ row, key: keyOf(row.cells[column]) }));
  entries.sort((a, b) => compare(a.key, b.key, ascending ? 1 : -1));
  body.replaceChildren();
  for (const { row } of entries) body.append(row);
  table.parentElement.scrollTop = 0;
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

// Keeps the rows that have every word of the filter.
function filter(input) {
  const words = input.value.toLowerCase().split(/\s+/);
  const rows = document.querySelectorAll(`#${input.dataset.table} tbody tr`);
  let kept = 0;
  for (const row of rows) {
    const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
    kept += !row.hidden;
  }
  input.nextElementSibling.textContent = input.value ? `${kept} of ${rows.length} rows` : "";
}

for (const input of document.querySelectorAll("input[data-table]")) {
  input.addEventListener("input", () => filter(input));
}

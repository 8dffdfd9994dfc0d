// SPDX-License-Identifier: GPL-2.0-or-later
// Shows what was live at the moment that is chosen on the heap's chart, or with its slider.
function setUpMoments(panel) {
  const { peak, places, moments } = JSON.parse(panel.dataset.moments);
  const plot = document.querySelector("#heap-chart .plot");
  const slider = document.getElementById("moment-slider");
  const cursor = plot.appendChild(element("div", "cursor"));

  function row([place, size, share]) {
    const [name, position, anchor] = places[place] ?? ["Other sites", ""];
    const subject = element("th", "", linkTo(anchor, name), " ", element("span", "quiet", position));
    return element("tr", "", subject, element("td", "", size), element("td", "", share));
  }

  function show(index) {
    const { x, caption, rows } = moments[index];
    slider.value = index;
    slider.setAttribute("aria-valuetext", caption);
    cursor.style.left = `${x}%`;
    document.getElementById("moment-caption").textContent = caption;
    panel.querySelector("tbody").replaceChildren(...rows.map(row));
    filter(panel.querySelector("input[data-table]"));
  }

  function showNearest({ clientX, buttons, type }) {
    if (type === "pointermove" && !buttons) return;
    const box = plot.getBoundingClientRect();
    const distances = moments.map(({ x }) => Math.abs(x - (100 * (clientX - box.left)) / box.width));
    show(distances.indexOf(Math.min(...distances)));
  }

  slider.max = moments.length - 1;
  slider.addEventListener("input", () => show(Number(slider.value)));
  plot.addEventListener("click", showNearest);
  plot.addEventListener("pointermove", showNearest);
  show(peak);
}

for (const panel of document.querySelectorAll("[data-moments]")) setUpMoments(panel);

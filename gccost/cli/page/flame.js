// SPDX-License-Identifier: GPL-2.0-or-later
// The flame graph. A frame is one function on one path, and its width is its share of the metric.
const ROW_PIXELS = 20;
const NARROWEST_PIXELS = 2;
const LONGEST_TRUNK = 8;
const LINES_SHOWN = 6;

function percent(part, whole) {
  const text = `${((100 * part) / whole).toFixed(1)}%`;
  return text === "0.0%" && part > 0 ? "<0.1%" : text;
}

function amount(value, isWords) {
  const [base, units] = isWords
    ? [1024, [" bytes", " KiB", " MiB", " GiB", " TiB"]]
    : [1000, ["", "k", "M", "G", "T"].map((prefix) => `${prefix} instructions`)];
  let number = isWords ? 8 * value : value;
  let power = 0;
  for (; number >= base && power < units.length - 1; power++) number /= base;
  return `${Number(number.toFixed(1))}${units[power]}`;
}

// A module keeps its colour wherever it is.
function hueOf(name) {
  let hash = 0;
  for (const letter of name.split(".")[0]) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
  return 8 + (hash % 48);
}

class Frame {
  constructor(name, parent) {
    Object.assign(this, { name, parent, value: 0, depth: parent ? parent.depth + 1 : 0 });
    this.children = new Map(); // by name
    this.lines = new Map(); // from a place's index to its part of the value
  }

  add(place, name, value) {
    if (!this.children.has(name)) this.children.set(name, new Frame(name, this));
    const child = this.children.get(name);
    child.value += value;
    child.lines.set(place, (child.lines.get(place) ?? 0) + value);
    return child;
  }

  get ordered() {
    return [...this.children.values()].sort((a, b) => b.value - a.value);
  }
}

class FlameGraph {
  constructor(view) {
    this.view = view;
    this.data = JSON.parse(view.dataset.paths);
    for (const name of ["metric", "invert", "search", "reset", "matches", "detail"]) {
      this[name] = document.getElementById(`flame-${name}`);
    }
    this.metric.addEventListener("change", () => this.build());
    this.invert.addEventListener("change", () => this.build());
    this.search.addEventListener("input", () => this.draw());
    this.reset.addEventListener("click", () => this.zoomTo(this.root));
    view.addEventListener("click", ({ target }) => target.frame && this.zoomTo(target.frame));
    view.addEventListener("focusin", ({ target }) => target.frame && this.choose(target.frame));
    view.addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("resize", () => this.draw());
    this.build();
  }

  build() {
    const { places, calls, paths } = this.data;
    this.root = this.zoomed = this.chosen = new Frame("all", null);
    for (const path of paths) {
      const value = path[1 + this.metric.selectedIndex];
      if (!value) continue;
      const stack = []; // from the innermost
      for (let call = path[0]; call; call = calls[2 * call - 2]) stack.push(calls[2 * call - 1]);
      if (!this.invert.checked) stack.reverse();
      this.root.value += value;
      stack.reduce((frame, place) => frame.add(place, places[place][0], value), this.root);
    }
    this.draw();
    // A large program starts with many frames that only call the next.
    let trunk = this.root;
    while (trunk.ordered[0]?.value > 0.7 * this.root.value) [trunk] = trunk.ordered;
    this.scrollTo(trunk.depth > LONGEST_TRUNK ? trunk : this.root);
  }

  scrollTo(frame) {
    this.view.scrollTop = (frame.depth - 2) * ROW_PIXELS;
  }

  summary(value) {
    const { isWords } = this.data.metrics[this.metric.selectedIndex];
    const shares = isWords
      ? `${percent(value, this.root.value)} of all`
      : `${percent(value, this.root.value)} of the GC's cost, ${percent(value, this.data.run)} of the run`;
    return `${amount(value, isWords)}, ${shares}`;
  }

  // What lies in or beneath the frames that match, each path counted once.
  matched(frame, matches) {
    if (matches(frame)) return frame.value;
    return [...frame.children.values()].reduce((sum, each) => sum + this.matched(each, matches), 0);
  }

  button(frame, left, width, matches) {
    const button = element("button", "frame", width * this.pixels > 24 ? frame.name : "");
    const [place] = frame.lines.keys();
    button.classList.toggle("package", !frame.parent || this.data.places[place][3]);
    button.classList.toggle("match", matches(frame));
    button.title = button.ariaLabel = `${frame.name}: ${this.summary(frame.value)}`;
    button.tabIndex = -1;
    button.style.cssText = `left:${100 * left}%;width:${100 * width}%;--hue:${hueOf(frame.name)}`;
    button.style.top = `${frame.depth * ROW_PIXELS}px`;
    button.frame = frame;
    this.buttons.set(frame, button);
  }

  draw() {
    const wanted = this.search.value.trim().toLowerCase();
    const found = this.data.places.map(([name, at]) => `${name} ${at}`.toLowerCase().includes(wanted));
    const matches = (frame) => wanted !== "" && [...frame.lines.keys()].some((n) => found[n]);
    this.pixels = this.view.clientWidth;
    this.buttons = new Map();
    for (let frame = this.zoomed.parent; frame; frame = frame.parent) this.button(frame, 0, 1, matches);
    let rows = 0;
    for (const pending = this.root.value ? [[this.zoomed, 0]] : []; pending.length; ) {
      let [frame, left] = pending.pop();
      const width = frame.value / this.zoomed.value;
      if (width * this.pixels < NARROWEST_PIXELS) continue;
      this.button(frame, left, width, matches);
      rows = Math.max(rows, frame.depth + 1);
      for (const child of frame.ordered) {
        pending.push([child, left]);
        left += child.value / this.zoomed.value;
      }
    }
    const sheet = element("div", "", ...this.buttons.values());
    sheet.style.height = `${rows * ROW_PIXELS}px`;
    this.view.replaceChildren(rows ? sheet : element("p", "", "There is none."));
    this.reset.disabled = this.zoomed === this.root;
    const matched = wanted && this.matched(this.root, matches);
    this.matches.textContent = wanted && (matched ? `Matches: ${this.summary(matched)}` : "No match");
    this.choose(this.buttons.has(this.chosen) ? this.chosen : this.zoomed);
  }

  // The chosen frame is the one that Tab leads to, and whose lines are listed.
  choose(frame) {
    this.view.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    this.buttons.get((this.chosen = frame))?.setAttribute("tabindex", 0);
    const lines = [...frame.lines].sort((a, b) => b[1] - a[1]).slice(0, LINES_SHOWN);
    const links = lines.flatMap(([place, value]) => {
      const [, position, anchor] = this.data.places[place];
      const share = element("span", "quiet", percent(value, frame.value));
      return position ? [" · ", linkTo(anchor, position), " ", lines.length > 1 ? share : ""] : [];
    });
    const name = element("b", "name", frame.name);
    this.detail.replaceChildren(...(frame.value ? [name, ` ${this.summary(frame.value)}`, ...links] : []));
  }

  zoomTo(frame) {
    this.zoomed = this.chosen = frame;
    this.draw();
    this.scrollTo(frame);
    this.buttons.get(frame)?.focus();
  }

  onKey(event) {
    const { frame } = event.target;
    if (!frame) return;
    const row = [...this.buttons].filter(([other]) => other.depth === frame.depth);
    row.sort(([, a], [, b]) => a.offsetLeft - b.offsetLeft);
    const beside = (step) => row[row.findIndex(([other]) => other === frame) + step]?.[0];
    const go = (other) => this.buttons.get(other)?.focus();
    const action = {
      ArrowUp: () => go(frame.parent),
      ArrowDown: () => go(frame.ordered.find((child) => this.buttons.has(child))),
      ArrowLeft: () => go(beside(-1)),
      ArrowRight: () => go(beside(1)),
      Escape: () => this.zoomTo(this.root),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

for (const view of document.querySelectorAll("[data-paths]")) new FlameGraph(view);

// SPDX-License-Identifier: GPL-2.0-or-later
"use strict";

// Users' names only ever become text nodes and attributes, and never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A link if the page has that line.
function linkTo(anchor, text) {
  const link = element(anchor ? "a" : "span", "name", text);
  if (anchor) link.href = `#${anchor}`;
  return link;
}

// A line may be in a listing that is closed.
document.addEventListener("click", ({ target }) => {
  const listing = document.getElementById(target.closest("a")?.hash.slice(1))?.closest("details");
  if (listing) listing.open = true;
});

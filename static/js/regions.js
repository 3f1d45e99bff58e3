// @ts-check
// Applies the patches that `core/live/patches.py` makes, and draws a page's regions.
import { morph, morphRows } from "./morph.js";

/** @typedef {(string | number)[]} Lines */
/** @typedef {{put?: Record<string, Lines>, drop?: string[], order?: string[]}} RowsPatch */
/** @typedef {string | Map<string, string>} Region HTML, or rows by key. */
/** @typedef {Record<string, Region>} Regions */

/** @type {Regions} */
const shown = {};
/** @type {Regions} */
let newest = {};
const outOfSight = new Set();

/**
 * A line that the part already has is sent as its number.
 * @param {Lines} lines
 * @param {Region} [before]
 */
function joined(lines, before) {
  const known = typeof before === "string" ? before.split("\n") : [];
  return lines.map((line) => (typeof line === "number" ? known[line] : line)).join("\n");
}

/**
 * @param {Region} before
 * @param {RowsPatch} patch
 */
function patchedRows(before, { put = {}, drop = [], order }) {
  const rows = before instanceof Map ? before : new Map();
  const keys = order ?? [...new Set([...rows.keys(), ...Object.keys(put)])].filter((key) => !drop.includes(key));
  return new Map(keys.map((key) => [key, put[key] ? joined(put[key], rows.get(key)) : rows.get(key)]));
}

/**
 * @param {Regions} regions
 * @param {Record<string, Lines | RowsPatch>} patches
 */
export function patched(regions, patches) {
  const next = { ...regions };
  for (const [name, patch] of Object.entries(patches)) {
    next[name] = Array.isArray(patch) ? joined(patch, regions[name]) : patchedRows(regions[name], patch);
  }
  return next;
}

export function draw(regions = newest) {
  newest = regions;
  for (const [name, content] of Object.entries(regions)) {
    const region = document.getElementById(`live-${name}`);
    const before = shown[name];
    if (!region || before === content || outOfSight.has(region)) continue;
    if (content instanceof Map) morphRows(region, content, before instanceof Map ? before : new Map());
    else morph(region, content);
    shown[name] = content;
  }
}

// A phone shows one pane at a time. A `data-lazy` region in another is drawn when it comes back, before it is painted.
const sizes = new ResizeObserver((changes) => {
  for (const { target, contentRect } of changes) {
    if (contentRect.width) outOfSight.delete(target);
    else outOfSight.add(target);
  }
  draw();
});
for (const region of document.querySelectorAll("[data-lazy]")) sizes.observe(region);

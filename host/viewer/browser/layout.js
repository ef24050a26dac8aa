// Checks that the text of any page can be read: no word breaks, and nothing overflows.

/** A phone, a small laptop and a projector. */
export const SCREENS = [
  { width: 390, height: 720 },
  { width: 1024, height: 768 },
  { width: 1920, height: 1080 },
];

/**
 * What is wrong with the page as it is laid out now, as sentences.
 *
 * Text may run out of sight inside a box that scrolls, and may end in an ellipsis if a few letters
 * remain. A word may break after a hyphen or a slash.
 * @returns {Promise<string[]>}
 */
export function layoutFaults(page) {
  return page.evaluate(findFaults);
}

/** Runs in the page. */
function findFaults() {
  /** The least size of text, px, and the least that an ellipsis leaves of it, in its own size. */
  const [LEAST_TEXT, LEAST_SHOWN] = [11, 3];
  const { clientWidth, scrollWidth } = document.documentElement;
  const faults = new Set(scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide, not ${clientWidth}`] : []);

  function rectsOf(node, start, end) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((rect) => rect.width > 0);
  }

  function overflowOf(element, rects) {
    const [left, right] = [Math.min(...rects.map((rect) => rect.left)), Math.max(...rects.map((rect) => rect.right))];
    let shown = { left, right };
    for (let box = element; box; box = box.parentElement) {
      const [style, edges] = [getComputedStyle(box), box.getBoundingClientRect()];
      if (["inline", "contents"].includes(style.display) || (box instanceof SVGElement && box.ownerSVGElement))
        continue;
      if (["auto", "scroll"].includes(style.overflowX)) {
        shown = edges;
      } else if (shown.left < edges.left - 1 || shown.right > edges.right + 1) {
        if (style.textOverflow !== "ellipsis" || style.overflowX === "visible") return `overflows its ${box.localName}`;
        if (edges.width < LEAST_SHOWN * parseFloat(style.fontSize)) return "is cut to almost nothing";
        shown = edges;
      }
      if (["absolute", "fixed"].includes(style.position)) break;
    }
    return shown.left < -1 || shown.right > clientWidth + 1 ? "is off the screen" : "";
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode());) {
    const [element, text] = [node.parentElement, node.data.trim().slice(0, 40)];
    const rects = text && element.checkVisibility({ visibilityProperty: true }) ? rectsOf(node, 0, node.length) : [];
    if (rects.length === 0) continue;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a || 1);
    if (size < LEAST_TEXT - 0.01) faults.add(`"${text}" is only ${size.toFixed(1)} px high`);
    const overflow = overflowOf(element, rects);
    if (overflow) faults.add(`"${text}" ${overflow}`);
    for (const { 0: word, index } of rects.length > 1 ? node.data.matchAll(/[^\s/-]+/g) : []) {
      const lines = new Set(rectsOf(node, index, index + word.length).map((rect) => Math.round(rect.top)));
      if (lines.size > 1) faults.add(`the word "${word}" breaks`);
    }
  }
  return [...faults];
}

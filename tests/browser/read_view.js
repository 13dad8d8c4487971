// The trees and numbers on a page, wherever they stand and whether or not they are in sight.
() => {
  const inside = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? inside(each.shadowRoot) : [])]);
  const elements = inside(document.body);
  const those = (selector) => elements.filter((each) => each.matches(selector));
  const ownText = (element) =>
    [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join("");
  const text = (roots) =>
    roots.flatMap((root) => [root, ...inside(root)]).filter((each) => !each.matches("style, script")).map(ownText).join(" ");
  const tree = (tier) =>
    [...tier.querySelectorAll("[data-low]")].map((arc) => `${arc.dataset.low}-${arc.dataset.high}`).sort().join(" ");
  const flat = (value) => (Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value).flatMap(flat) : [value]);
  const traces = those(".js-plotly-plot").flatMap((plot) => plot._fullData ?? []);
  return {
    above: those("[data-tier=above]").map(tree),
    below: those("[data-tier^=below]").map(tree),
    charts: traces.flatMap((trace) => flat([trace.x, trace.y, trace.z])).filter(Number.isFinite),
    why: text(those(".why")),
    tables: text(those("td")),
    heatmap: text(those("svg").filter((svg) => svg.getRootNode().host && !svg.querySelector("[data-tier]"))),
    numbers: text(those("[data-testid=stMain]")),
    everything: text([document.body]),
  };
}

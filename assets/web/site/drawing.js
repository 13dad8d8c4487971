// A student's tree is the one figure that cannot be drawn beforehand. Tests hold these rules to the engine's.
const hasLink = (links, sought) => links.some((each) => `${each}` === `${sought}`);

// As `with_link` in engine/tasks/lesson/worked.py. It gives nothing if the link would close a loop.
function withLink(links, first, second) {
  const added = [Math.min(first, second), Math.max(first, second)];
  if (hasLink(links, added)) return links.filter((each) => !hasLink([each], added));
  const reached = new Set([first]);
  for (const _ of links) {
    for (const ends of links) if (ends.some((word) => reached.has(word))) reached.add(ends[0]).add(ends[1]);
  }
  return reached.has(second) ? undefined : [...links, added];
}

// They stand in the link, so they are checked like clicks.
function drawnLinks({ scored }) {
  return [...new Set(link().getAll("links"))]
    .filter((written) => /^\d+-\d+$/.test(written))
    .map((written) => written.split("-").map(Number))
    .filter((ends) => ends.every((word) => scored.includes(word)))
    .reduce((links, ends) => withLink(links, ...ends) ?? links, []);
}

// Each arc's height, from 0: just over the shorter arcs that share some of its stretch.
function levelled(links, words) {
  const skyline = words.map(() => -1);
  return links.toSorted((a, b) => a[1] - a[0] - (b[1] - b[0]) || a[0] - b[0]).map(([low, high]) => {
    const level = Math.max(...skyline.slice(low, high)) + 1;
    skyline.fill(level, low, high);
    return { low, high, level };
  });
}

// The engine's diagram without arcs, and these in it, laid out as engine/report/sheet.py would.
function withArcs(blank, links, count, { words, gold }) {
  const svg = markup("div", blank).firstElementChild;
  const [title, paper, tier] = [".title", ".paper", ".tier"].map((name) => svg.querySelector(name));
  const style = DATA.layout;
  const centre = (word) => Number(svg.querySelector(`[data-word="${word}"] text`).getAttribute("x"));
  const base = svg.querySelector(".word rect").getAttribute("y") - 3;
  const arcs = levelled(links, words).sort((a, b) => b.level - a.level);
  const depth = arcs[0]?.level ?? 0;
  const step = Math.max(style.tightest_bare_level, Math.min(style.level, style.roomy_height / (depth + 1)));

  function end(word, other) {
    const isRight = (each) => centre(each) > centre(word);
    const partners = links.filter((ends) => ends.includes(word)).map(([low, high]) => low + high - word);
    partners.sort((a, b) => isRight(a) - isRight(b) || centre(b) - centre(a));
    return centre(word) + (partners.indexOf(other) - (partners.length - 1) / 2) * style.spacing.end_gap;
  }

  for (const { low, high, level } of arcs) {
    const [from, to, rise] = [end(low, high), end(high, low), style.first_level + level * step];
    const [top, across] = [base - rise, Math.max(-style.bend, Math.min(style.bend, (to - from) / 2))];
    const shoulder = top + Math.min(rise - 7, 1.2 * style.bend);
    const path = `M${from} ${base}V${shoulder}Q${from} ${top} ${from + across} ${top}H${to - across}Q${to} ${top} ${to} ${shoulder}V${base}`;
    const kind = !gold ? "plain" : hasLink(gold, [low, high]) ? "match" : "miss";
    tier.insertAdjacentHTML("beforeend", `<g class="arc ${kind}" data-low="${low}" data-high="${high}" fill="none"><title></title>
      <path class="glow" d="${path}" stroke="#f0c000" stroke-opacity="0" stroke-width="10"/>
      <path class="line" d="${path}" stroke="currentColor" stroke-width="2.05" stroke-dasharray="${kind === "miss" ? "6 4" : "none"}"/></g>`);
    tier.lastChild.firstChild.textContent = `${words[low]} – ${words[high]}`;
  }
  const { width, height } = svg.viewBox.baseVal;
  svg.setAttribute("viewBox", `0 ${-depth * step} ${width} ${height + depth * step}`);
  svg.setAttribute("height", height + depth * step);
  title.setAttribute("transform", `translate(0 ${-depth * step})`);
  paper.remove();
  title.firstChild.textContent = title.textContent.replace("0", count); // the blank one counted none
  const described = [...tier.querySelectorAll("title")].map((each) => each.textContent).join(", ");
  svg.setAttribute("aria-label", `Arc diagram of: ${words.join(" ")} ${title.textContent}: ${described}.`);
  return svg.outerHTML;
}

function toggleLink(drawing, [first, second]) {
  const links = withLink(drawnLinks(drawing), first, second);
  if (links) return change({ links: links.map((ends) => ends.join("-")) });
  const words = { first: drawing.words[first], second: drawing.words[second] };
  const toast = Object.assign(element("p.toast", DATA.phrases.loop.replace(/{(\w+)}/g, (_, name) => words[name])), { role: "alert" });
  toast.onanimationend = () => toast.remove();
  main.append(toast);
}


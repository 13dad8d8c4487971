// A sentence's arcs and heatmaps, with the numbers behind any pair. engine/tasks/sentence/live.py gives the data.
function directionCard(part, model, [target, other, meaning, score, chances]) {
  const word = (at) => element("bdi", part.words[at]);
  if (!chances.length) return element("p.direction", element("b", word(target)), `: ${meaning} is `, element("b", score));
  const rows = chances.map((chance, hides) => {
    const read = part.words.slice(0, model.leftToRight ? target + 1 : undefined).flatMap((text, at) => [
      at === target ? element("span.target", "?") : hides && at === other ? element("span.hidden", "hidden") : text,
      " ",
    ]);
    const label = element("th", hides ? "without " : "with ", word(other));
    return element("tr", label, Object.assign(element("td", ...read), { dir: part.direction }), element("td", chance));
  });
  return element(
    "section.direction",
    element("p", `How likely is ${model.predicts}`, element("b", word(target)), "?"),
    element("table", ...rows),
    element("p", `${model.score} = ${meaning} = `, element("b", score)),
  );
}

function explanation(part, model, pair) {
  const numbers = part.explained.pairs[part.models.indexOf(model)][pair];
  const places = [["model's", model.edges], [part.noun, part.tree]]
    .filter(([, edges]) => edges)
    .map(([name, edges]) => `${edges.includes(`${pair}`) ? "in" : "not in"} the ${name} tree`);
  const [first, second] = pair.map((word) => element("bdi", part.words[word]));
  const heading = [
    element("h2", Object.assign(element("span", first, " – ", second), { dir: part.direction })),
    element("small", `${model.title} · ${places.join(", ")}`),
  ];
  if (!numbers) {
    const why = part.explained.allPairs ? "This pair is not scored." : "For so long a sentence, this file explains only the arcs.";
    return [...heading, element("p", why)];
  }
  const [formula, total, directions] = numbers;
  const context = Object.entries(model.context)
    .map(([side, text]) => element("p", element("small", `The model also read, ${side} the sentence: `, element("bdi", text))));
  const cards = directions.map((direction) => directionCard(part, model, direction));
  return [...heading, ...cards, element("p.total", formula, element("b", total)), ...context];
}

// It gives the function that explains a pair, or with none the strongest. A click goes to `onPair`, if there is one.
function showFigure(place, part, onPair) {
  const clicked = (pair) => pair[0] !== pair[1] && (onPair ?? choose)(pair);
  const arcs = place.appendChild(element("div.arcs"));
  const hint = "Click an arc or a cell for the numbers behind it.";
  const data = { svg: part.svg, arcs: true, prompt: "", root: null, hint, share: 0.5, zoom: 1.3 };
  const diagram = mount("diagram", arcs, data, clicked);
  const panels = part.models.map((model) => {
    const [why, matrix] = [element("div.why"), element("div.matrix")];
    why.ariaLive = "polite";
    place.append(element("div.model", why, ...(model.heatmap ? [matrix] : [])));
    return { model, why, heatmap: model.heatmap && mount("heatmap", matrix, model.heatmap, clicked) };
  });

  function choose(pair = part.models[0].strongest) {
    if (!pair) return;
    const [low, high] = pair;
    for (const arc of diagram.querySelectorAll(".arc")) {
      const isChosen = arc.dataset.low === `${low}` && arc.dataset.high === `${high}`;
      arc.querySelector(".glow").style.strokeOpacity = isChosen ? 0.55 : "";
    }
    for (const { model, why, heatmap } of panels) {
      why.replaceChildren(...explanation(part, model, pair));
      heatmap?.querySelector(".chosen").setAttribute("d", `M${low} ${high}h1v1h-1zM${high} ${low}h1v1h-1z`);
    }
  }

  choose();
  return choose;
}


// The page of engine/tasks/sentence/live.py. It stands in for the server: it mounts the components and answers clicks.
const bytes = Uint8Array.from(atob(PACKED), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const { parts, sources } = await new Response(unpacked).json();
const main = document.querySelector("main");

// Strings become text nodes, so words stay text.
function element(description, ...children) {
  const [tag, className = ""] = description.split(".");
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function mount(name, host, data, onClick) {
  const parentElement = host.attachShadow({ mode: "open" });
  const [html, css] = sources[name];
  parentElement.innerHTML = `<style>${css}</style>${html}`;
  RENDER[name]({ data, parentElement, setTriggerValue: (_, pair) => pair[0] !== pair[1] && onClick(pair) });
  return parentElement;
}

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
  const places = [["model's", model.edges], [part.noun, part.tree]]
    .filter(([, edges]) => edges)
    .map(([name, edges]) => `${edges.includes(`${pair}`) ? "in" : "not in"} the ${name} tree`);
  const [first, second] = pair.map((word) => element("bdi", part.words[word]));
  const heading = [
    element("h2", Object.assign(element("span", first, " – ", second), { dir: part.direction })),
    element("small", `${model.title} · ${places.join(", ")}`),
  ];
  if (!model.pairs[pair]) {
    const why = part.allPairs ? "This pair is not scored." : "For so long a sentence, this file explains only the arcs.";
    return [...heading, element("p", why)];
  }
  const [formula, total, directions] = model.pairs[pair];
  const context = Object.entries(model.context)
    .map(([side, text]) => element("p", element("small", `The model also read, ${side} the sentence: `, element("bdi", text))));
  const cards = directions.map((direction) => directionCard(part, model, direction));
  return [...heading, ...cards, element("p.total", formula, element("b", total)), ...context];
}

for (const part of parts) {
  const arcs = main.appendChild(element("div.arcs"));
  const hint = "Click an arc or a cell for the numbers behind it.";
  const data = { svg: part.svg, arcs: true, prompt: "", root: null, hint, share: 0.5, zoom: 1.3 };
  const diagram = mount("diagram", arcs, data, choose);
  const panels = part.models.map((model) => {
    const [why, matrix] = [element("div.why"), element("div.matrix")];
    why.ariaLive = "polite";
    main.append(element("div.model", why, ...(model.heatmap ? [matrix] : [])));
    return { model, why, heatmap: model.heatmap && mount("heatmap", matrix, model.heatmap, choose) };
  });

  function choose([low, high]) {
    for (const arc of diagram.querySelectorAll(".arc")) {
      const isChosen = arc.dataset.low === `${low}` && arc.dataset.high === `${high}`;
      arc.querySelector(".glow").style.strokeOpacity = isChosen ? 0.55 : "";
    }
    for (const { model, why, heatmap } of panels) {
      why.replaceChildren(...explanation(part, model, [low, high]));
      heatmap?.querySelector(".chosen").setAttribute("d", `M${low} ${high}h1v1h-1zM${high} ${low}h1v1h-1z`);
    }
  }

  if (part.models[0].strongest) choose(part.models[0].strongest);
}

// In a notebook, or in a frame on a page of the same site, the frame takes the figure's height.
new ResizeObserver(() => window.frameElement?.style.setProperty("height", `${document.body.offsetHeight + 4}px`)).observe(document.body);

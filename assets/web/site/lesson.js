// Draws the scenes of engine/tasks/lesson, with the class names that the dashboard gives them for lesson.css.
const presentingStyle = document.head.appendChild(element("style", DATA.presenting));
const keys = document.body.appendChild(element("div"));
let shown = {};

const stepAt = () => Math.max(0, DATA.steps.findIndex(({ name }) => name === link().get("step")));

function slidesOf(at) {
  const control = viewOf(DATA.steps[at].tree).controls.find(({ key }) => key === "slide");
  return { slide: Number(control?.value ?? 1), count: control?.options.length ?? 1 };
}

// The settings of the next slide (1) or the one before (-1), if there is one.
function neighbour(way) {
  const at = stepAt();
  const { slide, count } = slidesOf(at);
  if (slide + way >= 1 && slide + way <= count) return { slide: slide + way };
  return DATA.steps[at + way] && { step: DATA.steps[at + way].name, slide: way > 0 ? null : slidesOf(at + way).count };
}

const move = (way) => change(neighbour(way) ?? {});

function stepBar(step) {
  const options = DATA.steps.map(({ name, label }, at) => [name, `${at + 1} ${label}`]);
  const bar = controlElement({ key: "step", label: "Step", options, value: step.name, look: "buttons", resets: ["slide"] });
  const buttons = element(
    "div.st-key-lesson-buttons",
    ...termsButton(step.terms),
    button("button", "Present", () => change({ present: 1 }), { title: "Large type and no controls. The arrows step through; Esc leaves." }),
    button("button", "Back", () => move(-1), { disabled: !neighbour(-1) }),
    button("button.primary", "Next", () => move(1), { disabled: !neighbour(1) }),
  );
  return [element("div.steps", bar), element("div.heading", element("h2", step.title), buttons)];
}

function figureElement({ html, style, note, explores }) {
  const href = `${DATA.pages.Sentences}#id=${explores}`;
  const explore = explores ? Object.assign(element("a.explore", "Explore"), { href }) : "";
  const content = element(`div.content.st-key-lesson-${style}`, html ? markup("div", html) : element("div.arcs"));
  return element("div.cell", note || explore ? element("div.note", markup("div", note), explore) : "", content);
}

function build(step, scene, controls, presenting) {
  const [aside, over] = [true, false].map((isAside) => controls.filter((each) => each.is_aside === isAside).map(controlElement));
  const figures = element(scene.is_framed ? "div.cells.framed" : "div.cells", ...scene.figures.map(figureElement));
  const widths = presenting && scene.projected_columns.length ? scene.projected_columns : scene.columns;
  figures.style.setProperty("--columns", widths.map((width) => `minmax(0, ${width}fr)`).join(" "));
  const actions = !scene.drawing || scene.drawing.gold ? "" : element(
    "div.actions",
    button("button", "Reveal", () => change({ slide: 2 })),
    button("button", "Start again", () => change({ links: null })),
  );
  const words = Object.assign(element("div.st-key-lesson-words"), { ariaLive: "polite" });
  replacePage(...stepBar(step), element(
    presenting || step.isWide ? "div.stage.wide" : "div.stage",
    element("div.side", words, element("div.controls", ...aside)),
    element("div", element("div.controls", ...over), figures, actions, element("p.caption", scene.caption)),
  ));
  for (const pill of main.querySelectorAll("[aria-pressed=true]")) {
    pill.parentElement.scrollLeft = pill.offsetLeft - (pill.parentElement.clientWidth - pill.clientWidth) / 2;
  }
}

// All that a student's links can change. It leaves the canvas in place, with its focus.
function fill(scene, presenting) {
  const { drawing } = scene;
  const links = drawing ? drawnLinks(drawing) : [];
  const correct = links.filter((each) => hasLink(drawing.gold ?? [], each)).length;
  const [say, more, task] = (links.length && drawing.outcomes?.[correct]) || scene.words;
  main.querySelector(".st-key-lesson-words").replaceChildren(
    markup("div.st-key-lesson-say", say), markup("div.more", more), task && markup("div.st-key-lesson-task", task),
  );
  scene.figures.forEach(({ svg, style, share }, at) => {
    if (!svg) return;
    const data = { svg, share, zoom: presenting ? 3.2 : 1.8, arcs: false, prompt: "", hint: "", root: null };
    if (style === "yours") data.svg = withArcs(svg, links, correct, drawing);
    if (style === "canvas") {
      const { prompt, hint } = DATA.phrases;
      Object.assign(data, { svg: withArcs(svg, links, links.length, drawing), arcs: true, prompt, hint });
      document.getElementById("Reveal").classList.toggle("primary", links.length === drawing.scored.length - 1);
      document.getElementById("Start again").disabled = !links.length;
    }
    mount("diagram", main.querySelectorAll(".content > div")[at], data, (ends) => toggleLink(drawing, ends));
  });
}

start("Lesson", () => {
  const [at, presenting] = [stepAt(), link().get("present") === "1"];
  const { view: scene, controls } = viewOf(DATA.steps[at].tree);
  presentingStyle.disabled = !presenting;
  document.body.classList.toggle("presenting", presenting);
  if (scene !== shown.scene || presenting !== shown.presenting) build(DATA.steps[at], scene, controls, presenting);
  shown = { scene, presenting };
  fill(scene, presenting);
  const data = { presenting, slide: `${at} ${slidesOf(at).slide}`, place: `${at + 1} / ${DATA.steps.length}`, address: "" };
  mount("keys", keys, data, (key) => (key === "leave" ? change({ present: null }) : move(key === "next" ? 1 : -1)));
});

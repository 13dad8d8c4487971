// The SVG comes from the engine's one writer, which escapes all text. Anything else is set as textContent.
const SMALLEST_TEXT = 11; // in pixels on the screen
const SMALLEST_ZOOM = 0.76; // below this, labels of that size would collide, so the diagram scrolls instead

function render({ data, parentElement, setTriggerValue }) {
  const figure = parentElement.querySelector(".figure");
  const [canvas, hint, makeRoot, cancel, fit] = ["canvas", "hint", "make-root", "cancel", "fit"].map((name) =>
    figure.querySelector(`.${name}`),
  );
  const state = (figure.state ??= { picked: null, fitted: false });
  const all = (selector) => [...canvas.querySelectorAll(selector)];
  const wordOf = (element) => Number(element.dataset.word);
  const endsOf = (arc) => [Number(arc.dataset.low), Number(arc.dataset.high)];
  const partAt = (event) => event.target.closest(".arc, .word");

  function draw() {
    const focused = all(".word, .arc").indexOf(parentElement.activeElement);
    canvas.innerHTML = state.svg = data.svg;
    trace(null); // the arcs that were traced are gone
    const words = all(".word").map((word) => word.textContent).join(" ");
    if (words !== state.words) Object.assign(state, { words, picked: null });
    const controls = [...(data.arcs ? all(".arc") : []), ...(data.prompt ? all(".word:not(.punctuation)") : [])];
    for (const control of controls) {
      control.setAttribute("tabindex", "0");
      control.setAttribute("role", "button");
    }
    if (controls.length) canvas.firstElementChild.setAttribute("role", "group");
    all(".word, .arc")[focused]?.focus({ preventScroll: true });
  }

  function resize() {
    const svg = canvas.firstElementChild;
    const { width, height } = svg.viewBox.baseVal;
    const across = canvas.clientWidth / width;
    const tall = data.height
      ? Math.max(SMALLEST_ZOOM, data.height / height)
      : Math.max(1, (data.share * window.innerHeight) / height);
    const overflows = across < SMALLEST_ZOOM;
    const zoom = overflows && !state.fitted ? SMALLEST_ZOOM : Math.min(across, tall, data.zoom);
    svg.style.width = `${width * zoom}px`;
    for (const text of all("text")) {
      const size = Number(text.getAttribute("font-size"));
      text.style.fontSize = `${Math.max(size, (SMALLEST_TEXT + 0.05) / Math.max(zoom, SMALLEST_ZOOM))}px`;
      text.style.display = zoom < SMALLEST_ZOOM && size * zoom < SMALLEST_TEXT ? "none" : "";
    }
    fit.hidden = !overflows;
    fit.textContent = state.fitted ? "Enlarge and scroll" : "Scroll sideways, or see its outline";
  }

  function trace(part) {
    const touches = (arc) =>
      part.matches(".word") ? endsOf(arc).includes(wordOf(part)) : `${endsOf(arc)}` === `${endsOf(part)}`;
    const arcs = part ? all(".arc").filter(touches) : [];
    const words = new Set([...arcs.flatMap(endsOf), part && wordOf(part)]);
    canvas.classList.toggle("tracing", arcs.length > 0);
    for (const arc of all(".arc")) arc.classList.toggle("traced", arcs.includes(arc));
    for (const word of all(".word")) word.classList.toggle("traced", words.has(wordOf(word)));
  }

  function pick(index) {
    state.picked = index;
    for (const word of all(".word")) word.classList.toggle("picked", wordOf(word) === index);
    const word = canvas.querySelector(".picked")?.textContent;
    hint.textContent = index === null ? data.hint : `“${word}” is chosen. ${data.prompt}`;
    figure.classList.toggle("picking", index !== null);
    cancel.hidden = index === null;
    makeRoot.hidden = index === null || data.root === null;
  }

  function link(second) {
    if (second !== state.picked) setTriggerValue("link", [state.picked, second]);
    pick(null);
  }

  function activate(part) {
    if (!part?.hasAttribute("tabindex")) return;
    if (part.matches(".arc")) setTriggerValue("arc", endsOf(part));
    else if (state.picked === null) pick(wordOf(part));
    else link(wordOf(part));
  }

  // A dialog lies outside the app's element, and would not inherit its light or dark scheme.
  figure.style.colorScheme = figure.getRootNode().host?.closest(".stApp")
    ? ""
    : getComputedStyle(document.querySelector(".stApp")).colorScheme;
  const shownWords = state.words;
  if (state.svg !== data.svg) draw();
  pick(data.prompt ? state.picked : null);
  resize();
  // A new sentence starts at its first word, which in some scripts is on the right.
  if (state.words !== shownWords) canvas.scrollLeft += all(".word")[0].getBoundingClientRect().x - canvas.clientWidth / 2;
  canvas.onclick = (event) => activate(partAt(event));
  // A finger never leaves, so what it traced would stay dim.
  canvas.onpointerover = (event) => trace(event.pointerType === "mouse" ? partAt(event) : null);
  canvas.onpointerleave = () => trace(null);
  canvas.onkeyup = (event) => event.key === "Tab" && trace(partAt(event));
  canvas.onkeydown = (event) => {
    trace(null);
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      activate(partAt(event));
    }
  };
  // Wherever the focus is, Esc first drops a picked word, and then means nothing else to the page.
  const drop = (event) => {
    if (event.key !== "Escape" || state.picked === null || !figure.isConnected) return;
    event.preventDefault();
    pick(null);
  };
  document.addEventListener("keydown", drop, true);
  makeRoot.onclick = () => link(data.root);
  cancel.onclick = () => pick(null);
  fit.onclick = () => {
    state.fitted = !state.fitted;
    resize();
  };
  state.observer?.disconnect();
  const observer = (state.observer = new ResizeObserver(() => requestAnimationFrame(resize)));
  observer.observe(figure);
  // Only its own: a superseded call may be cleaned up after the next one has run.
  return () => {
    observer.disconnect();
    document.removeEventListener("keydown", drop, true);
  };
}

// The SVG comes from the engine, which escapes all text. The read-out is set as textContent.
const TALLEST = 460; // in pixels, to fit under a wide diagram
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function render({ data, parentElement, setTriggerValue }) {
  const [canvas, reading, save] = [".canvas", ".reading", "a"].map((name) => parentElement.querySelector(name));
  const size = data.words.length;
  const inside = (place) => Math.max(0, Math.min(size - 1, Math.floor(place)));

  if (canvas.drawn !== data.svg) {
    canvas.innerHTML = canvas.drawn = data.svg;
    const svg = canvas.firstElementChild;
    const { width, height } = svg.viewBox.baseVal;
    svg.style.width = `clamp(${width * svg.dataset.smallestZoom}px, 100%, ${width * Math.min(1, TALLEST / height)}px)`;
    canvas.querySelector(".grid").insertAdjacentHTML("beforeend", '<rect class="cursor" height="1"/>');
    URL.revokeObjectURL(save.href);
    save.href = URL.createObjectURL(new Blob([data.svg], { type: "image/svg+xml" }));
  }
  const [grid, frame, cursor] = [".grid", ".frame", ".cursor"].map((name) => canvas.querySelector(name));

  function point(cell) {
    canvas.cell = cell = cell?.map(inside);
    cursor.setAttribute("width", cell ? 1 : 0);
    if (!cell) return void (reading.textContent = "Point at a cell for its score.");
    const [row, column] = cell;
    cursor.setAttribute("x", column);
    cursor.setAttribute("y", row);
    const value = data.values[row][column];
    const [target, hidden] = cell.map((word) => `\u2068${data.words[word]}\u2069`); // right-to-left words stay apart
    reading.textContent = `${target} ${data.link} ${hidden}: ${value ?? "no score"}`;
  }

  function cellAt(event) {
    const box = frame.getBoundingClientRect();
    return [(size * (event.clientY - box.y)) / box.height, (size * (event.clientX - box.x)) / box.width];
  }

  function choose() {
    if (canvas.cell) setTriggerValue("cell", canvas.cell.toSorted((a, b) => a - b));
  }

  point(canvas.cell);
  grid.onmousemove = (event) => point(cellAt(event));
  grid.onmouseleave = () => point(null);
  grid.onclick = (event) => {
    point(cellAt(event));
    choose();
  };
  canvas.onkeydown = (event) => {
    if (event.key === "Enter") choose();
    if (!MOVES[event.key]) return;
    event.preventDefault();
    point((canvas.cell ?? [0, 0]).map((place, axis) => place + MOVES[event.key][axis]));
  };
}

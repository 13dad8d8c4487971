// A page is a function of its link, whose settings follow the `#`. Each change is one entry in the history.
const link = () => new URLSearchParams(location.hash.slice(1));

// `null` puts a setting back to its default.
function change(values) {
  const next = link();
  for (const [key, value] of Object.entries(values)) {
    next.delete(key);
    for (const item of [value ?? []].flat()) next.append(key, item);
  }
  if (`${next}` !== `${link()}`) location.hash = `${next}` || "-"; // a bare `#` would scroll to the top
}

// Down a tree of engine/tasks/site/views.py. A value that is not on offer gives way to the default.
function viewOf(tree, settings = link()) {
  const controls = [];
  while (tree.control) {
    const values = tree.control.options.map(([value]) => value);
    const value = [settings.get(tree.control.key), tree.control.chosen].find((each) => values.includes(each));
    controls.push({ ...tree.control, value });
    tree = tree.branches[values.indexOf(value)];
  }
  return { view: tree.view, controls };
}

// Only for the engine's HTML, in which users' words are escaped.
const markup = (description, innerHTML) => Object.assign(element(description), { innerHTML });

function button(description, label, onclick, more = {}) {
  return Object.assign(element(description, label), { id: label, onclick, ...more });
}

function controlElement({ key, label, options, value, look, resets = [] }) {
  const choose = (chosen) => change({ ...Object.fromEntries(resets.map((each) => [each, null])), [key]: chosen });
  if (look === "unseen") return "";
  if (look === "menu") {
    const menu = element("select");
    for (const [each, text, group] of options) {
      const groups = [...menu.children];
      const parent = !group ? menu : groups.find((made) => made.label === group) ?? menu.appendChild(element("optgroup"));
      if (group) parent.label = group;
      parent.append(new Option(text, each));
    }
    Object.assign(menu, { id: key, value, onchange: () => choose(menu.value) });
    return element("label.control.menu", element("small", label), menu);
  }
  const pills = options.map(([each, text]) =>
    button("button.pill", text, () => choose(each), { id: `${key} ${each}`, dir: "auto", ariaPressed: `${each === value}` }),
  );
  const group = Object.assign(element("div.pills", ...pills), { role: "group", ariaLabel: label });
  return element("div.control", look === "buttons" ? "" : element("small", label), group);
}

function termsButton(html) {
  const terms = Object.assign(markup("div.terms", html), { popover: "auto" });
  return [button("button", "Terms", null, { popoverTargetElement: terms }), terms];
}

// Whoever came by the keyboard keeps their place.
function replacePage(...children) {
  const focused = document.activeElement.id;
  main.style.minHeight = `${main.offsetHeight}px`; // or the page would jump while its figures are mounted
  main.replaceChildren(...children);
  document.getElementById(focused)?.focus({ preventScroll: true });
  requestAnimationFrame(() => (main.style.minHeight = ""));
}

function start(name, show) {
  const pages = Object.entries(DATA.pages).map(([label, href]) =>
    Object.assign(element("a", label), { href, ariaCurrent: label === name ? "page" : null }),
  );
  main.before(element("header", markup("span", DATA.logo), element("nav", ...pages)));
  addEventListener("hashchange", show);
  show();
}


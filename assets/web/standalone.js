// The start of every page of engine/report/standalone.py. It stands in for the server, and mounts the components.
function unpack(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const DATA = await unpack(PACKED);
const main = document.querySelector("main");

// Strings become text nodes, so words stay text.
function element(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const made = Object.assign(document.createElement(tag), { className: classes.join(" ") });
  made.append(...children);
  return made;
}

// The host must be on the page. Mounting on it again keeps its focus and how far it is scrolled.
function mount(name, host, data, onEvent) {
  const [html, css] = DATA.sources[name];
  if (!host.shadowRoot) host.attachShadow({ mode: "open" }).innerHTML = `<style>${css}</style>${html}`;
  host.cleanUp?.();
  host.cleanUp = RENDER[name]({ data, parentElement: host.shadowRoot, setTriggerValue: (_, value) => onEvent(value) });
  return host.shadowRoot;
}


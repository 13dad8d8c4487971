const ARROWS = { ArrowLeft: "back", ArrowRight: "next" };
const CLICKER = { PageUp: "back", PageDown: "next" };
const WHILE_PRESENTING = { ...ARROWS, ...CLICKER, " ": "next", Escape: "leave" };
const PILLS = "[role=radiogroup], [role=toolbar]";
const USES_ARROWS = `input, textarea, select, ${PILLS}, [role=listbox], [role=menu], [role=dialog]`;

function render({ data, parentElement, setTriggerValue }) {
  const footer = parentElement.querySelector("footer");
  footer.hidden = !data.presenting;
  // A new slide opens at its title. On a phone the last one was left at its foot.
  if (footer.slide !== data.slide) (document.querySelector("[data-testid=stMain]") ?? window).scrollTo(0, 0);
  footer.slide = data.slide;
  footer.querySelector(".place").textContent = data.place;
  footer.querySelector(".address").textContent = data.address && `Follow along at ${data.address}`;
  footer.onclick = ({ target }) => target.dataset.key && setTriggerValue("key", target.dataset.key);
  footer.onmousedown = (event) => event.preventDefault(); // a button with the focus would take Space

  // No clean-up is returned: Streamlit would call it at every slide, and keys would be missed until the next call.
  footer.listening?.abort();
  footer.listening = new AbortController();
  const pressed = (event) => {
    if (!footer.isConnected) return footer.listening.abort();
    const key = (data.presenting ? WHILE_PRESENTING : ARROWS)[event.key];
    const pressesButton = event.key === " " && event.composedPath()[0].matches?.("button");
    const isTaken = event.defaultPrevented || pressesButton || event.target.closest?.(USES_ARROWS);
    if (!key || isTaken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("key", key);
  };
  // Pills keep the arrows only for someone who came to them by the keyboard.
  const clicked = ({ detail, target }) =>
    footer.isConnected && detail && target.closest(PILLS) && setTimeout(() => document.activeElement.blur());
  const { signal } = footer.listening;
  document.addEventListener("keydown", pressed, { signal });
  document.addEventListener("click", clicked, { signal, capture: true });
}

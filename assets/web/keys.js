const ARROWS = { ArrowLeft: "back", ArrowRight: "next" };
const WHILE_PRESENTING = { ...ARROWS, PageUp: "back", PageDown: "next", Escape: "leave" }; // clickers send these
const USES_ARROWS = "input, textarea, [role=radiogroup], [role=listbox], [role=menu], [role=dialog], [role=toolbar]";

function render({ data, parentElement, setTriggerValue }) {
  const footer = parentElement.querySelector("footer");
  footer.hidden = !data.presenting;
  const place = footer.querySelector(".place");
  // A new step opens at its title. On a phone the last one was left at its foot.
  if (place.textContent !== data.place) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  place.textContent = data.place;
  footer.querySelector(".address").textContent = data.address && `Follow along at ${data.address}`;
  footer.onclick = ({ target }) => target.dataset.key && setTriggerValue("key", target.dataset.key);

  // No clean-up is returned: Streamlit would call it at every slide, and keys would be missed until the next call.
  footer.listening?.abort();
  footer.listening = new AbortController();
  const pressed = (event) => {
    if (!footer.isConnected) return footer.listening.abort();
    const key = (data.presenting ? WHILE_PRESENTING : ARROWS)[event.key];
    const isTaken = event.defaultPrevented || event.target.closest?.(USES_ARROWS);
    if (!key || isTaken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("key", key);
  };
  document.addEventListener("keydown", pressed, { signal: footer.listening.signal });
}

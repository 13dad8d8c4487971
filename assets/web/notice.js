// Tells a student, on any page, that the teacher has set a sentence. It asks the server without a rerun.
function render({ data, parentElement }) {
  const notice = parentElement.querySelector("aside");
  const [text, link, later] = ["bdi", "a", "button"].map((name) => notice.querySelector(name));

  function show({ call, name, text: sentence }) {
    notice.hidden = !call || [data.heard, sessionStorage.getItem("call")].includes(call);
    if (notice.hidden) return;
    if (text.textContent !== sentence) text.textContent = sentence; // or a screen reader would repeat it
    link.href = `./lesson?step=draw&drawn=${name}`;
    later.onclick = () => {
      sessionStorage.setItem("call", call);
      notice.hidden = true;
    };
  }

  link.onclick = (event) => {
    event.preventDefault(); // loading the page anew would take a phone seconds
    later.click();
    history.pushState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
  };
  show(data.notice);
  clearInterval(notice.timer);
  notice.timer = setInterval(() => {
    if (!notice.isConnected) return clearInterval(notice.timer);
    if (document.hidden) return;
    fetch("./set-sentence").then((answer) => answer.json()).then(show, () => {}); // Streamlit reports a lost server
  }, 1000 * data.seconds);
}

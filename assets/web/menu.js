// Streamlit's menu opens a page bare. Here it opens the link at which this tab left that page.
const MENU = "[data-testid=stTopNavLink], [data-testid=stTopNavDropdownLink], [data-testid=stSidebarNavLink]";

function render({ data }) {
  if (window.followsMenu) return;
  window.followsMenu = true;

  function queryFor(path) {
    const treebank = new URLSearchParams(location.search).get("treebank");
    const takesIt = treebank && data.withTreebank.includes(path.split("/").pop());
    const left = new URLSearchParams(sessionStorage.getItem(path) ?? "");
    return `${takesIt && left.get("treebank") !== treebank ? new URLSearchParams({ treebank }) : left}`;
  }

  document.addEventListener("click", (event) => {
    const link = event.composedPath().find((part) => part.matches?.("a[href]"));
    if (!link) return;
    sessionStorage.setItem(location.pathname, location.search);
    const query = link.matches(MENU) && link.pathname !== location.pathname && queryFor(link.pathname);
    if (!query) return;
    history.pushState({}, "", `${link.pathname}?${query}`);
    dispatchEvent(new PopStateEvent("popstate"));
  });

  // A link to the first page is written without a path, so a new tab would open the wrong page.
  for (const type of ["pointerover", "focusin"])
    document.addEventListener(type, ({ target }) => {
      const link = target.closest?.("[data-testid=stPageLink] a[href^='?']");
      link?.setAttribute("href", `./${link.search}`);
    });
}

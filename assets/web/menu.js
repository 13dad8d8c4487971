// Streamlit's menu opens a page bare. Here it opens the link at which this tab left that page.
const MENU = "[data-testid=stTopNavLink], [data-testid=stTopNavDropdownLink], [data-testid=stSidebarNavLink]";

function render({ data }) {
  if (window.followsMenu) return;
  window.followsMenu = true;

  const takesTreebank = (path) => data.withTreebank.includes(path.split("/").pop());
  const treebankIn = (query) => new URLSearchParams(query).get("treebank") ?? ""; // none is the demo

  function queryFor(path) {
    const treebank = sessionStorage.getItem("treebank");
    const left = new URLSearchParams(sessionStorage.getItem(path) ?? "");
    if (!takesTreebank(path) || treebank === null || treebank === treebankIn(left)) return `${left}`;
    return treebank && `${new URLSearchParams({ treebank })}`;
  }

  document.addEventListener("click", (event) => {
    const link = event.composedPath().find((part) => part.matches?.("a[href]"));
    if (!link) return;
    sessionStorage.setItem(location.pathname, location.search);
    if (takesTreebank(location.pathname)) sessionStorage.setItem("treebank", treebankIn(location.search));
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

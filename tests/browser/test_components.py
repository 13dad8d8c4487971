"""While a component's script loads, its calls can arrive out of order. The newest must stay on the page."""

import pytest
from playwright.sync_api import expect

# Streamlit loads each script from a Blob. This one repeats a component's first call after every later one.
FIRST_CALL_COMES_LAST = """
window.Blob = class extends Blob {
  constructor(parts, options) {
    if (options?.type === "text/javascript")
      parts = [parts[0].replace("export default function", "const inOrder = function"), `
        export default (call) => {
          const first = (call.parentElement.firstCall ??= call);
          const cleanUp = inOrder(call);
          if (call === first) (window.mounted ??= []).push(call.name);
          else inOrder(first), (window.disordered ??= []).push(call.name);
          return cleanUp;
        };`];
    super(parts, options);
  }
};
"""


@pytest.fixture
def disordered(page):
    page.add_init_script(FIRST_CALL_COMES_LAST)
    return page


def wait_until(page, happened, component):
    page.wait_for_function("([list, name]) => window[list]?.includes(name)", arg=[happened, component])


def test_a_presenter_can_leave(disordered, server):
    disordered.goto(f"{server}/lesson?step=hide")
    wait_until(disordered, "mounted", "keys")
    disordered.get_by_role("button", name="Teach").click()
    disordered.get_by_role("button", name="Present").click()
    wait_until(disordered, "disordered", "keys")
    expect(disordered.get_by_role("button", name="Esc to leave")).to_be_visible()
    disordered.keyboard.press("Escape")
    expect(disordered.get_by_role("button", name="Next")).to_be_visible()
    expect(disordered.get_by_role("button", name="Esc to leave")).to_be_hidden()  # old data, sent anew


@pytest.mark.parametrize(("component", "key"), [("diagram", "_arcs"), ("heatmap", "_heatmap")])
def test_a_figure_shows_the_newest_sentence(disordered, server, component, key):
    disordered.goto(f"{server}/?tab=why")
    wait_until(disordered, "mounted", component)
    box = disordered.get_by_label("Type a sentence")
    box.fill("You can have either tea or coffee.")
    box.press("Enter")
    wait_until(disordered, "disordered", component)
    expect(disordered.locator(f".st-key-{key} svg")).to_contain_text("coffee")

// The live figure, for any sentence, model and decoder that engine/tasks/site/sentences.py has drawn.
let shown = {};

const sentenceAt = () => Math.max(0, DATA.sentences.findIndex(({ id }) => id === link().get("id")));

function build(at, view, controls, explained) {
  const options = DATA.sentences.map(({ id, text, group }) => [id, text, group]);
  const mover = (description, label, sentence) =>
    button(description, label, () => change({ id: sentence.id, pair: null }), { disabled: !sentence });
  const shares = Object.entries(view.shares).map(([label, share]) => element("p.share", element("small", label), element("b", share)));
  replacePage(
    element(
      "div.controls.chooser",
      controlElement({ key: "id", label: "Sentence", options, value: options[at][0], look: "menu", resets: ["pair"] }),
      element("div.actions", ...termsButton(DATA.terms), mover("button", "Back", DATA.sentences[at - 1]), mover("button.primary", "Next", DATA.sentences[at + 1])),
    ),
    element("div.controls", ...controls.map(controlElement), element("div.shares", ...shares)),
    ...view.warnings.map((warning) => element("p.warning", warning)),
  );
  return showFigure(main, { ...view.part, explained: explained[view.model] }, (pair) => {
    change({ pair: pair.join("-") });
    // On a phone the numbers are below the screen's edge.
    main.querySelector(".why").scrollIntoView({ block: "nearest" });
  });
}

start("Sentences", async () => {
  const at = sentenceAt();
  const { tree, explained } = await (DATA.sentences[at].unpacked ??= unpack(DATA.sentences[at].packed));
  if (at !== sentenceAt()) return; // another was chosen meanwhile
  const { view, controls } = viewOf(tree);
  if (view !== shown.view) shown = { view, choose: build(at, view, controls, explained) };
  const [low, high] = link().get("pair")?.match(/^(\d+)-(\d+)$/)?.slice(1).map(Number) ?? [];
  shown.choose(low < high && high < view.part.words.length ? [low, high] : undefined);
});

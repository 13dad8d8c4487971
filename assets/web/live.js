for (const part of DATA.parts) showFigure(main, part);

// In a notebook, or in a frame on a page of the same site, the frame takes the figure's height.
new ResizeObserver(() => window.frameElement?.style.setProperty("height", `${document.body.offsetHeight + 4}px`)).observe(document.body);

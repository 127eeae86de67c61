// Shows one ready-made frame at a time. It knows no rule of the game.
(() => {
  /** @type {Record<string, string>} */
  const STEPS = { ArrowLeft: "back", ArrowRight: "next" };
  /** @type {Record<string, string>} */
  const JUMPS = { Home: "first", End: "last" };
  const viewers = document.querySelectorAll(".pw-viewer");

  viewers.forEach((viewer, number) => {
    const frames = viewer.querySelectorAll(".pw-frame");
    const [slider] = viewer.querySelectorAll("input");
    const [count] = viewer.querySelectorAll("output");
    const last = frames.length - 1;
    // The place is kept in the address, so that Back, a reload and a copied link all return to it.
    const key = number ? `move${number + 1}` : "move";

    const show = (/** @type {number} */ wanted) => {
      const index = Math.max(0, Math.min(last, wanted));
      frames.forEach((frame, n) => frame.toggleAttribute("hidden", n !== index));
      slider.valueAsNumber = index;
      count.textContent = `${index} / ${last}`;
    };
    const visit = (/** @type {number} */ wanted) => {
      show(wanted);
      const address = new URL(location.href);
      address.searchParams.set(key, slider.value);
      try {
        history.replaceState(history.state, "", address);
      } catch {
        // A sandboxed frame has no history to write.
      }
    };
    const go = (where = "") => {
      const now = slider.valueAsNumber;
      visit({ first: 0, back: now - 1, next: now + 1, last }[where] ?? now);
    };

    for (const button of viewer.querySelectorAll("button")) {
      button.addEventListener("click", () => go(button.dataset.go));
    }
    slider.addEventListener("input", () => visit(slider.valueAsNumber));

    // A page's only viewer takes the arrows without focus. Home and End stay the page's until it has focus.
    document.addEventListener("keydown", (event) => {
      const focused = event.composedPath().includes(viewer);
      const idle = viewers.length === 1 && event.target === document.body;
      const where = (focused || idle) && (STEPS[event.key] || (focused && JUMPS[event.key]));
      if (where && !(event.altKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        go(where);
      }
    });

    const asked = new URLSearchParams(location.search).get(key) ?? "";
    viewer.querySelector(".pw-controls")?.removeAttribute("hidden");
    show(/^\d+$/.test(asked) ? Number(asked) : Number(slider.defaultValue));
  });
})();

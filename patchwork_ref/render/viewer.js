// Shows one ready-made frame at a time. It knows no rule of the game.
(() => {
  const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
  const viewers = document.querySelectorAll(".pw-viewer");

  for (const viewer of viewers) {
    const frames = viewer.querySelectorAll(".pw-frame");
    const slider = viewer.querySelector("input");
    const last = frames.length - 1;

    const show = (wanted) => {
      const index = Math.max(0, Math.min(last, wanted));
      frames.forEach((frame, n) => { frame.hidden = n !== index; });
      slider.value = index;
      viewer.querySelector("output").textContent = `${index} / ${last}`;
    };
    const go = (where) => {
      const now = slider.valueAsNumber;
      show({ first: 0, back: now - 1, next: now + 1, last }[where]);
    };

    for (const button of viewer.querySelectorAll("button")) {
      button.addEventListener("click", () => go(button.dataset.go));
    }
    slider.addEventListener("input", () => show(slider.valueAsNumber));

    // A page's only viewer needs no focus to take the keys.
    const alone = viewers.length === 1;
    (alone ? document : viewer).addEventListener("keydown", (event) => {
      const ours = event.target === document.body || viewer.contains(event.target);
      if (ours && KEYS[event.key] && !(event.altKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        go(KEYS[event.key]);
      }
    });

    const asked = alone && new URLSearchParams(location.search).get("move");
    viewer.querySelector(".pw-controls").hidden = false;
    show(/^\d+$/.test(asked) ? Number(asked) : last);
  }
})();

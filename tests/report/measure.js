// Lists the faults of layout in every frame of the page that includes it.

/** The least height of a line of text, in pixels. */
const SMALLEST = 8;

function* faultsOfChart(chart) {
  const edge = chart.getBoundingClientRect();
  const boxed = (element) => [element.textContent || element.tagName, element.getBoundingClientRect()];
  for (const [name, box] of [...chart.querySelectorAll("text, circle, path:not([d=''])")].map(boxed)) {
    if (box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom) {
      yield `"${name}" leaves ${chart.id}`;
    }
  }
  const texts = [...chart.querySelectorAll("text:not(.halo *)")].map(boxed);
  for (const [index, [name, a]] of texts.entries()) {
    if (a.height < SMALLEST) yield `"${name}" is too small in ${chart.id}`;
    for (const [other, b] of texts.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 0.5 && down > 0.5) yield `"${name}" overlaps "${other}" in ${chart.id}`;
    }
  }
}

function* faultsOfPage(page) {
  const scrolls = (element) => element.scrollWidth > element.clientWidth;
  if (scrolls(page.documentElement)) yield "the page scrolls sideways";
  if ([...page.querySelectorAll(".table")].some(scrolls)) yield "a table scrolls sideways";
  const charts = page.querySelectorAll("svg");
  if (charts.length === 0) yield "there is no chart";
  for (const chart of charts) yield* faultsOfChart(chart);
}

window.addEventListener("load", () => {
  const frames = [...document.querySelectorAll("iframe")];
  const faults = frames.flatMap((frame) =>
    [...faultsOfPage(frame.contentDocument)].map((fault) => `${frame.title} at ${frame.width}: ${fault}\n`),
  );
  document.getElementById("faults").textContent = `${faults.join("")}measured ${frames.length}`;
});

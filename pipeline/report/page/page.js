// Shows a cell's values to a pointer, a finger or the arrow keys.
const tip = document.getElementById("tip");
let shown = null;

function show(cell) {
  shown?.classList.remove("shown");
  shown = cell;
  tip.hidden = !cell;
  if (!cell) return;
  cell.classList.add("shown");
  tip.textContent = cell.dataset.tip;
  tip.style.left = "0"; // so that it is measured at its natural width
  const box = cell.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const beside = box.right + width + 12 < clientWidth ? box.right + 6 : box.left - width - 6;
  const apart = box.bottom + height + 12 < clientHeight ? box.bottom + 6 : box.top - height - 6;
  const [left, top] = beside > 0 ? [beside, box.top] : [box.left - width / 2, apart];
  tip.style.left = `${Math.max(4, Math.min(left, clientWidth - width - 4))}px`;
  tip.style.top = `${Math.max(4, Math.min(top, clientHeight - height - 4))}px`;
}

function neighbour(chart, key) {
  const cells = [...chart.querySelectorAll("[data-tip]")];
  if (!cells.includes(shown)) return cells[0];
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  const line = vertical ? cells.filter((cell) => cell.cellIndex === shown.cellIndex) : cells;
  return line[line.indexOf(shown) + step] ?? shown;
}

for (const kind of ["pointermove", "pointerdown"]) {
  addEventListener(kind, (event) => show(event.target.closest?.("[data-tip]")));
}
addEventListener("scroll", () => show(shown), true);
addEventListener("keydown", (event) => {
  if (!event.key.startsWith("Arrow") || !event.target.matches("[data-cells]")) return show(null);
  event.preventDefault();
  show(neighbour(event.target, event.key));
  shown.scrollIntoView({ block: "nearest", inline: "nearest" });
});

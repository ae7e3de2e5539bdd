// Builds a failure's page when its entry is first opened, so that a long report opens at once.

const { page, mark } = JSON.parse(document.getElementById("shell").textContent);

function show(entry) {
  const frame = entry.querySelector("iframe");
  if (entry.open && frame && !frame.srcdoc) frame.srcdoc = page.replace(mark, frame.dataset.payload);
}

for (const entry of document.querySelectorAll("details")) {
  entry.addEventListener("toggle", () => show(entry));
  show(entry);
}

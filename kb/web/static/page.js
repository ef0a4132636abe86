// Controls that only work with JavaScript are hidden until it runs: list filters and copy buttons.

const fold = (text) => text.normalize("NFKD").toLowerCase().replaceAll("œ", "oe").replace(/[^\p{L}\p{N}|]/gu, "");

for (const input of document.querySelectorAll("[data-filter]")) {
  const rows = [...document.querySelectorAll("[data-names]")].map((row) => [row, fold(row.dataset.names)]);
  input.parentNode.hidden = false;
  input.addEventListener("input", () => {
    const wanted = fold(input.value);
    for (const [row, names] of rows) row.hidden = !names.includes(wanted);
    for (const group of document.querySelectorAll("[data-group]")) group.hidden = !group.querySelector("[data-names]:not([hidden])");
    input.nextElementSibling.textContent = wanted && `${rows.filter(([row]) => !row.hidden).length} of ${rows.length}`;
  });
}

async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Browsers offer the clipboard only over HTTPS, and a club's laptop has none.
    field.closest("details").open = true;
    field.select();
    return document.execCommand("copy");
  }
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const share = button.closest(".share");
  button.parentNode.hidden = false;
  button.addEventListener("click", async () => {
    const done = await copy(document.getElementById(button.dataset.copy));
    const isLocal = "local" in share.dataset;
    const status = share.querySelector(".copied");
    status.textContent = (done ? "Copied." : "Select the text below and copy it.") + (isLocal ? " The link works only on this computer or its network." : "");
    status.classList.toggle("caveat", isLocal);
  });
}

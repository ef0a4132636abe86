// Accept a file that is dropped anywhere on an editing page, and say when a slow step is running.
// The pages also work without this.

/** @param {HTMLElement} zone */
function acceptDrops(zone) {
  const input = /** @type {HTMLInputElement} */ (zone.querySelector("input"));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (!event.dataTransfer?.files.length) return;
    input.files = event.dataTransfer.files;
    input.form?.requestSubmit();
  });
}

/** @param {HTMLElement} notice */
function showWhileWorking(notice) {
  /** @param {boolean} isWorking */
  const set = (isWorking) => {
    notice.hidden = !isWorking;
    notice.textContent = isWorking ? "Working… A long document may take a minute." : "";
    document.querySelectorAll("main form").forEach((form) => form.setAttribute("aria-busy", String(isWorking)));
  };
  notice.parentElement?.addEventListener("submit", (event) => {
    if (notice.hidden) set(true);
    else event.preventDefault();
  });
  // Hide the notice after Back, which restores the page as it was left, and after Escape, which stops the request.
  window.addEventListener("pageshow", () => set(false));
  window.addEventListener("keydown", (event) => event.key === "Escape" && set(false));
}

const zone = document.querySelector("[data-drop]");
if (zone instanceof HTMLElement) acceptDrops(zone);
const notice = document.querySelector("[data-working]");
if (notice instanceof HTMLElement) showWhileWorking(notice);

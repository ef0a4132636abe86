// On a static site, a pinned address may hold only its ruling. Redirect to the full page, which has the same text.

location.replace(document.currentScript?.dataset.to + location.search + location.hash);

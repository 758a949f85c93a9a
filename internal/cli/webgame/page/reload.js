// Under facet run --web, loads each new build, and shows why one has failed.
"use strict";

{
  const version = Number(document.currentScript?.dataset.version ?? 0);
  new EventSource("events").onmessage = (event) => {
    /** @type {{version: number, error: string}} */
    const latest = JSON.parse(event.data);
    const status = document.getElementById("status");
    if (latest.error && status) {
      status.textContent = latest.error;
    } else if (latest.version !== version) {
      location.reload();
    }
  };
}

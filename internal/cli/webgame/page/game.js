// Starts game.wasm, and says on the page why it has ended.
"use strict";

(async () => {
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  if (location.protocol === "file:") {
    status.textContent = "A browser does not run a game from a file. Put this folder on a web server, or use facet run --web.";
    return;
  }

  // Go writes its log through this stand-in for Node's module.
  const write = fs.writeSync;
  const decoder = new TextDecoder();
  let log = "";
  /** @type {(descriptor: number, bytes: Uint8Array) => number} */
  fs.writeSync = (descriptor, bytes) => {
    if (descriptor === 2) log = (log + decoder.decode(bytes, { stream: true })).slice(-4000);
    return write(descriptor, bytes);
  };

  const go = new Go();
  let failed = false;
  go.argv = ["game", ...JSON.parse(document.getElementById("flags")?.textContent ?? "[]"), `--page-query=${location.search.slice(0, 1000)}`];
  /** @type {(code: number) => void} */
  go.exit = (code) => {
    failed = code !== 0;
    // Go leaves its timers set, and one that fires now would throw.
    go._scheduledTimeouts.forEach(clearTimeout);
    go._scheduledTimeouts.clear();
  };
  try {
    const response = await fetch("game.wasm", { cache: "no-cache" });
    if (!response.ok) throw new Error(`game.wasm: ${response.status} ${response.statusText}`);
    // Not every host gives the type that compiling during the download needs.
    const wasm = new Response(response.body, { headers: { "Content-Type": "application/wasm" } });
    const { instance } = await WebAssembly.instantiateStreaming(wasm, go.importObject);
    status.textContent = "";
    await go.run(instance);
    status.textContent = failed ? `The game has failed.\n\n${log}` : "The game has ended. Reload the page to play again.";
  } catch (error) {
    status.textContent = `The game cannot run: ${error}`;
  }
})();

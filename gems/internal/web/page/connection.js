// The socket to the server, which comes back by itself when the process restarts.

import { apply, emit, state } from "./store.js";

const retryMilliseconds = 500;
/** The server closes the socket on a longer message. */
const maxRequestBytes = 4 << 20;

/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();

/** A request that the server refused. Its code is set where the user can overrule that. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} [code]
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

const offline = () => new Refusal("Facet is not running. The page reconnects when it is back.", "offline");

export function connect() {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    state.connected = true;
    if (message.update) apply(message.update);
    const asker = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.error) asker?.reject(new Refusal(message.error, message.code));
    else asker?.resolve(message.result);
  };
  socket.onclose = () => {
    for (const asker of waiting.values()) asker.reject(offline());
    waiting.clear();
    state.connected = false;
    emit("status");
    setTimeout(connect, retryMilliseconds);
  };
}

/**
 * Asks something of the server. What it changed is in the store by the time that the result comes.
 * @param {string} command
 * @param {object} [args]
 * @returns {Promise<any>}
 */
export function request(command, args = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.reject(offline());
  const message = JSON.stringify({ id: ++lastId, command, args });
  if (new Blob([message]).size > maxRequestBytes) return Promise.reject(new Refusal("That is too much to change at once. Select fewer entities."));
  socket.send(message);
  return new Promise((resolve, reject) => waiting.set(lastId, { resolve, reject }));
}

/**
 * Is request for something that the user asked for: a refusal is shown, and gives undefined.
 * @param {string} command
 * @param {object} [args]
 */
export function attempt(command, args) {
  return request(command, args).catch((error) => emit("notice", error.message));
}

/**
 * Attempts a command once for each of some arguments, as one undo step: all or none.
 * @param {string} command
 * @param {object[]} each
 */
export function attemptEach(command, each) {
  return attempt("batch", { command, each });
}

/**
 * Is attempt for something that the page does by itself, and will do again once it has reconnected.
 * @param {string} command
 * @param {object} [args]
 */
export function background(command, args) {
  return request(command, args).catch((error) => {
    if (error.code !== "offline") emit("notice", error.message);
  });
}

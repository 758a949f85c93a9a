// The messages of the server. protocol.go defines them and says what each field means.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {[number, number, number, number]} Vec4 */

/**
 * @typedef {object} Figure
 * @property {"line" | "box" | "sphere" | "capsule" | "cylinder" | "label" | "image" | "marker"} kind
 * @property {Vec4} color
 * @property {Vec3} position
 * @property {Vec4} [rotation]
 * @property {Vec3} [size]
 * @property {boolean} [filled]
 * @property {string} [text]
 * @property {string} [file]
 * @property {Vec4} [source]
 * @property {number} [order]
 */

/**
 * @typedef {object} Entity
 * @property {string} id
 * @property {string} name
 * @property {string} [parent]
 * @property {string} [next]
 * @property {Vec3} position
 * @property {Vec4} [rotation]
 * @property {Figure[]} [figures]
 * @property {string} [prefab]
 * @property {boolean} [member]
 * @property {boolean} [missing]
 * @property {boolean} [pending]
 * @property {string} [start]
 */

/**
 * @typedef {object} Schema
 * @property {string} kind
 * @property {string[]} [names]
 * @property {Schema} [elem]
 * @property {Schema} [key]
 * @property {Field[]} [fields]
 * @property {boolean} [fixed]
 * @property {boolean} [single]
 * @property {unknown} [zero]
 */

/** @typedef {{name: string, type: Schema, doc?: string, min?: number, max?: number, state?: boolean}} Field */

/**
 * @typedef {object} ComponentType
 * @property {string} uuid
 * @property {string} name
 * @property {string} category
 * @property {string} description
 * @property {string} gem
 * @property {boolean} addable
 * @property {Field[]} fields
 */

/**
 * @typedef {object} Component
 * @property {string} key
 * @property {string} name
 * @property {string} [type]
 * @property {"live" | "pending" | "disabled" | "unknown"} state
 * @property {boolean} [fixed]
 * @property {Field[]} [fields] in place of its type's
 * @property {string[]} [overridden]
 * @property {Record<string, string>} [values]
 * @property {string} [json]
 * @property {{text: string, providers?: string[]}[]} [obstacles]
 * @property {{key: string, state: Component["state"], values?: Record<string, string>}[]} [peers]
 */

/**
 * @typedef {object} Override
 * @property {string} key
 * @property {string} text
 * @property {string} [old]
 * @property {string} [new]
 * @property {string} [entity]
 * @property {string} [component]
 * @property {string} [property]
 * @property {boolean} [local]
 * @property {string} [problem]
 */

/**
 * @typedef {object} Problem
 * @property {string} severity
 * @property {string} text
 * @property {string} [cure]
 * @property {string} [where]
 * @property {string} [level]
 * @property {string} [entity]
 * @property {string} [component]
 * @property {number} [line]
 * @property {{first: number, lines: string[]}} [excerpt]
 */

/** @typedef {{rows: Problem[], more?: number, errors: number, warnings: number}} Problems */
/** @typedef {{id: string, components: Component[], others?: string[], unshared?: boolean, overrides?: Override[]}} Details */

/**
 * @typedef {object} Status
 * @property {string} project
 * @property {string} level
 * @property {string[]} [worlds]
 * @property {"edit" | "play" | "pause" | "view"} mode
 * @property {boolean} [dirty]
 * @property {string} [undo]
 * @property {string} [redo]
 * @property {boolean} [recoverable]
 * @property {boolean} [stale]
 * @property {string[]} [outer]
 * @property {boolean} [outerDirty]
 * @property {string} [unopened]
 */

/** @typedef {{time: string, level: string, text: string, detail?: string}} LogRecord */

/**
 * @typedef {object} Engine
 * @property {{name: string, components: number, library: string}[]} [modules]
 * @property {{name: string, gem: string}[]} [systems]
 * @property {{name: string, handlers: number}[]} [buses]
 */

/**
 * @typedef {object} Update
 * @property {Status} [status]
 * @property {ComponentType[]} [types]
 * @property {boolean} [reset]
 * @property {Entity[]} [entities]
 * @property {string[]} [removed]
 * @property {Details} [details]
 * @property {LogRecord[]} [log]
 * @property {number} [frame]
 * @property {Figure[]} [surroundings]
 * @property {Problems} [problems]
 * @property {string} [notice]
 */

export {};

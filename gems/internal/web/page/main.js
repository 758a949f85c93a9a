// Puts the page together.

import { mountAssets } from "./assets.js";
import { ignoreDoubleClicks } from "./clicks.js";
import { connect } from "./connection.js";
import { toast } from "./dialogs.js";
import { mountDock } from "./dock.js";
import { byId } from "./dom.js";
import { offerLevels, offerRecovery } from "./files.js";
import { mountInspector } from "./inspector/inspector.js";
import { bindShortcuts } from "./keyboard.js";
import { followFrames, forwardKeys } from "./live.js";
import { mountOutliner } from "./outliner.js";
import { mountTrail } from "./prefabs.js";
import { makeResizable } from "./splitters.js";
import { on } from "./store.js";
import { mountToolbar } from "./toolbar.js";
import { mountViewport } from "./viewport/viewport.js";

mountToolbar(byId("toolbar"));
mountOutliner(byId("outliner"));
mountAssets(byId("assets"));
mountInspector(byId("inspector"));
mountDock(byId("dock"));
mountViewport(byId("viewport"));
mountTrail(byId("viewport"));
makeResizable(byId("sidebar"), "right");
makeResizable(byId("assets"), "top");
makeResizable(byId("inspector"), "left");
makeResizable(byId("dock"), "top");

on("notice", toast);
bindShortcuts();
ignoreDoubleClicks();
forwardKeys(byId("viewport"));
followFrames();
offerLevels();
offerRecovery();
connect();

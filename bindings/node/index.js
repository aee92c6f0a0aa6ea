"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @type {Record<string, string>} */
const SUFFIXES = { win32: ".dll", darwin: ".dylib" };

/** Whether Node runs on a Linux with musl, such as Alpine. */
function hasMusl() {
  const maps = "/proc/self/maps";
  return fs.existsSync(maps) && fs.readFileSync(maps, "latin1").includes("/ld-musl-");
}

/** @type {typeof import("./index").getLoadablePath} */
function getLoadablePath() {
  const folder = path.join(__dirname, "lib");
  const platform = `${process.platform}-${process.arch}${hasMusl() ? "-musl" : ""}`;
  const library = path.join(folder, platform, `sts${SUFFIXES[process.platform] ?? ".so"}`);
  if (!fs.existsSync(library)) {
    const held = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    throw new Error(
      `sqlite-sts holds no library for ${platform} (it holds: ${held.join(", ") || "none"}). ` +
        "Run `make npm` in its source on this machine, and install that package.",
    );
  }
  return library;
}

/** @type {typeof import("./index").load} */
function load(db) {
  if (typeof db?.loadExtension !== "function") {
    throw new TypeError("sqlite-sts: load(db) needs an open database, such as better-sqlite3's");
  }
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };

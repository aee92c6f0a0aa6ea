"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @type {Record<string, string>} */
const SUFFIXES = { win32: ".dll", darwin: ".dylib" };

// Asked once, since the report takes milliseconds. Only a Linux with musl, such as Alpine, has no glibc.
const report = /** @type {any} */ (process.platform === "linux" && process.report.getReport());
const LIBC = report && !report.header.glibcVersionRuntime ? "-musl" : "";

/** @type {typeof import("./index").getLoadablePath} */
function getLoadablePath() {
  const folder = path.join(__dirname, "lib");
  const platform = `${process.platform}-${process.arch}${LIBC}`;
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

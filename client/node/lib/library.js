// Finds and loads libagro.
'use strict';
const fs = require('fs');
const path = require('path');
const koffi = require('koffi');
const { AgroError } = require('./errors');
const { functions } = require('./native');

const SONAME = 'libagro.so.1';

/** @type {Record<string, any> | undefined} */
let loaded;

/** The one installed with the `agro` on PATH comes first, since the loader does not look under a home folder. */
function find() {
  const programs = (process.env.PATH || '').split(':').map((folder) => path.join(folder, 'agro'));
  const program = programs.find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
  const beside = program && path.join(fs.realpathSync(program), '../../lib', SONAME);
  return beside && fs.existsSync(beside) ? beside : SONAME;
}

/** @returns {Record<string, any>} its functions, by name */
function load() {
  if (loaded) return loaded;
  try {
    const library = koffi.load(find());
    const entries = Object.entries(functions);
    loaded = Object.fromEntries(entries.map(([name, [result, types]]) => [name, library.func(name, result, types)]));
    return loaded;
  } catch (cause) {
    throw new AgroError(`libagro is not installed, or is older than this package: ${cause}`, 'system');
  }
}

module.exports = { load };

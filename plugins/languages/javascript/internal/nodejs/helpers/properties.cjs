// Remembers the properties of objects that outlive a trial, and puts them back.
'use strict';

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is, isExtensible } = Object;

/** @typedef {(key: string | symbol) => boolean} Filter */

/** @type {Filter} */
const all = () => true;

class Properties {
  /** @type {Map<object, { saved: Map<string | symbol, PropertyDescriptor | undefined>, filter: Filter, extensible: boolean }>} */
  #objects = new Map();

  /**
   * Remembers an object, its prototype property, and to some depth its values.
   * @param {any} object
   */
  watch(object, depth = 0, filter = all) {
    if (Object(object) !== object || this.#objects.has(object)) return;
    const saved = new Map(ownKeys(object).filter(filter).map((key) => [key, getOwnPropertyDescriptor(object, key)]));
    this.#objects.set(object, { saved, filter, extensible: isExtensible(object) });
    for (const [key, property] of saved) {
      // Capitals mark classes and namespaces, which are what tests patch.
      if (key === 'prototype' || (depth > 0 && typeof key === 'string' && /^[A-Z]|^promises$/.test(key))) {
        this.watch(property?.value, depth - 1);
      }
    }
  }

  /** @returns {'unchanged' | 'restored' | 'stuck'} */
  restore() {
    let changed = false;
    let stuck = false;
    for (const [object, { saved, filter, extensible }] of this.#objects) {
      for (const key of ownKeys(object)) {
        if (saved.has(key) || !filter(key)) continue;
        changed = true;
        if (deleteProperty(object, key)) continue;
        // Node itself adds such symbols when it first needs them.
        if (typeof key === 'symbol') saved.set(key, getOwnPropertyDescriptor(object, key));
        else stuck = true;
      }
      for (const [key, was] of saved) {
        const now = getOwnPropertyDescriptor(object, key);
        if (!was || (now && is(now.value, was.value) && now.get === was.get && now.writable === was.writable)) continue;
        changed = true;
        if (!defineProperty(object, key, was)) stuck = true;
      }
      if (isExtensible(object) !== extensible) stuck = true;
    }
    if (stuck) return 'stuck';
    return changed ? 'restored' : 'unchanged';
  }
}

exports.Properties = Properties;

// A URL's parameters, each with all its values.

/** Those that say which results are meant. They follow a person from page to page. */
export const FOLLOWED = ["dataset", "task", "split", "where", "run"];
/** Those that say how a paper is arranged on screen, which the server need not know. */
export const VIEW = ["show", "layout", "enlarged", "diff", "claims"];

/** @returns {Api.Address} */
export function inTheBar() {
  const parameters = new URLSearchParams(location.search);
  return Object.fromEntries([...parameters.keys()].map((name) => [name, parameters.getAll(name)]));
}

/** @param {Api.Address} address */
export const query = (address) =>
  new URLSearchParams(Object.entries(address).flatMap(([name, values]) => values.map((one) => [name, one])));

/** @type {(address: Api.Address, names: string[]) => Api.Address} Each of these names, with or without values. */
export const only = (address, names) => Object.fromEntries(names.map((name) => [name, address[name] ?? []]));

/** @type {(address: Api.Address) => string} The same for equal addresses, whatever their order. */
export const identity = (address) => String(query(only(address, Object.keys(address).sort())));

/**
 * @param {Api.Address} address
 * @param {boolean} isAction Only a person's action adds an entry to the history, so that Back undoes just that.
 */
export function write(address, isAction) {
  if (identity(address) === identity(inTheBar())) return;
  history[isAction ? "pushState" : "replaceState"](null, "", `?${query(address)}`);
}

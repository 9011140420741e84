// Makes one action of a person one entry of the browser's history, so that Back undoes exactly that action.
//
// Streamlit adds an entry for every parameter that a page writes, defaults included. On a switch of page it even
// adds one with the old page's path and the new page's parameters. Here only the first change of address after a
// click or a key adds an entry, and the changes that follow from it replace that entry.

const push = history.pushState.bind(history);
let acted = false;

for (const action of ["pointerdown", "keydown", "input"]) {
  addEventListener(
    action,
    () => {
      acted = true;
    },
    { capture: true },
  );
}
addEventListener("popstate", () => {
  acted = false;
});

history.pushState = (state, title, address) => {
  if (acted) push(state, title, address);
  else history.replaceState(state, title, address);
  acted = false;
};

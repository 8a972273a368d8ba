// Passes the choices made so far on to the next page.
for (const [name, value] of new URLSearchParams(location.search)) {
  document.forms[0].append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
}

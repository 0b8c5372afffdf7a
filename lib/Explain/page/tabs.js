// The tabs over the lowered code: one for each pass, and one for the output.

const OUTPUT_TAB = "C++";
const PASS_SUMMARIES = {
  tree: "The function as the passes receive it.",
  loops: "No loop has an await in its header.",
  captures: "It is settled how this and a lambda's captures reach the machine.",
  disposals: "A variable with dispose_async gets a [[finally]] that awaits it.",
  abandonment: "An abandoned function has a place at which it waits for each task_group.",
  handlers: "Each [[finally]], and each handler that awaits, has moved out of its try.",
  storage: "Each reference has a slot, should it become a field.",
  spilling: "Each await is a statement of its own. “end” marks where a temporary dies.",
  hoisting: "Whatever is needed across an await has become a field.",
  closures: "Each lambda is given the fields that it names.",
  fusion: "The machine of a directly awaited callee is built inside its caller's awaiter.",
  declarations: "Each field's type is spelled as the class needs it. Only the C++ tab shows types.",
  states: "The awaits are numbered. Switches, labels and guards let move_next resume.",
  [OUTPUT_TAB]: "The code that is compiled.",
};

const isUnchanged = (fn, index) => fn.passes[index] && fn.passes[index].body.text === fn.passes[index - 1]?.body.text;

// `passIndex` is -1 for the output.
function drawTabs(fn, passIndex, onChoose) {
  const names = [...fn.passes.map((pass) => pass.name), OUTPUT_TAB];
  const list = byId("tabs");
  redraw(list, [fn], () => names.map((name, index) => {
    const effect = isUnchanged(fn, index) ? "unchanged" : index > 0 && name !== OUTPUT_TAB ? "changed" : "";
    const attributes = { id: `tab-${index}`, class: effect, title: effect, role: "tab", "aria-controls": "pass" };
    const tab = html("button", attributes, name);
    tab.addEventListener("click", () => onChoose(name));
    tab.addEventListener("keydown", (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      onChoose(names.at(target % names.length));
      [...list.children].at(target % names.length).focus();
    });
    return tab;
  }));
  const chosen = [...list.children].at(passIndex);
  for (const tab of list.children) fill(tab, { "aria-selected": tab === chosen, tabindex: tab === chosen ? 0 : -1 }, []);
  byId("pass").setAttribute("aria-labelledby", chosen.id);
  byId("pass-summary").replaceChildren(
    html("code", {}, fn.name),
    `: ${PASS_SUMMARIES[names.at(passIndex)]}`,
    isUnchanged(fn, passIndex) ? " This function did not change." : "",
  );
}

// The rules tab: each field's rules, which can be edited by hand and are tried as they are typed.

import { edit, here } from "./actions.js";
import { post } from "./api.js";
import { clip, count, h, render } from "./dom.js";
import { isGroup, keyOf, set, state, toneOf } from "./state.js";

const PAUSE_MS = 150;
const STEPS = {
  after: "Keep only what follows this text",
  before: "Keep only what precedes this text",
  split: "Cut the text at each of these",
  part: "The part to keep: 1 is the first, -1 the last",
};

export function drawRules(panel) {
  const { entries } = state.view;
  render(
    panel,
    entries.length ? entries.map(drawField) : h("p", { class: "empty" }, "Each field's rules appear here."),
  );
}

function drawField(entry) {
  const { path, rules, spec, found } = entry;
  const key = keyOf(path);
  const isFixed = !found && spec.rules;
  const relearn = () => edit({ edit: "write", path, rules: [] });
  return h(
    "div",
    { class: `rules ${toneOf(key)}`, "data-field": key },
    h(
      "div",
      {},
      h("b", {}, key),
      h("small", {}, found ? "found" : isFixed ? "fixed" : rules.length ? "learned" : "none yet"),
      isFixed &&
        h(
          "button",
          { class: "link", title: "Learn the rules from the marks instead", onclick: relearn },
          "Release",
        ),
    ),
    h(
      "div",
      {},
      (rules.length ? rules : [{ xpath: "" }]).map((rule, at) => ruleForm(entry, rule, at)),
    ),
  );
}

function ruleForm(entry, rule, at) {
  const key = keyOf(entry.path);
  const verdict = h("output");
  const apply = h("button", { class: "primary", disabled: true }, "Apply");
  const input = (name, title) =>
    h("input", {
      name,
      title,
      value: rule[name],
      placeholder: name,
      "aria-label": `${key} ${name}`,
      "data-key": `${key} ${at} ${name}`,
      spellcheck: "false",
      autocomplete: "off",
    });
  const steps = isGroup(entry) ? [] : Object.entries(STEPS);
  const hidden = [
    rule.json && `JSON-LD ${rule.json}`,
    rule.join && "joined",
    rule.through && `through part ${rule.through}`,
  ].filter(Boolean);
  const form = h(
    "form",
    {},
    input("xpath", "XPath 1.0"),
    steps.map(([name, title]) => input(name, title)),
    apply,
    hidden.length > 0 && h("small", {}, hidden.join(", ")),
    verdict,
  );
  const typed = () => {
    const { part, ...texts } = Object.fromEntries(new FormData(form));
    return {
      ...rule,
      ...texts,
      part: /^-?\d*$/.test(part ?? "") ? Number(part) || 0 : part,
      through: part ? rule.through : 0,
    };
  };
  let timer = 0;
  const check = async () => {
    const started = timer;
    const trial = await post(here("trial"), { path: entry.path, rule: typed() }).catch((error) => ({
      error: error.message,
      values: [],
    }));
    if (started !== timer) return;
    apply.disabled = Boolean(trial.error);
    verdict.className = trial.error ? "bad" : isDoubtful(trial, entry) ? "warn" : "good";
    verdict.textContent = trial.error || describe(trial, entry);
    set({ trial: trial.values });
  };
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // The spare rules were chosen to agree with the learned one, and say nothing about a written one.
    edit({ edit: "write", path: entry.path, rules: at ? entry.rules.with(at, typed()) : [typed()] });
  });
  return form;
}

const isDoubtful = ({ filled, several }, { spec }) => !filled || (several > 0 && !spec.many);

function describe({ filled, several, values }, { spec }) {
  const ambiguous = several && !spec.many ? `, but several on ${several}, where one is expected` : "";
  const texts = values
    .slice(0, 3)
    .map(({ text }) => `“${clip(text, 40)}”`)
    .join(", ");
  const own = values.length > 3 ? `${texts} and ${values.length - 3} more` : texts || "nothing";
  return `A value on ${filled} of ${count(state.view.rows.length, "page")}${ambiguous}. Here: ${own}.`;
}

import { hash } from 'node:crypto';

export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #1b1f24; --soft: #59636e; --line: #dde1e6;
  --link: #0b5cd5; --green: #1a7f37; --yellow: #d4a106; --red: #cf222e; --gray: #8c959f; --warn: #7d5700; }
@media (prefers-color-scheme: dark) { :root { --page: #0e1116; --card: #171b22; --text: #e6eaf0; --soft: #9ba5b2;
  --line: #2e353f; --link: #6cb0ff; --green: #3fb950; --yellow: #e3b341; --red: #ff7b72; --warn: #e3b341; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 76rem; padding: 1rem; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
a { color: var(--link); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
h1, h2, p { margin: 0; }
h1 { font-size: 1.3rem; }
h1 a { color: inherit; text-decoration: none; }
h2 { font-size: 1.1rem; }
header, .totals, .actions, nav { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem 1rem; }
header > :last-child { margin-left: auto; }
nav { margin-top: .6rem; }
section { margin-top: 1rem; padding: 1rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
table { width: 100%; margin-top: .6rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .45rem .6rem .45rem 0; text-align: left; vertical-align: top; }
th { color: var(--soft); font-size: .85rem; font-weight: 500; }
tbody { border-top: 1px solid var(--line); }
th:nth-child(8) { text-align: right; }
th, time, .condition, .number { white-space: nowrap; }
.notes td { padding-top: 0; }
.soft, small { color: var(--soft); }
.cause { color: var(--red); }
.warning { color: var(--warn); }
.condition::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .4em;
  border-radius: 50%; background: var(--yellow); }
.condition.ok::before { background: var(--green); }
.condition.error::before { background: var(--red); }
.condition.pending::before, .condition.disabled::before { background: var(--gray); }
.strip { display: inline-flex; align-items: flex-end; gap: 2px; height: 16px; vertical-align: middle; }
.strip i, .strip b { width: 4px; height: 10px; border-radius: 1px; background: var(--green); }
.strip b { height: 16px; background: var(--red); }
.actions { flex-wrap: nowrap; justify-content: flex-end; gap: .4rem; }
button { padding: .15rem .7rem; border: 1px solid var(--line); border-radius: 6px; background: var(--page);
  color: inherit; font: inherit; white-space: nowrap; cursor: pointer; }
button:hover { border-color: var(--link); }
ol { margin: .6rem 0 0; padding-left: 2rem; }
li { margin-bottom: .5rem; }
@media (max-width: 52rem) {
  thead { display: none; }
  table, tbody { display: block; }
  tbody { padding: .5rem 0; }
  tr { display: flex; flex-wrap: wrap; align-items: center; gap: .15rem .9rem; }
  td { padding: 0; }
  td[data-label]::before { content: attr(data-label) " "; color: var(--soft); }
  td.name { flex: 1 1 55%; }
  button { min-height: 2.4rem; }
}
`;

/** No script of any kind, and nothing from elsewhere. The one style sheet is allowed by its hash. */
export const CONTENT_SECURITY_POLICY = {
  defaultSrc: ["'none'"],
  styleSrc: [`'sha256-${hash('sha256', STYLE, 'base64')}'`],
  imgSrc: ["'self'"],
  formAction: ["'self'"],
  baseUri: ["'none'"],
  frameAncestors: ["'none'"],
};

// The page works without this. With it, a press and an update change the page in place.
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
let latest = 0;
let timer;
let isSending = false;

/** Swaps in what has changed, and leaves the focused control where it was on the screen. */
function show(next, fallbackId, keepTyping) {
  const { id } = document.activeElement;
  const top = byId(id)?.getBoundingClientRect().top;
  for (const part of keepTyping ? ['notice'] : ['notice', 'main']) {
    if (byId(part).innerHTML !== next.getElementById(part).innerHTML) byId(part).innerHTML = next.getElementById(part).innerHTML;
  }
  document.body.dataset.every = next.body.dataset.every;
  const control = byId(id) ?? byId(fallbackId) ?? (fallbackId && byId('notice'));
  if (!control || keepTyping) return;
  control.focus({ preventScroll: true });
  const box = control.getBoundingClientRect();
  if (top !== undefined && box.height > 0 && control.id !== 'notice') scrollBy(0, box.top - top);
}

function isInUse() {
  const isEdited = (input) => input.value !== input.defaultValue;
  const isOpened = (details) => details.open && !details.dataset.open;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isOnLink = document.activeElement.matches('main :not([id])');
  return all('input').some(isEdited) || all('details').some(isOpened) || String(getSelection()) !== '' || isOnLink;
}

async function load(url, request, fallbackId) {
  const mine = ++latest;
  const isPress = request.method === 'POST';
  const wasWorking = document.body.dataset.every === '1';
  try {
    const response = await fetch(new URL(url, location.origin), { ...request, headers: { accept: 'text/html' } });
    const next = new DOMParser().parseFromString(await response.text(), 'text/html');
    if (mine !== latest) return;
    const { pathname, search } = new URL(response.url);
    if (response.redirected && pathname !== location.pathname) return location.assign(pathname + search);
    if (response.redirected) history.replaceState(null, '', pathname + search);
    const hasEnded = wasWorking && next.body.dataset.every !== '1';
    show(next, fallbackId, !isPress && !hasEnded && isInUse());
    byId('lost').hidden = true;
  } catch {
    byId('lost').hidden = false;
  }
  schedule();
}

function schedule() {
  clearTimeout(timer);
  const seconds = Number(document.body.dataset.every);
  const update = () => (document.hidden ? schedule() : load(location.pathname + location.search, {}));
  if (seconds > 0) timer = setTimeout(update, seconds * 1000);
}

addEventListener('submit', async (event) => {
  if (event.target.method !== 'post' || 'leaves' in event.target.dataset) return;
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  clearTimeout(timer);
  const action = event.target.getAttribute('action');
  const body = new FormData(event.target, event.submitter);
  await load(action, { method: 'POST', body }, new URLSearchParams(action.split('?')[1]).get('focus'));
  isSending = false;
});
schedule();
`;

import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';
import { selfSigned } from './certificate.js';

const fromQuotedPrintable = (body) =>
  Buffer.from(
    body
      .replaceAll('=\r\n', '')
      .replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    'latin1',
  );

/** The decoded text of a mail's part. */
function partOf(raw, type) {
  const [, head, body] =
    new RegExp(`((?:[^\r\n]+\r\n)*?Content-Type: ${type}.*?)\r\n\r\n(.*?)(?:\r\n----_|$)`, 's').exec(raw) ?? [];
  if (body === undefined) return undefined;
  const bytes = /base64/.test(head)
    ? Buffer.from(body, 'base64')
    : /quoted-printable/.test(head)
      ? fromQuotedPrintable(body)
      : body;
  return bytes.toString().replaceAll('\r\n', '\n');
}

/** A real SMTP server, which wants STARTTLS and a login. It refuses each recipient that starts with "nobody". */
export async function mailServer({ password = 'p@ss/word', ...options } = {}) {
  const box = { got: [], tried: [], isFull: false };
  const server = new SMTPServer({
    ...selfSigned('localhost'),
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: (login, _, done) =>
      login.password === password
        ? done(null, { user: login.username })
        : done(new Error(`Wrong: ${login.password}`)),
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody') ? new Error('No such user') : undefined),
    async onData(stream, { envelope, secure, user }, done) {
      const raw = await text(stream);
      const header = (name) => new RegExp(`^${name}:\\s+(.*)`, 'im').exec(raw)?.[1];
      const to = envelope.rcptTo.map(({ address }) => address);
      const mail = { header, to, secure, user, text: partOf(raw, 'text/plain'), html: partOf(raw, 'text/html') };
      box.tried.push(mail);
      if (box.isFull) return done(Object.assign(new Error('Try later'), { responseCode: 451 }));
      box.got.push(mail);
      done();
    },
    ...options,
  }).on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const url = (given = password, scheme = 'smtp') =>
    `${scheme}://me%40example.com:${encodeURIComponent(given)}@127.0.0.1:${server.server.address().port}`;
  return Object.assign(box, { url });
}

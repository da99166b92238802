import { generateKeyPairSync, sign } from 'node:crypto';

const hex = (text) => Buffer.from(text, 'hex');

function der(type, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length =
    body.length < 128
      ? [body.length]
      : body.length < 256
        ? [0x81, body.length]
        : [0x82, body.length >> 8, body.length & 255];
  return Buffer.concat([Buffer.from([type, ...length]), body]);
}
const sequence = (...parts) => der(0x30, ...parts);

/** A self-signed certificate for one host name, made here so that no key is kept and no openssl is needed. */
export function selfSigned(host) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ecdsaWithSha256 = sequence(der(6, hex('2a8648ce3d040302')));
  const name = sequence(der(0x31, sequence(der(6, hex('550403')), der(12, host))));
  const validity = sequence(der(0x17, '200101000000Z'), der(0x18, '21200101000000Z'));
  const body = sequence(
    der(2, [1]),
    ecdsaWithSha256,
    name,
    validity,
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
  );
  const certificate = sequence(body, ecdsaWithSha256, der(3, [0], sign('sha256', body, privateKey)));
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    cert: `-----BEGIN CERTIFICATE-----\n${certificate.toString('base64').replace(/.{64}(?=.)/g, '$&\n')}\n-----END CERTIFICATE-----\n`,
  };
}

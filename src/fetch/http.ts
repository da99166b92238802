import { unescape as percentDecode } from 'node:querystring';
import type { Dispatcher } from 'undici';
import { SourceError } from '../util/failure.js';
import { ACCEPT_ENCODING, decompress } from '../util/web/decompress.js';
import { isWebUrl, resolveUrl } from '../util/web/links.js';
import { BodyReader } from './body.js';
import { httpFailure, networkFailure } from './classify.js';
import { timedOut, withDeadline } from './deadline.js';
import { DispatcherPool, type PoolOptions } from './dispatcher-pool.js';
import { proxyFailure, proxyFromEnvironment } from './proxy.js';

export interface FeedRequest {
  url: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  proxy: string | false | null;
  publicOnly: boolean;
  timeoutMs: number;
  maxBytes: number;
  etag: string | null;
  lastModified: string | null;
}

export interface FeedResponse {
  status: number;
  /** Still compressed. Empty for a 304. */
  body: Buffer;
  contentEncoding: string | undefined;
  charset: string | undefined;
  finalUrl: string;
  /** Where an unbroken run of permanent redirects led. */
  movedTo: string | null;
  etag: string | null;
  lastModified: string | null;
  maxAgeSeconds: number | null;
}

export interface HttpOptions extends PoolOptions {
  userAgent: string;
  now(): number;
  signal: AbortSignal;
}

/** Where a request has got to, for the error message and the next hop. */
interface Trip {
  url: URL;
  proxy: string | null;
  mustBePublic: boolean;
}

type Response = Dispatcher.ResponseData;

const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const ERROR_PAGE_BYTES = 256 * 1024;
const ACCEPT =
  'application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8';

function headerOf(response: Response, name: string): string | undefined {
  const value = response.headers[name];
  return (Array.isArray(value) ? value[0] : value)?.trim() || undefined;
}

/** Lets go of a body that will not be read to its end. */
const discard = (response: Response): void => void response.body.on('error', () => {}).destroy();

function redirectTarget(response: Response, from: URL): URL {
  // Header bytes arrive as latin1, but a Location that is not ASCII is UTF-8.
  const location = Buffer.from(headerOf(response, 'location') ?? '', 'latin1').toString();
  const target = (location && resolveUrl(location, from.href)) || '';
  if (isWebUrl(target)) return new URL(target);
  throw new SourceError('redirect', `HTTP ${response.statusCode} without an http(s) address to go to`);
}

function credentialsOf({ url, headers }: FeedRequest): Record<string, string> {
  const { username, password } = new URL(url);
  if (!username && !password) return headers;
  const login = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64');
  return { authorization: `Basic ${login}`, ...headers };
}

/** Fetches feeds for one pass. Every failure is a `SourceError`, unless the pass was aborted. */
export class HttpClient {
  /** Any answer will do, an error page too: it shows that the network is up. */
  publicHostAnswered = false;
  private readonly pool: DispatcherPool;
  private readonly bodies = new BodyReader();
  private readonly env = { ...process.env };

  constructor(private readonly options: HttpOptions) {
    this.pool = new DispatcherPool(options);
  }

  isPublic(url: string): boolean {
    return this.pool.isPublic(new URL(url));
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  async get(request: FeedRequest): Promise<FeedResponse> {
    const { signal } = this.options;
    const trip: Trip = { url: new URL(request.url), proxy: null, mustBePublic: request.publicOnly };
    const tooLate = (): SourceError =>
      this.pool.isStillResolving(trip.url)
        ? new SourceError('dns', `DNS lookup of ${trip.url.hostname} timed out`, { unreachable: true })
        : timedOut(request.timeoutMs);
    try {
      return await withDeadline(request.timeoutMs, signal, tooLate, (deadline) =>
        this.follow(request, trip, deadline),
      );
    } catch (thrown) {
      const error = networkFailure(thrown, trip.url);
      const couldBeProxy = trip.proxy !== null && ['connection', 'dns', 'timeout'].includes(error.failure.kind);
      const proxyDown = couldBeProxy && !signal.aborted ? await proxyFailure(trip.proxy ?? '', signal) : null;
      signal.throwIfAborted();
      throw proxyDown ?? error;
    }
  }

  private async follow(request: FeedRequest, trip: Trip, signal: AbortSignal): Promise<FeedResponse> {
    const home = trip.url.origin;
    let movedTo: string | null = null;
    let permanent = true;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.send(request, trip, trip.url.origin === home, signal);
      if (this.pool.isPublic(trip.url)) {
        // Once a public host has had a say, it must not be able to steer us into a private network.
        trip.mustBePublic = true;
        this.publicHostAnswered = true;
      }
      try {
        if (!REDIRECTS.includes(response.statusCode))
          return await this.receive(request, response, trip.url, movedTo);
      } finally {
        if (!response.body.readableEnded) discard(response);
      }
      trip.url = redirectTarget(response, trip.url);
      permanent &&= response.statusCode === 301 || response.statusCode === 308;
      if (permanent) movedTo = trip.url.href;
    }
    throw new SourceError('redirect', `Over the limit of ${MAX_REDIRECTS} redirects`);
  }

  private async send(request: FeedRequest, trip: Trip, atHome: boolean, signal: AbortSignal): Promise<Response> {
    const { url, mustBePublic } = trip;
    const fromEnvironment = request.proxy === null && !this.options.dispatcher;
    trip.proxy = fromEnvironment ? proxyFromEnvironment(url, this.env) : request.proxy || null;
    const dispatcher = await this.pool.dispatcherFor(url, {
      proxy: trip.proxy,
      mustBePublic,
      timeoutMs: request.timeoutMs,
    });
    const headers = {
      'user-agent': this.options.userAgent,
      accept: ACCEPT,
      ...(atHome && credentialsOf(request)),
      'accept-encoding': ACCEPT_ENCODING,
      ...(request.etag && { 'if-none-match': request.etag }),
      ...(request.lastModified && { 'if-modified-since': request.lastModified }),
    };
    const path = url.pathname + url.search;
    return dispatcher.request({
      origin: url.origin,
      path,
      method: 'GET',
      headers,
      signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  private async receive(
    request: FeedRequest,
    response: Response,
    url: URL,
    movedTo: string | null,
  ): Promise<FeedResponse> {
    const status = response.statusCode;
    const header = (name: string): string | undefined => headerOf(response, name);
    const asked = request.etag !== null || request.lastModified !== null;
    if (status >= 300 && !(status === 304 && asked)) {
      throw httpFailure({ status, header, page: await this.errorPage(response) }, this.options.now());
    }
    const maxAge = /(?:^|[\s,])max-age="?(\d{1,9})/i.exec(String(response.headers['cache-control'] ?? ''))?.[1];
    return {
      status,
      body: await this.bodies.read(response.body, request.maxBytes),
      contentEncoding: response.headers['content-encoding']?.toString(),
      charset: /charset\s*=\s*["']?([\w.:-]+)/i.exec(header('content-type') ?? '')?.[1],
      finalUrl: url.href,
      movedTo: movedTo === request.url ? null : movedTo,
      etag: header('etag') ?? null,
      lastModified: header('last-modified') ?? null,
      maxAgeSeconds: maxAge ? Number(maxAge) : null,
    };
  }

  /** Bot walls answer 403 or 503. If the page cannot be read, the status alone is the diagnosis. */
  private async errorPage(response: Response): Promise<string> {
    if (![403, 503].includes(response.statusCode) || response.headers['retry-after']) return '';
    return this.bodies
      .read(response.body, ERROR_PAGE_BYTES)
      .then((body) => decompress(body, headerOf(response, 'content-encoding'), ERROR_PAGE_BYTES).toString())
      .catch(() => '');
  }
}

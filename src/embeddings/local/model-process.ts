// The program that holds a model. It answers each list of texts with their vectors, and ends with its parent.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../util/errors.js';

export type Reply = { vectors: Float32Array[] } | { error: string; isLoaded: boolean };

type Extractor = (text: string, options: { pooling: string }) => Promise<{ data: Float32Array }>;
interface Peer {
  env: { allowRemoteModels: boolean; useFSCache: boolean };
  pipeline(task: 'feature-extraction', folder: string, options: object): Promise<Extractor>;
}

const [peerFile = '', folder = '', weights = ''] = process.argv.slice(2);

function poolingOfModel(): string {
  const file = join(folder, '1_Pooling/config.json');
  const config = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  if (config.pooling_mode_cls_token) return 'cls';
  return config.pooling_mode_lasttoken ? 'last_token' : 'mean';
}

async function load(): Promise<(text: string) => Promise<Float32Array>> {
  const { env, pipeline }: Peer = createRequire(import.meta.url)(peerFile);
  env.allowRemoteModels = false;
  env.useFSCache = false;
  // With any other dtype, the peer adds a suffix to the file's name.
  const file = { dtype: 'fp32', subfolder: dirname(weights), model_file_name: basename(weights, '.onnx') };
  const extract = await pipeline('feature-extraction', folder, file);
  const pooling = poolingOfModel();
  return async (text) => (await extract(text, { pooling })).data.slice();
}

let embed: Awaited<ReturnType<typeof load>> | undefined;

async function answer(texts: string[]): Promise<Reply> {
  try {
    embed ??= await load();
    const vectors: Float32Array[] = [];
    // In a batch, padding costs more than batching saves, and a text's vector would depend on its neighbours.
    for (const text of texts) vectors.push(await embed(text));
    return { vectors };
  } catch (error) {
    return { error: messageOf(error), isLoaded: embed !== undefined };
  }
}

process.on('message', async (texts: string[]) => process.send?.(await answer(texts)));
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group. The parent decides what it means.
process.on('SIGINT', () => {});

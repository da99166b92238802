import * as z from 'zod';
import { flag } from '../../util/typed.js';
import type { Store } from '../api.js';
import { filePath, optionsOf, topicName, topicOf } from '../arguments.js';
import type { Operations } from '../operation.js';

const opmlOptions = z.strictObject({ untrusted: flag.optional() });

export const operations: Operations<Store['opml']> = {
  async import(context, topic, file, options) {
    const { importOpml } = await import('../../subscriptions/opml.js');
    return importOpml(
      context,
      topicName(topic),
      file instanceof Uint8Array ? file : filePath(file),
      optionsOf(opmlOptions, options),
    );
  },
  export: async (context, topic) =>
    (await import('../../subscriptions/opml.js')).exportOpml(context, topicOf(context, topic)),
};

import type { Topic } from '../config/topic.js';
import type { ConfigSharing } from '../context/sharing.js';

const lackedSecrets = ({ id, leftToOthers }: Topic): string[] =>
  [...(leftToOthers ?? [])].map(([source, cause]) => `${id}/${source} is left to the other hosts: ${cause} here.`);

/** Where this host does otherwise than the others. */
export const hostWarnings = (sharing: ConfigSharing, topics: Topic[]): string[] => [
  ...sharing.warnings,
  ...topics.flatMap(lackedSecrets),
];

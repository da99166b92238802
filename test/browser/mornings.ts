// Invented news for the READMEs' pictures.
import { HOUR } from '../helpers/root.js';

const item = (hoursAgo, title, text = undefined) => ({ title, text, date: Date.now() - hoursAgo * HOUR });
const section = (name, match) => ({ id: name, action: 'include', match, section: name });

const KESTREL = 'Open model Kestrel tops the coding benchmark';
const BATTERY = 'A sodium battery charges a city bus in nine minutes';
const KESTREL_ZH = '开源模型红隼登顶编程评测榜';
const BATTERY_ZH = '钠离子电池让公交车九分钟充满电';
const KESTREL_TEXT =
  'Kestrel solved 71% of the tasks, four points more than the best closed model. Its weights are free for research.';
const BATTERY_TEXT =
  'Twelve buses ran on the cells through a northern winter, and lost less range than their lithium neighbours.';
const KESTREL_TEXT_ZH = '红隼完成了 71% 的任务，比最好的闭源模型高出四个百分点。模型权重可免费用于研究。';
const BATTERY_TEXT_ZH = '十二辆公交车在北方跑完了整个冬天，续航衰减比同线路的锂电车更少。';

export const MORNINGS = [
  {
    picture: 'reading-page',
    locale: 'en',
    topic: { name: 'Technology', language: 'en' },
    rules: [section('AI', 'Kestrel OR prompts'), section('Energy', 'battery')],
    outlets: {
      'Tech Daily': [
        item(3, KESTREL, KESTREL_TEXT),
        item(2, 'How Kestrel was trained for the coding benchmark, on a tenth of the usual budget'),
      ],
      'The Courier': [
        item(4, KESTREL, 'Kestrel solved 71% of the tasks, four points more than the best closed model.'),
        item(6, BATTERY, BATTERY_TEXT),
      ],
      'Morning Herald': [item(5, KESTREL, KESTREL_TEXT), item(7, BATTERY, BATTERY_TEXT)],
      'Lab Notes': [
        item(
          9,
          'What we learned from caching prompts',
          'Moving the date to the end of each request cut our bill by a third, and nobody noticed a change in the answers.',
        ),
      ],
    },
  },
  {
    picture: 'reading-page.zh-CN',
    locale: 'zh-CN',
    topic: { name: '科技早报', language: 'zh-CN' },
    rules: [section('人工智能', '红隼 OR 提示词'), section('能源', '电池')],
    outlets: {
      每日科技: [
        item(3, KESTREL_ZH, KESTREL_TEXT_ZH),
        item(2, '开源模型红隼登顶背后：训练预算只有同行的十分之一'),
      ],
      信使报: [
        item(4, KESTREL_ZH, '红隼完成了 71% 的任务，比最好的闭源模型高出四个百分点。'),
        item(6, BATTERY_ZH, BATTERY_TEXT_ZH),
      ],
      晨报: [item(5, KESTREL_ZH, KESTREL_TEXT_ZH), item(7, BATTERY_ZH, BATTERY_TEXT_ZH)],
      实验室笔记: [
        item(
          9,
          '缓存提示词半年，我们学到了什么',
          '把日期挪到每次请求的末尾，账单少了三分之一，回答的质量没有变化。',
        ),
      ],
    },
  },
];

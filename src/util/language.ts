export type Language = 'zh-CN' | 'en';

export type Wording = Record<Language, string>;

export const both = (chinese: string, english: string): Wording => ({ 'zh-CN': chinese, en: english });

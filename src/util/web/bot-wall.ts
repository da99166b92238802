// Marks of the challenge page itself. A vendor's name is not enough: ordinary pages load their scripts too.
const CHALLENGE =
  /_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|Incapsula incident|sucuri_cloudproxy|anubis_challenge|acw_sc__v2|__jsl_clearance|awsWafCookieDomainList|sgcaptcha|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human|enable javascript and cookies to continue/i;
const CHALLENGE_TITLE =
  /<title[^<>]*>[^<]{0,80}(?:just a moment|attention required|access denied|are you a (?:ro)?bot|not a (?:ro)?bot|captcha|security check|ddos-guard|安全验证|人机验证|访问验证|验证码|环境异常)/i;

/** Whether a web page is a challenge meant to turn programs away. */
export function isBotWall(html: string): boolean {
  const start = html.slice(0, 65_536);
  return CHALLENGE.test(start) || CHALLENGE_TITLE.test(start);
}

<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Tech Daily</title>
    <link>https://tech.example/</link>
    <item>
      <title>An agent browser learns to book a table</title>
      <link>https://tech.example/agent-browser</link>
      <pubDate>Sun, 17 May 2026 07:30:00 GMT</pubDate>
      <description>&lt;p&gt;It fills in the form, and asks before it pays.&lt;/p&gt;</description>
    </item>
    <item>
      <title>Small models catch up on long documents</title>
      <link>https://tech.example/small-models</link>
      <pubDate>Sat, 16 May 2026 18:00:00 GMT</pubDate>
      <description>A new benchmark narrows the gap.</description>
    </item>
    <item>
      <title>Norvik opens a battery plant for data centres</title>
      <link>https://tech.example/norvik</link>
      <pubDate>Sat, 16 May 2026 11:00:00 GMT</pubDate>
      <description>The plant will make storage batteries from next spring.</description>
    </item>
    <item>
      <title>Five bitcoin wallets you must try</title>
      <link>https://tech.example/wallets</link>
      <pubDate>Sun, 17 May 2026 08:30:00 GMT</pubDate>
      <description>Sponsored.</description>
    </item>
  </channel>
</rss>

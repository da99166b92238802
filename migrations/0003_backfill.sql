-- Letters and digits are now separate words, so that "iphone" finds "iPhone17". The store supplies both functions.
INSERT INTO `item_search` (`item_search`) VALUES ('delete-all');
--> statement-breakpoint
INSERT INTO `item_search` (rowid, title, body)
SELECT change_seq, indexed_title(title), indexed_body(description, content) FROM `source_item` ORDER BY change_seq;

--> statement-breakpoint
-- Items that have left their feed, or were imported, get the key by which a fetch finds them again.
UPDATE `source_item` SET past_key = past_key_of(url, link_shared, title, published_at)
WHERE generation <> (SELECT generation FROM `source` WHERE source.source_id = source_item.source_id);

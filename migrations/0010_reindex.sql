-- Traditional characters, accents and initials are now indexed in their plain form. The store supplies the functions.
INSERT INTO `item_search` (`item_search`) VALUES ('delete-all');
--> statement-breakpoint
INSERT INTO `item_search` (rowid, title, body)
SELECT change_seq, indexed_title(title), indexed_body(description, content, article) FROM `source_item` ORDER BY change_seq;
--> statement-breakpoint
-- AMP and mobile addresses now have the key of the article's own.
UPDATE `source_item` SET past_key = past_key_of(url, link_shared, title, published_at)
WHERE past_key <> past_key_of(url, link_shared, title, published_at);

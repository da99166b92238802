-- Letters and digits are now separate words, so that "iphone" finds "iPhone17". The store supplies both functions.
INSERT INTO `item_search` (`item_search`) VALUES ('delete-all');
--> statement-breakpoint
INSERT INTO `item_search` (rowid, title, body)
SELECT change_seq, indexed_title(title), indexed_body(description, content) FROM `source_item` ORDER BY change_seq;

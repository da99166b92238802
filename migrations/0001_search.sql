-- The full-text index. Its rowid is source_item.change_seq, and the store writes it with the items.
-- No triggers and no contentless_delete: the sqlite3 shell 3.40 could use neither.
CREATE VIRTUAL TABLE `item_search` USING fts5(title, body, content='', tokenize='porter unicode61 remove_diacritics 2');
--> statement-breakpoint
-- A refresh commits many small segments. Merging them 16 at a time, not 4, copies each entry half as often.
INSERT INTO `item_search` (`item_search`, rank) VALUES ('automerge', 16), ('crisismerge', 64);

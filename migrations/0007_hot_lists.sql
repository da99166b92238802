ALTER TABLE `source` ADD `ranked` integer;--> statement-breakpoint
ALTER TABLE `source` ADD `looks_ranked` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `source` ADD `top_additions` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `source` ADD `turned_over_at` text;--> statement-breakpoint
ALTER TABLE `source` ADD `long_gap_seconds` integer;--> statement-breakpoint
ALTER TABLE `source_item` ADD `best_rank` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `source_item` ADD `comment_count` integer;--> statement-breakpoint
UPDATE source_item SET best_rank = rank;

CREATE TABLE `delivery` (
	`delivery_id` text NOT NULL,
	`topic_id` text NOT NULL,
	`schedule` text NOT NULL,
	`handled_until` text NOT NULL,
	`channel` text,
	`digest_id` text,
	`frozen_at` text,
	`blocks_sent` integer NOT NULL,
	`target_id` text,
	`next_try_at` text,
	`claimed_until` text,
	`failures` integer NOT NULL,
	`last_failure` text,
	`ended_at` text,
	`last_sent_at` text,
	`failing_since` text,
	`briefing` text,
	PRIMARY KEY(`delivery_id`, `topic_id`)
);
--> statement-breakpoint
ALTER TABLE `digest` ADD `heading` text;--> statement-breakpoint
ALTER TABLE `digest` ADD `health` text;--> statement-breakpoint
ALTER TABLE `digest` ADD `cut_short` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `digest_item` ADD `related_place` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `digest_item` ADD `details` text;
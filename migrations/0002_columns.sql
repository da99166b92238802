CREATE TABLE `declared_item` (
	`source_id` text NOT NULL,
	`item_id` text NOT NULL,
	`story_key` text NOT NULL,
	PRIMARY KEY(`source_id`, `item_id`),
	FOREIGN KEY (`source_id`,`item_id`) REFERENCES `source_item`(`source_id`,`item_id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `host_hold` (
	`host_hash` text PRIMARY KEY NOT NULL,
	`until` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `notification` (
	`id` text PRIMARY KEY NOT NULL,
	`serial` integer NOT NULL,
	`target_id` text NOT NULL,
	`source_id` text NOT NULL,
	`name` text NOT NULL,
	`status_before` text NOT NULL,
	`status_after` text NOT NULL,
	`error` text,
	`error_kind` text,
	`changed_at` text NOT NULL,
	`held_until` text,
	`next_try_at` text,
	`claimed_until` text,
	`failures` integer NOT NULL,
	`last_failure` text,
	`ended_at` text
);
--> statement-breakpoint
ALTER TABLE `digest_item` ADD `position` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `digest_item` ADD `match` text;--> statement-breakpoint
ALTER TABLE `digest_item` ADD `description` text;--> statement-breakpoint
ALTER TABLE `former_event` ADD `title` text;--> statement-breakpoint
ALTER TABLE `former_event` ADD `url` text;--> statement-breakpoint
ALTER TABLE `source` ADD `tried_secrets` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `source` ADD `resets` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `source` ADD `turnover_seconds` integer;--> statement-breakpoint
ALTER TABLE `source` ADD `interval_seconds` integer;--> statement-breakpoint
ALTER TABLE `source` ADD `interval_reason` text;--> statement-breakpoint
ALTER TABLE `source` ADD `gap_from` text;--> statement-breakpoint
ALTER TABLE `source` ADD `gap_to` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `author` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `categories` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `enclosures` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `comments_url` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `image_url` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `article` text;--> statement-breakpoint
ALTER TABLE `source_item` ADD `past_key` text;--> statement-breakpoint
CREATE INDEX `item_by_event` ON `source_item` (`event_id`);--> statement-breakpoint
CREATE INDEX `past_item_by_key` ON `source_item` (`source_id`,`past_key`) WHERE past_key IS NOT NULL;--> statement-breakpoint
CREATE INDEX `past_item_by_text` ON `source_item` (`source_id`,`content_hash`) WHERE past_key IS NOT NULL;--> statement-breakpoint
CREATE INDEX `past_item_by_guid` ON `source_item` (`source_id`,`guid`) WHERE past_key IS NOT NULL AND NOT guid_shared;--> statement-breakpoint
ALTER TABLE `topic` ADD `recorded_hash` text;--> statement-breakpoint
ALTER TABLE `topic` ADD `lost_at` text;--> statement-breakpoint
ALTER TABLE `topic` ADD `health_inputs` text;--> statement-breakpoint
ALTER TABLE `topic` ADD `ingest_inputs` text;
CREATE TABLE `counter` (
	`name` text PRIMARY KEY NOT NULL,
	`value` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `digest` (
	`digest_seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`topic_id` text NOT NULL,
	`channel` text NOT NULL,
	`digest_id` text NOT NULL,
	`recorded_at` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `digest_by_id` ON `digest` (`topic_id`,`channel`,`digest_id`);--> statement-breakpoint
CREATE TABLE `digest_item` (
	`digest_seq` integer NOT NULL,
	`story` integer NOT NULL,
	`delivered` integer NOT NULL,
	`source_id` text NOT NULL,
	`item_id` text NOT NULL,
	`event_id` text NOT NULL,
	`content_hash` text NOT NULL,
	`title` text NOT NULL,
	`url` text NOT NULL,
	`link_shared` integer NOT NULL,
	`source_name` text,
	`published_at` text,
	`first_seen_at` text NOT NULL,
	PRIMARY KEY(`digest_seq`, `source_id`, `item_id`),
	FOREIGN KEY (`digest_seq`) REFERENCES `digest`(`digest_seq`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `fetch_log` (
	`source_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`started_at` text NOT NULL,
	`outcome` text NOT NULL,
	`http_status` integer,
	`duration_ms` integer NOT NULL,
	`bytes` integer,
	`new_items` integer NOT NULL,
	`updated_items` integer NOT NULL,
	`error` text,
	`error_kind` text,
	`status_before` text NOT NULL,
	`status_after` text NOT NULL,
	PRIMARY KEY(`source_id`, `attempt`),
	FOREIGN KEY (`source_id`) REFERENCES `source`(`source_id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `former_event` (
	`source_id` text NOT NULL,
	`item_id` text NOT NULL,
	`event_id` text NOT NULL,
	`content_hash` text NOT NULL,
	`replaced_at` text NOT NULL,
	PRIMARY KEY(`source_id`, `item_id`, `event_id`),
	FOREIGN KEY (`source_id`,`item_id`) REFERENCES `source_item`(`source_id`,`item_id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `imported_file` (
	`topic_id` text NOT NULL,
	`name` text NOT NULL,
	`sha256` text NOT NULL,
	`taken_at` text NOT NULL,
	PRIMARY KEY(`topic_id`, `name`)
);
--> statement-breakpoint
CREATE TABLE `source` (
	`source_id` text PRIMARY KEY NOT NULL,
	`topic_id` text NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`type` text NOT NULL,
	`url` text,
	`enabled` integer NOT NULL,
	`declared` integer NOT NULL,
	`position` integer NOT NULL,
	`weight` real NOT NULL,
	`ttl_seconds` integer,
	`removed_at` text,
	`reach_hash` text NOT NULL,
	`read_hash` text NOT NULL,
	`timing_hash` text NOT NULL,
	`status` text NOT NULL,
	`generation` integer NOT NULL,
	`item_count` integer NOT NULL,
	`fetched_at` text,
	`last_success_at` text,
	`expires_at` text,
	`stale_until` text,
	`next_fetch_at` text,
	`retry_after` text,
	`error_count` integer NOT NULL,
	`last_error` text,
	`last_error_kind` text,
	`last_error_at` text,
	`failing_since` text,
	`offline_reason` text,
	`attempts` integer NOT NULL,
	`recent` text NOT NULL,
	`etag` text,
	`last_modified` text,
	`validated_url_hash` text,
	`body_hash` text,
	`full_fetch_at` text,
	`feed_ttl_seconds` integer,
	`max_age_seconds` integer,
	`moved_to` text,
	`garbled` integer NOT NULL,
	`truncated` integer NOT NULL,
	`last_new_at` text,
	`usual_gap_seconds` integer,
	`refresh_owner` text,
	`refresh_locked_until` text
);
--> statement-breakpoint
CREATE INDEX `source_by_topic` ON `source` (`topic_id`);--> statement-breakpoint
CREATE TABLE `source_item` (
	`source_id` text NOT NULL,
	`item_id` text NOT NULL,
	`generation` integer NOT NULL,
	`rank` integer NOT NULL,
	`change_seq` integer NOT NULL,
	`event_id` text NOT NULL,
	`content_hash` text NOT NULL,
	`text_hash` text NOT NULL,
	`published_at` text,
	`first_seen_at` text NOT NULL,
	`last_seen_at` text NOT NULL,
	`imported_at` text,
	`backlog` integer NOT NULL,
	`guid_shared` integer NOT NULL,
	`link_shared` integer NOT NULL,
	`guid` text,
	`url` text NOT NULL,
	`title` text NOT NULL,
	`source_name` text,
	`extra` text,
	`description` text NOT NULL,
	`content` text,
	PRIMARY KEY(`source_id`, `item_id`),
	FOREIGN KEY (`source_id`) REFERENCES `source`(`source_id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `item_by_generation` ON `source_item` (`source_id`,`generation`,`last_seen_at`);--> statement-breakpoint
CREATE UNIQUE INDEX `item_by_change` ON `source_item` (`change_seq`);--> statement-breakpoint
CREATE TABLE `topic` (
	`topic_id` text PRIMARY KEY NOT NULL,
	`started_export` integer DEFAULT 0 NOT NULL,
	`published_export` integer DEFAULT 0 NOT NULL,
	`archived_hash` text,
	`adopted_hash` text
);
--> statement-breakpoint
CREATE VIEW `latest_item` AS 
  SELECT s.topic_id, i.source_id, i.item_id, i.generation, i.rank, i.event_id, i.title, i.url, i.description,
    i.content, i.content_hash, coalesce(i.source_name, s.name) AS source_name, i.published_at, i.first_seen_at,
    i.last_seen_at
  FROM source s JOIN source_item i ON i.source_id = s.source_id AND i.generation = s.generation;--> statement-breakpoint
CREATE VIEW `source_health` AS 
  SELECT source_id, topic_id, name, status,
    CASE WHEN expires_at IS NULL THEN NULL
      WHEN expires_at > strftime('%Y-%m-%dT%H:%M:%SZ', 'now') THEN 'fresh'
      WHEN stale_until > strftime('%Y-%m-%dT%H:%M:%SZ', 'now') THEN 'stale'
      ELSE 'expired' END AS freshness,
    error_count, last_error, last_error_kind, failing_since, offline_reason, last_success_at, next_fetch_at,
    generation, item_count, recent
  FROM source WHERE enabled AND removed_at IS NULL;
CREATE TABLE `host_hold` (
	`host_hash` text PRIMARY KEY NOT NULL,
	`until` text NOT NULL
);
--> statement-breakpoint
ALTER TABLE `source` ADD `tried_secrets` text DEFAULT '' NOT NULL;
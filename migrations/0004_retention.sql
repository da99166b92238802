CREATE TABLE `retention` (
	`name` text PRIMARY KEY NOT NULL,
	`value` real NOT NULL
);
--> statement-breakpoint
CREATE INDEX `notification_by_source` ON `notification` (`source_id`);--> statement-breakpoint
CREATE INDEX `notification_by_serial` ON `notification` (`serial`);
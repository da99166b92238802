CREATE TABLE `embedding` (
	`model` text NOT NULL,
	`text_hash` text NOT NULL,
	`dimensions` integer NOT NULL,
	`refusals` integer NOT NULL,
	`vector` blob,
	PRIMARY KEY(`model`, `text_hash`)
);
--> statement-breakpoint
CREATE TABLE `embedding_model` (
	`model` text PRIMARY KEY NOT NULL,
	`dimensions` integer NOT NULL,
	`vectors_made` integer NOT NULL,
	`last_success_at` text,
	`last_error` text,
	`last_error_at` text
);

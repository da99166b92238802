CREATE TABLE "delivery" (
	"delivery_id" text COLLATE "C" NOT NULL,
	"topic_id" text COLLATE "C" NOT NULL,
	"schedule" text COLLATE "C" NOT NULL,
	"handled_until" text COLLATE "C" NOT NULL,
	"channel" text COLLATE "C",
	"digest_id" text COLLATE "C",
	"frozen_at" text COLLATE "C",
	"blocks_sent" bigint NOT NULL,
	"target_id" text COLLATE "C",
	"next_try_at" text COLLATE "C",
	"claimed_until" text COLLATE "C",
	"failures" bigint NOT NULL,
	"last_failure" text COLLATE "C",
	"ended_at" text COLLATE "C",
	"last_sent_at" text COLLATE "C",
	"failing_since" text COLLATE "C",
	"briefing" text COLLATE "C",
	CONSTRAINT "delivery_delivery_id_topic_id_pk" PRIMARY KEY("delivery_id","topic_id")
);
--> statement-breakpoint
ALTER TABLE "digest" ADD COLUMN "heading" text COLLATE "C";--> statement-breakpoint
ALTER TABLE "digest" ADD COLUMN "health" text COLLATE "C";--> statement-breakpoint
ALTER TABLE "digest" ADD COLUMN "cut_short" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "digest_item" ADD COLUMN "related_place" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "digest_item" ADD COLUMN "details" text COLLATE "C";
ALTER TABLE "source" ADD COLUMN "ranked" boolean;--> statement-breakpoint
ALTER TABLE "source" ADD COLUMN "looks_ranked" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "source" ADD COLUMN "top_additions" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "source" ADD COLUMN "turned_over_at" text COLLATE "C";--> statement-breakpoint
ALTER TABLE "source" ADD COLUMN "long_gap_seconds" bigint;--> statement-breakpoint
ALTER TABLE "source_item" ADD COLUMN "best_rank" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "source_item" ADD COLUMN "comment_count" bigint;--> statement-breakpoint
UPDATE source_item SET best_rank = rank;

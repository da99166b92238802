CREATE TABLE "retention" (
	"name" text COLLATE "C" PRIMARY KEY NOT NULL,
	"value" double precision NOT NULL
);
--> statement-breakpoint
CREATE INDEX "notification_by_source" ON "notification" USING btree ("source_id");--> statement-breakpoint
CREATE INDEX "notification_by_serial" ON "notification" USING btree ("serial");
CREATE TABLE "embedding" (
	"model" text COLLATE "C" NOT NULL,
	"text_hash" text COLLATE "C" NOT NULL,
	"dimensions" bigint NOT NULL,
	"refusals" bigint NOT NULL,
	"vector" "bytea",
	CONSTRAINT "embedding_model_text_hash_pk" PRIMARY KEY("model","text_hash")
);
--> statement-breakpoint
CREATE TABLE "embedding_model" (
	"model" text COLLATE "C" PRIMARY KEY NOT NULL,
	"dimensions" bigint NOT NULL,
	"vectors_made" bigint NOT NULL,
	"last_success_at" text COLLATE "C",
	"last_error" text COLLATE "C",
	"last_error_at" text COLLATE "C"
);

"""Reads a topic's exports, checks their hashes and queries the database. Standard library only.

Usage: python3 read_exports.py <data root> <topic>
"""

import hashlib
import json
import sqlite3
import sys
from pathlib import Path


def normalize(text):
    return " ".join(text.split()).lower()


def sha256(text):
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def has_right_hashes(event):
    title, description = normalize(event["title"]), normalize(event["description"])
    return (
        event["event_id"] == sha256(f"{event['source_id']}:{title}:{event['url']}")[:12]
        and event["content_hash"] == sha256(f"{title}||{description}")[:16]
    )


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def main(root, topic):
    health = read_json(root / "topics" / topic / "source-health.json")
    for source_id, source in health["sources"].items():
        print(f"{source_id}: {source['status']}, {source['consecutive_failures']} failures")

    events = read_json(root / "runs" / topic / "ingest" / "latest-ingest.json")["events"]
    wrong = [event["event_id"] for event in events if not has_right_hashes(event)]
    if wrong:
        sys.exit(f"Wrong hashes: {', '.join(wrong)}")
    print(f"{len(events)} events, all with the right hashes")

    database = sqlite3.connect(f"{(root / 'store.sqlite').as_uri()}?mode=ro", uri=True)
    query = "SELECT source_id, count(*) FROM latest_item WHERE topic_id = ? GROUP BY source_id"
    for source_id, count in database.execute(query, (topic,)):
        print(f"{source_id}: {count} items in the database")
    database.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]).expanduser().resolve(), sys.argv[2])

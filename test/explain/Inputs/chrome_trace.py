"""Prints the slices of a Chrome trace in order of time, and the threads that each arrow joins."""
import json
import sys
from pathlib import Path

trace = json.loads(Path(sys.argv[1]).read_text())
events = sorted(trace["traceEvents"], key=lambda e: float(e["ts"]))
for event in events:
    label = f"thread {event['tid']}: {event['name']}"
    if event["ph"] == "X":
        assert event["dur"] > 0
        print(label, f"{event['args']['from']['event']}..{event['args']['to']['event']}")
    elif event["ph"] == "B":
        print(label, "unfinished")
    elif event["ph"] == "i":
        print(label)

tails = {event["id"]: event["tid"] for event in events if event["ph"] == "s"}
print("arrows:", [(tails[event["id"]], event["tid"]) for event in events if event["ph"] == "f"])

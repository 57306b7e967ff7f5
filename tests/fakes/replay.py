"""Stands in for an outside tagger: it speaks the program's protocol and replays stored answers.

Usage: replay.py PROTOCOL ANSWERS.json [the program's own options]. REPLAY_FAULT makes it misbehave.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

protocol, answers = sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes())
sys.stdout.reconfigure(encoding="utf-8")
text, fault = sys.stdin.buffer.read().decode(), os.environ.get("REPLAY_FAULT")
if fault == "hang":
    time.sleep(60)
if fault == "die":
    sys.exit("out of memory")
if fault == "garble":
    text = text.replace("стали", "ста")

for line in text.split("\n")[:-1]:
    if protocol == "mystem" and isinstance(answers, list):  # a whole recording, line by line
        print(json.dumps(answers.pop(0)))
    elif protocol == "mystem":
        pieces = re.findall(r"\w+|\W+", line + "\n")
        items = (
            {"text": p} | ({"analysis": answers.get(p, [])} if p.isalpha() else {}) for p in pieces
        )
        print(json.dumps(list(items)))
    elif not line or (protocol == "treetagger" and re.fullmatch("<.*>", line)):
        print(line)
    elif protocol == "treetagger":
        print(line, *answers.get(line, ["Ncmsnn", "<unknown>"]), sep="\t")
    elif protocol == "freeling":
        print(line, *answers.get(line, [line.lower(), "NCNSMI0000"]), 1)
    else:
        row = line.split("\t")
        row[2], row[3], row[5] = answers.get(row[1], ["_"] * 3)
        print("\t".join(row))

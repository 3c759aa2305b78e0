"""Run under the release that wrote format 1: fills a store with a model of every kind, and prints their scores."""

import json
import sys

import stichos

texts, answers = json.load(sys.stdin), {}
for name, settings in texts["variants"].items():
    sides = {"candidates": texts["candidates"]} if name == "candidates" else texts["sides"]
    common = {"language": "greek", "seeds": 2, "compute__workers": 1, "corpus__name": name, "track": True}
    uri = stichos.run_study(questioned=texts["questioned"], **sides, **common, **settings).summary["model_uri"]
    answers[name] = stichos.score_texts(uri, texts["new"]).tables["attribution"].to_dict("list")
print(json.dumps(answers))

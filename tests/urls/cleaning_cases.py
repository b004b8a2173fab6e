"""The model-labelled cases in cleaning.jsonl."""

import json
from pathlib import Path

import pytest


def cleaning_cases(operation):
    cases = map(json.loads, Path(__file__).with_name("cleaning.jsonl").read_text("utf-8").splitlines())
    return [pytest.param(case["input"], case["expected"], id=case["id"]) for case in cases if case["op"] == operation]

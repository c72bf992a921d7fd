import json
from pathlib import Path

import pytest

import debye

CASES = sorted((Path(__file__).parent / "cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case_gives_exactly_its_expected_records(case, tmp_path):
    debye.learn(case / "train.html", json.loads((case / "examples.json").read_bytes())).save(tmp_path / "w.json")
    assert debye.load(tmp_path / "w.json").extract(case / "test.html") == json.loads(
        (case / "expected.json").read_bytes()
    )

"""Reports each case as cmocka does, so that `./dev test` counts it."""

import pytest

RESULTS = {"passed": "      OK", "failed": " FAILED ", "skipped": " SKIPPED"}


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        print(f"\n[ RUN      ] {report.nodeid}\n[ {RESULTS[report.outcome]} ] {report.nodeid}")


@pytest.fixture(autouse=True)
def in_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

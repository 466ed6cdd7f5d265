"""The clauses in a user's own pytest file, and in tests/conformance."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from adaboost_spec.clauses import CLAUSES

CONFORMANCE = Path(__file__).parents[1] / "conformance"
IMPORTS = "from adaboost_verify import parametrize_with_clauses\nfrom boost import Boost\n"
TEST = """
@parametrize_with_clauses({arguments})
def test_adaboost(clause):
    clause.check()
"""


def outcomes(*arguments):
    """Run pytest, for each clause's outcome and message."""
    options = ["--junitxml=results.xml", "--basetemp=temporary", "-p", "no:cacheprovider"]
    subprocess.run([sys.executable, "-m", "pytest", "-q", *options, *arguments], check=False)
    found = {}
    for case in ElementTree.parse("results.xml").iter("testcase"):
        clause = case.get("name").partition("[")[2].removesuffix("]")
        found[clause] = f"{case[0].tag}: {case[0].get('message')}" if len(case) else "passed"
    return found


def failed(found):
    return {clause for clause, outcome in found.items() if outcome.startswith("failure")}


def write_test(arguments):
    Path("test_boost.py").write_text(IMPORTS + TEST.format(arguments=arguments))


def test_workers_share_one_check(boost):
    boost(rate=1.01)
    write_test('Boost, effort="quick"')
    found = outcomes("-n", "2")
    assert set(found) == {*CLAUSES, "verdict"}
    assert failed(found) == {"step.coefficient"}
    assert "a consequence of step.coefficient" in found["update.half-error"]
    assert found["step.sign"] == "passed" and "skipped: Unobservable" in found["model.score"]
    assert len(set(Path("fits.log").read_text().split())) == 1


def test_a_consequence_fails_when_it_is_run_alone(boost):
    boost(rate=1.01)
    write_test('Boost, effort="quick"')
    assert failed(outcomes("-k", "update.half-error")) == {"update.half-error"}


def test_known_and_required_clauses(boost, run):
    boost(rate=1.01)
    run("check boost.py:Boost --effort quick --write-known-failures known.json")
    write_test('Boost, effort="quick", known_failures="known.json", require=["model.score"]')
    found = outcomes()
    assert failed(found) == {"model.score", "verdict"}
    assert found["step.coefficient"].startswith("skipped")


def test_a_target_that_will_not_load_fails_any_selection(boost):
    boost()
    write_test('"absent.py:Boost"')
    found = outcomes("-k", "step.error")
    assert failed(found) == {"step.error"} and "absent.py" in found["step.error"]


def test_the_conformance_suite_takes_another_implementation(boost):
    boost(weights=1.01)
    found = outcomes(str(CONFORMANCE), "--implementation", "boost.py:Boost", "--effort", "quick")
    assert set(found) == {*CLAUSES, "verdict"}
    assert "step.coefficient" in failed(found)

"""Which earlier run a diff is against."""

from soulread.workflow.running.experiments import mark_previous
from soulread.workflow.running.git import snapshot
from soulread.workflow.running.history import earlier_run, remember_run


def test_the_newest_run_that_shares_the_most_results_is_chosen(toy):
    def run(name, *stages, series="by-hand"):
        covered, commit = {"check", *stages}, snapshot(toy.root, f"soulread: {name}")
        before = earlier_run(toy.root, series, covered, stages)
        mark_previous(toy.root, series, commit)
        remember_run(toy.root, series, name, commit, covered)
        assert toy.git("log", "-1", "--format=%s", before.commit) in (f"soulread: {before.name}", "Work")
        return before.name, sorted(before.shared - {"check"})

    assert run("first", "solve", "profiler") == ("HEAD", ["profiler", "solve"])
    assert run("narrow", "solve") == ("first", ["solve"])
    assert run("other", "holdem") == ("HEAD", ["holdem"])
    assert run("wide", "solve", "profiler", "train") == ("first", ["profiler", "solve"])
    assert run("again", "solve") == ("wide", ["solve"])
    assert run("once-more", "solve") == ("again", ["solve"])
    assert run("nightly", "solve", series="by") == ("HEAD", ["solve"])

    mark_previous(toy.root, "old", snapshot(toy.root, "soulread: of-a-release"))
    assert run("upgraded", "solve", series="old") == ("of-a-release", ["solve"])

import json
import re
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path

import pytest

import bt_ai
from bt_ai.batches.job import LoadedJob, MatchFailure, Outcome
from bt_ai.comparison.html_report import html_report
from bt_ai.comparison.lineups import Lineups
from bt_ai.comparison.paired_results import Comparison
from bt_ai.comparison.tree_diff import TreeDiff


@pytest.fixture
def compare(race, write):
    """Play in this process, against a rival that stumbles. The first seat has a head start."""

    def compare(old, new, seeds=12, rival="<Stumble/>", spoil=None, **options):
        path = race(tree=old, rival=rival, start=1)
        write("new.xml", new)
        lineups = Lineups(bt_ai.Scenario.open(path), "hare.xml", "new.xml", **options)
        comparison, loaded_job = Comparison(lineups), LoadedJob(lineups.job)
        for spec in lineups.specs(range(seeds)):
            result = loaded_job.match(spec).run()
            outcome = Outcome(*spec, result.ticks, result.winner, result.scores, result.digest)
            comparison.add(Outcome(*spec, failure=MatchFailure("raised", "<oops>")) if spec == spoil else outcome)
        return comparison, comparison.result(f"0-{seeds - 1}")

    return compare


@pytest.mark.parametrize(("pace", "verdict"), [(1.5, "better"), (0.6, "worse"), (1, "same")])
def test_the_verdict_follows_the_change(compare, pace, verdict):
    _, result = compare("<Stumble/>", f'<Stumble pace="{pace}"/>')
    assert (result.verdict, result.real, result.seats) == (verdict, pace != 1, ["hare", "judge"])


def test_pairing_shows_a_gain_that_is_far_smaller_than_the_variation_between_seeds(compare):
    _, result = compare("<Stumble/>", '<Stumble pace="1.01"/>')
    assert result.score.old.high > result.score.new.value
    assert result.score.change.low > 0
    assert result.headline == "NEW is better, and the difference is real: it scores more."


def test_a_lucky_streak_in_one_of_the_two_measures_is_no_difference(compare):
    _, result = compare("<Stumble/>", '<Parallel><Stumble pace="0"/><Stumble/></Parallel>')
    assert (result.verdict, result.real) == ("unclear", False)
    assert result.score.p < 0.05 and "It is close" in result.remarks[0]


def test_three_seeds_prove_nothing(compare):
    _, result = compare("<Stumble/>", '<Stumble pace="9"/>', seeds=3)
    assert (result.verdict, result.remarks) == ("unclear", ["It takes at least 7 seeds to show a difference."])


def test_seeds_that_all_give_one_match_are_said_to_be_one_situation(compare):
    _, result = compare("<Run/>", '<Run pace="2"/>', rival="<Run/>")
    assert (result.real, result.score.change.value, result.score.change.low) == (True, 10, 10)
    assert "one situation" in result.remarks[0]


def test_a_head_start_goes_with_the_seat_and_each_version_has_each_seat(compare):
    comparison, _ = compare("<Run/>", '<Run pace="2"/>', rival='<Run pace="1.05"/>', seeds=1)
    (pair,) = comparison.pairs
    assert (pair.old, pair.new) == ([(11, True), (10, False)], [(21, True), (20, True)])


def test_a_named_team_keeps_its_seat(compare):
    comparison, _ = compare("<Run/>", '<Run pace="2"/>', seeds=1, team="judge")
    assert (comparison.pairs[0].old, comparison.pairs[0].new) == ([(10, False)], [(20, True)])
    with pytest.raises(bt_ai.Error, match="did you mean judge"):
        compare("<Run/>", "<Run/>", team="judg")


def test_unequal_teams_are_not_rotated_and_equal_matches_are_played_once():
    guards = Lineups(bt_ai.Scenario.open("rts-lure"), "rts/lone-guard", "rts/relay-guard")
    assert [seat.team for seat in guards.seats] == ["blue"]
    trees = [{unit: guards.job.trees[n].outline.name for unit, n in lineup.items()} for lineup in guards.job.lineups]
    assert trees[1] == {"a": "relay-guard", "b": "relay-guard", "bait": "scout"}
    tanks = Lineups(bt_ai.Scenario.open("tanks-3x2"), "tank/classic", "tank/shoot")
    assert [(seat.old, seat.new) for seat in tanks.seats] == [(0, 1), (0, 2), (0, 3)]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_failed_match_takes_its_seed_out_for_both_and_users_text_stays_text(compare):
    comparison, result = compare("<Stumble/>", '<Stumble name="&lt;script>&quot;" pace="2"/>', spoil=(4, 1))
    assert result.seeds_compared == 11 and 4 not in [pair.seed for pair in comparison.pairs]
    assert (result.failures[0]["seed"], result.failures[0]["seat"]) == (4, "NEW as hare")
    page = Page(html_report(result, comparison))
    assert not page.tags & {"script", "oops"}
    assert "<oops>" in page.text and "1 seed is left out" in page.text


def test_the_command_writes_one_page_and_recordings_of_the_seed_that_changed_most(race, write, cli):
    race(tree="<Stumble/>", rival="<Stumble/>")
    write("new.xml", '<Stumble pace="2"/>')
    options = "--scenario", "race.toml", "--seeds", "1-12", "--json", "--recordings", "kept"
    status, out, _ = cli("compare", "hare.xml", "new.xml", *options)
    result = json.loads(out)
    assert (status, result["verdict"], result["matches"]) == (0, "better", 48)
    text = Path("comparison.html").read_text(encoding="utf-8")
    page = Page(text)
    assert result["headline"] in page.text and len(re.findall("<title>seed ", text)) == 12
    (source,) = page.sources
    assert "pace: not set → 2" in b64decode(source.removeprefix("data:image/svg+xml;base64,")).decode()
    scores = []
    for version in ("old", "new"):
        with bt_ai.Debugger.open(f"kept/seed-{result['most_changed'][0]}-{version}.btrec") as debugger:
            scores.append(debugger.recording.world_tick(10).scores[debugger.agent])
    assert scores[1] == 2 * scores[0]


def highlights(old, new):
    trees = [
        bt_ai.load(bt_ai.Document.parse(f'<root main_tree_to_execute="main">{text}</root>')) for text in (old, new)
    ]
    return {
        picture.outlines[0].name: {
            picture.outlines[0].nodes[i].title: mark.text for i, mark in picture.highlights.items()
        }
        for picture in TreeDiff(*trees).pictures()
    }


def main(body):
    return f'<BehaviorTree ID="main"><Sequence>{body}</Sequence></BehaviorTree>'


A, B, C = (f'<Sleep name="{name}" msec="1"/>' for name in "abc")


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (A + B + C, {}),
        (A + C, {"b": "removed"}),
        (B + C + A, {"a": "moved"}),
        (A + B.replace('"1"', '"2"') + C, {"b": "msec: 1 → 2"}),
        (f'{A}<Inverter name="not">{B}</Inverter>{C}', {"not": "added"}),
    ],
)
def test_the_picture_marks_just_what_changed(new, expected):
    assert highlights(main(A + B + C), main(new)) == {"main": expected}


def test_a_subtree_is_pictured_once_and_a_new_default_shows_at_its_calls():
    def version(default, body):
        model = (
            f'<TreeNodesModel><SubTree ID="part"><input_port name="n" default="{default}"/></SubTree></TreeNodesModel>'
        )
        calls = main('<SubTree ID="part" name="first"/><SubTree ID="part" name="second" n="7"/>')
        return f'{calls}<BehaviorTree ID="part"><Fallback>{body}</Fallback></BehaviorTree>{model}'

    assert highlights(version(1, A + B), version(2, A)) == {"main": {"first": "n: 1 → 2"}, "part": {"b": "removed"}}

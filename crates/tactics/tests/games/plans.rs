//! Written plans: how they are read, and that they are obeyed.

use watchsim_mordheim::special::blocks::presets::escape::ESCAPE;
use watchsim_mordheim::{Event, Replay};
use watchsim_staging::{Record, saw};
use watchsim_tabletop::Side::{self, Attacker, Defender};
use watchsim_tabletop::{ModelId, Vec2};
use watchsim_tactics::{EXAMPLE_PLAN, Lineup};
use watchsim_warriors::CombatEvent;

use crate::players::{share, with_files};

/// Nobody can be hurt by a bow or a blow of Strength 3.
const HARMLESS: &str = "attacker.bonus.t=7 defender.bonus.t=7 attacker.warband=reikland defender.warband=reikland";

fn planned(scenario: &str, sets: &str, plans: [&str; 2]) -> Lineup {
    let files = [["tactics", "a", plans[0]], ["tactics", "d", plans[1]]];
    with_files(scenario, &format!("attacker.tactics=a defender.tactics=d edges_by_lot=false {sets}"), &files).unwrap()
}

fn everyone(steps: &str) -> String {
    format!("[groups.all]\nmodels = 'rest'\nsteps = [{steps}]")
}

fn games(lineup: &Lineup) -> impl Iterator<Item = Record> {
    (1..=10).map(|game| Record::of(|recorder| lineup.play(1, game, Some(recorder))))
}

/// Where each of the side's models last moved or was set up.
fn places(record: &Record, side: Side) -> Vec<Vec2> {
    let mut places: Vec<(ModelId, Vec2)> = Vec::new();
    for event in record.events() {
        let (model, at) = match event {
            Event::Deploy { model, at } => (model, at.at),
            Event::Move { model, path, .. } => (model, path[path.len() - 1].at),
            _ => continue,
        };
        places.retain(|it| it.0 != model);
        places.push((model, at));
    }
    places.into_iter().filter(|it| it.0.side() == side).map(|it| it.1).collect()
}

/// The lines of a replay that name groups, for each turn of the attacker's.
fn groups_told(lineup: &Lineup, game: u64) -> Vec<(u64, String)> {
    let mut replay = Replay::default();
    lineup.play(1, game, Some(&mut replay));
    let events =
        replay.finish().into_iter().filter(|it| it.fields["event"] == "group_step" && it.fields["side"] == "attacker");
    let told = |fields: &dyn Fn(&str) -> String, models: usize| {
        format!("{} {} {models}", fields("group"), fields("action")).replace('"', "")
    };
    events
        .map(|it| {
            (
                it.fields["turn"].as_u64().unwrap(),
                told(&|key| it.fields[key].to_string(), it.fields["models"].as_array().unwrap().len()),
            )
        })
        .collect()
}

#[test]
fn those_who_hide_neither_shoot_nor_charge_even_to_avoid_a_draw() {
    let hiding = |y| everyone(&format!("{{ do = 'hide', at = [24, {y}] }}"));
    for record in games(&planned("skirmish", "terrain.density=0 turn_limit=25", [&hiding(19), &hiding(29)])) {
        assert_eq!(record.outcome.winner, None);
        assert!(!saw!(record, Event::ChargeDeclared { .. } | Event::Combat(CombatEvent::Shot { .. })));
    }
}

#[test]
fn those_who_hold_stay_within_three_inches_and_shoot() {
    let hold = "[groups.bows]\nmodels = 'rest'\nsteps = [{ do = 'hold', at = [10, 20] }]";
    let far_off = everyone("{ do = 'hide', at = [10, 42] }");
    for record in games(&planned(
        "skirmish",
        "defender.bonus.t=2 defender.rout.enabled=false terrain.density=0 turn_limit=12",
        [hold, &far_off],
    )) {
        // Three inches to the base's edge.
        assert!(places(&record, Attacker).iter().all(|at| at.distance(Vec2::new(10.0, 20.0)) <= 3.5));
        assert!(saw!(record, Event::Combat(CombatEvent::Shot { model, .. }) if model.side() == Attacker));
    }
}

#[test]
fn guards_stand_between_the_enemy_and_their_point() {
    let (guard, west) = (everyone("{ do = 'guard', at = [30, 24] }"), everyone("{ do = 'hide', at = [4, 24] }"));
    for record in games(&planned("skirmish", &format!("{HARMLESS} terrain.density=0 turn_limit=10"), [&guard, &west])) {
        let places = places(&record, Attacker);
        let middle = places.iter().sum::<Vec2>() / places.len() as f32;
        assert!((25.0..29.0).contains(&middle.x) && (middle.y - 24.0).abs() < 2.0, "{middle}");
    }
}

#[test]
fn an_attack_follows_its_route_and_then_fights() {
    let (attack, still) =
        (everyone("{ do = 'attack', via = [[44, 10], [44, 40]] }"), everyone("{ do = 'hide', at = [24, 44] }"));
    for record in games(&planned("skirmish", &format!("{HARMLESS} terrain.density=0 turn_limit=15"), [&attack, &still]))
    {
        let crosses = |from: Vec2, to: Vec2| from.y < 25.0 && to.y >= 25.0 && to.x < 40.0;
        assert!(!saw!(record, Event::Move { model, path, .. } if model.side() == Attacker
                && crosses(path[0].at, path[path.len() - 1].at)));
        assert!(saw!(record, Event::ChargeDeclared { model, .. } if model.side() == Attacker));
    }
}

#[test]
fn groups_pick_in_order_with_the_rest_last_and_a_step_ends_at_its_turn() {
    let plan = "[groups.others]\nmodels = 'rest'\nsteps = [{ do = 'hold', at = [24, 4] }]
        [groups.runners]\nmodels = 'needed'\nsteps = [{ do = 'hide', at = [2, 4], until = { turn = 3 } }, { do = \
        'run' }]
        [groups.half]\nmodels = '50%'\nsteps = [{ do = 'hide', at = [40, 4] }]";
    let told = groups_told(&planned("river-watch", "attacker.warband=reikland", [plan, ""]), 1);
    let on = |turn| {
        let mut lines: Vec<&str> = told.iter().filter(|it| it.0 == turn).map(|it| it.1.as_str()).collect();
        lines.sort_unstable();
        lines
    };
    // Of twelve, a quarter must escape.
    assert_eq!(on(2), ["half hide 6", "others hold 3", "runners hide 3"]);
    assert_eq!(on(3), ["half hide 6", "others hold 3", "runners run 3"]);
}

#[test]
fn a_step_waits_until_the_way_is_clear() {
    let plan = everyone("{ do = 'hide', at = [4, 4], until = { clear = 15 } }, { do = 'attack', via = [[4, 30]] }");
    let sets = format!("{HARMLESS} terrain.density=0 turn_limit=4");
    let sets_out = |x: u8| {
        let guards =
            format!("[groups.all]\nmodels = 'rest'\ndeploy = [{x}, 41]\nsteps = [{{ do = 'hide', at = [{x}, 41] }}]");
        groups_told(&planned("skirmish", &sets, [&plan, &guards]), 1).iter().any(|it| it.1.contains("attack"))
    };
    assert!(sets_out(40) && !sets_out(4));
}

#[test]
fn a_mix_draws_each_plan_by_its_weight() {
    let mix = "[mix.often]\nweight = 3\ngroups.west = { models = 'rest', deploy = [4, 4] }
        [mix.seldom]\ngroups.east = { models = 'rest', deploy = [44, 4] }
        [mix.never]\nweight = 0\ngroups.middle = { models = 'rest', deploy = [24, 4] }";
    let lineup = planned("skirmish", "turn_limit=1", [mix, ""]);
    let drawn: Vec<String> = (0..400).map(|game| groups_told(&lineup, game).remove(0).1).collect();
    let count = |name| drawn.iter().filter(|it| it.starts_with(name)).count();
    // Three standard errors of 300 in 400.
    assert!((274..=326).contains(&count("west")) && count("west") + count("east") == 400);
}

#[test]
fn a_lured_sentry_is_walked_towards_the_point() {
    let plan = format!("lure_to = [47, 45]\n{}", everyone("{ do = 'hide', at = [2, 2] }"));
    let (point, mut nearer) = (Vec2::new(47.0, 45.0), Vec::new());
    for record in games(&planned("river-watch", "terrain.density=0 turn_limit=2", [&plan, ""])) {
        for event in record.events() {
            if let Event::Move { path, reason: Some(reason), .. } = event
                && reason.starts_with("lured")
                && path[0].z == 0.0
            {
                nearer.push(path[path.len() - 1].at.distance(point) < path[0].at.distance(point));
            }
        }
    }
    // A few must first go round the tower, or out of its door.
    assert!(nearer.len() > 50 && 10 * nearer.iter().filter(|it| **it).count() > 9 * nearer.len());
}

#[test]
fn a_swim_along_the_edge_beats_a_watch_that_keeps_to_the_bridge() {
    let example: String =
        EXAMPLE_PLAN.lines().filter_map(|line| line.strip_prefix("# ")).flat_map(|line| [line, "\n"]).collect();
    let lineup = planned("river-watch", "", [&example, &everyone("{ do = 'hold', at = [24, 33] }")]);
    assert!(share(&lineup, 100, |it| it.ending == ESCAPE) >= 0.75);
    assert_eq!(lineup.routes(1, 1)[Defender][0].points, [(Vec2::new(24.0, 33.0), "1 hold".to_owned())]);
}

#[test]
fn a_plan_that_cannot_be_played_is_refused_at_its_line() {
    for (sets, group, line, cause) in [
        ("", "models = 3\ndeploy = [50, 2]", 3, "off the table"),
        (
            "",
            "models = 3\nsteps = [\n{ do = 'hold', at = [2, 2] },\n{ do = 'run', via = [[2, -1]] },\n]",
            5,
            "off the table",
        ),
        ("", "models = 3\nsteps = [{ do = 'hold' }]", 3, "needs a place"),
        ("", "models = 3\nsteps = [{ do = 'hold', via = [[2, 2]] }]", 3, "has no `via`"),
        ("", "models = 3\nsteps = [{ do = 'hold', at = [2, 2], until = { turn = 2 } }]", 3, "the last step lasts"),
        ("", "models = 3\nsteps = [{ do = 'hodl', at = [2, 2] }]", 3, "`hold`"),
        ("", "models = 'most'", 2, "how many"),
        ("", "modles = 3", 2, "`models`"),
        ("attacker.escape.enabled=false", "models = 'needed'", 1, "no objective"),
        (
            "pieces.hut.kind=building pieces.hut.x=10 pieces.hut.y=12 attacker.warband=w",
            "models = 1\nsteps = [{ do = 'run', via = [[2, 20], [2, 34]] }]",
            3,
            "can take this route",
        ),
    ] {
        let text = format!("[groups.some]\n{group}");
        let files = [
            ["tactics", "a", &text],
            ["warbands", "w", "list = 'reikland'\n[[warrior]]\ntype = 'captain'\ngear = ['heavy armour']"],
        ];
        let faults = with_files("river-watch", &format!("attacker.tactics=a {sets}"), &files).unwrap_err();
        assert!(
            faults
                .iter()
                .any(|it| it.place.to_string().ends_with(&format!(":{line}")) && it.to_string().contains(cause)),
            "{group}: {faults}"
        );
    }
}

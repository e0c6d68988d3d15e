//! Whole games between the bundled players.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use watchsim_tabletop::{Side, Vec2};

use super::stage::{assert_mean, bundled, try_armies};
use crate::block::Block;
use crate::event::{Gait, Pose};
use crate::unit::MAX_UNITS;
use crate::{Clause, Event, Scenario, Vacancy, schema};

#[test]
fn a_playthrough_reads_as_before() {
    let scenario = bundled(&[]);
    let lines: Vec<String> = scenario.replay(1, 1).iter().map(|entry| scenario.narrate(entry)).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn every_model_that_is_lost_is_counted_once_by_cause_and_once_by_place() {
    let scenario = bundled(&[]);
    for game in 1..=20 {
        let (mut sizes, mut lost, mut first_blood) = ([0; 2 * MAX_UNITS], [0; 2], None);
        for entry in scenario.replay(1, game) {
            let (model, size) = match entry.event {
                Event::Deploy { model, pose } | Event::Casualties { model, pose, .. } => (model, pose.size),
                Event::OutOfAction { model, .. } => (model, 0),
                _ => continue,
            };
            let fallen = std::mem::replace(&mut sizes[model.index()], size).saturating_sub(size);
            lost[model.side() as usize] += u16::from(fallen);
            first_blood = first_blood.or((fallen > 0).then_some((entry.turn, model.side())));
        }
        let casualties = scenario.play(1, game).casualties;
        assert_eq!(casualties.by_cause.0.map(|it| it.iter().sum::<u16>()), lost, "game {game}");
        assert_eq!((casualties.by_place.iter().sum::<u16>(), casualties.first_blood), (lost[0] + lost[1], first_blood));
    }
}

#[test]
fn every_clause_comes_into_play_with_the_default_armies() {
    let (scenario, mut unseen) = (bundled(&[]), Clause::ALL.to_vec());
    for game in 1..=3000 {
        let outcome = scenario.play(1, game);
        unseen.retain(|&clause| outcome.clauses[clause as usize] == 0);
        if unseen.is_empty() {
            break;
        }
    }
    assert_eq!(unseen, []);
}

#[test]
fn an_army_against_itself_wins_equally_often_from_either_side() {
    for army in ["empire", "dwarfs"] {
        let scenario = bundled(&[&format!("attacker.army={army}"), &format!("defender.army={army}")]);
        let lead =
            |game| scenario.play(1, game).winner.map_or(0.0, |side| if side == Side::Attacker { 1.0 } else { -1.0 });
        assert_mean((1..=600).map(lead), 0.0);
    }
}

#[test]
fn a_garrison_does_not_wait_to_be_stormed_in_a_tower_that_scores_nothing() {
    let scenario = bundled(&["tower.victory_points=0"]);
    assert!((1..=400).any(|game| scenario.play(1, game).vacated[Vacancy::Left as usize] > 0));
}

#[test]
fn the_plans_keep_out_of_the_tower_as_they_say() {
    let scenario = bundled(&["attacker.tactics=ignore", "defender.tactics=late"]);
    let entries: Vec<_> = (1..=50).filter_map(|game| scenario.play(1, game).first_occupied).collect();
    assert!(!entries.is_empty() && entries.iter().all(|&(round, side)| round >= 5 && side == Side::Defender));
}

/// Each knob, with a value other than its default.
const CHANGES: &[&str] = &[
    "rounds=5",
    "first_turn=defender",
    "table.width=48",
    "table.depth=40",
    "deploy.from_centre=10",
    "tower.enabled=false",
    "tower.width=6",
    "tower.capacity=20",
    "tower.infantry_only=false",
    "tower.eyrie=false",
    "tower.skirmish=false",
    "tower.fighters=3",
    "tower.sees_over=false",
    "tower.seen_over=false",
    "tower.cover=0",
    "tower.flees_in_place=false",
    "tower.holds_ground=false",
    "tower.destroyed_on_break=false",
    "tower.huddled_together=false",
    "tower.template_hit=4",
    "tower.incoming=false",
    "tower.cannon_hits=D6",
    "tower.cannon_strength=6",
    "tower.cannon_ap=-3",
    "tower.victory_points=50",
    "tower.shooters=half",
    "tower.charge_initiative=0",
    "tower.higher_ground=true",
    "tower.outnumbered_breaks=false",
    "tower.victor_enters=true",
    "victory.margin=200",
    "victory.general=0",
    "victory.standard=0",
    "SIDE.army=empire-foot",
    "SIDE.tactics.base=late",
    "SIDE.tactics.occupy=false",
    "SIDE.tactics.enter_from_round=4",
    "SIDE.tactics.tower_weight=3",
    "SIDE.tactics.caution=0",
    "SIDE.tactics.min_charge_chance=0.9",
];

fn changes() -> Vec<String> {
    let mut changes: Vec<String> =
        CHANGES.iter().flat_map(|change| Side::BOTH.map(|side| change.replace("SIDE", side.name()))).collect();
    changes.dedup();
    changes
}

#[test]
fn every_knob_changes_the_score_of_some_game() {
    let (usual, changes) = (bundled(&[]), changes());
    for declaration in schema().declarations() {
        let change = changes.iter().find(|change| change.starts_with(&format!("{}=", declaration.key)));
        let changed = bundled(&[change.unwrap_or_else(|| panic!("no change is listed for {}", declaration.key))]);
        let result =
            |scenario: &Scenario, game| Some(scenario.play(1, game)).map(|outcome| (outcome.points, outcome.winner));
        assert!((1..=500).any(|game| result(&usual, game) != result(&changed, game)), "{change:?} does nothing");
    }
}

fn block_of(pose: Pose, shrunk_by: f32) -> Block {
    let vector = |x: f64, y: f64| Vec2::new(x as f32, y as f32);
    let half = vector(pose.width, pose.depth) / 2.0 - shrunk_by;
    Block { centre: vector(pose.at[0], pose.at[1]), facing: vector(pose.facing[0], pose.facing[1]), half }
}

/// Follows a game by its events alone, as a viewer would.
fn audit(scenario: &Scenario, game: u64) {
    let (log, battle) = (scenario.replay(3, game), crate::battle::Battle::new(scenario));
    let mut blocks: Vec<Option<Block>> = vec![None; 24];
    for entry in &log {
        let line = || format!("game {game}, round {}: {}", entry.turn, scenario.narrate(entry));
        match entry.event {
            Event::Refused { .. } => panic!("{}", line()),
            Event::OutOfAction { model, .. } | Event::EnterTower { model, .. } => blocks[model.index()] = None,
            Event::Casualties { model, pose, .. } => {
                blocks[model.index()] = blocks[model.index()].map(|_| block_of(pose, 0.03))
            }
            Event::Deploy { model, pose } | Event::Move { model, pose, .. } => {
                let (before, now) = (blocks[model.index()].take(), block_of(pose, 0.03));
                let leaves =
                    matches!(entry.event, Event::Move { kind: Gait::Flee | Gait::FallBack | Gait::GiveGround, .. });
                if battle.is_on_table(&block_of(pose, -0.03)) || !leaves {
                    assert!(battle.is_on_table(&now), "off the table in {}", line());
                    assert!(
                        !blocks.iter().flatten().chain([&battle.tower]).any(|b| b.overlaps(&now)),
                        "overlap in {}",
                        line()
                    );
                }
                if let (Event::Move { kind: kind @ (Gait::Walk | Gait::March | Gait::Vanguard), .. }, Some(before)) =
                    (&entry.event, before)
                {
                    let allowed = battle.unit(model).speed() * if *kind == Gait::March { 2.0 } else { 1.0 };
                    assert!(before.front().distance(now.front()) <= allowed + 0.1, "too far in {}", line());
                }
                blocks[model.index()] = Some(now);
            }
            _ => {}
        }
    }
    let (outcome, last) = (scenario.play(3, game), log.last().unwrap());
    assert_eq!(last.turn, scenario.rounds);
    assert!(matches!(last.event, Event::End { attacker, defender, .. } if [attacker, defender] == outcome.points.0));
}

/// Up to a full army, from the smallest units to the largest, with characters alone and leading.
fn any_army() -> impl Strategy<Value = Vec<&'static str>> {
    const UNITS: &[&str] = &[
        r#"{ troops = "state-troops", models = 60, gear = ["spear", "shield"] }"#,
        r#"{ troops = "state-missile-troops", files = 5, gear = ["handgun"] }"#,
        r#"{ troops = "archers" }"#,
        r#"{ troops = "greatswords" }"#,
        r#"{ troops = "empire-knights" }"#,
        r#"{ troops = "quarrellers" }, { troops = "thane", joins = "Quarrellers" }"#,
        r#"{ troops = "dwarf-warriors", models = 9, gear = ["standard"] }"#,
        r#"{ troops = "captain" }"#,
        r#"{ troops = "thane", gear = ["shield"] }"#,
        r#"{ troops = "captain-on-pegasus" }"#,
        r#"{ troops = "great-cannon" }"#,
        r#"{ troops = "grudge-thrower" }"#,
    ];
    proptest::sample::subsequence(UNITS, 1..=UNITS.len()).prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn games_end_with_no_overlap_long_move_or_illegal_order(
        armies in [select(&["empire", "dwarfs", "empire-foot"][..]), select(&["empire", "dwarfs", "empire-foot"][..])],
        mut sets in proptest::sample::subsequence(changes(), 0..8),
        first in 1_u64..100_000,
    ) {
        // These would put some of the others out of force, which is refused.
        sets.retain(|set| !["enabled", "huddled", "incoming", "occupy"].iter().any(|switch| set.contains(switch)));
        sets.retain(|set| !set.contains(".army"));
        sets.extend(Side::BOTH.map(|side| format!("{side}.army={}", armies[side as usize])));
        let scenario = bundled(&sets.iter().map(String::as_str).collect::<Vec<_>>());
        (first..first + 6).for_each(|game| audit(&scenario, game));
    }

    #[test]
    fn any_army_that_fits_plays_as_cleanly(units in [any_army(), any_army()], game in 1_u64..100_000) {
        let [attacker, defender] = units.map(|units| format!("units = [{}]", units.join(", ")));
        let scenario = try_armies(&attacker, &defender, &["table.width=120"]).unwrap();
        audit(&scenario, game);
    }
}

#[test]
fn the_schema_is_sound() {
    schema().check().unwrap();
}

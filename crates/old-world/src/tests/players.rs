//! What the bundled player decides on staged tables.

use watchsim_settings::Section;
use watchsim_tabletop::{Side, Vec2};

use super::stage::At::{Front, Tower};
use super::stage::*;
use crate::block::Face;
use crate::charge::Approach;
use crate::orders::{Manoeuvre, Player};
use crate::players::General;
use crate::schema;
use crate::settings::Tactics;
use crate::shooting::is_sheltered;

const GREATSWORDS: &str = r#"{ troops = "greatswords", models = 20 }"#;

fn general() -> General {
    General::new(Tactics::read(&watchsim_data::settings(schema(), "old-world-tower", &[]), "attacker.tactics"))
}

#[test]
fn a_stubborn_gun_takes_its_break_test_rather_than_fall_back_off_the_table() {
    let declines_at = |y| {
        let scenario = armies(&[PEGASUS], &[r#"{ troops = "dwarf-cannon" }"#], &[]);
        let stage = Stage::new(scenario, &[Front(10.0, y), Front(10.0, y)], Script::default());
        let mut referee = stage.referee(0);
        let end = referee.battle.unit(attacker(0)).block;
        referee.engage(attacker(0), defender(0), &Approach { inches: 0.0, end, face: Face::Front, disordered: false });
        general().is_stubborn(&referee.battle, referee.battle.unit(defender(0)), 1, false)
    };
    assert!(declines_at(30.0) && !declines_at(40.0));
}

#[test]
fn a_garrison_does_not_run_from_a_unit_that_is_facing_away() {
    let scenario = armies(&[CROSSBOWMEN], &[GREATSWORDS], &["tower.victory_points=25"]);
    let stage = Stage::new(scenario, &[Tower, Front(30.0, 26.0)], Script::default());
    let mut battle = stage.referee(0).battle;
    assert!(general().manoeuvre(&battle, battle.unit(attacker(0)), true).is_some());
    battle.state_mut(defender(0)).block.facing = Vec2::Y;
    assert_eq!(general().manoeuvre(&battle, battle.unit(attacker(0)), true), None);
}

#[test]
fn shooters_who_cannot_get_in_on_their_last_turn_stand_and_shoot() {
    // The Tower is within a march, but a friend is in the way.
    let places = [Front(30.0, 13.0), Front(30.0, 19.5), Front(22.0, 24.0)];
    let stage = Stage::new(armies(&[CROSSBOWMEN, KNIGHTS], &[CANNON], &[]), &places, Script::default());
    let mut battle = stage.referee(0).battle;
    battle.active = Side::Attacker;
    for (round, moves) in [(5, true), (6, false)] {
        battle.round = round;
        assert_eq!(general().manoeuvre(&battle, battle.unit(attacker(0)), true).is_some(), moves);
    }
}

#[test]
fn a_lone_general_on_foot_starts_and_stays_where_a_cannon_cannot_pick_him_out() {
    let scenario = armies(&[HALBERDIERS, r#"{ troops = "captain" }"#], &[CANNON], &["attacker.tactics=ignore"]);
    for game in 1..=10 {
        let mut referee = scenario.referee(1, game);
        referee.set_up();
        assert!(is_sheltered(&referee.battle, referee.battle.unit(attacker(1))), "game {game}");
        referee.play_turn(1, Side::Attacker);
        assert!(is_sheltered(&referee.battle, referee.battle.unit(attacker(1))), "game {game}");
    }
}

#[test]
fn a_flyer_who_may_enter_the_tower_does_so_only_on_his_last_turn() {
    let scenario = armies(&[PEGASUS], &[CANNON], &["tower.infantry_only=false"]);
    let stage = Stage::new(scenario, &[Front(30.0, 15.0), Front(5.0, 40.0)], Script::default());
    let mut battle = stage.referee(0).battle;
    for (round, enters) in [(2, false), (6, true)] {
        battle.round = round;
        let order = general().manoeuvre(&battle, battle.unit(attacker(0)), true);
        assert_eq!(order.is_some_and(|order| order.what.manoeuvre == Manoeuvre::EnterTower), enters);
    }
}

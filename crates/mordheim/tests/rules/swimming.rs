//! Swimming, drifting and drowning in the river of River Watch, by day. It runs west, from y 24 to 30.

use watchsim_mordheim::special::river::{DRIFT, SWIM_TEST};
use watchsim_mordheim::{Event, Illegal, MoveKind, Test};
use watchsim_staging::{Actor, Order, Record, Stage, a, assert_chance, assert_mean, d, each, man, saw};
use watchsim_tabletop::{Side, Vec2};
use watchsim_warriors::CombatEvent;

fn river(attacker: Actor, defender: Actor) -> Stage {
    Stage::of("river-watch", [attacker], [defender]).set("night.enabled=false sentry.enabled=false")
}

/// A model that has swum to (15, 25) in turn 1.
fn swimmer(gear: &str, defender: Actor) -> Stage {
    river(man(15.0, 23.99).profile("M5").gear(gear), defender).order(1, a(0), Order::walk(15.0, 25.0))
}

fn marksman() -> Actor {
    man(15.0, 40.0).gear("crossbow").profile("BS10")
}

fn is_knocked_down(record: &Record) -> bool {
    saw!(record, Event::Combat(CombatEvent::KnockedDown { .. }))
}

fn is_stunned(record: &Record) -> bool {
    saw!(record, Event::Combat(CombatEvent::Stunned { .. }))
}

#[test]
fn a_swimmer_crosses_at_quarter_speed_and_goes_downstream_at_double() {
    let refusals =
        |order, sets| swimmer("sword", marksman()).set(sets).turns(2).order(2, a(0), order).attempt(1).refusals();
    for (allowed, too_far) in [
        (Order::walk(15.0, 26.25), Order::walk(15.0, 26.3)),
        (Order::run(15.0, 27.5), Order::run(15.0, 27.6)),
        (Order::walk(5.0, 25.0), Order::walk(4.9, 25.0)),
        (Order::walk(16.25, 25.0), Order::walk(16.3, 25.0)),
    ] {
        assert_eq!([refusals(allowed, ""), refusals(too_far, "")], [vec![], vec![Illegal::TooFar]]);
    }
    assert_eq!(refusals(Order::walk(15.5, 25.0), "river.speed=fast"), [Illegal::Terrain]);
}

#[test]
fn body_armour_keeps_a_model_out_of_deep_water_but_a_shield_and_helmet_do_not() {
    let swims = |gear, sets| swimmer(gear, marksman()).set(sets).attempt(1).refusals().is_empty();
    assert!(swims("shield, helmet", "") && !swims("light armour", "") && !swims("heavy armour", ""));
    assert!(swims("heavy armour", "river.deep=false") && !swims("sword", "river.crossing=impassable"));
}

#[test]
fn the_bridge_is_open_ground_for_two_small_bases_abreast() {
    let knights = [23.5, 24.5].map(|x| man(x, 23.0).gear("heavy armour"));
    let stage = Stage::of("river-watch", knights, [man(45.0, 45.0)]);
    let record = stage.order(1, a(0), Order::walk(23.5, 27.0)).order(1, a(1), Order::walk(24.5, 27.0)).play();
    assert_eq!(record.moves(a(0)).len() + record.moves(a(1)).len(), 2);
}

#[test]
fn a_swimmer_may_not_shoot_or_charge_but_can_be_charged_at_the_bank_and_fights_back() {
    let at_bank = |turn, model, order| {
        let stage = river(man(15.0, 23.9).gear("bow").profile("T10"), man(15.0, 19.0).profile("T10")).turns(2);
        stage.order(1, a(0), Order::walk(15.0, 24.5)).order(turn, model, order).attempt(1)
    };
    assert!(!saw!(at_bank(2, a(0), Order::shoot(d(0))), Event::Combat(_)));
    assert!(!saw!(at_bank(2, a(0), Order::charge(d(0))), Event::ChargeDeclared { .. }));
    assert!(
        saw!(at_bank(1, d(0), Order::charge(a(0))), Event::Combat(CombatEvent::Strike { model, .. }) if model == a(0))
    );
}

#[test]
fn knocked_down_in_the_water_a_model_drifts_a_die_downstream() {
    let stage = swimmer("sword", marksman()).order(1, d(0), Order::shoot(a(0)));
    let ends: Vec<(MoveKind, Vec2)> = (stage.games_where(1000, is_knocked_down).iter())
        .map(|record| record.moves(a(0))[1])
        .map(|(kind, end)| (kind, end.at))
        .collect();
    assert!(ends.iter().all(|&(kind, end)| kind == DRIFT && end.y == 25.0));
    assert_mean(ends.iter().map(|(_, end)| f64::from(15.0 - end.x)), 3.5);
}

#[test]
fn stunned_in_the_water_a_model_drowns_if_it_is_armoured_or_fails_an_initiative_test() {
    let shot = |gear, sets| swimmer(gear, marksman()).set(sets).order(1, d(0), Order::shoot(a(0)));
    let drowned = |record: &Record| record.outcome.out_of_action.contains(a(0));
    assert_chance(shot("sword", "").games_where(800, is_stunned).iter().map(drowned), 0.5);
    assert!(shot("light armour", "river.deep=false").games_where(60, is_stunned).iter().all(drowned));
}

/// A model on the bridge who is shot at in turn 1.
fn shot_on_the_bridge(gear: &str, sets: &str) -> Stage {
    let stage = river(man(23.5, 27.0).gear(gear), man(24.0, 40.0).gear("crossbow").profile("BS10"));
    stage.set(sets).order(1, d(0), Order::shoot(a(0)))
}

fn fell_in(record: &Record) -> bool {
    saw!(record, Event::Move { kind: MoveKind::Fall, .. })
}

#[test]
fn a_model_felled_on_a_bridge_without_rails_may_fall_in() {
    assert_chance(shot_on_the_bridge("sword", "").games_where(1000, is_knocked_down).iter().map(fell_in), 0.5);
    assert!(!shot_on_the_bridge("sword", "river.bridge_rails=true").games(60).any(|record| fell_in(&record)));
    let impassable = shot_on_the_bridge("sword", "river.crossing=impassable").games_where(60, fell_in);
    assert!(impassable.iter().all(|record| record.outcome.out_of_action.contains(a(0))));
}

#[test]
fn a_model_that_is_stunned_where_it_lies_on_the_bridge_tests_again() {
    let shooters = [23.0, 25.0].map(|x| man(x, 40.0).gear("crossbow").profile("BS10"));
    let stage = Stage::of("river-watch", [man(23.5, 27.0)], shooters).set("night.enabled=false sentry.enabled=false");
    let stage = stage.order(1, d(0), Order::shoot(a(0))).order(1, d(1), Order::shoot(a(0)));
    let tests = |record: &Record| record.tests(a(0), Test::Balance);
    let games = stage.games_where(1000, |it| is_knocked_down(it) && is_stunned(it) && tests(it)[0]);
    assert!(games.iter().all(|record| tests(record).len() == 2));
}

/// The bridge runs from x = 23 to 25.
#[test]
fn a_drift_ends_with_the_whole_base_short_of_a_bridge() {
    let stage = river(man(27.0, 23.99).profile("M5"), man(40.0, 40.0).gear("crossbow").profile("BS10"));
    let stage = stage.set("pieces.tower.gap_x=-8").order(1, a(0), Order::walk(27.0, 25.0));
    let games = stage.order(1, d(0), Order::shoot(a(0))).games_where(200, is_knocked_down);
    let ends = games.iter().map(|record| record.moves(a(0))[1].1.at.x);
    assert_eq!(ends.fold(f32::MAX, f32::min), 25.5);
}

#[test]
fn an_armoured_model_in_deep_water_drowns_unless_it_passes_a_strength_test_each_turn() {
    let stage = shot_on_the_bridge("light armour", "attacker.bonus.s=1 attacker.rout.enabled=false").turns(2);
    let games = stage.games_where(2500, |record| fell_in(record) && !is_stunned(record) && record.outcome.turns.0 == 2);
    for record in &games {
        let tests = each!(record.during(2, Side::Attacker), Event::Test { test: SWIM_TEST, value, passed, .. }
            => (value, passed));
        assert_eq!(tests, [(4, !record.outcome.out_of_action.contains(a(0)))]);
    }
    assert_chance(games.iter().map(|record| record.outcome.out_of_action.any()), 2.0 / 6.0);
}

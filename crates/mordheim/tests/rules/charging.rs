//! Charges, failed charges, interception and Fear.

use watchsim_mordheim::{Event, Illegal, MoveKind, Test};
use watchsim_staging::{Actor, Order, Record, Stage, a, assert_chance, d, each, man, saw};
use watchsim_tabletop::{ModelId, Side, Vec2};
use watchsim_warriors::CombatEvent;

/// One whom no blow can wound.
fn oak(x: f32, y: f32) -> Actor {
    man(x, y).profile("T10")
}

fn charge(attacker: Actor, defenders: impl Into<Vec<Actor>>) -> Stage {
    Stage::field([attacker], defenders).order(1, a(0), Order::charge(d(0)))
}

fn engaged(record: &Record) -> Vec<ModelId> {
    each!(record, Event::Engage { target, .. } => target)
}

/// Who struck in the first round, in order, and what each needed.
fn blows(record: &Record) -> Vec<(ModelId, u8)> {
    each!(record.during(1, Side::Attacker), Event::Combat(CombatEvent::Strike { model, needed, .. })
        => (model, needed.unwrap().need()))
}

#[test]
fn a_charge_reaches_twice_the_models_movement_and_strikes_first() {
    let record = charge(oak(10.0, 10.0), [man(10.0, 19.0).profile("T10 I9")]).play();
    assert_eq!(record.moves(a(0))[0].1.at, Vec2::new(10.0, 18.0));
    assert_eq!(blows(&record), [(a(0), 4), (d(0), 4)]);
}

#[test]
fn a_failed_charge_is_a_normal_move_towards_the_target_and_no_shot() {
    let stage = charge(oak(10.0, 10.0).gear("bow"), [oak(10.0, 19.1)]).order(1, a(0), Order::shoot(d(0)));
    let record = stage.play();
    let [(kind, end)] = record.moves(a(0))[..] else { panic!("{record}") };
    assert!(kind == MoveKind::FailedCharge && end.at.distance(Vec2::new(10.0, 14.0)) < 0.01);
    assert!(!saw!(record, Event::Combat(_)));
}

#[test]
fn a_charge_engages_every_enemy_that_it_touches_and_may_cross_a_low_wall() {
    assert_eq!(engaged(&charge(oak(10.0, 10.0), [oak(10.0, 15.0), oak(11.0, 14.0)]).play()), [d(0), d(1)]);
    let over_wall =
        charge(oak(24.0, 18.0), [oak(24.0, 24.65)]).set("pieces.wall.kind=wall pieces.wall.depth=0.25").play();
    assert!(engaged(&over_wall) == [d(0)] && over_wall.moves(a(0))[0].1.at.y < 24.0);
}

#[test]
fn an_unseen_enemy_may_be_charged_only_within_four_inches_and_after_an_initiative_test() {
    let blind = |y| {
        let stage = charge(oak(24.0, y), [oak(24.0, 25.0)]).order(1, a(0), Order::walk(24.0, 19.0));
        stage.set("pieces.wall.kind=wall pieces.wall.depth=0.25 pieces.wall.width=2 pieces.wall.height=3")
    };
    assert_eq!(blind(19.9).attempt(1).refusals(), [Illegal::Target]);
    let games: Vec<Record> = blind(22.0).games(300).collect();
    for record in &games {
        let kind = if record.tests(a(0), Test::Detect) == [true] { MoveKind::Charge } else { MoveKind::Walk };
        assert_eq!(record.moves(a(0))[0].0, kind);
    }
    assert_chance(games.iter().map(|record| engaged(record).len() == 1), 0.5);
}

#[test]
fn the_engaged_fight_in_both_turns_and_may_not_leave_until_their_foes_are_down() {
    let leave = |attacker| charge(attacker, [man(10.0, 15.0)]).turns(2).order(2, a(0), Order::walk(10.0, 11.0));
    let held = leave(man(10.0, 10.0).profile("S1 T10")).set("defender.bonus.t=7").play();
    assert!(held.moves(a(0)).len() == 1 && saw!(held.during(1, Side::Defender), Event::Combat(_)));
    let stage = Stage::field([oak(10.0, 10.0)], [man(10.0, 15.0), oak(40.0, 40.0)]).set("first_turn=defender");
    let stage = stage.order(1, d(0), Order::charge(a(0))).order(1, a(0), Order::walk(10.0, 7.0));
    let is_down = |record: &Record| saw!(record.during(1, Side::Defender), Event::Combat(CombatEvent::Stunned { .. }));
    assert_eq!(stage.games_where(100, is_down)[0].moves(a(0)).len(), 1);
}

fn intercepted_by(attacker: Actor, guard: Actor) -> Stage {
    charge(attacker, [oak(10.0, 18.0), guard]).order(1, d(1), Order::Intercept)
}

#[test]
fn a_free_enemy_within_two_inches_of_the_path_may_intercept_and_the_charger_still_strikes_first() {
    let record = intercepted_by(oak(10.0, 10.0), man(13.0, 14.0).profile("T10 I9")).play();
    assert_eq!((engaged(&record), blows(&record)), (vec![d(1)], vec![(a(0), 4), (d(1), 4)]));
    assert_eq!(engaged(&intercepted_by(oak(10.0, 10.0), oak(13.1, 14.0)).play()), [d(0)]);
    assert_eq!(engaged(&charge(oak(10.0, 10.0), [oak(10.0, 18.0), oak(12.0, 14.0)]).play()), [d(0)]);
}

#[test]
fn an_engaged_enemy_may_not_intercept() {
    let stage = Stage::field([oak(10.0, 10.0), oak(18.0, 14.0)], [oak(10.0, 18.0), oak(12.0, 14.0)]);
    let stage = stage.order(1, a(1), Order::charge(d(1))).order(1, a(0), Order::charge(d(0)));
    assert_eq!(engaged(&stage.order(1, d(1), Order::Intercept).play()), [d(1), d(0)]);
}

#[test]
fn fear_may_stop_an_interceptor_or_unnerve_the_charger_that_it_stops() {
    let timid = intercepted_by(oak(10.0, 10.0).rules("Fear"), oak(12.0, 14.0));
    assert_chance(timid.games(400).map(|record| engaged(&record) == [d(1)]), 21.0 / 36.0);
    let dreadful = intercepted_by(oak(10.0, 10.0), oak(12.0, 14.0).rules("Fear"));
    assert_chance(dreadful.games(400).map(|record| blows(&record)[0] == (a(0), 6)), 15.0 / 36.0);
}

#[test]
fn one_who_fails_to_face_a_fearsome_charger_hits_only_on_sixes_for_that_round() {
    let games: Vec<Record> = charge(oak(10.0, 10.0).rules("Fear"), [oak(10.0, 15.0)]).games(400).collect();
    for record in &games {
        assert_eq!(blows(record)[1], (d(0), if record.tests(d(0), Test::Fear) == [true] { 4 } else { 6 }));
        let later = record.during(1, Side::Defender);
        assert!(!saw!(later, Event::Combat(CombatEvent::Strike { needed: Some(needed), .. }) if needed.need() == 6));
    }
    assert_chance(games.iter().map(|record| blows(record)[1].1 == 6), 15.0 / 36.0);
}

#[test]
fn one_who_dares_not_charge_neither_moves_nor_shoots_and_the_fearsome_fear_nobody() {
    let stage = charge(oak(10.0, 10.0).gear("bow"), [oak(10.0, 15.0).rules("Fear")]);
    let stage = stage.order(1, a(0), Order::walk(10.0, 8.0)).order(1, a(0), Order::shoot(d(0)));
    for record in stage.games_where(20, |record| record.tests(a(0), Test::Fear) == [false]) {
        assert!(!saw!(record, Event::Move { .. } | Event::Combat(_)));
    }
    assert!(!saw!(charge(oak(10.0, 10.0).rules("Fear"), [oak(10.0, 15.0).rules("Fear")]).play(), Event::Test { .. }));
}

//! River Watch, clause by clause. The river runs from y 24 to 30, and the tower from (28, 32) to (32, 36).

use watchsim_mordheim::special::alarm::{Alarm, Cause};
use watchsim_mordheim::special::blocks::presets::escape::ESCAPE;
use watchsim_mordheim::special::experience::Awarded;
use watchsim_mordheim::special::night::VisionRoll;
use watchsim_mordheim::special::reward::{Paid, Reward};
use watchsim_mordheim::special::sentry::SentryRoll;
use watchsim_mordheim::{Action, Event, Illegal, MoveKind, Pace};
use watchsim_staging::{
    Actor, Order, Record, Stage, a, assert_chance, assert_mean, at, d, each, man, saw, simple_lineup,
};
use watchsim_tabletop::{Edge, Kind, Rect, Side, Vec2};
use watchsim_warriors::CombatEvent;

fn night(attackers: impl Into<Vec<Actor>>, defenders: impl Into<Vec<Actor>>) -> Stage {
    Stage::of("river-watch", attackers, defenders)
}

fn cause(record: &Record) -> Option<Cause> {
    record.outcome.state::<Alarm>().map(|(_, cause)| cause)
}

fn shots(record: &Record) -> usize {
    each!(record, Event::Combat(CombatEvent::Shot { .. }) => ()).len()
}

/// Who moved the first sentry, and how far he could go.
fn control(record: &Record) -> (Side, f32) {
    each!(record, SentryRoll { moved_by, distance, .. } => (moved_by, distance.0))[0]
}

#[test]
fn the_river_bridge_and_tower_are_where_the_text_puts_them_and_nothing_else_is_high() {
    let terrain = simple_lineup("river-watch", "terrain.layouts=32").terrain;
    let rect = |west, south, east, north| Rect { min: Vec2::new(west, south), max: Vec2::new(east, north) };
    for layout in (0..32).map(|number| terrain.layout(number)) {
        let piece = |kind| layout.pieces().find(|(_, piece)| piece.kind == kind).unwrap().1;
        assert_eq!(piece(Kind::River).rect, rect(0.0, 24.0, 48.0, 30.0));
        assert_eq!(piece(Kind::Bridge).rect, rect(23.0, 24.0, 25.0, 30.0));
        assert_eq!(piece(Kind::Tower).rect, rect(28.0, 32.0, 32.0, 36.0));
        assert_eq!(piece(Kind::Tower).door.unwrap().side, Edge::West);
        assert_eq!(layout.pieces().filter(|(_, piece)| piece.has_floor() || piece.kind == Kind::Hill).count(), 1);
        assert!(layout.pieces().count() > 3);
    }
}

#[test]
fn an_evil_warband_attacks_and_otherwise_the_roles_are_rolled_for() {
    let attackers = |one: &str, other: &str| {
        let sets = format!("attacker.warband={one} defender.warband={other} roles.fixed=false");
        let pairings = simple_lineup("river-watch", &sets).pairings;
        pairings.iter().map(|pairing| pairing.warbands[Side::Attacker].name.clone()).collect::<Vec<_>>()
    };
    for evil in ["undead", "skaven", "possessed"] {
        assert_eq!(attackers("reikland", evil), [evil]);
    }
    assert_eq!(attackers("undead", "skaven"), ["undead", "skaven"]);
    assert_eq!(attackers("reikland", "dwarfs"), ["reikland", "dwarfs"]);
}

#[test]
fn the_defender_sets_up_first_north_of_the_river_and_the_attacker_moves_first() {
    let set_up = |attacker, defender| night([attacker], [defender]).within_zones().attempt(1);
    let record = set_up(man(5.0, 7.5), man(5.0, 30.5));
    assert_eq!(record.refusals(), []);
    assert_eq!(each!(record, Event::Deploy { model, .. } => model), [d(0), a(0)]);
    assert_eq!(record.entries.iter().find(|entry| matches!(entry.event, Event::Turn)).unwrap().side, Side::Attacker);
    assert_eq!(set_up(man(5.0, 7.5), man(30.0, 33.0).aloft()).refusals(), []);
    assert_eq!(set_up(man(5.0, 7.6), man(5.0, 30.5)).refusals(), [Illegal::OutOfBounds]);
    assert_eq!(set_up(man(5.0, 7.5), man(24.0, 29.0)).refusals(), [Illegal::OutOfBounds]);
}

/// An archer 24" from his target, with these two friends.
fn archery(gear: &str, friends: &[Actor], target: Actor) -> Stage {
    let cast = [&[man(5.0, 10.0).gear(gear).hero().profile("BS1")], friends].concat();
    night(cast, [target]).order(1, a(0), Order::ShootIfAble(d(0)))
}

#[test]
fn vision_reaches_two_feet_as_often_as_the_dice_say() {
    let seen = |stage: Stage| stage.games(800).map(|record| shots(&record) == 1).collect::<Vec<_>>();
    assert_chance(seen(archery("bow", &[], man(5.0, 35.0))), 15.0 / 36.0);
    assert_chance(seen(archery("bow, lantern", &[], man(5.0, 35.0))), 30.0 / 36.0);
}

#[test]
fn a_model_within_three_inches_of_a_light_sees_five_times_its_roll() {
    let multiplier = |stage: Stage| each!(stage.play(), VisionRoll { roll, range, .. } => range.0 / roll as f32);
    let beside = |x, light| archery("bow", &[man(x, 10.0).hero().gear(light)], man(5.0, 35.0));
    assert_eq!(multiplier(beside(9.0, "lantern")), [5.0]);
    assert_eq!(multiplier(beside(9.0, "torch")), [5.0]);
    assert_eq!(multiplier(beside(9.1, "lantern")), [3.0]);
    let by_tower = |x| night([man(x, 34.0).gear("bow")], [man(45.0, 45.0)]).order(1, a(0), Order::ShootIfAble(d(0)));
    assert_eq!([multiplier(by_tower(35.5)), multiplier(by_tower(35.6))], [[5.0], [3.0]]);
}

#[test]
fn a_model_in_a_light_is_seen_at_any_distance_and_cannot_hide() {
    let shots_at = |target| shots(&archery("bow", &[], target).set("night.multiplier=0").play());
    assert_eq!(shots_at(man(5.0, 35.0)), 0);
    assert_eq!(shots_at(man(5.0, 35.0).hero().gear("lantern")), 1);
    assert_eq!(shots_at(man(29.0, 33.0).aloft()), 1);
    let hides = |sets| {
        let stage = night([man(5.0, 5.0)], [man(29.0, 33.0).aloft()]).set("sentry.enabled=false").set(sets);
        saw!(stage.always(d(0), Order::Hide).play(), Event::Hide { .. })
    };
    assert!(hides("night.lights=[]") && !hides(""));
}

#[test]
fn each_model_rolls_its_vision_once_a_turn_and_only_to_attack() {
    let archers = [5.0, 10.0, 15.0].map(|x| man(x, 10.0).gear("bow"));
    let stage = night(archers, [man(5.0, 17.0)]).set("night.multiplier=0").turns(2);
    let stage = stage.always(a(0), Order::charge(d(0))).always(a(0), Order::ShootIfAble(d(0)));
    let record = stage.always(a(1), Order::ShootIfAble(d(0))).play();
    assert_eq!(each!(record, VisionRoll { model, .. } => model), [a(0), a(1), a(0), a(1)]);
}

#[test]
fn a_charger_who_cannot_see_his_target_may_pick_another_or_walk() {
    let dusk = |order| {
        let stage = night([man(10.0, 10.0)], [man(10.0, 18.0), man(15.0, 10.0)]);
        let stage = stage.set("night.vision=D2+3 night.multiplier=1 sentry.enabled=false");
        stage.order(1, a(0), Order::charge(d(0))).order(1, a(0), order).attempt(1)
    };
    assert_eq!(each!(dusk(Order::Redirect(d(1))), Event::Engage { target, .. } => target), [d(1)]);
    assert_eq!(dusk(Order::Redirect(d(0))).refusals(), [Illegal::Target]);
    assert_eq!(dusk(Order::walk(10.0, 6.0)).moves(a(0))[0].0, MoveKind::Walk);
}

#[test]
fn the_higher_die_moves_a_sentry_that_far_and_the_defender_wins_ties() {
    let games: Vec<Record> = night([man(5.0, 5.0)], [man(5.0, 40.0)]).games(1000).collect();
    for record in &games {
        let (theirs, ours) = each!(record, SentryRoll { attacker_roll, defender_roll, .. }
            => (attacker_roll.unwrap(), defender_roll))[0];
        let winner = if theirs > ours { Side::Attacker } else { Side::Defender };
        assert_eq!(control(record), (winner, theirs.max(ours).face().into()));
    }
    assert_chance(games.iter().map(|record| control(record).0 == Side::Attacker), 15.0 / 36.0);
    assert_mean(games.iter().map(|record| control(record).1.into()), 161.0 / 36.0);
    for sets in ["sentry.distance=separate", "sentry.contested=false"] {
        let stage = night([man(5.0, 5.0)], [man(5.0, 40.0)]).set(sets);
        assert_mean(stage.games(400).map(|record| control(&record).1.into()), 3.5);
    }
}

#[test]
fn every_sentry_is_rolled_for_and_goes_no_further_than_the_roll() {
    let stage = night([man(5.0, 5.0)], [man(5.0, 40.0), man(15.0, 40.0)]).order(1, d(0), Order::walk(5.0, 45.0));
    for record in stage.games_where(30, |_| true) {
        assert_eq!(each!(record, SentryRoll { model, .. } => model), [d(0), d(1)]);
        assert_eq!(record.moves(d(0)).len(), usize::from(control(&record).1 >= 5.0));
    }
}

#[test]
fn the_attacker_may_not_send_a_sentry_into_the_river_off_the_table_or_over_a_drop() {
    let leap = Order::go(Pace::Walk, watchsim_mordheim::Way::Jump, [at(27.4, 34.0)]);
    for (sentry, order) in [
        (man(5.0, 30.1), Order::walk(5.0, 29.9)),
        (man(5.0, 47.5), Order::walk(5.0, 48.4)),
        (man(28.5, 34.0).aloft(), leap),
    ] {
        let stage = night([man(5.0, 5.0)], [sentry]).order(1, d(0), order);
        for record in stage.games_where(20, |record| control(record).0 == Side::Attacker) {
            assert!(saw!(record, Event::Refused { side: Side::Attacker, .. }) && record.moves(d(0)).is_empty());
        }
    }
    let paddle = night([man(5.0, 5.0)], [man(5.0, 30.1)]).order(1, d(0), Order::walk(5.0, 29.9));
    paddle.games_where(20, |record| record.moves(d(0)).len() == 1);
}

#[test]
fn the_attacker_may_move_a_sentry_who_is_in_the_river_already() {
    let stage = night([man(5.0, 5.0)], [man(5.0, 30.1)]).order(1, d(0), Order::walk(5.0, 29.9));
    let stage = stage.order(2, d(0), Order::walk(5.0, 30.2)).turns(2);
    let movers = |record: &Record| [1, 2].map(|turn| control(&record.during(turn, Side::Defender)).0);
    for record in stage.games_where(40, |record| movers(record) == [Side::Defender, Side::Attacker]) {
        assert_eq!((record.refusals(), record.moves(d(0)).len()), (vec![], 2));
    }
}

#[test]
fn sentries_may_not_run_charge_or_shoot_until_the_alarm() {
    for order in [Order::run(5.0, 40.5), Order::charge(a(0)), Order::ShootIfAble(a(0))] {
        let acts = |gear| {
            let stage = night([man(15.0, 40.0).hero().gear(gear)], [man(5.0, 40.0).gear("bow")]);
            let record = stage.set("night.multiplier=9").order(1, d(0), order.clone()).attempt(1);
            !record.moves(d(0)).is_empty() || shots(&record) > 0
        };
        assert!(acts("lantern") && !acts("sword"), "{order:?}");
    }
}

#[test]
fn a_hit_or_a_charge_raises_the_alarm_for_all_but_a_miss_does_not() {
    let attack = |skill: &str, order| {
        let stage =
            night([man(5.0, 10.0).gear("bow").profile(skill)], [man(5.0, 18.0).profile("T10"), man(40.0, 44.0)]);
        stage.set("night.multiplier=9").order(1, a(0), order)
    };
    for (order, expected) in [(Order::shoot(d(0)), Cause::Hit), (Order::charge(d(0)), Cause::Charge)] {
        let record = attack("BS10", order).play();
        assert!(cause(&record) == Some(expected) && !saw!(record, SentryRoll { .. }));
    }
    let missed = |record: &Record| saw!(record, Event::Combat(CombatEvent::Shot { hit: false, .. }));
    assert_eq!(cause(&attack("BS1", Order::shoot(d(0))).games_where(9, missed)[0]), None);
}

#[test]
fn sentries_spot_within_their_initiative_at_any_point_of_a_move() {
    let pass = |x, sentry: Actor| {
        cause(&night([man(x, 6.0).profile("M8")], [sentry]).order(1, a(0), Order::walk(x, 14.0)).play())
    };
    assert_eq!([pass(9.0, man(5.0, 10.0)), pass(9.1, man(5.0, 10.0))], [Some(Cause::SpottingDistance), None]);
    let with_lantern = || man(5.0, 10.0).hero().gear("lantern");
    assert_eq!([pass(13.0, with_lantern()), pass(13.1, with_lantern())], [Some(Cause::SpottingDistance), None]);
}

#[test]
fn sentries_spot_whoever_passes_through_the_towers_light_which_just_misses_the_bridge() {
    let pass = |x| {
        let stage = night([man(x, 30.2).profile("M10")], [man(5.0, 40.0)]);
        cause(&stage.order(1, a(0), Order::walk(x, 40.0)).play())
    };
    assert_eq!([pass(24.4), pass(24.7)], [None, Some(Cause::Light)]);
}

#[test]
fn under_one_reading_sentries_also_roll_their_vision() {
    let stage = |sets| night([man(5.0, 10.0)], [man(5.0, 35.0)]).set(sets);
    assert!(stage("").games(30).all(|record| cause(&record).is_none()));
    let rolled = stage("sentry.lookout=vision-roll");
    assert_chance(rolled.games(600).map(|record| cause(&record) == Some(Cause::Lookout)), 15.0 / 36.0);
}

/// Smugglers in a row along the north edge, of whom the first `leaving` walk off it.
fn getaway(cast: &[(usize, &str)], leaving: usize) -> Stage {
    let x = |slot: usize| 1.0 + 1.5 * slot as f32;
    let lines = cast.iter().flat_map(|&(count, line)| std::iter::repeat_n(line, count));
    let smugglers: Vec<Actor> = lines.enumerate().map(|(slot, line)| man(x(slot), 46.0).with(line)).collect();
    let stage = night(smugglers, [man(45.0, 5.0)]);
    (0..leaving).fold(stage, |stage, slot| stage.order(1, a(slot), Order::leave(x(slot), 47.5)))
}

#[test]
fn the_attacker_wins_on_getting_a_quarter_off_rounding_up_and_animals_do_not_count() {
    const ANIMAL: &str = "rules = [\"Animal\"]";
    let needed = |cast: &[(usize, &str)]| (1..).find(|&leaving| getaway(cast, leaving).play().outcome.winner.is_some());
    assert_eq!(needed(&[(12, "")]), Some(3));
    assert_eq!(needed(&[(13, "")]), Some(4));
    assert_eq!(needed(&[(11, ""), (2, ANIMAL)]), Some(3));
    assert_eq!(needed(&[(2, ANIMAL), (11, "")]), Some(5));
}

#[test]
fn the_game_ends_at_the_moment_of_the_escape() {
    let record = getaway(&[(4, "")], 4).play();
    assert_eq!((record.outcome.winner, record.outcome.ending), (Some(Side::Attacker), ESCAPE));
    assert!(record.outcome.escaped.len() == 1 && !saw!(record, SentryRoll { .. }));
}

#[test]
fn only_the_attacker_escapes_and_only_by_crossing_the_north_edge() {
    let leave = |smuggler, order| night([smuggler], [man(45.0, 5.0)]).order(1, a(0), order).attempt(1).refusals();
    assert_eq!(leave(man(5.0, 44.0), Order::leave(5.0, 47.5)), []);
    assert_eq!(leave(man(5.0, 43.9), Order::leave(5.0, 47.5)), [Illegal::TooFar]);
    assert_eq!(leave(man(5.0, 40.0), Order::Move(Action::Leave(Pace::Run), vec![at(5.0, 47.5)])), []);
    assert_eq!(leave(man(2.0, 40.0), Order::leave(0.5, 40.0)), [Illegal::OutOfBounds]);
    let deserter = night([man(5.0, 5.0)], [man(5.0, 46.0)]).set("sentry.enabled=false");
    assert_eq!(deserter.order(1, d(0), Order::leave(5.0, 47.5)).attempt(1).refusals(), [Illegal::Pace]);
}

#[test]
fn each_hero_or_group_that_escapes_earns_experience() {
    let group = man(5.0, 46.0).with("count = 1");
    let stage = night([man(2.0, 46.0).hero(), group, man(8.0, 46.0).hero()], [man(45.0, 5.0)]);
    let stage = stage.set("attacker.escape.share=0.6").order(1, a(0), Order::leave(2.0, 47.5));
    let record = stage.order(1, a(1), Order::leave(5.0, 47.5)).play();
    assert_eq!(each!(record, Awarded { model, award: "escapes", points: 1 } => model), [a(0), a(1)]);
}

#[test]
fn a_winning_defender_is_paid_twenty_crowns_a_pip_and_five_a_kill() {
    let killers = [5.0, 15.0].map(|x| man(x, 42.0).deadly());
    let stage = night([man(5.0, 39.0), man(15.0, 39.0)], killers).set("night.multiplier=9");
    let stage = stage.order(1, d(0), Order::charge(a(0))).order(1, d(1), Order::charge(a(1)));
    let won = stage.games_where(600, |record| record.outcome.winner.is_some());
    for record in &won {
        let roll = each!(record, Paid { roll, .. } => roll as u32)[0];
        assert_eq!(record.outcome.state::<Reward>().0, [None, Some(20 * roll + 10)]);
    }
    assert_mean(won.iter().map(|record| record.outcome.state::<Reward>()[Side::Defender].unwrap().into()), 80.0);
    assert_eq!(getaway(&[(1, "")], 1).play().outcome.state::<Reward>().0, [None, None]);
}

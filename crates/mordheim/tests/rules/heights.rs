//! Ladders, climbing, jumping and falling, at a tower from (22, 22) to (26, 26) whose platform is 4" up.

use watchsim_mordheim::{Event, Illegal, MoveKind, Pace, Test, Way};
use watchsim_staging::{
    Actor, Order, Record, Spot, Stage, a, aloft, assert_chance, assert_mean, at, d, each, man, saw,
};
use watchsim_tabletop::Level;
use watchsim_warriors::CombatEvent;

fn tower(attackers: impl Into<Vec<Actor>>, defenders: impl Into<Vec<Actor>>) -> Stage {
    Stage::field(attackers, defenders).set("pieces.tower.kind=tower")
}

fn solo(actor: Actor, order: Order) -> Stage {
    tower([actor], [man(45.0, 45.0)]).order(1, a(0), order)
}

fn kinds(record: &Record) -> Vec<MoveKind> {
    record.moves(a(0)).into_iter().map(|(kind, _)| kind).collect()
}

fn climb_up() -> Order {
    Order::go(Pace::Walk, Way::Climb, [aloft(24.0, 22.5)])
}

fn on_the_brink() -> Actor {
    man(24.0, 22.5).aloft().profile("T10")
}

#[test]
fn the_ladder_is_reached_by_the_door_and_its_height_is_ordinary_distance() {
    let up =
        |pace, actor| solo(actor, Order::go(pace, Way::OnFoot, [Spot::LadderFoot, Spot::Hatch])).attempt(1).refusals();
    assert_eq!(up(Pace::Run, man(24.0, 28.0)), []);
    assert_eq!(up(Pace::Run, man(24.0, 28.1)), [Illegal::TooFar]);
    assert_eq!(up(Pace::Run, man(24.0, 21.0)), [Illegal::Terrain]);
    let levitate = Order::go(Pace::Run, Way::OnFoot, [aloft(24.0, 22.5)]);
    assert_eq!(solo(man(24.0, 21.5), levitate).attempt(1).refusals(), [Illegal::Terrain]);
}

#[test]
fn a_climb_takes_an_initiative_test_and_a_failure_going_up_is_no_move() {
    let games: Vec<Record> = solo(man(24.0, 21.5).profile("I4"), climb_up()).games(300).collect();
    assert!(games.iter().all(|record| kinds(record).len() == usize::from(record.tests(a(0), Test::Climb) == [true])));
    assert_chance(games.iter().map(|record| kinds(record) == [MoveKind::Climb]), 4.0 / 6.0);
    let nimble = solo(man(24.0, 21.5).profile("I9"), climb_up());
    assert_chance(nimble.games(300).map(|record| kinds(&record).is_empty()), 1.0 / 6.0);
}

#[test]
fn a_climber_must_start_at_a_wall_no_higher_than_his_movement_and_be_no_runner_or_animal() {
    let refusals = |actor, order| solo(actor, order).attempt(1).refusals();
    assert_eq!(refusals(man(24.0, 20.5), climb_up()), [Illegal::Disjointed]);
    assert_eq!(refusals(man(24.0, 21.5).profile("M3"), climb_up()), [Illegal::TooFar]);
    assert_eq!(refusals(man(24.0, 21.5).rules("Animal"), climb_up()), [Illegal::Pace]);
    assert_eq!(refusals(man(24.0, 21.5), Order::go(Pace::Run, Way::Climb, [aloft(24.0, 22.5)])), [Illegal::Pace]);
}

#[test]
fn a_failure_going_down_is_a_fall_for_d3_hits_as_strong_as_the_height_with_no_save_or_critical() {
    let faller = man(24.0, 22.5).aloft().profile("I1 W10").gear("gromril armour");
    let stage = solo(faller, Order::go(Pace::Walk, Way::Climb, [at(24.0, 21.5)]));
    let falls = stage.games_where(300, |record| record.tests(a(0), Test::Climb) == [false]);
    let hits = |record: &Record| each!(record, Event::Combat(CombatEvent::Wound { strength, .. }) => strength);
    for record in &falls {
        assert!(kinds(record) == [MoveKind::Fall] && hits(record).iter().all(|&strength| strength == 4));
        assert!(!saw!(record, Event::Combat(CombatEvent::Save { .. } | CombatEvent::Critical { .. })));
    }
    assert_mean(falls.iter().map(|record| hits(record).len() as f64), 2.0);
}

#[test]
fn a_jump_down_costs_no_distance_takes_a_test_for_each_full_two_inches_and_is_six_inches_at_most() {
    let jump = |height: &str| {
        let stage = solo(on_the_brink(), Order::go(Pace::Walk, Way::Jump, [at(24.0, 21.5), at(24.0, 17.5)]));
        stage.set(&format!("pieces.tower.height={height}"))
    };
    let landed = |record: Record| match kinds(&record)[..] {
        [MoveKind::Jump, MoveKind::Walk] => true,
        [MoveKind::Fall] => false,
        _ => panic!("{record}"),
    };
    for (height, chance) in [("3.9", 0.5), ("4", 0.25), ("6", 0.125)] {
        assert_chance(jump(height).games(400).map(landed), chance);
    }
    assert_eq!(jump("6.5").attempt(1).refusals(), [Illegal::Terrain]);
}

#[test]
fn a_run_that_is_refused_after_its_jump_still_forbids_a_shot() {
    let jumper = man(24.0, 22.5).aloft().profile("I6").gear("long bow");
    let stage = solo(jumper, Order::go(Pace::Run, Way::Jump, [at(24.0, 21.5), at(24.0, 2.0)]));
    let stage = stage.order(1, a(0), Order::shoot(d(0)));
    let record = &stage.games_where(10, |record| kinds(record) == [MoveKind::Jump])[0];
    assert_eq!(record.refusals(), [Illegal::TooFar]);
    assert!(!saw!(record, Event::Combat(_)));
}

#[test]
fn a_gap_of_three_inches_is_jumped_on_an_initiative_test_if_the_move_pays_for_it() {
    let leap = |gap: f32, profile| {
        let order = Order::go(Pace::Walk, Way::Jump, [aloft(26.5 + gap, 24.0)]);
        let stage = solo(man(25.5, 24.0).aloft().profile(profile), order);
        stage.set(&format!("pieces.twin.kind=tower pieces.twin.anchor=tower pieces.twin.gap_x={gap}"))
    };
    assert_chance(leap(3.0, "M4").games(300).map(|record| kinds(&record) == [MoveKind::Jump]), 0.5);
    assert!(leap(3.0, "M3").games(10).all(|record| kinds(&record)[0] == MoveKind::Fall));
    assert_eq!(leap(3.5, "M9").attempt(1).refusals(), [Illegal::Terrain]);
}

#[test]
fn a_diving_charge_gives_one_more_to_hit_and_to_strength_for_a_round() {
    let dive =
        |y| tower([on_the_brink()], [man(24.0, y).profile("T10")]).order(1, a(0), Order::Charge(d(0), Way::Jump));
    let games: Vec<Record> = dive(19.0).games(300).collect();
    for record in &games {
        let needs = each!(record, Event::Combat(CombatEvent::Strike { model, needed, .. }) if model == a(0)
            => needed.unwrap().need());
        assert_eq!(needs, if kinds(record).contains(&MoveKind::Fall) { vec![] } else { vec![3, 4] });
    }
    // Fists are one weaker than their owner.
    let strengths = games.iter().flat_map(
        |record| each!(record, Event::Combat(CombatEvent::Wound { model, strength, .. }) if model == d(0) => strength),
    );
    assert_eq!(strengths.collect::<std::collections::BTreeSet<_>>(), [2, 3].into());
    assert_chance(games.iter().map(|record| saw!(record, Event::Engage { .. })), 0.25);
    assert_eq!(dive(18.0).attempt(1).refusals(), [Illegal::Target]);
}

#[test]
fn a_climb_may_be_part_of_a_charge_at_two_inches_for_one() {
    let reaches = |profile| {
        let stage = tower([man(24.0, 21.5).profile(profile)], [man(24.0, 25.0).aloft()]);
        let stage = stage.order(1, a(0), Order::Charge(d(0), Way::Climb));
        saw!(stage.games_where(20, |record| record.tests(a(0), Test::Climb) == [true])[0], Event::Engage { .. })
    };
    assert!(reaches("M5") && !reaches("M4"));
}

#[test]
fn a_model_felled_within_an_inch_of_the_edge_falls_unless_it_passes_an_initiative_test() {
    let shot = |y, sets| {
        let stage = tower([man(24.0, 5.0).gear("crossbow").profile("BS10")], [man(24.0, y).aloft()]).set(sets);
        let is_felled = |record: &Record| {
            saw!(record, Event::Combat(CombatEvent::KnockedDown { .. } | CombatEvent::Stunned { .. }))
        };
        let games = stage.order(1, a(0), Order::shoot(d(0))).games_where(400, is_felled);
        games.iter().map(|record| !record.moves(d(0)).is_empty()).collect::<Vec<_>>()
    };
    assert_chance(shot(23.5, ""), 0.5);
    assert_chance(shot(23.6, ""), 0.0);
    assert_chance(shot(23.5, "rules.falls_over_parapets=false"), 0.0);
}

#[test]
fn a_model_that_is_stunned_where_it_lies_at_the_edge_tests_again() {
    let shooters = [22.0, 26.0].map(|x| man(x, 5.0).gear("crossbow").profile("BS10"));
    let stage = tower(shooters, [man(24.0, 22.5).aloft()]);
    let stage = stage.order(1, a(0), Order::shoot(d(0))).order(1, a(1), Order::shoot(d(0)));
    let is_felled_twice = |record: &Record| {
        record.tests(d(0), Test::Balance).first() == Some(&true)
            && saw!(record, Event::Combat(CombatEvent::KnockedDown { .. }))
            && saw!(record, Event::Combat(CombatEvent::Stunned { .. }))
    };
    let games = stage.games_where(1000, is_felled_twice);
    assert!(games.iter().all(|record| record.tests(d(0), Test::Balance).len() == 2));
}

/// Two stormers under a full platform.
fn storm(stormer: &str, first_defender: &str) -> Stage {
    let mut garrison =
        [(22.6, 22.6), (25.4, 22.6), (22.6, 25.4), (25.4, 25.4)].map(|(x, y)| man(x, y).aloft().profile("T10"));
    garrison[0] = man(23.3, 23.3).aloft().profile(first_defender);
    let stormers = [man(24.0, 24.0).profile(stormer).gear("axe"), man(24.0, 25.0).profile("T10")];
    tower(stormers, garrison).set("attacker.bonus.i=2 attacker.bonus.ld=3").order(1, a(0), Order::charge(d(0)))
}

#[test]
fn a_full_platform_is_stormed_from_the_top_of_the_ladder_by_one_against_two_at_most() {
    let stage =
        storm("T10", "T10").order(1, a(1), Order::go(Pace::Walk, Way::OnFoot, [Spot::LadderFoot, Spot::LadderTop]));
    let stage = (1..4).fold(stage, |stage, slot| stage.order(1, d(slot), Order::charge(a(0))));
    let record = &stage.games_where(20, |record| record.tests(a(0), Test::Detect) == [true])[0];
    assert!(matches!(record.moves(a(0))[0].1.level, Level::Ladder(_)) && record.moves(a(1)).is_empty());
    assert_eq!(each!(record, Event::Engage { model, target } => (model, target)), [(a(0), d(0)), (d(1), a(0))]);
}

#[test]
fn the_stormer_steps_up_when_the_platform_has_room() {
    let stage = storm("WS10 S5 T10", "T1").turns(3).order(1, d(1), Order::charge(a(0)));
    let has_room = |record: &Record| {
        saw!(record.during(1, watchsim_tabletop::Side::Defender), Event::Engage { .. })
            && saw!(record.during(1, watchsim_tabletop::Side::Defender),
                Event::Combat(CombatEvent::OutOfAction { model, .. }) if model == d(0))
    };
    let (kind, end) = stage.games_where(300, has_room)[0].moves(a(0))[1];
    assert!(kind == MoveKind::StepUp && matches!(end.level, Level::Floor(_)));
}

#[test]
fn from_the_foot_of_the_ladder_the_whole_platform_is_near_enough_to_charge_unseen() {
    let charge = |x, y| tower([man(x, y)], [man(25.5, 25.5).aloft()]).order(1, a(0), Order::charge(d(0)));
    assert_chance(charge(24.0, 24.0).games(200).map(|record| saw!(record, Event::Engage { .. })), 0.5);
    assert_eq!(charge(24.0, 24.0).set("pieces.tower.height=6").attempt(1).refusals(), [Illegal::Target]);
}

#[test]
fn a_shooter_aloft_must_pick_an_enemy_in_his_own_building_even_over_a_nearer_one() {
    let shot = |target| {
        let stage = tower([man(20.0, 18.5).aloft().gear("bow")], [man(29.0, 29.0).aloft(), man(20.0, 14.0)]);
        let stage = stage.set("pieces.tower.width=12 pieces.tower.depth=12");
        stage.order(1, a(0), Order::shoot(target)).attempt(1).refusals()
    };
    assert_eq!((shot(d(0)), shot(d(1))), (vec![], vec![Illegal::Target]));
}

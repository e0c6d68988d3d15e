//! What the rulebook's scenarios are won by, and what is carried about in them.

use watchsim_mordheim::special::blocks::actions::Tried;
use watchsim_mordheim::special::blocks::objects::{Carrying, held_at_the_end};
use watchsim_mordheim::special::blocks::presets::breakthrough::{BREAKTHROUGH, LEADER_LOST};
use watchsim_mordheim::special::blocks::presets::capture::{CAPTURED, HELD};
use watchsim_mordheim::special::blocks::presets::chest::CARRIED_HOME;
use watchsim_mordheim::special::blocks::presets::escape::ESCAPE;
use watchsim_mordheim::special::blocks::presets::occupy::OCCUPATION;
use watchsim_mordheim::special::blocks::victory::{Tally, final_count};
use watchsim_mordheim::special::experience::Awarded;
use watchsim_mordheim::special::loot::Loot;
use watchsim_mordheim::{Ending, Event, Illegal, MoveKind};
use watchsim_staging::{Actor, Order, Record, Stage, a, assert_chance, assert_mean, d, each, man, saw};
use watchsim_tabletop::BySide;
use watchsim_tabletop::Side::{Attacker, Defender};

const UNDECIDED: (Option<watchsim_tabletop::Side>, Ending) = (None, Ending::TURN_LIMIT);

/// The building runs from 21 to 27 each way.
fn find(attackers: impl Into<Vec<Actor>>, defenders: impl Into<Vec<Actor>>) -> Stage {
    Stage::of("defend-the-find", attackers, defenders)
}

#[test]
fn the_find_is_captured_by_strictly_more_models_within_six_inches() {
    let with_second_at = |y| find([man(22.0, 16.0), man(26.0, y)], [man(24.0, 24.0)]).play();
    let captured = with_second_at(14.6);
    assert_eq!(captured.result(), (Some(Attacker), CAPTURED));
    assert!(saw!(captured.during(1, Defender), Tally { counts: BySide([2, 1]), .. }));
    assert!(!saw!(captured.during(1, Attacker), Tally { .. }));
    assert_eq!(with_second_at(14.4).result(), UNDECIDED);
}

#[test]
fn the_part_of_a_base_that_must_be_in_range_is_a_reading() {
    for (base, line) in [("any", 14.5), ("centre", 15.0), ("whole", 15.5)] {
        let winner =
            |y| find([man(24.0, y)], [man(24.0, 45.0)]).set(&format!("capture.base={base}")).play().outcome.winner;
        assert_eq!((winner(line + 0.1), winner(line - 0.1)), (Some(Attacker), None), "{base}");
    }
}

#[test]
fn a_defender_who_is_ahead_in_the_named_turn_has_held_the_find() {
    let stage = |attacker| {
        find([attacker], [man(24.0, 24.0)]).turns(9).set("capture.counted=attacker-turn-start capture.held_from=7")
    };
    let held = stage(man(2.0, 2.0)).play();
    assert_eq!((held.result(), held.outcome.turns.0), ((Some(Defender), HELD), 7));
    assert!(held.during(7, Defender).entries.is_empty());
    assert_eq!(stage(man(24.0, 18.0)).play().result(), UNDECIDED);
}

#[test]
fn the_find_gives_a_shard_for_each_hero_inside_up_to_three() {
    let inside = [22.0, 23.2, 24.4, 25.6].map(|x| man(x, 25.0).hero());
    let record = find([man(22.0, 22.0).hero(), man(24.0, 22.0), man(24.0, 19.0).hero()], inside).play();
    assert_eq!(record.outcome.state::<Loot>().0.map(|haul| haul.shards), [1, 3]);
}

/// The goal line is at y = 46, and the attackers may start up to it.
fn breakthrough(attackers: impl Into<Vec<Actor>>, defender: Actor) -> Stage {
    let stage = Stage::field(attackers, [defender]).within_zones();
    stage.set("attacker.breakthrough.enabled=true attacker.deploy.depth=45 defender.deploy.depth=48")
}

#[test]
fn two_standing_models_within_two_inches_of_the_edge_break_through() {
    let stage =
        || breakthrough([man(10.0, 44.0), man(20.0, 42.0)], man(40.0, 5.0)).order(1, a(0), Order::walk(10.0, 46.0));
    let through = stage().order(1, a(1), Order::walk(20.0, 45.6)).play();
    assert_eq!(through.result(), (Some(Attacker), BREAKTHROUGH));
    assert!(through.during(1, Defender).entries.is_empty());
    assert_eq!(through.earned(Attacker, "breaks_through"), 2);
    assert_eq!(stage().order(1, a(1), Order::walk(20.0, 45.4)).play().result(), UNDECIDED);
}

#[test]
fn whether_they_must_be_there_together_is_a_reading() {
    let in_turn = |together| {
        let stage = breakthrough([man(10.0, 44.0), man(20.0, 42.0)], man(40.0, 5.0)).turns(2);
        let stage = stage.set(&format!("attacker.breakthrough.together={together}"));
        let stage = stage.order(1, a(0), Order::walk(10.0, 46.0)).order(2, a(0), Order::walk(10.0, 43.0));
        stage.order(2, a(1), Order::walk(20.0, 45.6)).play().outcome.winner
    };
    assert_eq!((in_turn(true), in_turn(false)), (None, Some(Attacker)));
}

#[test]
fn a_share_of_the_warband_is_rounded_up() {
    let winner = |there: usize| {
        let x = |slot: usize| 4.0 + 2.0 * slot as f32;
        let stage = breakthrough((0..9).map(|it| man(x(it), 44.0)).collect::<Vec<_>>(), man(40.0, 5.0));
        let stage = (0..there).fold(stage, |stage, slot| stage.order(1, a(slot), Order::walk(x(slot), 47.0)));
        stage.set("attacker.breakthrough.needs=share").play().outcome.winner
    };
    assert_eq!((winner(2), winner(3)), (None, Some(Attacker)));
}

#[test]
fn where_the_leader_must_get_through_nobody_else_will_do() {
    let stage = || {
        breakthrough([man(10.0, 44.0).leader(), man(20.0, 44.0), man(22.0, 44.0)], man(6.0, 40.0).deadly())
            .set("attacker.breakthrough.needs=leader attacker.breakthrough.loses_with_leader=true")
            .order(1, a(1), Order::walk(20.0, 47.0))
            .order(1, a(2), Order::walk(22.0, 47.0))
    };
    assert_eq!(stage().order(1, a(0), Order::walk(10.0, 47.0)).play().result(), (Some(Attacker), BREAKTHROUGH));
    assert_eq!(stage().play().result(), UNDECIDED);
    for record in stage().order(1, d(0), Order::charge(a(0))).games_where(5, |it| it.outcome.out_of_action.any()) {
        assert_eq!(record.result(), (Some(Defender), LEADER_LOST));
    }
}

#[test]
fn a_street_is_won_when_all_who_remain_have_left() {
    let stage = || {
        Stage::field([man(10.0, 47.0).hero(), man(20.0, 47.0).hero()], [man(24.0, 44.0).deadly()])
            .set("attacker.escape.enabled=true attacker.escape.needs=remaining experience.first_out=1")
            .order(1, a(0), Order::leave(10.0, 47.5))
    };
    assert_eq!(stage().play().result(), UNDECIDED);
    let both = stage().order(1, a(1), Order::leave(20.0, 47.5)).play();
    assert_eq!(both.result(), (Some(Attacker), ESCAPE));
    assert_eq!(each!(both, Awarded { model, award: "first_out", .. } => model), [a(0)]);
    for record in stage().order(1, d(0), Order::charge(a(1))).games_where(5, |it| it.outcome.out_of_action.any()) {
        assert_eq!(record.result(), (Some(Attacker), ESCAPE));
    }
}

#[test]
fn how_those_who_have_left_bear_on_rout_tests_is_a_reading() {
    let tests = |sets: &str| {
        let attackers = [man(10.0, 47.0).leader().profile("Ld9"), man(20.0, 20.0), man(40.0, 5.0), man(42.0, 5.0)];
        let stage = Stage::field(attackers, [man(24.0, 20.0).deadly()]).turns(2).set(sets);
        let stage =
            stage.set("attacker.escape.enabled=true attacker.escape.needs=remaining attacker.rout.enabled=true");
        let stage = stage.order(1, a(0), Order::leave(10.0, 47.5)).order(1, d(0), Order::charge(a(1)));
        let record = stage.games_where(5, |it| saw!(it, Event::RoutTest { .. })).remove(0);
        each!(record, Event::RoutTest { size, leadership, .. } => (size, leadership))
    };
    assert_eq!(tests(""), [(4, Some(7))]);
    assert_eq!(tests("attacker.escape.count_for_rout=false attacker.escape.leader_leads=true"), [(3, Some(9))]);
}

/// One token, within a tenth of an inch of the middle of the table.
const ONE_TOKEN: &str = "tokens.enabled=true tokens.count=1 tokens.edge_gap=23.4 loot.enabled=true loot.from=tokens";

#[test]
fn a_token_is_picked_up_in_passing_and_dropped_where_its_carrier_falls() {
    let stage = |x| {
        Stage::field([man(x, 22.0), man(2.0, 2.0)], [man(30.0, 26.0).deadly()]).set(ONE_TOKEN).order(
            1,
            a(0),
            Order::walk(x, 26.0),
        )
    };
    let kept = stage(24.8).play();
    let carried = |record: &Record| BySide::from_fn(|side| held_at_the_end(&record.outcome, 0, side));
    assert_eq!((carried(&kept), kept.outcome.state::<Loot>()[Attacker].shards), (BySide([1, 0]), 1));
    assert_eq!(kept.earned(Attacker, "carries_token"), 1);
    assert_eq!(carried(&stage(25.2).play()), BySide([0, 0]));
    for record in stage(24.8).order(1, d(0), Order::charge(a(0))).games_where(5, |it| it.outcome.out_of_action.any()) {
        assert_eq!(each!(record, Carrying::Drop { at, .. } => at.at.to_array()), [[24.8, 26.0]]);
        assert_eq!(carried(&record), BySide([0, 0]));
    }
}

/// Ruins 4" square, centred at y = 14 and at each `x`.
fn with_ruins(stage: Stage, xs: &[u8]) -> Stage {
    xs.iter().fold(stage, |stage, x| stage.set(&format!("pieces.r{x}.kind=ruin pieces.r{x}.x={x} pieces.r{x}.y=14")))
}

/// `a(0)` walks into the ruin at x = 10 in the first turn. Another ruin, in his own zone, is never searched.
fn treasure(attackers: impl Into<Vec<Actor>>, ruins: &[u8]) -> Stage {
    let stage = Stage::field(attackers, [man(40.0, 47.0)]).within_zones();
    let stage = stage.set("chest.enabled=true attacker.deploy.depth=12 loot.enabled=true loot.from=chest");
    with_ruins(stage, ruins).set("pieces.home.kind=ruin pieces.home.x=40 pieces.home.y=4").order(
        1,
        a(0),
        Order::walk(10.0, 12.2),
    )
}

#[test]
fn a_search_finds_the_chest_on_a_twelve_and_is_made_once() {
    let stage = treasure([man(10.0, 11.0)], &[10, 20]).turns(2).order(2, a(0), Order::walk(10.0, 12.5));
    assert_chance(
        stage.games(1500).map(|record| {
            let searches = each!(record, Tried { roll, done: found, .. } => (roll, found));
            assert!(matches!(searches[..], [(Some(12), true) | (Some(2..12), false)]), "{record}");
            searches[0].1
        }),
        1.0 / 36.0,
    );
}

#[test]
fn the_chest_is_in_the_last_building_and_slows_one_carrier_by_half() {
    let stage = |y| treasure([man(10.0, 11.0).hero()], &[10]).turns(2).order(2, a(0), Order::run(10.0, y));
    let record = stage(8.5).play();
    assert!(saw!(record, Tried { roll: None, done: true, .. }));
    assert_eq!(record.earned(Attacker, "finds_chest"), 2);
    assert_eq!(stage(8.0).attempt(1).refusals(), [Illegal::TooFar]);
}

#[test]
fn two_carry_the_chest_at_full_speed_and_win_by_their_own_edge() {
    let stage = treasure([man(10.0, 11.0), man(11.2, 11.4)], &[10]).turns(3).order(2, a(0), Order::run(10.0, 4.5));
    let leave = Order::Move(
        watchsim_mordheim::Action::Leave(watchsim_mordheim::Pace::Run),
        vec![watchsim_staging::at(10.0, 0.5)],
    );
    let stage = stage.order(3, a(0), leave);
    let record = stage.play();
    assert!(matches!(record.moves(a(1))[..], [(MoveKind::Run, end)] if end.at.y < 6.0), "{record}");
    assert_eq!(record.result(), (Some(Attacker), CARRIED_HOME));
    assert_eq!(record.earned(Attacker, "escapes"), 0);
    // 3D6 crowns, and on a 5+ D3 gems of 10.
    assert_mean(stage.games(400).map(|it| f64::from(it.outcome.state::<Loot>()[Attacker].gold)), 10.5 + 20.0 / 3.0);
}

#[test]
fn a_building_that_is_partly_in_a_deployment_zone_is_not_searched() {
    let stage = treasure([man(10.0, 11.0)], &[10]).set("pieces.r10.y=13.5 pieces.far.kind=ruin");
    assert!(!saw!(stage.play(), Tried { .. }));
}

#[test]
fn nobody_leaves_the_table_without_the_chest() {
    let stage = treasure([man(10.0, 11.0), man(20.0, 1.0)], &[10]).order(1, a(1), Order::leave(20.0, 0.5));
    assert_eq!(stage.attempt(1).refusals(), [Illegal::Pace]);
}

/// The ruins at 18, 24 and 30 are the three nearest to the centre.
fn occupy(attackers: impl Into<Vec<Actor>>, defenders: impl Into<Vec<Actor>>) -> Stage {
    with_ruins(Stage::field(attackers, defenders), &[4, 18, 24, 30])
        .turns(30)
        .set("occupy.enabled=true occupy.buildings=3")
}

#[test]
fn more_buildings_win_after_eight_turns_each() {
    let record = occupy([man(18.0, 14.0), man(23.0, 13.0)], [man(25.0, 15.0), man(4.0, 14.0)]).play();
    assert_eq!((record.result(), final_count(&record.outcome, 0)), ((Some(Attacker), OCCUPATION), BySide([1, 0])));
    assert_eq!((record.outcome.turns.0, each!(record, Event::Turn => ()).len()), (8, 16));
    let level = occupy([man(18.0, 14.0)], [man(30.0, 14.0)]).set("occupy.turns_for=shared").play();
    assert_eq!((level.result(), each!(level, Event::Turn => ()).len()), ((None, OCCUPATION), 8));
}

#[test]
fn a_fallen_enemy_denies_a_building_but_holds_none() {
    for (deny, buildings) in [(true, [0, 0]), (false, [1, 0])] {
        let stage = occupy([man(23.0, 13.0).gear("bow")], [man(25.0, 15.0), man(45.0, 45.0)]).order(
            1,
            a(0),
            Order::shoot(d(0)),
        );
        let stage = stage.set(&format!("occupy.turns=1 occupy.turns_for=shared occupy.fallen_deny={deny}"));
        let is_felled = |it: &Record| saw!(it, Event::Combat(watchsim_warriors::CombatEvent::KnockedDown { .. }));
        stage.games_where(200, is_felled).iter().for_each(|it| assert_eq!(final_count(&it.outcome, 0).0, buildings));
    }
}

#[test]
fn a_side_keeps_its_shards_less_its_fallen_heroes_and_takes_the_enemys() {
    let stage = Stage::field([man(10.0, 10.0).deadly()], [man(14.0, 10.0).hero(), man(40.0, 40.0)]);
    let stage = stage.set("loot.enabled=true loot.carried=2").order(1, a(0), Order::charge(d(0)));
    for record in stage.games_where(5, |it| it.outcome.out_of_action.any()) {
        assert_eq!(record.outcome.state::<Loot>().0.map(|haul| haul.shards), [3, 1]);
    }
}

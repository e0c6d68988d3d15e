//! The rules of the open field, on staged tables.

use watchsim_tabletop::{Side, Vec2};

use super::stage::At::Front;
use super::stage::*;
use crate::Event;
use crate::artillery::{LineOfFire, in_the_path};
use crate::block::Face;
use crate::charge::{Approach, run_up};
use crate::event::{Fate, Gait, Steadied, Test};
use crate::fight::{Nerve, Score};
use crate::movement::destination;
use crate::orders::{Illegal, Manoeuvre, Move, Reaction, Shot};
use crate::referee::Referee;
use crate::shooting::{check_target, volley};

/// The attacker's unit charges the defender's front across `gap` inches, well clear of the Tower.
fn charge(unit: &str, target: &str, gap: f32) -> Stage {
    let script = Script { charge: Some(defender(0)), ..Script::default() };
    Stage::new(armies(&[unit], &[target], &[]), &[Front(12.0, 20.0 - gap), Front(12.0, 20.0)], script)
}

fn moved(turn: &Referee, gait: Gait) -> Option<f64> {
    events(turn).find_map(|event| match *event {
        Event::Move { kind, path: [from, to], .. } if kind == gait => Some((to[0] - from[0]).hypot(to[1] - from[1])),
        _ => None,
    })
}

#[test]
fn a_unit_moves_its_movement_marches_double_and_pays_for_wheels() {
    let places = [Front(12.0, 10.0), Front(12.0, 18.5)];
    let stage = Stage::new(armies(&[HALBERDIERS], &[CROSSBOWMEN], &[]), &places, Script::default());
    let battle = stage.referee(0).battle;
    let advance = |heading, inches, march| {
        let manoeuvre = Manoeuvre::Advance { heading, inches, then_face: None };
        destination(&battle, battle.unit(attacker(0)), Move { manoeuvre, march }).err()
    };
    assert_eq!([advance(Vec2::Y, 4.0, false), advance(Vec2::Y, 7.5, true)], [None, None]);
    assert_eq!(advance(Vec2::Y, 4.1, false), Some(Illegal::OutOfRange));
    assert_eq!(advance(Vec2::Y, 8.0, true), Some(Illegal::Blocked), "it would end within an inch of the enemy");
    assert_eq!([advance(Vec2::X, 0.1, true), advance(Vec2::X, 0.3, true)], [None, Some(Illegal::OutOfRange)]);
}

#[test]
fn a_charge_covers_movement_plus_its_roll_and_a_failed_one_only_the_roll() {
    let stage = charge(HALBERDIERS, HALBERDIERS, 9.0);
    assert_mean(stage.turns().map(|turn| moved(&turn, Gait::Charge).is_some().into()), 20.0 / 36.0);
    assert_mean(stage.turns().filter_map(|turn| moved(&turn, Gait::FailedCharge)), 50.0 / 16.0);
    assert_eq!(charge(HALBERDIERS, HALBERDIERS, 10.1).turns().next().unwrap().outcome.refused_orders, 1);
}

#[test]
fn chargers_strike_first_and_the_slain_do_not_strike_back() {
    for turn in charge(HALBERDIERS, HALBERDIERS, 3.0).turns() {
        let blows: Vec<_> = events(&turn)
            .filter_map(|event| match *event {
                Event::Attacks { attacks, initiative, wounds, .. } => Some((attacks, initiative, wounds as u8)),
                _ => None,
            })
            .collect();
        let slain = blows[0].2;
        assert_eq!((blows[0].0, blows[0].1), (5, 6));
        assert_eq!((blows[1].0, blows[1].1), (10 - slain, 3), "Press of Battle brings in the second rank");
    }
}

#[test]
fn first_charge_takes_away_ranks_but_not_close_order() {
    let stage = charge(KNIGHTS, HALBERDIERS, 5.0);
    let turn = stage.turns().next().unwrap();
    let Some(&Event::CombatResult { attacker, defender }) =
        events(&turn).find(|e| matches!(e, Event::CombatResult { .. }))
    else {
        panic!("there was no combat")
    };
    assert_eq!((attacker.standard, attacker.massed_infantry), (1, 0));
    assert_eq!((defender.ranks, defender.close_order, defender.massed_infantry), (0, 1, 1));
}

#[test]
fn a_loser_gives_two_inches_falls_back_and_rallies_or_flees() {
    let (stage, mut seen) = (charge(KNIGHTS, HALBERDIERS, 5.0), [false; 3]);
    for turn in stage.turns() {
        let Some(nerve) = events(&turn).find_map(|event| match *event {
            Event::BreakTest { model, result, .. } if model == defender(0) => Some(result),
            _ => None,
        }) else {
            continue;
        };
        seen[nerve as usize] = true;
        let loser = turn.battle.unit(defender(0));
        let was_run_down = events(&turn).any(|event| matches!(event, Event::OutOfAction { cause: Fate::RunDown, .. }));
        match nerve {
            Nerve::GivesGround => {
                assert!(loser.is_engaged() && (moved(&turn, Gait::GiveGround).unwrap() - 2.0).abs() < 0.02)
            }
            Nerve::FallsBack => assert!(!loser.fleeing && !was_run_down && moved(&turn, Gait::FallBack).unwrap() < 6.1),
            Nerve::Breaks => assert!(loser.fleeing && !loser.is_engaged()),
        }
    }
    assert_eq!(seen, [true; 3]);
}

#[test]
fn shieldwall_and_stubborn_steady_a_unit() {
    let break_tests = |target| -> Vec<_> {
        let stage = charge(KNIGHTS, target, 5.0);
        let tests = stage.turns().flat_map(|turn| turn.log.unwrap()).filter_map(|entry| match entry.event {
            Event::BreakTest { model, result, steadied_by, .. } if model == defender(0) => Some((result, steadied_by)),
            _ => None,
        });
        tests.collect()
    };
    let dwarfs = break_tests(r#"{ troops = "dwarf-warriors", models = 10, gear = ["shield"] }"#);
    assert!(
        dwarfs.contains(&(Nerve::FallsBack, Some(Steadied::Shieldwall))) && !dwarfs.contains(&(Nerve::FallsBack, None))
    );
    let greatswords = break_tests(r#"{ troops = "greatswords", models = 10 }"#);
    assert!(!greatswords.is_empty() && greatswords.iter().all(|test| *test == (Nerve::FallsBack, None)));
}

#[test]
fn stand_and_shoot_needs_the_chargers_movement_and_counts_in_the_combat() {
    let stage = |gap| {
        let mut stage = charge(HALBERDIERS, CROSSBOWMEN, gap);
        stage.scripts[Side::Defender].reaction = Some(Reaction::StandAndShoot(attacker(0)));
        stage
    };
    assert_eq!(stage(3.9).turns().next().unwrap().outcome.refused_orders, 1);
    for turn in stage(4.0).turns() {
        assert!(events(&turn).any(|event| matches!(event, Event::Volley { shots: 5, needed: 5, .. })));
        let losses = events(&turn).filter_map(|event| match *event {
            Event::Casualties { model, wounds, .. } if model == attacker(0) => Some(wounds),
            _ => None,
        });
        let lost: u16 = losses.sum();
        assert!(
            events(&turn).any(|event| matches!(event, Event::CombatResult { defender, .. } if defender.wounds == lost))
        );
    }
}

#[test]
fn range_movement_and_skirmishers_make_shots_harder() {
    let needs = |target, y, has_moved| {
        let stage =
            Stage::new(armies(&[CROSSBOWMEN], &[target], &[]), &[Front(12.0, 5.0), Front(12.0, y)], Script::default());
        let mut battle = stage.referee(0).battle;
        battle.state_mut(attacker(0)).turn.moved = has_moved;
        volley(&battle, battle.unit(attacker(0)), battle.unit(defender(0)), false).groups().collect::<Vec<_>>()
    };
    assert_eq!(needs(HALBERDIERS, 19.0, false), [(4, 5)]);
    assert_eq!(needs(HALBERDIERS, 21.0, true), [(7, 5)]);
    assert_eq!(needs(r#"{ troops = "archers", models = 10 }"#, 15.0, false), [(5, 5)]);
    assert_eq!(needs(HALBERDIERS, 36.0, false), []);
}

#[test]
fn a_lone_character_shelters_beside_his_own_kind() {
    let is_a_target = |character| {
        let places = [Front(12.0, 5.0), Front(16.0, 22.0), Front(12.0, 20.0)];
        let stage = Stage::new(armies(&[CROSSBOWMEN], &[character, HALBERDIERS], &[]), &places, Script::default());
        let battle = stage.referee(0).battle;
        check_target(&battle, battle.unit(attacker(0)), battle.unit(defender(0))).is_ok()
    };
    assert!(!is_a_target(r#"{ troops = "captain" }"#) && is_a_target(PEGASUS));
}

#[test]
fn a_cannonball_hits_one_model_a_rank_and_losses_over_a_quarter_cause_panic() {
    let script = Script { shot: Some((defender(0), Shot::Cannonball { aim: 10.0 })), ..Script::default() };
    let target = r#"{ troops = "state-troops", models = 12, files = 4 }"#;
    let mut stage = Stage::new(armies(&[CANNON], &[target], &[]), &[Front(12.2, 5.0), Front(12.0, 20.0)], script);
    let battle = stage.referee(0).battle;
    let line = LineOfFire { gun: Vec2::new(12.2, 0.0), direction: Vec2::Y };
    assert_eq!([21.5, 30.0].map(|rests| in_the_path(battle.unit(defender(0)), line, 10.0, rests).count()), [2, 3]);
    let panics =
        |turn: &Referee| events(turn).any(|event| matches!(event, Event::LeadershipTest { test: Test::Panic, .. }));
    assert!(
        stage.turns().any(|turn| turn.battle.unit(defender(0)).models() == 9)
            && !stage.turns().any(|turn| panics(&turn))
    );

    stage.places[1] = Front(12.0, 14.0);
    stage.scripts[Side::Attacker].shot = Some((defender(0), Shot::Grapeshot));
    assert!(stage.turns().any(|turn| panics(&turn)));
    assert!(stage.turns().all(|turn| panics(&turn) == (turn.battle.unit(defender(0)).models() < 9)));
}

#[test]
fn the_fleeing_the_broken_and_the_general_concede_points() {
    let places = [Front(12.0, 5.0), Front(10.0, 30.0), Front(20.0, 30.0), Front(40.0, 30.0)];
    let stage = Stage::new(armies(&[CANNON], &[HALBERDIERS, KNIGHTS, PEGASUS], &[]), &places, Script::default());
    let mut referee = stage.referee(0);
    referee.battle.state_mut(defender(0)).wounds[0] = 5;
    referee.battle.state_mut(defender(1)).wounds[0] = 0;
    referee.battle.state_mut(defender(1)).standard_taken = true;
    referee.battle.state_mut(defender(2)).fleeing = true;
    let points = referee.count_points().points[Side::Attacker];
    assert_eq!((points.units, points.general, points.standards), (120 / 2 + 116 + 79_u32.div_ceil(2), 100, 50));
}

#[test]
fn a_flanker_that_is_wiped_out_scores_nothing_for_the_flank() {
    let places = [Front(12.0, 20.0), Front(15.0, 23.0), Front(12.0, 20.0)];
    let stage = Stage::new(armies(&[HALBERDIERS, PEGASUS], &[HALBERDIERS], &[]), &places, Script::default());
    let mut referee = stage.referee(0);
    for (id, face) in [(attacker(0), Face::Front), (attacker(1), Face::Left)] {
        let end = referee.battle.unit(id).block;
        referee.engage(id, defender(0), &Approach { inches: 0.0, end, face, disordered: false });
    }
    let points = |standing: &[_]| Score::standing(&referee.battle, standing, &[defender(0)]).flank_and_rear;
    assert_eq!([points(&[attacker(0), attacker(1)]), points(&[attacker(0)])], [1, 0]);
}

#[test]
fn a_charge_may_strike_home_in_the_middle_of_its_wheel() {
    // The gun's corner is 3" to the right of the charger's left corner and 1" ahead of it. A friend bars the way
    // straight on, so the only way in is to wheel about that corner by atan(1 / 3), which is 1.61" for a 5" front.
    let places = [Front(12.0, 10.0), Front(8.8, 12.5), Front(11.5, 11.0)];
    let stage = Stage::new(armies(&[HALBERDIERS, PEGASUS], &[CANNON], &[]), &places, Script::default());
    let battle = stage.referee(0).battle;
    let (_, inches) = run_up(&battle, battle.unit(attacker(0)), &battle.unit(defender(0)).block).unwrap();
    assert!((inches - 1.61).abs() < 0.06, "{inches}");
}

#[test]
fn a_unit_is_credited_with_the_models_that_it_slays_and_runs_down() {
    let (stage, mut was_run_down) = (charge(KNIGHTS, HALBERDIERS, 5.0), false);
    for mut turn in stage.turns() {
        let [knights, halberdiers] = turn.count_points().units.0.map(|army| army[0]);
        let left = [attacker(0), defender(0)].map(|id| u16::from(turn.battle.unit(id).models()));
        assert_eq!([halberdiers.kills, knights.kills], [5 - left[0], 20 - left[1]]);
        assert_eq!([knights.survived, halberdiers.survived], left.map(|models| models > 0));
        was_run_down |= knights.kills == 20;
    }
    assert!(was_run_down);
}

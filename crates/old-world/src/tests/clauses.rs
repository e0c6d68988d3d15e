//! Each clause of the Tower, shown at work and then switched off.

use watchsim_tabletop::{Dice, Side, StreamId, Vec2};

use super::stage::At::{Front, Tower};
use super::stage::*;
use crate::artillery::LineOfFire;
use crate::battle::Battle;
use crate::block::{Block, Face};
use crate::charge::declare;
use crate::event::{Fate, Gait};
use crate::fight::{Nerve, Score};
use crate::orders::{Illegal, Manoeuvre, Move, Reaction, Shot};
use crate::referee::Referee;
use crate::shooting::volley;
use crate::{Clause, Event};

fn enters(unit: &str, sets: &[&str]) -> bool {
    let script =
        Script { manoeuvre: Some(Move { manoeuvre: Manoeuvre::EnterTower, march: false }), ..Script::default() };
    let stage = Stage::new(armies(&[unit], &[CANNON], sets), &[Front(30.0, 18.0), Front(5.0, 40.0)], script);
    stage.turns().next().unwrap().battle.garrison == Some(attacker(0))
}

#[test]
fn only_small_infantry_units_and_characters_on_foot_may_occupy() {
    let eleven = r#"{ troops = "state-troops", models = 11 }"#;
    assert!(enters(CROSSBOWMEN, &[]) && enters(r#"{ troops = "thane" }"#, &["tower.capacity=0"]));
    assert!(!enters(eleven, &[]) && enters(eleven, &["tower.capacity=11"]));
    assert!(!enters(KNIGHTS, &[]) && !enters(PEGASUS, &[]) && enters(KNIGHTS, &["tower.infantry_only=false"]));
    assert!(!enters(&format!(r#"{CROSSBOWMEN}, {{ troops = "captain", joins = "State Missile Troops" }}"#), &[]));
    assert!(!enters(CROSSBOWMEN, &["tower.enabled=false"]));
}

#[test]
fn the_tower_holds_one_unit_which_cannot_charge_but_may_leave() {
    let leave = Move { manoeuvre: Manoeuvre::LeaveTower { wall: Face::Rear }, march: false };
    let script = Script { manoeuvre: Some(leave), ..Script::default() };
    let stage = Stage::new(armies(&[CROSSBOWMEN], &[CROSSBOWMEN], &[]), &[Tower, Front(30.0, 26.0)], script);
    let battle = stage.referee(0).battle;
    let enter = Move { manoeuvre: Manoeuvre::EnterTower, march: false };
    assert_eq!(crate::movement::destination(&battle, battle.unit(defender(0)), enter), Err(Illegal::BarredByTower));
    assert_eq!(declare(&battle, battle.unit(attacker(0)), battle.unit(defender(0))).err(), Some(Illegal::Unable));
    let battle = stage.turns().next().unwrap().battle;
    assert_eq!((battle.garrison, battle.unit(attacker(0)).block.centre), (None, Vec2::new(30.0, 19.0)));
}

#[test]
fn a_unit_may_enter_past_an_enemy_at_the_door_or_by_stepping_sideways() {
    let enters_from = |ours, theirs| {
        let stage = Stage::new(armies(&[CROSSBOWMEN], &[CROSSBOWMEN], &[]), &[ours, theirs], Script::default());
        let battle = stage.referee(0).battle;
        let enter = Move { manoeuvre: Manoeuvre::EnterTower, march: false };
        crate::movement::destination(&battle, battle.unit(attacker(0)), enter).is_ok()
    };
    assert!(enters_from(Front(30.0, 18.0), Front(34.5, 20.5)));
    // With its front beyond the Tower, it has half its Movement to step sideways.
    assert!(enters_from(Front(23.5, 25.0), Front(5.0, 40.0)) && !enters_from(Front(23.4, 25.0), Front(5.0, 40.0)));
}

/// `unit` charges ten crossbowmen in the Tower from three inches away, which it cannot fail to cover.
fn storm(unit: &str, sets: &[&str]) -> Stage {
    let script = Script { charge: Some(defender(0)), ..Script::default() };
    Stage::new(armies(&[unit], &[CROSSBOWMEN], sets), &[Front(30.0, 17.0), Tower], script)
}

#[test]
fn eyrie_lets_only_infantry_and_flyers_charge() {
    let refused = |unit, sets| storm(unit, sets).turns().next().unwrap().outcome.refused_orders == 1;
    assert!(refused(KNIGHTS, &[]));
    assert!(!refused(HALBERDIERS, &[]) && !refused(PEGASUS, &[]) && !refused(KNIGHTS, &["tower.eyrie=false"]));
}

#[test]
fn eyrie_makes_both_units_skirmishers() {
    let for_order = |sets| {
        let (stage, mut points) = (storm(HALBERDIERS, sets), [0, 0]);
        for event in stage.turns().flat_map(|turn| turn.log.unwrap()) {
            if let Event::CombatResult { attacker, defender } = event.event {
                points = [points[0].max(attacker.ranks + attacker.close_order), points[1].max(defender.ranks)];
            }
        }
        points
    };
    assert_eq!(for_order(&[]), [0, 0]);
    assert_eq!(for_order(&["tower.skirmish=false"]), [4, 1]);
}

#[test]
fn a_storming_unit_has_no_rear_until_the_garrison_is_gone() {
    let places = [Front(30.0, 20.0), Tower, Front(30.0, 14.0)];
    let stage = Stage::new(armies(&[HALBERDIERS], &[CROSSBOWMEN, HALBERDIERS], &[]), &places, Script::default());
    let mut referee = stage.referee(0);
    let rescuers = &mut referee.battle.state_mut(defender(1)).block;
    *rescuers = Block::behind(Vec2::new(30.0, 14.0), Vec2::Y, rescuers.half);
    for (id, target) in [(attacker(0), defender(0)), (defender(1), attacker(0))] {
        let way_in = declare(&referee.battle, referee.battle.unit(id), referee.battle.unit(target)).unwrap();
        referee.battle.state_mut(id).block = way_in.end;
        referee.engage(id, target, &way_in);
    }
    let mut battle = referee.battle;
    let points = |battle: &Battle| Score::standing(battle, &[defender(1)], &[attacker(0)]).flank_and_rear;
    assert!(points(&battle) == 0 && battle.is_in_front(battle.unit(attacker(0)), defender(1)));
    battle.garrison = None;
    assert_eq!(points(&battle), 2);
}

#[test]
fn a_stormer_with_its_back_to_a_friend_cannot_give_ground() {
    let script = Script { charge: Some(defender(0)), ..Script::default() };
    let places = [Front(30.0, 19.5), Front(30.0, 15.0), Tower];
    let stage = Stage::new(armies(&[HALBERDIERS, KNIGHTS], &[r#"{ troops = "greatswords" }"#], &[]), &places, script);
    let is_hemmed_in = |turn: &Referee| events(turn).any(|event| matches!(event, Event::HemmedIn { .. }));
    assert!(stage.turns().find(is_hemmed_in).unwrap().battle.unit(attacker(0)).is_engaged());
}

/// The most attacks that each side made, and the charger's Initiative.
fn blows(sets: &[&str]) -> ([u8; 2], u8) {
    let (stage, mut most, mut charger) = (storm(HALBERDIERS, sets), [0, 0], 0);
    for entry in stage.turns().flat_map(|turn| turn.log.unwrap()) {
        if let Event::Attacks { model, attacks, initiative, .. } = entry.event {
            most[model.side() as usize] = attacks.max(most[model.side() as usize]);
            charger = charger.max(initiative);
        }
    }
    (most, charger)
}

#[test]
fn eyrie_lets_five_a_side_fight() {
    assert_eq!(blows(&[]), ([5, 5], 6));
    assert_eq!(blows(&["tower.fighters=7", "tower.charge_initiative=0"]), ([7, 7], 3));
}

/// The scores needed by the shots between a garrison and crossbowmen 10" off, with a wide block between them.
fn shots_over_a_block(from_tower: bool, sets: &[&str]) -> Vec<(u8, u8)> {
    let wall = r#"{ troops = "state-troops", models = 20, files = 20 }"#;
    let places = [Front(30.0, 10.0), Front(30.0, 15.0), Tower];
    let stage = Stage::new(armies(&[CROSSBOWMEN, wall], &[CROSSBOWMEN], sets), &places, Script::default());
    let battle = stage.referee(0).battle;
    let (outside, inside) = (battle.unit(attacker(0)), battle.unit(defender(0)));
    let (shooter, target) = if from_tower { (inside, outside) } else { (outside, inside) };
    volley(&battle, shooter, target, false).groups().collect()
}

#[test]
fn panoramic_views_let_the_whole_garrison_shoot_over_units() {
    assert_eq!(shots_over_a_block(true, &[]), [(4, 10)]);
    assert_eq!(shots_over_a_block(true, &["tower.shooters=half"]), [(4, 5)]);
    assert_eq!(shots_over_a_block(true, &["tower.sees_over=false"]), []);
}

#[test]
fn panoramic_views_let_others_shoot_the_garrison_over_units_but_in_full_cover() {
    assert_eq!(shots_over_a_block(false, &[]), [(6, 5)]);
    assert_eq!(shots_over_a_block(false, &["tower.cover=0"]), [(4, 5)]);
    assert_eq!(shots_over_a_block(false, &["tower.seen_over=false"]), []);
}

#[test]
fn a_fleeing_garrison_stays_must_rally_and_is_destroyed_if_charged() {
    let stage = Stage::new(armies(&[CROSSBOWMEN], &[CANNON], &[]), &[Tower, Front(5.0, 40.0)], Script::default());
    let rallies = (0..1000).map(|game| {
        let mut referee = stage.referee(game);
        referee.battle.state_mut(attacker(0)).fleeing = true;
        referee.play_turn(2, Side::Attacker);
        assert_eq!(referee.battle.unit(attacker(0)).block, referee.battle.tower);
        f64::from(!referee.battle.unit(attacker(0)).fleeing)
    });
    assert_mean(rallies, 21.0 / 36.0);

    let escapes = |sets| {
        let mut stage = storm(HALBERDIERS, sets);
        stage.scripts[Side::Defender].reaction = Some(Reaction::Flee);
        stage.turns().filter(|turn| turn.battle.on_table.contains(defender(0))).count()
    };
    assert_eq!(escapes(&[]), 0);
    assert!(escapes(&["tower.flees_in_place=false"]) > 250);
}

fn nerve_of_garrison(turn: &Referee) -> Option<Nerve> {
    events(turn).find_map(|event| match *event {
        Event::BreakTest { model, result, .. } if model == defender(0) => Some(result),
        _ => None,
    })
}

#[test]
fn a_beaten_garrison_neither_gives_ground_nor_falls_back() {
    for (sets, holds) in [(&[][..], true), (&["tower.holds_ground=false"], false)] {
        let stage = storm(r#"{ troops = "greatswords", models = 10 }"#, sets);
        for nerve in [Nerve::GivesGround, Nerve::FallsBack] {
            let turn = stage.turns().find(|turn| nerve_of_garrison(turn) == Some(nerve)).unwrap();
            let garrison = turn.battle.unit(defender(0));
            assert_eq!(garrison.in_tower && garrison.is_engaged(), holds);
        }
    }
}

#[test]
fn a_garrison_that_breaks_is_destroyed() {
    for (sets, dies) in [(&[][..], true), (&["tower.destroyed_on_break=false"], false)] {
        let stage = storm(HALBERDIERS, sets);
        let turn = stage.turns().find(|turn| nerve_of_garrison(turn) == Some(Nerve::Breaks)).unwrap();
        assert_eq!(events(&turn).any(|event| matches!(event, Event::OutOfAction { cause: Fate::Broken, .. })), dies);
        assert_eq!(events(&turn).any(|event| matches!(event, Event::Move { kind: Gait::Flee, .. })), !dies);
        assert_eq!(turn.battle.garrison, None);
    }
}

#[test]
fn the_readings_on_a_storm_do_what_they_say() {
    let falls_back_outnumbered = |sets| {
        let is_outnumbered =
            |turn: &Referee| turn.battle.unit(attacker(0)).models() > 2 * turn.battle.unit(defender(0)).models();
        storm(HALBERDIERS, sets)
            .turns()
            .any(|turn| nerve_of_garrison(&turn) == Some(Nerve::FallsBack) && is_outnumbered(&turn))
    };
    assert!(!falls_back_outnumbered(&[]) && falls_back_outnumbered(&["tower.outnumbered_breaks=false"]));
    let moves_in = |sets| {
        storm(r#"{ troops = "greatswords", models = 10 }"#, sets)
            .turns()
            .any(|turn| turn.battle.garrison == Some(attacker(0)))
    };
    assert!(!moves_in(&[]) && moves_in(&["tower.victor_enters=true"]));
    let is_higher = |sets| {
        let stage = storm(HALBERDIERS, sets);
        let turn = stage.turns().next().unwrap();
        events(&turn).any(|event| matches!(event, Event::CombatResult { defender, .. } if defender.higher_ground == 1))
    };
    assert!(!is_higher(&[]) && is_higher(&["tower.higher_ground=true"]));
}

#[test]
fn a_template_that_grazes_the_tower_may_hit_everyone_in_it() {
    for (sets, hits) in
        [(&[][..], 10.0 / 3.0), (&["tower.template_hit=4"], 5.0), (&["tower.huddled_together=false"], 0.0)]
    {
        let stage = Stage::new(armies(&[MORTAR], &[CROSSBOWMEN], sets), &[Front(30.0, 5.0), Tower], Script::default());
        let mortar = stage.scenario.regiment(attacker(0)).rank_and_file.as_ref().unwrap().missile.as_ref().unwrap();
        let land = |game, x| {
            let mut dice = Dice::for_game(1, game).stream(StreamId::default());
            stage.referee(game).land_template(mortar, Vec2::new(x, 22.0), &mut dice)
        };
        assert_mean((0..1000).map(|game| land(game, 34.4)[0].1.into()), hits);
        assert!(land(0, 34.6).is_empty());
    }
}

#[test]
fn a_cannonball_showers_the_garrison_and_stops() {
    for (sets, wounds) in [(&[][..], 4.0 / 3.0), (&["tower.incoming=false"], 0.0)] {
        // From 13" the ball lands 2" to 10" past a point 6" short of the wall, and most bounces would reach the block.
        let script = Script { shot: Some((defender(0), Shot::Cannonball { aim: 7.0 })), ..Script::default() };
        let places = [Front(30.0, 8.5), Tower, Front(30.0, 25.0)];
        let stage = Stage::new(armies(&[CANNON], &[CROSSBOWMEN, HALBERDIERS], sets), &places, script);
        let struck =
            |turn: &Referee| events(turn).any(|event| matches!(event, Event::Cannonball { struck_tower: true, .. }));
        let losses = stage.turns().filter(struck).map(|turn| {
            assert_eq!(turn.battle.unit(defender(1)).models(), 20);
            assert_eq!(turn.outcome.clauses[Clause::Incoming as usize], u16::from(wounds > 0.0));
            f64::from(10 - turn.battle.unit(defender(0)).models())
        });
        assert_mean(losses, wounds);
    }
    let (line, tower) = (LineOfFire { gun: Vec2::new(30.0, 0.0), direction: Vec2::Y }, bundled(&[]));
    let tower = Battle::new(&tower).tower;
    assert_eq!([18.0, 25.0].map(|lands| line.stopped_by(&tower, lands, lands + 8.0)), [Some(20.0), None]);
}

#[test]
fn holding_the_tower_at_the_end_wins_a_battle_that_is_otherwise_level() {
    let outcome = |at, sets| {
        let stage = Stage::new(armies(&[CROSSBOWMEN], &[CANNON], sets), &[at, Front(5.0, 40.0)], Script::default());
        let outcome = stage.referee(0).count_points();
        (outcome.winner, outcome.points[Side::Attacker].total())
    };
    assert_eq!(outcome(Tower, &[]), (Some(Side::Attacker), 100));
    assert_eq!(outcome(Front(30.0, 20.0), &[]), (None, 0));
    assert_eq!(outcome(Tower, &["tower.victory_points=0"]), (None, 0));
}

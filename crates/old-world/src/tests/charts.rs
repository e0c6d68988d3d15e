//! The charts and dice against the rulebook and odds worked by hand.

use watchsim_tabletop::{BySide, Roll, Side, Vec2, exact_chance, exact_mean};

use crate::artillery::{Misfire, artillery_die};
use crate::block::angle_between;
use crate::blow::{Blow, Guard, passes, shot_chance, shot_hits, to_hit, to_wound};
use crate::charge::{charge_roll, charge_roll_chance};
use crate::fight::Nerve;
use crate::settings::TowerRules;
use crate::troops::MultipleWounds;
use crate::victory::Ending;

const LIGHT_ARMOUR: Guard = Guard { toughness: 3, armour: 6, rerolls_ones: false, wounds: 1 };

#[track_caller]
fn close(got: f64, wanted: f64) {
    assert!((got - wanted).abs() < 1e-6, "{got} is not {wanted}");
}

#[test]
fn the_charts_are_the_rulebooks() {
    let chart = |need: fn(u8, u8) -> u8| -> Vec<String> {
        (1..=10).map(|row| (1..=10).map(|column| need(row, column).to_string()).collect()).collect()
    };
    assert_eq!(
        chart(|a, b| to_hit(a, b).need()).join(" "),
        "4455555555 3444555555 2344445555 2334444455 2233444444 2233344444 2223334444 2223333444 2222333344 2222333334"
    );
    assert_eq!(
        chart(|a, b| to_wound(a, b).need()).join(" "),
        "4566667777 3456666777 2345666677 2234566667 2223456666 2222345666 2222234566 2222223456 2222222345 2222222234"
    );
}

#[test]
fn a_template_hits_each_model_in_the_tower_one_time_in_three() {
    close(exact_chance(|dice| TowerRules::default().template_hits(dice)), 1.0 / 3.0);
}

#[test]
fn a_cannon_hit_on_the_tower_costs_light_armoured_men_four_thirds_of_a_wound() {
    let rules = TowerRules::default();
    let wounds = exact_mean(|dice| {
        (0..rules.shrapnel_hits(dice)).map(|_| f64::from(rules.shrapnel().land(LIGHT_ARMOUR, dice))).sum()
    });
    close(wounds, 4.0 / 3.0);
}

#[test]
fn shots_needing_seven_or_more_take_a_second_die() {
    for (need, chance) in [(1, 5.0 / 6.0), (4, 0.5), (7, 1.0 / 12.0), (8, 1.0 / 18.0), (9, 1.0 / 36.0), (10, 0.0)] {
        close(exact_chance(|dice| shot_hits(need, dice)), chance);
        close(shot_chance(need).into(), chance);
    }
}

#[test]
fn armour_bane_gromril_and_multiple_wounds_have_their_odds() {
    let crossbow = Blow { armour_bane: 2, ..Blow::plain(4, 0) };
    let ball = Blow { multiple_wounds: Some(MultipleWounds { die: 3, plus: 1 }), ..Blow::plain(10, -3) };
    for (blow, guard, mean) in [
        (crossbow, Guard { armour: 5, ..LIGHT_ARMOUR }, 0.5 * 2.0 / 3.0 + 1.0 / 6.0),
        (Blow::plain(3, 0), Guard { armour: 4, rerolls_ones: true, ..LIGHT_ARMOUR }, 0.5 * 5.0 / 12.0),
        (ball, Guard { wounds: 3, ..LIGHT_ARMOUR }, 5.0 / 6.0 * 8.0 / 3.0),
    ] {
        close(exact_mean(|dice| blow.land(guard, dice).into()), mean);
        close(blow.mean_wounds(guard).into(), mean);
    }
}

#[test]
fn a_charge_takes_the_higher_of_two_dice() {
    close(exact_mean(|dice| charge_roll(false, dice).into()), 161.0 / 36.0);
    for (swift, needed) in [(false, 6), (false, 7), (true, 2), (true, 9)] {
        let exact = exact_chance(|dice| charge_roll(swift, dice) >= needed);
        close(charge_roll_chance(swift, needed.into()).into(), exact);
    }
}

#[test]
fn a_break_test_has_three_outcomes() {
    let chance = |nerve, outnumbered| exact_chance(|dice| Nerve::after(dice.two_d6(), 7, 3, outnumbered) == nerve);
    close(chance(Nerve::GivesGround, false), 6.0 / 36.0);
    close(chance(Nerve::FallsBack, false), 15.0 / 36.0);
    close(chance(Nerve::Breaks, false), 15.0 / 36.0);
    close(chance(Nerve::Breaks, true), 30.0 / 36.0);
    assert_eq!(Nerve::after(2, 7, 12, true), Nerve::GivesGround);
    assert!(passes(2, 0) && !passes(12, 12));
}

#[test]
fn war_machines_misfire_one_time_in_six() {
    close(exact_mean(|dice| artillery_die(dice).unwrap_or(0).into()), 5.0);
    close(exact_chance(|dice| Misfire::roll(dice) == Misfire::Destroyed), 1.0 / 6.0);
    close(exact_chance(|dice| Misfire::roll(dice) == Misfire::Malfunction), 0.5);
}

#[test]
fn a_win_needs_a_lead_of_a_hundred_and_double_is_crushing() {
    let ending = |attacker, defender| Ending::of(BySide([attacker, defender]), 100);
    assert_eq!(ending(299, 200), (None, Ending::DrawOnPoints));
    assert_eq!(ending(200, 300), (Some(Side::Defender), Ending::VictoryPoints));
    assert_eq!(ending(400, 200), (Some(Side::Attacker), Ending::CrushingVictory));
    assert_eq!(Ending::of(BySide([5, 5]), 0).0, None);
}

#[test]
fn a_wheel_is_measured_along_its_arc() {
    assert!((angle_between(Vec2::X, Vec2::Y) - std::f32::consts::FRAC_PI_2).abs() < 0.005);
}

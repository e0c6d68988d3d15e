//! The players' odds, against every way that the dice of the rules themselves can fall.

use std::cell::RefCell;

use watchsim_tabletop::{EveryRoll, Roll, exact_chance};
use watchsim_warriors::*;

use crate::stage::*;

struct Lent<'a>(&'a mut EveryRoll);

impl Roll for Lent<'_> {
    fn below(&mut self, count: u32) -> u32 {
        self.0.below(count)
    }
}

#[track_caller]
fn assert_exact(scene: &Scene, odds: Odds, act: impl Fn(&mut Ring)) {
    for (state, claimed) in
        [(State::KnockedDown, odds.down), (State::Stunned, odds.stunned), (State::OutOfAction, odds.out)]
    {
        let exact = exact_chance(|dice| {
            let dice = RefCell::new(Lent(dice));
            let mut ring = scene.ring(&dice);
            act(&mut ring);
            ring.bodies[b()].state >= state
        });
        assert!((exact - f64::from(claimed)).abs() < 1e-5, "{state:?}: {claimed}, not {exact}");
    }
}

#[test]
fn one_blow_between_plain_men_has_the_odds_worked_by_hand() {
    let scene = blow("sword", "");
    let odds = melee_odds(&scene.fighter(a()), &scene.fighter(b()), &BOOK.rules);
    // Half hit. Then 2 in 6 wound with one roll (1/3), and 1 in 6 are critical with two: 5/9, or 8/9 at +2.
    assert!((odds.down - 0.25).abs() < 1e-6);
    assert!((odds.out - 0.5 * (1.0 / 9.0 + (2.0 * 5.0 / 9.0 + 8.0 / 9.0) / 18.0)).abs() < 1e-6);
}

#[test]
fn the_odds_of_a_round_are_those_of_its_dice() {
    let scenes = [
        blow("mace, dagger", "sword"),
        blow("weeping blades", "W2: sword, buckler"),
        charge("flail, expert swordsman", "heavy armour, helmet, step aside"),
        blow("ball and chain", "W2: regeneration, jump up"),
        blow("two axes", "gromril armour").lying(b(), State::KnockedDown),
        blow("sword, blessed sight, web of steel", "hard to kill, shield, no pain"),
    ];
    for scene in scenes {
        let odds = melee_odds(&scene.fighter(a()), &scene.fighter(b()), &BOOK.rules);
        assert_exact(&scene, odds, |ring| fight_phase(ring, a().into()));
    }
}

#[test]
fn the_odds_of_a_volley_are_those_of_its_dice() {
    for (scene, shots) in
        [(blow("sling", ""), 2), (blow("blowpipe", "dodge"), 1), (blow("handgun", "gromril armour"), 1)]
    {
        let aim = Aim { shots, ..POINT_BLANK };
        assert_exact(&scene, shot_odds(&scene.fighter(a()), &scene.fighter(b()), aim, &BOOK.rules), |ring| {
            for _ in 0..shots {
                shoot(ring, a(), b(), aim);
            }
        });
    }
}

#[test]
fn the_best_grip_depends_on_the_foe() {
    let best = |foe| {
        let scene = both("two maces, great weapon", foe);
        let own = scene.fighter(a());
        own.warrior.grip_name(best_grip(&own, &scene.fighter(b()), &BOOK.rules))
    };
    assert_eq!([best("T2: mace"), best("T7: mace")], ["mace and mace", "double-handed weapon"]);
}

#[test]
fn a_dagger_is_the_second_weapon_even_against_one_who_parries() {
    let scene = both("dagger, mace", "sword").charged();
    let own = scene.fighter(a());
    assert_eq!(own.warrior.grip_name(best_grip(&own, &scene.fighter(b()), &BOOK.rules)), "mace and dagger");
}

#[test]
fn the_chance_to_strike_first_goes_by_charge_weapon_and_initiative() {
    let chance =
        |scene: Scene| chance_to_strike_first(&scene.fighter(a()), &scene.fighter(b()), &HouseRules::default());
    assert_eq!(["I4", "I3", "I2"].map(|own| chance(both(own, "I3"))), [1.0, 0.5, 0.0]);
    assert_eq!(chance(both("I1", "I9").charged()), 1.0);
    assert_eq!(chance(both("I9: double-handed weapon", "I1").charged()), 0.0);
}

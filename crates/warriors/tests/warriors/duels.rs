//! Duels to the finish, against odds worked out exactly.

use watchsim_tabletop::Side;
use watchsim_warriors::{Duel, DuelTally};

use crate::stage::{BOOK, man};

fn fight(first: &str, second: &str, fights: u64) -> DuelTally {
    Duel::new(&man(first), &man(second), &BOOK.rules).fight(1, 0..fights)
}

#[test]
fn the_six_exact_duels_are_reproduced_within_four_standard_errors() {
    const FIGHTS: u64 = 1_000_000;
    let exact = [
        ("mace", "mace", 0.516_249),
        ("dagger", "mace", 0.444_454),
        ("two maces", "mace", 0.718_462),
        ("mace", "sword, buckler", 0.436_407),
        ("double-handed weapon", "mace", 0.541_764),
        ("mace", "spear", 0.510_857_f64),
    ];
    for (first, second, chance) in exact {
        let rate = fight(first, second, FIGHTS).wins[Side::Attacker] as f64 / FIGHTS as f64;
        let error = (chance * (1.0 - chance) / FIGHTS as f64).sqrt();
        assert!((rate - chance).abs() < 4.0 * error, "{first} against {second}: {rate}, not {chance}");
    }
}

#[test]
fn stupidity_strikes_on_a_failed_test() {
    let wins = |second| fight("mace", second, 20_000).wins[Side::Defender];
    // With Leadership 1 he strikes only in the round before his first turn; passing every test, he is any man's equal.
    assert!(wins("Ld1: mace, stupidity") < 2_000);
    assert_eq!(wins("Ld1: mace, stupidity, crazed"), wins("mace"));
}

#[test]
fn fear_tells_only_on_one_who_can_fail_the_test() {
    let wins = |second| fight("mace, fear", second, 20_000).wins[Side::Defender];
    assert_eq!(wins("Ld1: mace, hardened"), fight("mace", "mace", 20_000).wins[Side::Defender]);
    assert!(wins("Ld1: mace") + 500 < wins("Ld1: mace, hardened"));
}

#[test]
fn two_who_cannot_hurt_each_other_draw() {
    assert_eq!(fight("T9: mace", "T9: mace", 10).wins.0, [0, 0]);
}

#[test]
fn parts_of_a_run_add_up_to_the_whole() {
    let (first, second) = (man("sword, mace"), man("halberd"));
    let duel = Duel::new(&first, &second, &BOOK.rules);
    assert_eq!(duel.fight(7, 0..300).plus(duel.fight(7, 300..1000)), duel.fight(7, 0..1000));
}

/// A range of one duel remembers next to nothing, so it is fought by the rules' own code throughout.
#[test]
fn remembered_rounds_give_the_results_of_fought_ones() {
    for (first, second) in
        [("mace", "mace"), ("W2 A2: sword, axe", "T4 W3: spear, shield, helmet"), ("A6: flail", "W9: mace")]
    {
        let (first, second) = (man(first), man(second));
        let duel = Duel::new(&first, &second, &BOOK.rules);
        let singly = (0..20_000).map(|number| duel.fight(3, number..number + 1)).reduce(DuelTally::plus);
        assert_eq!(Some(duel.fight(3, 0..20_000)), singly);
    }
}

#[test]
fn drink_frenzies_a_warrior_only_in_his_own_turn() {
    // Each blow takes about one of ten wounds. One more blow in a sixth of every other round is 12/13 of the rounds.
    let rounds = |first| fight(first, "WS0 S1 T1 W10", 20_000).rounds as f64;
    let ratio = rounds("S10 T10: axe, crazed, drunken") / rounds("S10 T10: axe");
    assert!((ratio - 12.0 / 13.0).abs() < 0.02, "{ratio}");
}

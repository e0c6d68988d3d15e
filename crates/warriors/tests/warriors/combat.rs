//! The rulebook's shooting, wounds and close combat, and the house rules that change them.

use watchsim_tabletop::{Inches, ModelId, Side, Target};
use watchsim_warriors::*;

use crate::stage::*;

#[test]
fn the_charts_are_the_rulebooks() {
    let to_hit = |skill| (1..=10).map(|other| melee_needed(skill, other).need()).collect::<Vec<_>>();
    assert_eq!(to_hit(1), [4, 4, 5, 5, 5, 5, 5, 5, 5, 5]);
    assert_eq!(to_hit(4), [3, 3, 3, 4, 4, 4, 4, 4, 5, 5]);
    let to_wound = |strength| (1..=10).map(|it| wound_needed(strength, it).map_or(0, Target::need)).collect::<Vec<_>>();
    assert_eq!(to_wound(1), [4, 5, 6, 6, 0, 0, 0, 0, 0, 0]);
    assert_eq!(to_wound(6), [2, 2, 2, 2, 3, 4, 5, 6, 6, 0]);
    assert_eq!(blow("sword", "WS0").rolls(&[]), "sword auto hit, S3 4+");
}

#[test]
fn injuries_run_from_knocked_down_to_out_of_action() {
    let results =
        [1, 2, 3, 4, 5, 6].map(|face| blow("sword", "").rolls(&[4, 4, face]).rsplit(' ').next().unwrap().to_owned());
    assert_eq!(results, ["down", "down", "stunned", "stunned", "out", "out"]);
    assert_eq!(blow("sword", "W2").rolls(&[4, 4]), "sword 4+ hit, S3 4+ wound, loses 1");
}

#[test]
fn a_critical_hit_doubles_the_wound_and_may_ignore_armour() {
    let scene = blow("sword", "light armour");
    assert_eq!(scene.rolls(&[4, 6, 2, 5, 1, 5]), "sword 4+ hit, S3 4+ wound, VitalPart, Armour 6+, out");
    assert_eq!(scene.rolls(&[4, 6, 3, 3, 1]), "sword 4+ hit, S3 4+ wound, ExposedSpot, stunned");
    assert_eq!(scene.rolls(&[4, 6, 5, 3, 1]), "sword 4+ hit, S3 4+ wound, MasterStrike, out");
    assert_eq!(blow("sword", "W2").rolls(&[4, 6, 3, 3]), "sword 4+ hit, S3 4+ wound, ExposedSpot, stunned");
}

#[test]
fn there_is_one_critical_a_round_and_none_when_a_six_is_needed() {
    let twice = blow("A2: sword", "W9").rolls(&[4, 4, 6, 3, 6]);
    assert_eq!(twice, "sword 4+ hit, sword 4+ hit, S3 4+ wound, ExposedSpot, loses 2, S3 4+ wound, loses 1");
    assert_eq!(blow("sword", "T5 W2").rolls(&[4, 6]), "sword 4+ hit, S3 6+ wound, loses 1");
}

#[test]
fn a_fall_allows_no_save_and_no_critical() {
    let fall = |ring: &mut Ring| {
        let mut dice = ring.dice(b(), DiceFor::Blows);
        take_hit(ring, &mut dice, b(), &Hit::plain(Source::Fall, 3, Some(a())));
    };
    assert_eq!(blow("", "W2: gromril armour").tell(&[6], fall), "S3 4+ wound, loses 1");
}

#[test]
fn a_parry_must_beat_the_highest_die_and_cancels_one_hit() {
    assert_eq!(blow("A2: axe", "sword").rolls(&[4, 5, 6]), "axe 4+ hit, axe 4+ hit, parry 6+ made, S3 4+");
    assert_eq!(blow("axe", "two swords").rolls(&[4, 4]), "axe 4+ hit, parry 5+, S3 4+");
}

#[test]
fn a_six_to_hit_denies_the_parry_altogether() {
    assert_eq!(blow("A2: axe", "sword").rolls(&[4, 6]), "axe 4+ hit, axe 4+ hit, S3 4+, S3 4+");
}

#[test]
fn a_hit_of_twice_the_defenders_strength_cannot_be_parried() {
    assert_eq!(blow("S6: axe", "sword").rolls(&[4]), "axe 4+ hit, S6 2+");
    assert_eq!(blow("S5: axe", "sword").rolls(&[4]), "axe 4+ hit, parry 5+, S5 2+");
}

#[test]
fn only_the_first_enemy_to_hit_can_be_parried() {
    let scene = blow("I5: axe", "sword").and(Side::Attacker, "mace");
    assert_eq!(scene.rolls(&[4, 6, 4]), "axe 4+ hit, parry 5+ made, mace 4+ hit, S3 4+");
}

#[test]
fn all_of_an_attackers_hits_are_resolved_after_the_first_downs_the_target() {
    assert_eq!(
        blow("A2: axe", "").rolls(&[4, 4, 4, 1, 4, 5]),
        "axe 4+ hit, axe 4+ hit, S3 4+ wound, down, S3 4+ wound, out"
    );
}

#[test]
fn an_attacker_cannot_finish_a_model_he_has_just_stunned_but_a_comrade_can() {
    let scene = blow("I5 A2: axe", "");
    let alone = "axe 4+ hit, axe 4+ hit, S3 4+ wound, stunned, S3 4+ wound";
    assert_eq!(scene.rolls(&[4, 4, 4, 3, 4, 1]), alone);
    assert_eq!(scene.and(Side::Attacker, "mace").rolls(&[4, 4, 4, 3, 4, 1]), format!("{alone}, mace auto hit, out"));
}

#[test]
fn the_knocked_down_are_hit_automatically_and_any_wound_finishes_them() {
    let scene = both("axe", "sword, heavy armour").lying(b(), State::KnockedDown);
    assert_eq!(scene.rolls(&[4, 5]), "axe auto hit, S3 4+ wound, Armour 6+, out");
    assert_eq!(scene.shoots_with("bow", &[4, 4, 1, 3]), "bow 4+ hit, S3 4+ wound, Armour 5+, stunned");
}

impl Scene {
    fn shoots_with(self, weapon: &str, faces: &[u8]) -> String {
        self.change(a(), |warrior, _| *warrior = man(weapon)).shoots(POINT_BLANK, faces)
    }
}

#[test]
fn nobody_attacks_the_fallen_while_he_fights_one_who_stands() {
    let scene = blow("I5 A2: axe", "").lying(b(), State::Stunned).and(Side::Defender, "mace");
    assert_eq!(scene.rolls(&[]), "axe 4+ miss, axe 4+ miss, mace 4+ miss");
}

#[test]
fn attacks_can_be_split() {
    let scene = both("I5 A2: axe", "WS2: mace").and(Side::Defender, "WS7 I1: sword");
    assert_eq!(scene.rolls(&[]), "axe 3+ miss, axe 5+ miss, mace 4+ miss, sword 3+ miss");
}

#[test]
fn chargers_strike_first_then_initiative_then_those_who_stood_up() {
    assert_eq!(both("axe", "I4: mace").rolls(&[]), "mace 4+ miss, axe 4+ miss");
    assert_eq!(both("axe", "I4: mace").charged().rolls(&[]), "axe 4+ miss, mace 4+ miss");
    assert_eq!(both("axe", "mace").rolls(&[2]), "mace 4+ miss, axe 4+ miss");
    let risen = both("I9: axe", "great weapon").lying(a(), State::KnockedDown).change(a(), |_, body| {
        body.recover();
    });
    assert_eq!(risen.rolls(&[]), "double-handed weapon 4+ miss, axe 4+ miss");
    assert_eq!(both("I4: axe", "mace").rolls(&[4, 4, 1]), "axe 4+ hit, S3 4+ wound, down");
}

#[test]
fn failed_fear_means_sixes_to_hit() {
    assert_eq!(blow("WS9: axe", "").mark(a(), Mark::FailedFear).rolls(&[5]), "axe 6+ miss");
}

#[test]
fn a_diving_charge_adds_to_strength_and_to_the_roll_to_hit() {
    assert_eq!(charge("axe", "").mark(a(), Mark::Dived).rolls(&[3]), "axe 3+ hit, S4 3+");
}

#[test]
fn a_second_weapon_adds_one_attack_and_a_shield_then_counts_only_against_shooting() {
    assert_eq!(blow("A2: mace, dagger", "").rolls(&[]), "mace 4+ miss, mace 4+ miss, dagger 4+ miss");
    let scene = blow("sword, bow", "mace, mace, shield").holding(b(), "mace and mace");
    assert_eq!(scene.rolls(&[4, 4]), "sword 4+ hit, S3 4+ wound, down");
    assert_eq!(scene.shoots(POINT_BLANK, &[4, 4]), "bow 4+ hit, S3 4+ wound, Armour 6+, down");
}

#[test]
fn a_fist_is_weak_and_strikes_once() {
    assert_eq!(blow("A3", "").rolls(&[4, 5]), "fist 4+ hit, S2 5+ wound, Armour 6+, down");
}

#[test]
fn one_who_breaks_takes_an_automatic_hit() {
    assert_eq!(blow("halberd", "sword").tell(&[], |ring| free_hit(ring, a(), b())), "halberd auto hit, S4 3+");
}

#[test]
fn boosts_and_the_marks_of_spells_change_the_dice() {
    let mighty = blow("sword", "W5").mark(a(), Mark::DoubleWounds).change(a(), |_, body| body.boost.melee_strength = 2);
    assert_eq!(mighty.rolls(&[4, 2]), "sword 4+ hit, S5 2+ wound, loses 2");
    let armoured = blow("sword", "").change(b(), |_, body| body.boost.save = 2);
    assert_eq!(armoured.rolls(&[4, 4, 2]), "sword 4+ hit, S3 4+ wound, Armour 2+ made");
    assert_eq!(blow("axe", "").mark(a(), Mark::Fortunate).rolls(&[1, 4, 1, 4]), "axe 4+ hit, S3 4+ wound, down");
    assert_eq!(blow("axe", "").mark(a(), Mark::Cursed).rolls(&[6, 1]), "axe 4+ miss");
    assert_eq!(both("axe", "mace").charged().mark(b(), Mark::Hastened).rolls(&[]), "mace 4+ miss, axe 4+ miss");
}

#[test]
fn shooting_modifiers_add_up() {
    let long = Aim { range: Inches(12.5), ..POINT_BLANK };
    assert_eq!(needs("bow", "", Aim { range: Inches(12.0), ..POINT_BLANK }), Some(4));
    assert_eq!(needs("bow", "", long), Some(5));
    assert_eq!(needs("bow", "", Aim { cover: true, moved: true, ..long }), Some(7));
    assert_eq!(needs("BS5: bow", "large target", long), Some(2));
    assert_eq!(needs("bow", "", Aim { range: Inches(24.5), ..long }), None);
    assert_eq!(rate_of_fire("BS0: bow", 1.0, false), [0; 4]);
}

#[test]
fn a_shot_that_misses_by_one_strikes_the_cover() {
    let covered = |face, result| {
        blow("bow", "")
            .tell(&[face], |ring| assert_eq!(shoot(ring, a(), b(), Aim { cover: true, ..POINT_BLANK }), result))
    };
    covered(4, Shot::StruckCover);
    covered(3, Shot::Missed);
}

#[test]
fn separate_fighters_have_their_marks_cleared_by_the_round() {
    let scene = both("axe", "mace").charged().and(Side::Defender, "mace");
    scene.tell(&[], |ring| {
        fight_phase(ring, ModelId::new(Side::Defender, 1).into());
        assert!(!ring.bodies[a()].is(Mark::Charged) && !ring.bodies[b()].is(Mark::FirstRound));
    });
}

fn housed(set: &str, first: &str, second: &str) -> Scene {
    under(house(&[set]), first, second).mark(b(), Mark::Stupid)
}

#[test]
fn house_rules_penalise_two_weapons() {
    assert_eq!(housed("rules.two_weapon_penalty=off-hand", "two axes", "").rolls(&[]), "axe 4+ miss, axe 5+ miss");
    assert_eq!(housed("rules.two_weapon_penalty=both", "two axes", "").rolls(&[]), "axe 5+ miss, axe 5+ miss");
    assert_eq!(housed("rules.two_weapon_penalty=both", "A4: two axes", "").attacks(), 4);
}

#[test]
fn house_rules_improve_armour() {
    assert!(housed("rules.shield_melee_bonus=1", "sword", "shield").rolls(&[4, 4]).contains("Armour 5+"));
    assert!(housed("rules.shield_melee_bonus=1", "bow", "shield").shoots(POINT_BLANK, &[4, 4]).contains("Armour 6+"));
    assert!(housed("rules.save_modifier_from=5", "halberd", "heavy armour").rolls(&[4, 4]).contains("Armour 5+"));
}

#[test]
fn house_rules_change_criticals() {
    assert!(housed("rules.criticals=second-six", "axe", "T5").rolls(&[4, 6, 6]).contains("VitalPart"));
    assert!(!housed("rules.criticals=second-six", "axe", "T5").rolls(&[4, 6, 5]).contains("VitalPart"));
    assert!(!housed("rules.criticals=confirmed", "axe", "").rolls(&[4, 6, 5]).contains("VitalPart"));
    assert_eq!(housed("rules.criticals=never", "axe", "").rolls(&[4, 6]), "axe 4+ hit, S3 4+ wound, down");
}

#[test]
fn a_house_rule_puts_spears_before_chargers() {
    let scene = under(house(&["rules.spears_first=true"]), "I9: axe", "spear").charged();
    assert_eq!(scene.rolls(&[]), "spear 4+ miss, axe 4+ miss");
}

#[test]
fn a_need_of_seven_misses_unless_a_house_rule_says_otherwise() {
    let hard = Aim { range: Inches(20.0), cover: true, moved: true, ..POINT_BLANK };
    assert_eq!(blow("bow", "").shoots(hard, &[6]), "bow 7+ miss");
    assert_eq!(housed("rules.seven_plus=second-die", "bow", "").shoots(hard, &[6, 3]), "bow 7+ miss");
    assert_eq!(housed("rules.seven_plus=second-die", "bow", "").shoots(hard, &[6, 4]), "bow 7+ hit, S3 4+");
    assert_eq!(housed("rules.seven_plus=six-hits", "bow", "").shoots(hard, &[6]), "bow 7+ hit, S3 4+");
    assert!((hit_chance(Target::new(8), &house(&["rules.seven_plus=second-die"]).rules) - 1.0 / 18.0).abs() < 1e-6);
}

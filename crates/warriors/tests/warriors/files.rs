//! Warband files: what they can say, what they cost, and what is wrong with them.

use watchsim_data::Bundled;
use watchsim_settings::Library;
use watchsim_tabletop::{Inches, Side};
use watchsim_warriors::*;

use crate::stage::*;

fn reiklander(keys: &str) -> Warband {
    file(&format!("list = 'Reiklanders'\nmin_models = 1\n[[warrior]]\n{keys}")).unwrap()
}

fn warnings(text: &str) -> String {
    file(text).unwrap().warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn names_match_through_aliases_case_plurals_and_spacing() {
    let band = reiklander("type = 'MARKS MEN'\ncount = 2\ngear = 'Longbow, Brace of Pistols, 2x Clubs, Great-Weapon'");
    assert_eq!(band.warriors[1].name(), "Marksman 2");
    assert_eq!(
        band.warriors[1].labels.gear,
        ["long bow", "pistol", "pistol", "club", "club", "double-handed weapon", "dagger"]
    );
}

#[test]
fn cost_and_rating_follow_the_list() {
    // 60 + sword 10 + the list's own 25 for a duelling pistol + a second dagger 2.
    let band =
        reiklander("type = 'captain'\ngear = ['sword', 'duelling pistol', 'two daggers']\n[[warrior]]\ntype = 'ogre'");
    assert_eq!((band.cost, band.rating(), band.heroes()), (97 + 80, 25 + 25, 1));
    let mutant = file("list = 'possessed'\n[[warrior]]\ntype = 'mutant'\nmutations = 'spines, great claw'").unwrap();
    assert_eq!(mutant.cost, 25 + 50 + 2 * 35);
    let dwarf = file("list = 'dwarfs'\n[[warrior]]\ntype = 'noble'\ngear = 'gromril axe, gromril armour'").unwrap();
    assert_eq!(dwarf.cost, 85 + 15 + 75);
}

#[test]
fn a_stated_characteristic_already_counts_injuries() {
    let profile = |keys| {
        reiklander(&format!("type = 'captain'\ninjuries = 'leg wound, chest wound'\n{keys}")).warriors[0].profile
    };
    assert_eq!(profile("profile = 'M3 WS6'\nbonus = '+1 A'"), man("3 6 4 3 2 1 4 2 8").profile);
    assert_eq!(profile("profile = { m = 3 }\nbonus = { ld = -1 }"), man("3 4 4 3 2 1 4 1 7").profile);
}

#[test]
fn a_caster_rolls_his_spell_unless_the_roster_names_it() {
    let magic = |keys| reiklander(&format!("type = 'warlock'\n{keys}")).warriors[0].magic.clone().unwrap();
    assert_eq!((magic("").lore, magic("").rolled), (Lore::LesserMagic, 2));
    let named = magic("spells = ['2 Flight of Zimmerman (7)', 'flight of zimmeran']");
    assert_eq!(
        (named.rolled, &named.known[..]),
        (0, &[KnownSpell { lore: Lore::LesserMagic, number: 2, easier_by: 1 }][..])
    );
}

#[test]
fn a_file_can_define_its_own_gear_rules_and_unit_types() {
    let text = "evil = true\n[gear.pike]\nkind = 'melee'\nstrength_bonus = 1\n[rule.Scaly]\nsave_bonus = 2\n\
        [unit.Lizard]\nrank = 'hero'\nprofile = 'T5'\nrules = 'Leader, Scaly'\n[[warrior]]\ntype = 'lizards'\n\
        gear = 'pike'";
    let band = file(text).unwrap();
    let lizard = &band.warriors[0];
    assert!(band.evil && band.warnings.is_empty());
    assert_eq!((lizard.profile.t, lizard.numbers.save_bonus, lizard.grips[0].later.main.strength_bonus), (5, 2, 1));
}

#[test]
fn every_fault_is_reported_with_its_line_and_a_remedy() {
    let text =
        "list = 'reikland'\n[[warrior]]\ntype = 'champoin'\ngear = ['swrod']\nskils = 'dodge'\nws = 4\nprofile = 'T44'";
    let faults = file(text).unwrap_err().to_string();
    let expected = [
        "3: unknown type of warrior `champoin`; did you mean `Champion`?",
        "4: unknown gear `swrod`; did you mean `sword`?",
        "5: unknown key `skils`; did you mean `skills`?",
        "6: unknown key `ws`; write `profile",
        "7: T is not a whole number",
    ];
    expected.iter().for_each(|line| assert!(faults.contains(&format!("band.toml:{line}")), "{faults}"));
    for bad in [
        "",
        "list = 'reikland'",
        "list = 'nope'",
        "list = 'orcs'\n[[warrior]]\ntype = 'boy'\ncount = 65",
        "[gear.swrod]\ncost = 1",
    ] {
        assert!(file(bad).is_err(), "{bad}");
    }
}

#[test]
fn breaking_the_list_is_a_warning() {
    let told = warnings(
        "list = 'orcs'\n[[warrior]]\ntype = 'goblin'\ncount = 21\ngear = 'handgun'\n[[warrior]]\ntype = 'shaman'\n\
         count = 2\n\
        gear = 'helmet, three axes'\n[[warrior]]\ntype = 'elf ranger'",
    );
    let expected = [
        "no leader",
        "23 models, and its list allows 20",
        "a new one has 500",
        "21 of `Goblin Warrior`, and may have 4",
        "2 of `Orc Shaman`",
        "`handgun`: that is not on",
        "wears no armour",
        "carries more than",
        "cannot be hired",
        "cannot cast",
    ];
    expected.iter().for_each(|part| assert!(told.contains(part), "{part} is not in {told}"));
}

#[test]
fn what_is_not_simulated_is_named() {
    let text = "list = 'carnival'\n[[warrior]]\ntype = 'master'\ngear = 'warhorse'\nnot_simulated = 'Magic Hat'\n\
        [[warrior]]\ntype = 'plague cart'";
    let band = file(text).unwrap();
    assert_eq!(band.not_simulated, ["Magic Hat", "Plague Cart", "warhorse"]);
    assert_eq!((band.warriors.len(), band.cost), (1, 190));
}

#[test]
fn a_side_has_its_handicaps_and_the_gear_of_its_settings() {
    let side = |sets: &[&str]| {
        let settings = SETTINGS.with_sets(sets).unwrap();
        load_warband(&settings, &settings.open("attacker.warband")?)?.handicapped(&settings, Side::Attacker)
    };
    let band = side(&[
        "attacker.warband=skaven-slingers",
        "attacker.extra_models=2",
        "attacker.bonus.bs=1",
        "gear.sling.range=12",
    ])
    .unwrap();
    let last = &band.warriors[21];
    assert_eq!((last.name(), last.profile.bs, last.missiles[0].range), ("Extra Verminkin 2", 4, Inches(12.0)));
    let few = side(&["attacker.warband=skaven-slingers", "attacker.extra_models=-19"]).unwrap();
    assert!(few.warriors.len() == 1 && few.warriors[0].is(Trait::Leader));
    assert!(side(&["attacker.warband=skaven-slingers", "attacker.extra_models=-20"]).is_err());
}

#[test]
fn one_more_weapon_must_fit_the_carrying_limits() {
    let armoury = Armoury::read(&SETTINGS).unwrap();
    let takes = |warrior: &Warrior, name| warrior.with_weapon(&armoury.find(name).unwrap()).is_some();
    assert!(takes(&man("sword, dagger"), "halberd") && !takes(&man("sword, mace"), "halberd"));
    assert!(takes(&man("two pistols"), "longbow") && !takes(&man("bow, pistol"), "crossbow"));
    assert!(!takes(bundled("undead").warrior("ghoul").unwrap(), "spear"));
}

#[test]
fn the_bundled_house_rules_each_change_something() {
    let sling = |settings: &watchsim_settings::Settings| {
        let outfitter = Outfitter::read(settings).unwrap();
        (outfitter.warrior("sling").unwrap().missiles[0], outfitter.rules)
    };
    // An overlay may be for rules of the table, which this crate does not declare.
    let overlaid: Vec<_> =
        Bundled.names("house-rules").iter().filter_map(|name| SETTINGS.with_overlay(name).ok()).collect();
    assert!(overlaid.len() >= 7 && overlaid.iter().all(|settings| sling(settings) != sling(&SETTINGS)));
}

#[test]
fn gear_that_a_warrior_may_have_only_so_much_of_is_a_warning() {
    let told = |list: &str, unit: &str, gear: &str| {
        warnings(&format!("list = '{list}'\nmin_models = 1\n[[warrior]]\ntype = '{unit}'\nleader = true\n{gear}"))
    };
    let hammers = "gear = 'two sigmarite warhammers'";
    assert_eq!(told("sisters", "superior", hammers), "");
    assert!(told("sisters", "novice", hammers).contains("has 2 of `sigmarite warhammer`, and may have 1"));
    assert!(told("ostlanders", "priest", "gear = 'heavy armour'").contains("`heavy armour`, and may have 0"));
    for (gear, is_legal) in [("mad cap mushrooms", true), ("helmet, mad cap mushrooms", false), ("", false)] {
        let told = told("orcs", "goblin", &format!("gear = 'ball and chain, {gear}'"));
        assert_eq!(!told.contains("to swing a ball and chain"), is_legal, "{told}");
    }
}

#[test]
fn a_summoned_rat_belongs_to_its_warband() {
    let rat = bundled("skaven").summons.unwrap();
    assert!(rat.is(Trait::Chaos) && rat.is_called("Skaven"));
}

#[test]
fn a_hired_sword_who_is_not_simulated_takes_no_place_in_the_warband() {
    let with = |rank: &str| {
        let ghost = format!("[unit.Ghost]\nrank = '{rank}'\nprofile = '4 3 3 3 3 1 3 1 7'\nnot_simulated = true");
        let warriors = "[[warrior]]\ntype = 'Captain'\n[[warrior]]\ntype = 'Ghost'";
        warnings(&format!("list = 'reikland'\nmin_models = 1\nmax_models = 1\n{ghost}\n{warriors}"))
    };
    assert_eq!(["henchman", "hired_sword"].map(|rank| with(rank).contains("has 2 models")), [true, false]);
}

#[test]
fn a_lists_own_type_takes_nothing_from_the_hired_sword_of_its_name() {
    let one = |list: &str, unit: &str, gear: &str| {
        file(&format!("list = '{list}'\n[[warrior]]\ntype = '{unit}'\ngear = ['{gear}']")).unwrap()
    };
    // A Scout costs 20 and his bow 10.
    assert_eq!(one("averlanders", "Halfling Scout", "bow").cost, 30);
    // A Slayer costs 50 and his axe 5. He is rated at 5 and his 8 experience.
    let slayer = one("dwarfs", "Dwarf Troll Slayer", "axe");
    assert_eq!((slayer.cost, slayer.rating()), (55, 13));
}

fn captain(lines: &str) -> watchsim_warriors::Warband {
    file(&format!("list = 'reikland'\n[[warrior]]\ntype = 'Mercenary Captain'\n{lines}")).unwrap()
}

#[test]
fn gear_is_the_same_however_its_material_poison_or_number_is_written() {
    for [written, plain] in [
        ["sword (gromril)", "gromril sword"],
        ["bow (black lotus)", "bow with black lotus"],
        ["axe (two)", "two axes"],
        ["two handed weapon with black lotus", "double-handed weapon with black lotus"],
    ] {
        let [written, plain] = [written, plain].map(|gear| captain(&format!("gear = ['{gear}']")));
        assert!(written.cost == plain.cost && written.warriors[0].fights_as(&plain.warriors[0]), "{written:?}");
    }
}

#[test]
fn an_ability_that_is_defined_anew_is_so_under_its_aliases_too() {
    let lame = captain("injuries = ['Hobbled']\n[injury.'Leg Wound']\nbonus = '-3 M'");
    assert_eq!(lame.warriors[0].profile.m, 1);
}

#[test]
fn one_whose_only_usable_weapon_is_a_buckler_has_a_grip() {
    let hook = "[gear.hook]\nkind = 'melee'\nqualities = ['exclusive', 'buckler']";
    let adept = "[[warrior]]\ntype = 'Assassin Adept'\ngear = ['hook', 'sword']\nskills = 'Tail Fighting'";
    let odd = file(&format!("list = 'skaven'\n{hook}\n{adept}")).unwrap();
    assert!(!odd.warriors[0].grips.is_empty());
}

#[test]
fn a_definition_that_is_taken_for_one_of_another_name_is_a_warning() {
    let warned =
        |tables: &str| warnings(&format!("list = 'reikland'\nmin_models = 1\n[[warrior]]\ntype = 'Captain'\n{tables}"));
    for (tables, warning) in [
        ("[gear.pike]\nkind = 'melee'\n[gear.spike]\nkind = 'melee'", "the item `spike` is taken for `pike`"),
        ("[gear.'sword (elven)']\nkind = 'melee'", "the item `sword (elven)` is taken for `sword`"),
        ("[skill.'Dodge (Improved)']\ndodge = 4", "the skill `Dodge (Improved)` is taken for `Dodge`"),
        ("[unit.'Warrior (Elite)']\ncost = 40", "the type `Warrior (Elite)` is taken for `Warrior`"),
        ("[unit.Warriorss]\ncost = 40", "the type `Warriorss` is taken for `Warrior`"),
    ] {
        assert!(warned(tables).contains(warning), "{}", warned(tables));
    }
    for name in ["Marks Men", "marksmen", "The Marksman", "Mercenaries Captain"] {
        assert_eq!(warned(&format!("[unit.'{name}']\ncost = 7")), "");
    }
}

//! What each weapon, piece of armour and item of equipment does.

use watchsim_tabletop::{Inches, Loaded};
use watchsim_warriors::*;

use crate::stage::*;

fn shot_at_armour(weapon: &str) -> String {
    blow(weapon, "T2: gromril armour, shield").shoots(POINT_BLANK, &[5, 5])
}

effects! { names;
    a_dagger_gives_an_unarmoured_target_a_save ["dagger"] {
        assert_eq!(blow("dagger", "").rolls(&[4, 4, 6]), "dagger 4+ hit, S3 4+ wound, Armour 6+ made");
        assert_eq!(blow("S4: dagger", "").rolls(&[4, 4]), "dagger 4+ hit, S4 3+ wound, down");
    }
    bludgeons_stun_on_a_two ["mace", "hammer", "club", "sigmarite warhammer", "torch"] {
        names.iter().for_each(|name| assert!(blow(name, "").rolls(&[5, 4, 2]).ends_with("stunned"), "{name}"));
        assert_eq!(blow("torch", "regeneration").rolls(&[5, 4]), "torch 5+ hit, S3 4+ wound, down");
    }
    axes_and_gromril_cut_armour ["axe", "dwarf axe", "gromril"] {
        for name in ["axe", "dwarf axe", "gromril sword"] {
            assert!(blow(name, "heavy armour").rolls(&[4, 4]).contains("Armour 6+"), "{name}");
        }
    }
    a_buckler_parries_and_lets_a_sword_try_again ["sword", "buckler", "spiked gauntlet"] {
        names.iter().for_each(|name| assert_eq!(blow("axe", name).rolls(&[4, 5]), "axe 4+ hit, parry 5+ made"));
        for pair in ["sword, buckler", "dwarf axe, sword", "fighting claws"] {
            assert_eq!(blow("axe", pair).rolls(&[4, 1, 5]), "axe 4+ hit, parry 5+ made", "{pair}");
        }
        assert_eq!(blow("morning star, spiked gauntlet", "").attacks(), 2);
    }
    a_spear_meets_a_charger_by_initiative_and_needs_its_hand ["spear", "squig prodder"] {
        for name in names {
            assert!(both("axe", &format!("I4: {name}")).charged().rolls(&[]).starts_with(name));
            assert!(both("I5: axe", &format!("I4: {name}")).charged().rolls(&[]).starts_with("axe"));
            assert!(both("I4: axe", name).rolls(&[]).starts_with("axe"));
            assert_eq!(blow(&format!("{name}, dagger"), "").attacks(), 1);
        }
        assert_eq!(man("spear, buckler").grip_name(0), "spear and buckler");
    }
    heavy_weapons_add_strength ["halberd", "morning star", "flail", "double-handed weapon"] {
        for (name, (first, later)) in names.into_iter().zip([("S4", "S4"), ("S4", "S3"), ("S5", "S3"), ("S5", "S5")]) {
            assert!(
                charge(name, "").rolls(&[4]).contains(first) && blow(name, "").rolls(&[4]).contains(later),
                "{name}"
            );
            assert_eq!(man(&format!("{name}, buckler")).grip_name(0), name);
        }
        assert_eq!(man("morning star, shield").grip_name(0), "morning star and shield");
        assert!(both("I9: great weapon", "axe").charged().rolls(&[]).starts_with("axe"));
    }
    a_lance_is_no_use_on_foot ["lance"] {
        assert_eq!(man("lance").grip_name(0), "fist");
        assert_eq!(man("lance, warhorse").not_simulated(), ["lance", "warhorse"]);
    }
    ithilmar_is_quick ["ithilmar"] {
        assert!(both("axe", "ithilmar sword").rolls(&[]).starts_with("ithilmar"));
    }
    a_sigmarite_warhammer_wounds_the_unholy_more_easily ["sigmarite warhammer"] {
        assert!(blow("sigmarite warhammer", "").rolls(&[4]).ends_with("S4 3+"));
        assert!(blow("sigmarite warhammer", "").against(Trait::Undead).rolls(&[4]).ends_with("S4 2+"));
    }
    a_whip_cracks_once_in_a_charge_and_cannot_be_parried ["steel whip"] {
        assert_eq!(blow("steel whip", "sword").rolls(&[4]), "steel whip 4+ hit, S3 4+");
        assert_eq!(charge("two steel whips", "").attacks(), 3);
        let charged = both("axe", "I4: steel whip").charged();
        assert_eq!(charged.rolls(&[]), "steel whip 4+ miss, axe 4+ miss, steel whip 4+ miss");
        assert_eq!(charged.rolls(&[4, 4, 3]), "steel whip 4+ hit, S3 4+ wound, stunned, steel whip 4+ miss");
    }
    paired_weapons_give_an_extra_attack ["fighting claws", "weeping blades"] {
        names.iter().for_each(|name| assert_eq!(blow(name, "").attacks(), 2));
        assert!(man("fighting claws, sling").missiles.is_empty());
        assert_eq!(man("fighting claws").numbers.climbing_bonus, 1);
    }
    poison_wounds_on_a_six_to_hit ["black lotus", "weeping blades", "blowpipe"] {
        assert_eq!(blow("axe, black lotus", "").rolls(&[6, 1]), "axe with black lotus 4+ hit, S3 auto wound, down");
        assert!(blow("weeping blades", "").rolls(&[6, 1, 6]).contains("S3 auto wound, VitalPart"));
        assert!(blow("weeping blades", "immune to poison").rolls(&[6, 1, 1]).ends_with("S3 4+"));
        assert_eq!(blow("blowpipe", "T6").shoots(POINT_BLANK, &[6]), "blowpipe 4+ hit, S1 auto wound, Armour 6+, down");
        assert!(man("blowpipe").missiles[0].weapon.is(Quality::Stealthy));
    }
    dark_venom_adds_strength_against_those_it_can_poison ["dark venom", "tears of shallaya", "Antidote"] {
        assert!(blow("sword with dark venom", "heavy armour").rolls(&[4, 4]).contains("S4 3+ wound, Armour 6+"));
        assert!(blow("sword with dark venom", "tears of shallaya").rolls(&[4]).ends_with("S3 4+"));
        assert!(BOOK.warrior("pistol with dark venom").is_err());
    }
    a_ball_and_chain_ignores_armour_and_deals_d3_wounds ["ball and chain", "Whirling"] {
        assert!(blow("ball and chain", "W5: gromril armour").rolls(&[4, 2, 5]).ends_with("S5 2+ wound, loses 3"));
        assert_eq!(blow("axe", "ball and chain").rolls(&[]), "axe 5+ miss");
        assert!(man("ball and chain").is(Trait::Whirling));
    }
    missiles_have_their_range_strength_and_save_modifier [
        "short bow", "bow", "long bow", "elf bow", "crossbow", "sling", "throwing knives", "repeater crossbow",
        "crossbow pistol", "pistol", "duelling pistol", "warplock pistol", "handgun", "hunting rifle"
    ] {
        let expected = [
            (16, 3, 0), (24, 3, 0), (30, 3, 0), (36, 3, 1), (30, 4, 1), (18, 3, 0), (6, 3, 0), (24, 3, 0),
            (10, 4, 1), (6, 4, 2), (10, 4, 2), (8, 5, 3), (24, 4, 2), (48, 4, 2),
        ];
        for (name, (range, strength, modifier)) in names.into_iter().zip(expected) {
            assert_eq!(man(name).missiles[0].range, Inches::from(range), "{name}");
            let told = shot_at_armour(name);
            assert!(
                told.contains(&format!("S{strength}")) && told.contains(&format!("Armour {}+", 3 + modifier)),
                "{told}"
            );
        }
        assert!(man("hunting rifle").missiles[0].weapon.is(Quality::PicksTarget));
    }
    guns_reload_and_heavy_weapons_cannot_move_and_fire ["crossbow", "handgun", "pistol"] {
        assert_eq!(rate_of_fire("crossbow", 1.0, false), [1; 4]);
        assert_eq!(rate_of_fire("crossbow", 1.0, true), [0; 4]);
        assert_eq!(rate_of_fire("handgun", 1.0, false), [1, 0, 1, 0]);
        assert_eq!(rate_of_fire("pistol", 1.0, true), [1, 0, 1, 0]);
        assert_eq!(rate_of_fire("brace of pistols", 1.0, true), [1; 4]);
    }
    slings_and_repeaters_fire_twice_at_a_penalty ["sling", "repeater crossbow"] {
        assert_eq!(
            [(9.0, false), (9.5, false), (9.0, true)].map(|(at, moved)| rate_of_fire("sling", at, moved)[0]),
            [2, 1, 1]
        );
        assert_eq!(rate_of_fire("repeater crossbow", 24.0, true), [2; 4]);
        names.iter().for_each(|name| assert_eq!(needs(name, "", Aim { shots: 2, ..POINT_BLANK }), Some(5)));
    }
    thrown_weapons_ignore_range_and_moving ["throwing knives"] {
        assert_eq!(needs("throwing stars", "", Aim { range: Inches(6.0), moved: true, ..POINT_BLANK }), Some(4));
        assert!(shot_at_armour("S5: throwing knives").contains("S5 2+ wound, Armour 5+"));
    }
    a_pistol_strikes_in_the_first_round_and_its_save_modifier_counts_once ["pistol", "duelling pistol"] {
        let told = charge("sword, pistol", "gromril armour").rolls(&[1, 4, 4]);
        assert_eq!(told, "sword 4+ miss, pistol 4+ hit, S4 3+ wound, Armour 6+, down");
        assert_eq!(blow("sword, pistol", "").attacks(), 1);
        assert_eq!(charge("two duelling pistols", "").rolls(&[]), "duelling pistol 3+ miss, duelling pistol 3+ miss");
        assert_eq!(charge("sword, dagger, pistol", "").attacks(), 2);
    }
    a_crossbow_pistol_shoots_before_any_blow ["crossbow pistol"] {
        assert_eq!(
            both("I9: axe", "mace, crossbow pistol").charged().rolls(&[]),
            "crossbow pistol 6+ miss, axe 4+ miss, mace 4+ miss"
        );
    }
    two_barrels_hit_twice_and_reload_one_at_a_time ["double-barrelled pistol", "double-barrelled hunting rifle"] {
        for name in names {
            assert!(blow(name, "").shoots(POINT_BLANK, &[4]).ends_with("hit, S4 3+, S4 3+"));
            let reloaded = blow(name, "").change(a(), |warrior, body| {
                open_fire(warrior, body, 0, 1);
                (0..2).for_each(|_| body.begin_turn());
            });
            assert!(reloaded.shoots(POINT_BLANK, &[4]).ends_with("hit, S4 3+"));
            assert_eq!(rate_of_fire(name, 1.0, false), [1, 0, 1, 0]);
        }
    }
    a_blunderbuss_hits_automatically_once ["blunderbuss"] {
        assert_eq!(blow("blunderbuss", "").shoots(POINT_BLANK, &[]), "blunderbuss auto hit, S3 4+");
        assert_eq!(rate_of_fire("blunderbuss", 1.0, true), [1, 0, 0, 0]);
        assert!(man("blunderbuss").missiles[0].weapon.is(Quality::Strip));
    }
    a_net_catches_one_who_rolls_over_his_strength ["net"] {
        assert_eq!(
            [3, 4].map(|face| blow("net", "").shoots(POINT_BLANK, &[4, face])),
            ["net 4+ hit, free", "net 4+ hit, caught"]
        );
    }
    blessed_water_burns_only_the_unholy ["blessed water"] {
        assert_eq!(man("S4: blessed water").missiles[0].range, Inches(8.0));
        assert!(blow("blessed water", "").shoots(POINT_BLANK, &[4]).ends_with("harmless"));
        assert!(blow("blessed water", "T9: daemonic").shoots(POINT_BLANK, &[4]).ends_with("auto wound, down"));
    }
    armour_saves ["light armour", "heavy armour", "ithilmar armour", "gromril armour", "shield"] {
        for (name, save) in names.into_iter().zip([6, 5, 5, 4, 6]) {
            assert!(blow("sword", name).rolls(&[4, 4, save]).ends_with(&format!("Armour {save}+ made")), "{name}");
            assert_eq!(man(name).is(Trait::BodyArmour), name != "shield");
        }
    }
    heavy_armour_with_a_shield_costs_one_movement ["Cumbersome", "Dwarf Armour"] {
        let kits = [
            "heavy armour, shield",
            "heavy armour, buckler",
            "ithilmar armour, shield",
            "heavy armour, shield, dwarf armour",
        ];
        assert_eq!(kits.map(|kit| man(kit).profile.m), [3, 4, 4, 4]);
    }
    a_helmet_turns_stunned_into_knocked_down ["helmet"] {
        assert!(blow("S9: axe", "helmet").rolls(&[4, 4, 3, 4]).ends_with("Helmet 4+ made, down"));
    }
    a_lucky_charm_is_tried_once ["lucky charm", "Charmed"] {
        assert!(blow("A2: axe", "two lucky charms").rolls(&[4, 4, 4]).ends_with("hit, Charm 4+ made, S3 4+"));
    }
    hunting_arrows_add_to_a_bows_injuries ["hunting arrows", "Barbed Arrows"] {
        assert!(blow("bow, hunting arrows", "").shoots(POINT_BLANK, &[4, 4, 4]).ends_with("out"));
        assert!(blow("sling, hunting arrows", "").shoots(POINT_BLANK, &[4, 4, 4]).ends_with("stunned"));
    }
    cloaks_guard_against_shooting ["elven cloak", "Cloaked", "wolfcloak", "Wolf Pelt"] {
        assert_eq!(needs("bow", "elven cloak", POINT_BLANK), Some(5));
        assert!(blow("bow", "wolfcloak").shoots(POINT_BLANK, &[4, 4]).contains("Armour 6+"));
        assert!(!blow("sword", "wolfcloak").rolls(&[4, 4]).contains("Armour"));
    }
    superior_powder_strengthens_guns ["superior black powder", "Fine Powder"] {
        assert!(shot_at_armour("handgun, superior black powder").contains("S5 2+ wound, Armour 6+"));
        assert!(shot_at_armour("crossbow, superior black powder").contains("S4"));
    }
    drugs_change_a_warrior ["crimson shade", "Crimson Rush", "mandrake root", "Numbed", "vodka", "Vodka Courage"] {
        let shaded = man("crimson shade");
        let body = Body::enter_battle(&shaded, &mut Loaded::new([5]));
        assert_eq!([Stat::M, Stat::S, Stat::I].map(|stat| shaded.stat(stat, &body)), [5, 4, 6]);
        assert!(blow("sword", "mandrake root").rolls(&[4, 5, 4]).ends_with("S3 5+ wound, down"));
        let drunk = man("vodka");
        let initiative = |face| drunk.stat(Stat::I, &Body::enter_battle(&drunk, &mut Loaded::new([face])));
        assert_eq!((drunk.profile.ld, initiative(3), initiative(4)), (8, 3, 2));
        let vampire = file("list = 'undead'\n[[warrior]]\ntype = 'vampire'\ngear = 'mandrake root'").unwrap();
        assert_eq!(vampire.warriors[0].profile.t, 4);
    }
    frenzy_doubles_attacks_until_he_is_downed ["mad cap mushrooms", "Mushroom Madness", "bear-claw \
        necklace", "Frenzy"] {
        names.iter().for_each(|name| assert_eq!(blow(&format!("A2: two axes, {name}"), "").attacks(), 5));
        blow("", "frenzy").tell(&[], |ring| {
            put_down(ring, b(), State::KnockedDown, None);
            assert!(!ring.bodies[b()].is(Mark::Frenzied));
        });
    }
    toughened_leathers_save_on_six_and_add_to_nothing ["toughened leathers", "Leather Hide"] {
        let save = |worn: &str| blow("mace", &format!("mace, toughened leathers{worn}")).rolls(&[4, 4]);
        assert!(save("").contains("Armour 6+") && save(", shield").contains("Armour 6+"));
        assert!(save(", shield, light armour").contains("Armour 5+") && man(names[0]).is(Trait::Armoured));
        let warnings = |unit: &str| {
            file(&format!("list = 'reikland'\n[[warrior]]\ntype = '{unit}'\ngear = 'leathers'")).unwrap().warnings
        };
        let objects = |unit| warnings(unit).iter().any(|warning| warning.cause.contains("leathers"));
        assert_eq!(["Captain", "Warrior"].map(objects), [false, true]);
    }
    a_rabbits_foot_rerolls_one_miss ["rabbits foot", "Lucky Foot"] {
        assert_eq!(blow("A2: axe, rabbit's foot", "").rolls(&[1, 4, 1, 1]), "axe 4+ hit, axe 4+ miss, S3 4+");
        assert!(blow("A2: axe, rabbit foot, luck", "").rolls(&[1, 4, 1, 4]).starts_with("axe 4+ hit, axe 4+ hit"));
    }
    a_war_horn_is_for_the_table ["war horn", "Horn Call"] {
        assert!(man(names[0]).is(Trait::WarHorn));
    }
    lights_help_spotting ["lantern", "Light", "torch", "Naked Flame"] {
        let lit = man("lantern, torch");
        assert!(lit.is(Trait::LightSource) && lit.spotting_distance(&Body::fresh(&lit)) == Inches(7.0));
        let afraid = |text| man(text).fears(&Body::default(), &lit, &Body::default());
        assert!(afraid("animal") && !afraid(""));
    }
    equipment_for_the_table_sets_its_trait [
        "rope and hook", "Roped", "garlic", "Reek of Garlic", "healing herbs", "Herbal Cure", "holy \
         relic", "Relic Bearer",
        "cathayan silk", "Finery", "bugmans ale", "Ale Courage", "holy tome", "Scripture", "Prodding", "Climbing Claws"
    ] {
        use Trait::*;
        let traits = [RerollsClimbing, Garlic, HealingHerbs, Relic, RerollsOneRout, ImmuneToFear];
        names.iter().step_by(2).zip(traits).for_each(|(name, given)| assert!(man(name).is(given), "{name}"));
        assert_eq!((man("holy tome").numbers.prayer_bonus, man("squig prodder").minder_range()), (1, Inches(12.0)));
    }
}

//! What each special rule, skill, mutation and injury does.

use watchsim_tabletop::{Inches, Loaded, Side};
use watchsim_warriors::*;

use crate::stage::*;

/// What an injury roll of 1 to 6 does, by the first letter of each result; `-` for nothing.
fn injuries(attacker: &str, defender: &str) -> String {
    let result = |face| match blow(attacker, defender).rolls(&[5, 5, face]).rsplit(' ').next().unwrap() {
        "wound" => '-',
        word => word.chars().next().unwrap(),
    };
    (1..=6).map(result).collect()
}

/// Declares that each named ability sets a trait for the referee to read.
macro_rules! table_side {
    ($($name:literal: $($given:ident)+,)*) => {
        pub const TABLE_SIDE: &[&str] = &[$($name),*];

        #[test]
        fn abilities_for_the_table_set_their_traits() {
            $($(assert!(man($name).is(Trait::$given) && !man("").is(Trait::$given), $name);)+)*
        }
    };
}

table_side! {
    "Fear": CausesFear, "Fearsome": CausesFear, "Hideous": CausesFear, "Horrible Scars": CausesFear,
    "Hardened": ImmuneToFear, "Fearless": ImmuneToFear NeverAllAlone, "Absolute Faith": RerollsFear NeverAllAlone,
    "Deathwish": ImmuneToPsychology NeverAllAlone, "Immune to Psychology": ImmuneToPsychology NeverAllAlone,
    "Crazed": PassesLeadership, "Drunk": PassesLeadership, "Fanatical": PassesLeadership NeverLeads NoMissiles,
    "No Respect": NeverLeads NoMissiles, "Stupidity": Stupidity, "Trained": Stupidity Trained, "Minderz": RunsWild,
    "Bear Handler": BearTamer, "Packmaster": Packmaster, "Animosity": Animosity, "Drunken": Drunken,
    "Large Target": Large, "Animal": Animal NoExperience, "May Not Run": MayNotRun, "Smashed Leg": MayNotRun,
    "Not Orcs": HalfCasualty, "Set Traps": SetsTraps, "Squig Movement": RandomMovement MayNotRun,
    "Woodland Dwelling": WoodlandDweller, "Weapons Training": AnyWeapon, "Weapons Expert": AnyMissile,
    "Warrior Wizard": CastsInArmour, "Scribe": Scribe, "Mind Focus": MindFocus, "Magical Aptitude": MagicalAptitude,
    "Tactician": Tactician, "Hunch": Hunch, "Leap": Leap, "Sprint": Sprint, "Acrobat": Acrobat,
    "Scale Sheer Surfaces": ClimbsFar ClimbsWithoutTest, "Wall Runner": ClimbsWithoutTest,
    "Utter Determination": RerollsRout, "Da Cunnin' Plan": RerollsRout, "Bellowing Roar": RerollsRout,
    "Blood Oath": RerollsOneRout, "Black Hunger": BlackHunger, "Infiltration": Infiltration, "Waaagh!": LongCharge,
    "'Ere We Go!": FearlessCharge, "Taunt": Taunt, "Old Battle Wound": OldBattleWound,
}

effects! { names;
    leaders_lend_leadership_over_their_range ["Leader", "Reikland Discipline", "Battle Tongue"] {
        let range = |name| { let band = bundled(name); band.warriors[band.leader()].leader_range() };
        assert_eq!([range("reikland"), range("undead")], [Inches(12.0), Inches(6.0)]);
        assert_eq!(man("reikland discipline, battle tongue").leader_range(), Inches(18.0));
    }
    abilities_for_the_table_set_their_numbers ["Sorcery", "Daemon Soul", "Fey", "Protection \
        of Sigmar", "Cook", "Excellent Sight"] {
        let all = man(&names.join(","));
        let Numbers { casting_bonus, magic_save, spell_dodge, dispel, size_bonus, .. } = all.numbers;
        assert_eq!([casting_bonus, magic_save, spell_dodge, dispel, size_bonus], [1, 4, 4, 4, 1]);
        assert_eq!(all.spotting_distance(&Body::fresh(&all)), Inches(6.0));
    }
    hatred_rerolls_misses_in_the_first_round ["Burn the Witch!", "Hate Chaos", "Hate Orcs and Goblins", "Righteous \
        Fury", "Manhater"] {
        for (name, foe) in names.into_iter().zip([Trait::Wizard, Trait::Chaos, Trait::Goblin, Trait::FoeOfSigmar,
            Trait::Human]) {
            let hater = format!("axe, {name}");
            assert_eq!(charge(&hater, "").against(foe).rolls(&[1, 4]), "axe 4+ hit, S3 4+");
            assert_eq!(charge(&hater, "").rolls(&[1]), "axe 4+ miss");
            assert_eq!(blow(&hater, "").against(foe).tell(&[1, 4], |ring| {
                fight_phase(ring, a().into());
                assert_eq!(watchsim_tabletop::Roll::d6(&mut ring.dice(a(), DiceFor::Blows)).face(), 4);
            }), "axe 4+ miss");
        }
    }
    expert_swordsmen_reroll_on_the_charge ["Expert Swordsmen", "Expert Swordsman"] {
        for name in names {
            let scene = charge(&format!("sword, axe, {name}"), "").holding(a(), "sword and axe");
            assert_eq!(scene.rolls(&[1, 4, 1, 4]), "sword 4+ hit, axe 4+ miss, S3 4+ wound, down");
        }
        assert!(!man("weeping blades, expert swordsmen").grips[0].later.main.is(Quality::RerollsOnCharge));
        assert!(man("weeping blades, expert swordsman").grips[0].later.main.is(Quality::RerollsOnCharge));
    }
    some_reroll_their_misses ["Blessed Sight", "Luck"] {
        assert_eq!(blow("bow, blessed sight", "").shoots(POINT_BLANK, &[1, 4]), "bow 4+ hit, S3 4+");
        assert_eq!(blow("A2: axe, blessed sight", "").rolls(&[1, 4, 1, 4]), "axe 4+ hit, axe 4+ hit, S3 4+, S3 4+");
        assert_eq!(blow("A2: axe, luck", "").rolls(&[1, 4, 1, 4]), "axe 4+ hit, axe 4+ miss, S3 4+ wound, down");
    }
    charging_gives_some_more_attacks ["Charge", "Horned One", "Ferocious Charge"] {
        for name in names {
            assert_eq!(
                [blow(&format!("axe, {name}"), "").attacks(), charge(&format!("axe, {name}"), "").attacks()],
                [1, 2]
            );
        }
        assert_eq!(charge("axe, ferocious charge", "").rolls(&[]), "axe 5+ miss, axe 5+ miss");
    }
    charging_makes_some_surer ["Unstoppable Charge", "Berserker"] {
        for name in names {
            let text = format!("axe, {name}");
            assert_eq!([blow(&text, "").rolls(&[]), charge(&text, "").rolls(&[])], ["axe 4+ miss", "axe 3+ miss"]);
        }
    }
    jaws_add_a_bite_that_is_critical_on_a_five ["Jaws"] {
        assert_eq!(
            blow("sword, jaws", "W9").rolls(&[1, 4, 5, 3]),
            "sword 4+ miss, Jaws 4+ hit, S3 4+ wound, ExposedSpot, loses 2"
        );
        assert_eq!(blow("sword, jaws", "W9").rolls(&[4, 1, 5]), "sword 4+ hit, Jaws 4+ miss, S3 4+ wound, loses 1");
    }
    a_creature_with_no_injury_roll_goes_out_with_its_last_wound ["No Injury Roll"] {
        assert_eq!(blow("sword", "no injury roll").rolls(&[4, 4]), "sword 4+ hit, S3 4+ wound, out");
    }
    limbs_and_hooves_add_attacks ["Trample", "Great Claw", "Scorpion Tail", "Extra Arm", "Tail Fighting"] {
        assert!(blow("halberd, trample", "").rolls(&[1, 4]).ends_with("Trample 4+ hit, S3 4+"));
        assert_eq!(blow("two axes, great claw", "").rolls(&[1, 4]), "axe 4+ miss, Great Claw 4+ hit, S4 3+");
        assert!(blow("axe, scorpion tail", "").rolls(&[1, 4]).ends_with("S5 2+"));
        assert!(blow("axe, scorpion tail", "immune to poison").rolls(&[1, 4]).ends_with("S2 5+"));
        assert_eq!(blow("three axes, extra arm", "").attacks(), 3);
        assert_eq!(
            man("fighting claws, sword, tail fighting").grip_name(0),
            "fighting claws and fighting claws and sword"
        );
        assert_eq!(man("halberd, shield, tail fighting").grip_name(0), "halberd and shield");
    }
    place_and_numbers_add_attacks ["Combat Master", "Pit Fighter"] {
        assert_eq!(blow("axe, combat master", "").attacks(), 1);
        assert_eq!(blow("axe, combat master", "").and(Side::Defender, "I1").rolls(&[]).matches("axe").count(), 2);
        assert_eq!(blow("axe, pit fighter", "").mark(a(), Mark::Indoors).rolls(&[]), "axe 3+ miss, axe 3+ miss");
    }
    silent_death_needs_no_weapon ["Art of Silent Death"] {
        assert!(blow("art of silent death", "").rolls(&[4, 1, 5]).contains("miss, S3 4+ wound, VitalPart"));
        assert_eq!(blow("fighting claws, art of silent death", "").attacks(), 3);
    }
    some_take_an_attack_away ["Tentacle", "Sign of Sigmar"] {
        assert_eq!([blow("A2: axe", "tentacle").attacks(), blow("axe", "tentacle").attacks()], [1, 1]);
        let unholy = "A3: axe, daemonic";
        assert_eq!(
            [charge(unholy, names[1]), blow(unholy, names[1]), charge("A3: axe", names[1])].map(|it| it.attacks()),
            [2, 3, 3]
        );
    }
    some_are_hard_to_hit ["Cloud of Flies", "Foul Odour", "Animal Friendship"] {
        assert_eq!([names[0], names[1]].map(|name| blow("axe", name).rolls(&[])), ["axe 5+ miss"; 2]);
        assert_eq!(blow("axe, daemonic", names[1]).rolls(&[]), "axe 4+ miss");
        assert_eq!(blow("axe", names[2]).change(a(), |hound, _| hound.traits.set(Trait::Hound, true)).attacks(), 0);
    }
    some_change_the_order_of_blows ["Strongman", "Lightning Reflexes"] {
        assert!(both("great weapon, strongman", "I9: axe").charged().rolls(&[]).starts_with("double"));
        assert!(both("axe", "I4: mace, lightning reflexes").charged().rolls(&[]).starts_with("mace"));
    }
    a_master_of_blades_parries_ties_and_twice ["Master of Blades"] {
        let told = blow("A2: axe", "two swords, master of blades").rolls(&[6, 4, 6, 4]);
        assert_eq!(told, "axe 4+ hit, axe 4+ hit, parry 6+ made, parry 4+ made");
    }
    some_change_the_roll_to_wound ["Mighty Blow", "Resilient", "Monster Slayer", "Perfect Killer", "Web of Steel"] {
        assert!(blow("axe, mighty blow", "").rolls(&[4]).ends_with("S4 3+"));
        assert!(charge("axe, pistol, mighty blow", "").rolls(&[1, 4]).ends_with("pistol 4+ hit, S4 3+"));
        assert!(blow("halberd", "resilient, heavy armour").rolls(&[4, 4]).contains("S4 4+ wound, Armour 6+"));
        assert!(blow("axe, monster slayer", "T9").rolls(&[4]).ends_with("S3 4+"));
        assert!(blow("sling, perfect killer", "heavy armour").shoots(POINT_BLANK, &[4, 4]).contains("Armour 6+"));
        assert!(blow("axe, web of steel", "").rolls(&[4, 6, 4]).contains("MasterStrike"));
    }
    some_change_the_injury_chart ["Hard to Kill", "Hard Head", "True Grit", "No Pain", "Jump Up", "Strike to Injure",
        "'Eadbasher"] {
        assert_eq!(
            names[..5].iter().map(|name| injuries("sword", name)).collect::<Vec<_>>(),
            ["ddssso", "ddssoo", "dddsso", "ddddoo", "--ssoo"]
        );
        assert_eq!([injuries("mace", ""), injuries("mace", "hard head")], ["dsssoo", "ddssoo"]);
        assert_eq!([injuries("sword, strike to injure", ""), injuries("sword, eadbasher", "")], ["dssooo", "ssssoo"]);
    }
    a_thick_skull_shrugs_off_stunning ["'Ard 'Ead", "Thick Skull"] {
        assert!(blow("axe", names[0]).rolls(&[4, 4, 3, 3]).ends_with("Helmet 3+ made, down"));
        assert!(blow("axe", "thick skull, helmet").rolls(&[4, 4, 3]).ends_with("wound, Helmet 2+, stunned"));
    }
    some_have_further_saves ["Step Aside", "Dodge", "Regeneration", "Well 'Ard", "Shaggy Hide"] {
        assert!(blow("S9: axe", "step aside").rolls(&[4, 4, 5]).ends_with("StepAside 5+ made"));
        assert_eq!(blow("bow", "dodge, lucky charm").shoots(POINT_BLANK, &[4, 5]), "bow 4+ hit, Dodge 5+ made");
        assert!(!blow("axe", "dodge").rolls(&[4]).contains("Dodge"));
        assert!(blow("axe", "regeneration").rolls(&[4, 4, 4]).ends_with("Regeneration 4+ made"));
        assert!(blow("sword", "well ard, shaggy hide, light armour").rolls(&[4, 4]).contains("Armour 4+"));
    }
    a_daemons_aura_fails_against_magic ["Daemonic", "Immune to Poison"] {
        assert!(blow("halberd", "daemonic").rolls(&[4, 4]).contains("Armour 6+"));
        assert!(!blow("sword, daemonic", "daemonic").rolls(&[4, 4]).contains("Armour"));
        names.iter().for_each(|name| assert!(blow("axe with dark venom", name).rolls(&[4]).ends_with("S3 4+")));
    }
    mutants_hurt_those_who_touch_them ["Spines", "Blackblood"] {
        assert_eq!(blow("axe", "spines").rolls(&[6]), "S1 6+ wound, down");
        assert_eq!(
            blow("axe", "W2: blackblood").rolls(&[4, 4, 6]),
            "axe 4+ hit, S3 4+ wound, loses 1, S3 4+ wound, down"
        );
    }
    beasts_have_attacks_of_their_own ["Vomit Attack", "Bear Hug", "Bloodgreed", "Bull Rush", "Stream of Corruption"] {
        let vomit = blow("A3: axe, vomit attack", "sword, gromril armour").holding(a(), "Vomit Attack");
        assert_eq!(vomit.rolls(&[2]), "Vomit Attack auto hit, S5 2+ wound, down");
        assert!(blow("S5 A2: axe, bear hug", "T7").rolls(&[4, 4, 1, 3]).ends_with("hugged, S5 auto wound, down"));
        assert!(blow("axe, bloodgreed", "").rolls(&[4, 4, 6, 4]).ends_with("out, frenzied"));
        assert_eq!(
            charge("A2: axe, bull rush", "").and(Side::Attacker, "mace").rolls(&[3]),
            "axe 3+ hit, down, mace auto hit, S3 4+"
        );
        assert!(blow(names[4], "gromril armour").shoots(POINT_BLANK, &[4, 4]).ends_with("S3 4+ wound, down"));
    }
    shooting_skills_add_shots ["Quick Shot", "Pistolier", "Hunter", "Knife-Fighter", "Nimble"] {
        let standing = [
            "bow, quick shot",
            "two pistols, pistolier",
            "pistol, pistolier",
            "handgun, hunter",
            "throwing knives, knife-fighter",
        ];
        assert_eq!(standing.map(|text| rate_of_fire(text, 1.0, false)), [[2; 4], [2, 0, 2, 0], [1; 4], [1; 4], [3; 4]]);
        assert_eq!(rate_of_fire("crossbow, nimble, quick shot", 1.0, true), [1; 4]);
        assert_eq!(needs("bow, quick shot", "", Aim { shots: 2, ..POINT_BLANK }), Some(4));
    }
    shooting_skills_ease_the_shot ["Eagle Eyes", "Trick Shooter", "Gun-Rest", "Expert Weaponsmith"] {
        assert_eq!(needs("bow, eagle eyes", "", Aim { range: Inches(15.0), ..POINT_BLANK }), Some(4));
        assert_eq!(needs("bow, trick shooter", "", Aim { cover: true, ..POINT_BLANK }), Some(4));
        assert_eq!(
            ["handgun, halberd, gun-rest", "handgun, gun-rest"].map(|it| needs(it, "", POINT_BLANK)),
            [Some(3), Some(4)]
        );
        assert_eq!(bundled("dwarfs").warrior("thunderer").unwrap().missiles[0].range, Inches(36.0));
    }
    mutations_and_injuries_change_the_profile [
        "Cloven Hoofs", "Mark of Nurgle", "Bloated Foulness", "Leg Wound", "Chest Wound", "Blinded in One Eye",
        "Nervous Condition", "Hand Injury"
    ] {
        let expected = ["M5", "W2", "M3 T4 W2", "M3", "T2", "BS2", "I2", "WS2"];
        names
            .into_iter()
            .zip(expected)
            .for_each(|(name, line)| assert_eq!(man(name).profile, man(line).profile, "{name}"));
    }
    a_tilean_marksman_ignores_range_and_cover_with_his_crossbow ["Steady Hands", "Dead Eye Shot"] {
        let hard = Aim { range: Inches(20.0), cover: true, ..POINT_BLANK };
        let need = |weapon, rules: &str| needs(&format!("{weapon}, {rules}"), "", hard);
        assert_eq!(
            [names[0], names[1], &names.join(", ")].map(|rules| need("crossbow", rules)),
            [Some(5), Some(5), Some(4)]
        );
        assert_eq!(need("bow", &names.join(", ")), Some(6));
    }
    hatred_is_of_anyone_or_of_whoever_is_named ["Hatred"] {
        let check = |rule: &str, foe: &Warrior, hates: bool| {
            let scene = charge(&format!("WS3: axe, {rule}"), "").change(b(), |warrior, _| *warrior = foe.clone());
            let (dice, blow): (&[u8], _) = if hates { (&[1, 6, 1], "axe 4+ hit") } else { (&[1], "axe 4+ miss") };
            assert!(scene.rolls(dice).starts_with(blow), "{rule}");
        };
        let foes = [("skaven", "verminkin"), ("undead", "necromancer"), ("orcs", "orc boy"), ("reikland", "captain")];
        let foes = foes.map(|(list, unit)| bundled(list).warrior(unit).unwrap().clone());
        for (rule, expected) in [
            ("Hatred", [true; 4]),
            ("Hatred (Skaven)", [true, false, false, false]),
            ("Hate Undead", [false, true, false, false]),
            ("Hatred (OnG)", [false, false, true, false]),
            ("Bitter Enmity: hates all Orcs & Skaven", [true, false, true, false]),
            ("Hatred of the Mercenary Captain", [false, false, false, true]),
            ("Hatred (Grimgor)", [false; 4]),
        ] {
            foes.iter().zip(expected).for_each(|(foe, hates)| check(rule, foe, hates));
        }
    }
    parts_of_other_rules_stand_alone ["Daemonic Aura", "No Armour Allowed"] {
        assert!(blow("mace", names[0]).rolls(&[4, 4]).contains("Armour 5+") && man(names[1]).is(Trait::NoArmour));
        assert_eq!([blow("A0", "").attacks(), blow("A0: axe", "tentacle").attacks()], [0, 0]);
    }
    a_lost_arm_leaves_one_weapon ["Lost Arm"] {
        let maimed = man("halberd, two axes, shield, bow, lost arm");
        assert_eq!((maimed.grip_name(0).as_str(), maimed.shield, maimed.missiles.len()), ("axe", 0, 0));
    }
    nurgles_rot_is_a_blessing_or_a_disease ["Nurgle's Rot"] {
        assert!(man("nurgle's rot").is(Trait::ImmuneToPoison));
        let sick =
            &file("list = 'reikland'\n[[warrior]]\ntype = 'captain'\ninjuries = \"Nurgle's Rot\"").unwrap().warriors[0];
        assert_eq!(sick.stat(Stat::T, &Body::enter_battle(sick, &mut Loaded::new([4]))), 2);
    }
}

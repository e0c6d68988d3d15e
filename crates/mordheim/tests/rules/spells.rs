//! The effect of each spell and prayer.

use watchsim_data::Bundled;
use watchsim_mordheim::{Effect, Event, Illegal, MoveKind, Test};
use watchsim_settings::{Faults, Library, Table};
use watchsim_staging::{
    Actor, Order, Record, Stage, a, assert_all, assert_chance, assert_mean, at, d, each, knowing, man, post, saw,
};
use watchsim_tabletop::{ModelId, Side};
use watchsim_warriors::{CombatEvent, SaveKind};

/// Almost every hit wounds him, and he stays up to try his save.
fn knight(x: f32, y: f32) -> Actor {
    man(x, y).profile("T1 W10").gear("gromril armour")
}

/// The caster stands at (10, 10) and casts in turn 1.
fn casting(spell: &str, friends: &[Actor], enemies: &[Actor], target: ModelId) -> Stage {
    let cast = [&[knowing(post(10.0, 10.0), spell)], friends].concat();
    Stage::field(cast, enemies).order(1, a(0), Order::Cast(target))
}

/// He charges a post, and then casts.
fn fighting(spell: &str, target: ModelId) -> Stage {
    casting(spell, &[], &[post(10.0, 14.0)], target).order(1, a(0), Order::charge(d(0)))
}

fn worked(stage: &Stage) -> Vec<Record> {
    stage.games_where(900, |game| saw!(game, Event::Cast { cast: true, .. }))
}

/// The Strength of each hit on `victim`.
pub fn hits(game: &Record, victim: ModelId) -> Vec<u8> {
    each!(game, Event::Combat(CombatEvent::Wound { model, strength, .. }) if model == victim => strength)
}

/// What each of the model's blows needed.
pub fn blows(game: &Record, striker: ModelId) -> Vec<u8> {
    each!(game, Event::Combat(CombatEvent::Strike { model, needed: Some(needed), .. }) if model == striker
        => needed.need())
}

fn saves(game: &Record, wearer: ModelId) -> Vec<u8> {
    each!(game, Event::Combat(CombatEvent::Save { model, kind: SaveKind::Armour, needed, .. }) if model == wearer
        => needed.need())
}

fn ended(game: &Record) -> bool {
    saw!(game, Event::SpellEnds { .. })
}

fn injured(game: &Record, victim: ModelId) -> bool {
    saw!(game, Event::Combat(CombatEvent::Injury { model, .. }) if model == victim)
}

fn wounded(game: &Record, victim: ModelId) -> bool {
    saw!(game, Event::Combat(CombatEvent::WoundsLost { model, .. }) if model == victim)
}

/// So many hits on average, of that Strength, on a knight just in range; and none on one just out of it.
#[track_caller]
fn assert_bolt(spell: &str, range: f32, mean: f64, strength: u8, allows_save: bool) {
    let aimed = |beyond: f32| casting(spell, &[], &[knight(10.0, 11.0 + range + beyond)], d(0));
    let games = worked(&aimed(-0.1));
    assert_mean(games.iter().map(|game| hits(game, d(0)).len() as f64), mean);
    assert_all(games.iter().flat_map(|game| hits(game, d(0))), strength);
    assert_eq!(games.iter().any(|game| !saves(game, d(0)).is_empty()), allows_save);
    assert!(!games.iter().any(|game| saw!(game, Event::Combat(CombatEvent::Critical { .. }))));
    assert_eq!(aimed(0.1).attempt(1).refusals(), [Illegal::Target]);
}

/// The hits on a friend and an enemy just inside `radius`, with none on an enemy just outside and no save.
#[track_caller]
fn assert_blast(spell: &str, radius: f32, on_friend: &[u8]) {
    let enemies = [knight(10.0, 10.9 + radius), knight(11.1 + radius, 10.0)];
    for game in worked(&casting(spell, &[post(10.0, 8.0)], &enemies, a(0))) {
        assert_eq!([a(0), a(1), d(0), d(1)].map(|model| hits(&game, model)), [&[], on_friend, &[3], &[]]);
        assert!(saves(&game, d(0)).is_empty());
    }
}

/// What the caster's blows need, and their Strength, in the turn that he casts. He has a sword and one attack.
#[track_caller]
fn assert_blows(spell: &str, target: ModelId, needed: &[u8], strength: u8) -> Vec<Record> {
    let stage =
        Stage::field([knowing(post(10.0, 10.0).gear("sword"), spell)], [man(10.0, 14.0).profile("T5 W10")]).turns(2);
    let stage = if target == a(0) { stage.order(1, a(0), Order::charge(d(0))) } else { stage };
    let games = worked(&stage.order(1, a(0), Order::Cast(target)));
    assert_all(games.iter().map(|game| blows(&game.opening(), a(0))), needed.to_vec());
    assert_all(games.iter().flat_map(|game| hits(&game.opening(), d(0))), strength);
    games
}

#[track_caller]
fn assert_flight(spell: &str, range: f32, strength: u8) {
    let flier = || knowing(post(10.0, 10.0).gear("sword"), spell);
    let to = |y| Stage::field([flier()], [post(40.0, 40.0)]).order(1, a(0), Order::Fly(at(10.0, y)));
    assert_all(worked(&to(10.0 + range)).iter().map(|game| game.moves(a(0))[0].1.at.y), 10.0 + range);
    assert_eq!(to(10.1 + range).attempt(1).refusals(), [Illegal::NoRoom]);
    let games =
        worked(&Stage::field([flier()], [man(10.0, 10.0 + range).profile("I9 T10")]).order(1, a(0), Order::Cast(d(0))));
    let opener = |game: &Record| each!(game, Event::Combat(CombatEvent::Strike { model, .. }) => model)[0];
    assert_all(games.iter().map(opener), a(0));
    assert_all(games.iter().flat_map(|game| hits(&game.opening(), d(0))), strength);
}

/// A 2+ save against an archer in the enemy's turn, and none a turn later.
#[track_caller]
fn assert_armour(spell: &str) {
    let stage =
        Stage::field([knowing(man(10.0, 10.0).profile("T1 W10"), spell)], [man(10.0, 20.0).gear("bow").profile("BS6")]);
    let games = worked(&stage.order(1, a(0), Order::Cast(a(0))).always(d(0), Order::shoot(a(0))).turns(2));
    assert_all(games.iter().flat_map(|game| saves(&game.during(1, Side::Defender), a(0))), 2);
    assert!(games.iter().all(|game| saves(&game.during(2, Side::Defender), a(0)).is_empty()));
}

#[track_caller]
fn assert_fearsome(spell: &str) {
    let stage = casting(spell, &[], &[post(10.0, 16.0)], a(0)).order(1, d(0), Order::charge(a(0)));
    assert_all(worked(&stage).iter().map(|game| game.tests(d(0), Test::Fear).len()), 1);
}

#[track_caller]
fn assert_heals(spell: &str) {
    let stage = Stage::field(
        [knowing(post(10.0, 10.0), spell), man(10.0, 12.0).profile("T1 W3")],
        [man(10.0, 20.0).gear("bow")],
    );
    let stage = stage.order(1, d(0), Order::shoot(a(1))).order(2, a(0), Order::Cast(a(1))).turns(2);
    let games = worked(&stage);
    assert!(games.iter().any(|game| wounded(game, a(1))));
    assert!(games.iter().all(|game| game.befell(a(1), Effect::Healed) == wounded(game, a(1))));
}

/// Each test is given its spell's name, after a check of its difficulty.
macro_rules! spells {
    ($($test:ident($spell:ident = $name:literal, $difficulty:expr) $body:block)*) => {
        const TESTED: &[&str] = &[$($name),*];
        $(#[test]
        fn $test() {
            let $spell = $name;
            let stage = casting($spell, &[], &[post(40.0, 40.0)], a(0));
            assert_eq!(stage.scenario().pairings[0].warbands[Side::Attacker].spells[0].difficulty, $difficulty);
            $body
        })*
    };
}

spells! {
    the_hammer_adds_two_strength_and_doubles_wounds_until_the_next_shooting_phase(
        spell = "The Hammer of Sigmar", Some(7)
    ) {
        let games = assert_blows(spell, a(0), &[4], 5);
        let lost = |game: &Record| each!(game.opening(), Event::Combat(CombatEvent::WoundsLost { lost, .. }) => lost);
        assert_all(games.iter().flat_map(lost), 2);
        assert_all(games.iter().flat_map(|game| hits(&game.during(2, Side::Attacker), d(0))), 3);
    }
    hearts_of_steel_spares_near_friends_fear_and_steadies_the_warband(spell = "Hearts of Steel", Some(8)) {
        let enemies = [post(16.0, 16.0).rules("Fear"), post(30.0, 16.0).rules("Fear")];
        let stage = casting(spell, &[post(16.0, 10.0), man(30.0, 10.0).profile("T1")], &enemies, a(0));
        let stage = stage.order(1, d(0), Order::charge(a(1))).order(1, d(1), Order::charge(a(2)));
        let games = worked(&stage.set("attacker.rout.enabled=true").turns(2));
        assert_all(games.iter().map(|game| [a(1), a(2)].map(|it| game.tests(it, Test::Fear).len())), [0, 1]);
        assert_all(
            games.iter().flat_map(|game| each!(game, Event::RoutTest { leadership, .. } => leadership)),
            Some(8),
        );
    }
    soulfire_burns_near_enemies_and_the_unholy_worse(spell = "Soulfire", Some(9)) {
        assert_blast(spell, 4.0, &[]);
        let stage = casting(spell, &[], &[post(10.0, 13.0).of_type("Zombie")], a(0))
            .header(Side::Defender, "list = \"undead\"");
        assert_all(worked(&stage).iter().map(|game| hits(game, d(0))), vec![5]);
    }
    the_shield_of_faith_stops_spells_and_fades_on_a_one_or_two(spell = "Shield of Faith", Some(6)) {
        let stage =
            casting(spell, &[], &[knowing(post(10.0, 16.0), "Gnawdoom")], a(0)).order(1, d(0), Order::Cast(a(0)));
        let games = stage.turns(2).games_where(600, |game| saw!(game.opening(), Event::Cast { cast: true, .. }));
        assert!(games.iter().all(|game| hits(game, a(0)).is_empty()));
        assert!(games.iter().any(|game| game.befell(a(0), Effect::ResistsTheSpell)));
        assert_chance(games.iter().map(ended), 1.0 / 3.0);
    }
    the_healing_hand_heals_one_and_rouses_all_near(spell = "Healing Hand", Some(5)) {
        assert_heals(spell);
        let stage = Stage::field(
            [knowing(post(10.0, 10.0), spell), man(10.0, 12.0).profile("T1")],
            [man(10.0, 20.0).gear("bow")],
        );
        let stage = stage.order(1, d(0), Order::shoot(a(1))).order(2, a(0), Order::Cast(a(0))).turns(2);
        let stunned = worked(&stage).into_iter().filter(|game| saw!(game, Event::Combat(CombatEvent::Stunned { .. })));
        assert_all(stunned.map(|game| each!(game, Event::Recover { .. } => ()).len()), 2);
    }
    the_armour_of_righteousness_saves_on_two_and_causes_fear(spell = "Armour of Righteousness", Some(9)) {
        assert_armour(spell);
        assert_fearsome(spell);
    }
    lifestealer_takes_a_wound_from_the_living_and_keeps_it(spell = "Lifestealer", Some(10)) {
        let thief = knowing(man(10.0, 10.0).profile("T1 W5"), spell);
        let stage =
            Stage::field([thief], [post(10.0, 16.0).gear("gromril armour, bow")]).order(1, a(0), Order::Cast(d(0)));
        let games = worked(&stage.order(1, d(0), Order::shoot(a(0))));
        assert_all(games.iter().map(|game| wounded(game, d(0))), true);
        let had = |game: &Record| each!(game, Event::Combat(CombatEvent::WoundsLost { model, lost, left })
            if model == a(0) => lost + left);
        assert_all(games.iter().flat_map(had), 6);
        let undead =
            casting(spell, &[], &[man(10.0, 13.0).of_type("Zombie")], d(0)).header(Side::Defender, "list = \"undead\"");
        assert_eq!(undead.attempt(1).refusals(), [Illegal::Target]);
    }
    re_animation_brings_back_only_a_zombie_just_lost(spell = "Re-Animation", Some(5)) {
        let stage = |turn| {
            let cast = [knowing(post(10.0, 10.0), spell), man(10.0, 20.0).of_type("Zombie")];
            let stage = Stage::field(cast, [man(10.0, 26.0).gear("crossbow").profile("BS6")])
                .header(Side::Attacker, "list = \"undead\"");
            stage.order(1, d(0), Order::shoot(a(1))).order(turn, a(0), Order::Cast(a(1))).turns(3)
        };
        for game in worked(&stage(2)) {
            assert!(saw!(game, Event::Arrive { model, at } if model == a(1) && at.at.y <= 17.0));
            assert!(game.outcome.out_of_action.is_empty());
        }
        let late = stage(3);
        assert!((1..50).all(|game| late.attempt(game).refusals() == [Illegal::Target]));
    }
    death_vision_causes_fear(spell = "Death Vision", Some(6)) {
        assert_fearsome(spell);
    }
    the_spell_of_doom_injures_on_a_roll_above_strength(spell = "Spell of Doom", Some(9)) {
        let games = worked(&casting(spell, &[], &[man(10.0, 22.0).profile("S4 W3")], d(0)));
        assert_chance(games.iter().map(|game| injured(game, d(0))), 2.0 / 6.0);
    }
    the_call_of_vanhel_moves_a_zombie_again_and_may_charge(spell = "Call of Vanhel", Some(6)) {
        let stage = |y| {
            casting(spell, &[man(10.0, 14.0).of_type("Zombie")], &[post(10.0, y)], a(1))
                .header(Side::Attacker, "list = \"undead\"")
        };
        assert_all(worked(&stage(30.0)).iter().map(|game| game.moves(a(1))[0].1.at.y.round()), 18.0);
        assert_all(worked(&stage(18.5)).iter().map(|game| blows(&game.opening(), a(1)).len()), 1);
    }
    the_vision_of_torment_stuns_the_closest_enemy(spell = "Vision of Torment", Some(10)) {
        let stage = |target| casting(spell, &[], &[post(10.0, 14.0), post(15.0, 10.0)], target);
        assert_all(
            worked(&stage(d(0))).iter().map(|game| saw!(game, Event::Combat(CombatEvent::Stunned { .. }))),
            true,
        );
        assert_eq!(stage(d(1)).attempt(1).refusals(), [Illegal::Target]);
    }
    the_eye_of_god_slays_or_favours_once(spell = "Eye of God", Some(7)) {
        let stage = casting(spell, &[post(14.0, 10.0).gear("sword")], &[post(14.0, 14.0)], a(1)).order(
            1,
            a(1),
            Order::charge(d(0)),
        );
        let games = stage
            .order(2, a(0), Order::Cast(a(0)))
            .turns(2)
            .games_where(900, |game| saw!(game.opening(), Event::Cast { cast: true, .. }));
        assert_chance(games.iter().map(|game| game.outcome.out_of_action.contains(a(1))), 1.0 / 6.0);
        assert_chance(games.iter().map(|game| blows(&game.opening(), a(1)) == [4, 4]), 4.0 / 6.0);
        assert_chance(games.iter().map(|game| blows(&game.opening(), a(1)) == [3, 3]), 1.0 / 6.0);
        assert_all(games.iter().map(Record::refusals), vec![Illegal::Spell]);
    }
    dark_blood_hits_hard_and_fells_but_never_slays_its_caster(spell = "Dark Blood", Some(8)) {
        assert_bolt(spell, 8.0, 2.0, 5, true);
        let games = worked(&casting(spell, &[], &[post(10.0, 14.0)], d(0)));
        assert_all(games.iter().map(|game| injured(game, a(0)) && game.outcome.out_of_action.is_empty()), true);
    }
    the_lure_of_chaos_sets_an_enemy_on_his_friends(spell = "Lure of Chaos", Some(9)) {
        let games = worked(&casting(spell, &[], &[post(10.0, 16.0), post(10.0, 20.0)], d(0)));
        assert_chance(games.iter().map(|game| game.befell(d(0), Effect::Enchanted)), 15.0 / 36.0);
        for game in games {
            let is_held = [Test::Will, Test::Spell].map(|test| game.tests(d(0), test)) == [[false], [false]];
            assert_eq!(
                saw!(game, Event::Combat(CombatEvent::Strike { model, target, .. }) if (model, target) == (d(0), d(1))),
                is_held
            );
        }
    }
    the_wings_of_darkness_carry_him_twelve_inches(spell = "Wings of Darkness", Some(7)) {
        assert_flight(spell, 12.0, 3);
    }
    the_word_of_pain_hurts_friend_and_foe(spell = "Word of Pain", Some(7)) {
        assert_blast(spell, 3.0, &[3]);
    }
    the_fires_of_uzhul_strike_the_first_in_line(spell = "Fires of U'Zhul", Some(7)) {
        assert_bolt(spell, 18.0, 1.0, 4, true);
        let games = worked(&casting(spell, &[post(10.0, 14.0)], &[post(10.0, 20.0)], d(0)));
        assert_all(games.iter().map(|game| [a(1), d(0)].map(|it| hits(game, it).len())), [1, 0]);
    }
    the_flight_of_zimmeran_carries_him_twelve_inches(spell = "Flight of Zimmeran", Some(7)) {
        assert_flight(spell, 12.0, 3);
    }
    the_dread_of_aramar_routs_one_who_fails_a_test(spell = "Dread of Aramar", Some(7)) {
        let games = worked(&casting(spell, &[], &[post(10.0, 20.0)], d(0)));
        let fled = |game: &Record| {
            game.opening().moves(d(0)).iter().any(|(kind, end)| *kind == MoveKind::Flee && end.at.y > 21.0)
        };
        assert_chance(games.iter().map(fled), 15.0 / 36.0);
        for rule in ["Hardened", "Frenzy"] {
            assert_eq!(
                casting(spell, &[], &[post(10.0, 22.0).rules(rule)], d(0)).attempt(1).refusals(),
                [Illegal::Target]
            );
        }
    }
    the_silver_arrows_are_aimed_and_not_cast_in_combat(spell = "Silver Arrows of Arha", Some(7)) {
        assert_bolt(spell, 24.0, 5.5 / 2.0, 3, true);
        assert_eq!(fighting(spell, d(0)).attempt(1).refusals(), [Illegal::Target]);
    }
    the_luck_of_shemtek_rerolls_misses(spell = "Luck of Shemtek", Some(6)) {
        assert_chance(worked(&fighting(spell, a(0))).iter().map(|game| !hits(&game.opening(), d(0)).is_empty()), 0.75);
    }
    the_sword_of_rezhebel_lasts_until_he_fails_a_test(spell = "Sword of Rezhebel", Some(8)) {
        assert_chance(assert_blows(spell, a(0), &[3, 3], 5).iter().map(ended), 15.0 / 36.0);
    }
    warpfire_also_scorches_those_near_its_victim(spell = "Warpfire", Some(8)) {
        assert_bolt(spell, 8.0, 2.0, 4, true);
        let games = worked(&casting(spell, &[], &[post(10.0, 16.0), post(12.9, 16.0), post(6.9, 16.0)], d(0)));
        assert_all(games.iter().map(|game| [d(1), d(2)].map(|it| hits(game, it))), [vec![3], vec![]]);
    }
    the_children_of_the_horned_rat_fight_but_are_no_loss(spell = "Children of the Horned Rat", None) {
        let stage = Stage::field([knowing(post(10.0, 10.0), spell)], [post(10.0, 20.0).gear("crossbow")])
            .header(Side::Attacker, "list = \"skaven\"");
        let games: Vec<_> =
            stage.set("attacker.rout.enabled=true").improvising(Side::Defender).turns(3).games(200).collect();
        let rats = |game: &Record| each!(game, Event::Deploy { model, at } if model.slot() > 0
            => at.at.distance([10.0, 10.0].into()));
        assert_mean(games.iter().map(|game| rats(game).len() as f64), 2.0);
        assert!(games.iter().flat_map(rats).all(|distance| distance <= 7.0));
        assert!(games.iter().any(|game| saw!(game, Event::Combat(CombatEvent::OutOfAction { .. }))));
        assert!(games.iter().all(|game| game.outcome.out_of_action.is_empty() && !saw!(game, Event::RoutTest { .. })));
    }
    gnawdoom_is_two_dice_of_feeble_bites(spell = "Gnawdoom", Some(7)) {
        assert_bolt(spell, 8.0, 7.0, 1, true);
    }
    black_fury_is_a_charge_with_more_and_stronger_blows(spell = "Black Fury", Some(8)) {
        let games = assert_blows(spell, d(0), &[4, 4, 4], 4);
        assert_all(games.iter().map(|game| blows(&game.during(1, Side::Defender), a(0)).len()), 1);
    }
    the_eye_of_the_warp_hits_and_routs_a_foe_who_fails_a_test(spell = "Eye of the Warp", Some(8)) {
        let games = worked(&fighting(spell, a(0)));
        let fled = |game: &Record| hits(&game.opening(), d(0)) == [3] && !game.opening().moves(d(0)).is_empty();
        assert_chance(games.iter().map(fled), 15.0 / 36.0);
    }
    the_sorcerers_curse_rerolls_hits_through_the_victims_turn(spell = "Sorcerer's Curse", Some(6)) {
        let games = worked(&fighting(spell, d(0)).turns(2));
        assert_chance(games.iter().map(|game| !hits(&game.during(1, Side::Defender), a(0)).is_empty()), 0.25);
        assert_chance(games.iter().map(|game| !hits(&game.during(2, Side::Attacker), a(0)).is_empty()), 0.5);
    }
    ledz_go_puts_near_orcs_before_chargers(spell = "Led'z Go", Some(9)) {
        let stage = casting(spell, &[post(13.0, 10.0).of_type("Orc Big 'Un")], &[post(13.0, 16.0)], a(0));
        let games = worked(&stage.header(Side::Attacker, "list = \"orcs\"").order(1, d(0), Order::charge(a(1))));
        assert_all(
            games.iter().map(|game| each!(game, Event::Combat(CombatEvent::Strike { model, .. }) => model)[0]),
            a(1),
        );
    }
    oi_gerroff_pushes_an_enemy_away_and_into_others(spell = "Oi! Gerroff!", Some(7)) {
        let games = worked(&casting(spell, &[], &[post(10.0, 16.0)], d(0)));
        assert_mean(games.iter().map(|game| f64::from(game.moves(d(0))[0].1.at.y)), 19.5);
        let games = worked(&casting(spell, &[], &[post(10.0, 16.0), post(10.0, 17.5)], d(0)));
        assert_all(games.iter().map(|game| [d(0), d(1)].map(|it| hits(game, it))), [vec![3], vec![3]]);
    }
    zzap_allows_no_save(spell = "Zzap!", Some(9)) {
        assert_bolt(spell, 12.0, 2.0, 4, false);
    }
    fooled_ya_steps_out_of_combat_and_cannot_be_charged(spell = "Fooled Ya!", Some(6)) {
        for game in worked(&fighting(spell, a(0)).order(1, d(0), Order::charge(a(0)))) {
            assert_eq!((game.moves(a(0))[1].1.at.y.round(), game.refusals()), (9.0, vec![Illegal::Target]));
        }
    }
    clubba_is_a_stronger_club_with_one_more_attack(spell = "Clubba", Some(7)) {
        assert_blows(spell, a(0), &[4, 4], 5);
        // The club replaces his main weapon, and lends nothing to the other hand.
        for (gear, expected) in [("two axes", &[5, 5, 3][..]), ("halberd", &[5, 5])] {
            let stage =
                Stage::field([knowing(post(10.0, 10.0).gear(gear), spell)], [man(10.0, 14.0).profile("WS0 T10 W10")]);
            let games = worked(&stage.order(1, a(0), Order::charge(d(0))).order(1, a(0), Order::Cast(a(0))));
            assert_all(games.iter().map(|game| hits(&game.opening(), d(0))), expected.to_vec());
        }
        let stage = Stage::field([knowing(man(10.0, 10.0).profile("T1 W10"), spell)], [man(10.0, 20.0).gear("bow")]);
        let games = worked(&stage.order(1, a(0), Order::Cast(a(0))).order(1, d(0), Order::shoot(a(0))));
        assert!(games.iter().any(ended) && games.iter().all(|game| ended(game) == wounded(game, a(0))));
    }
    the_fire_of_gork_is_two_bolts(spell = "Fire of Gork", Some(8)) {
        assert_bolt(spell, 12.0, 4.0, 3, true);
    }
    daemonic_vigour_strengthens_the_aura(spell = "Daemonic Vigour", Some(8)) {
        let stage = casting(spell, &[man(10.0, 14.0).of_type("Nurgling")], &[man(10.0, 20.0).gear("bow")], a(0));
        let games = worked(&stage.header(Side::Attacker, "list = \"carnival\"").order(1, d(0), Order::shoot(a(1))));
        assert_all(games.iter().flat_map(|game| saves(game, a(1))), 4);
    }
    buboes_wound_one_who_fails_a_toughness_test(spell = "Buboes", Some(7)) {
        let games = worked(&casting(spell, &[], &[man(10.0, 18.0).profile("T4").gear("gromril armour")], d(0)));
        assert_chance(games.iter().map(|game| wounded(game, d(0))), 2.0 / 6.0);
    }
    the_stench_of_nurgle_costs_an_attack_on_a_failed_test(spell = "Stench of Nurgle", Some(8)) {
        let games = worked(&fighting(spell, a(0)));
        assert_chance(games.iter().map(|game| blows(&game.opening(), d(0)).is_empty()), 1.0 / 6.0);
        assert_all(games.iter().map(|game| blows(&game.during(1, Side::Defender), d(0)).len()), 1);
    }
    pestilence_strikes_every_enemy_within_twelve_inches(spell = "Pestilence", Some(10)) {
        assert_blast(spell, 12.0, &[]);
    }
    a_scabrous_hide_saves_on_two(spell = "Scabrous Hide", Some(8)) {
        assert_armour(spell);
    }
    the_stags_leap_is_nine_inches_and_adds_strength(spell = "Stag's Leap", Some(7)) {
        assert_flight(spell, 9.0, 4);
    }
    blessed_ale_heals_and_costs_near_enemies_an_attack(spell = "Blessed Ale", Some(5)) {
        assert_heals(spell);
        assert_all(worked(&fighting(spell, a(0))).iter().map(|game| blows(&game.opening(), d(0)).len()), 0);
    }
    the_bears_paw_adds_two_strength_until_his_next_turn(spell = "Bear's Paw", Some(7)) {
        let games = assert_blows(spell, a(0), &[4], 5);
        assert_all(games.iter().flat_map(|game| hits(&game.during(2, Side::Attacker), d(0))), 3);
    }
    earthshudder_hits_and_topples_those_on_a_building_and_says_what_it_leaves_out(spell = "Earthshudder", Some(9)) {
        let stage = Stage::of("watchtower", [knowing(post(28.5, 36.0), spell)], [post(24.0, 35.0).aloft()]);
        let stage = stage.set("defender.reserve.enabled=false").order(1, a(0), Order::Cast(d(0)));
        assert_all(worked(&stage).iter().map(|game| (hits(game, d(0))[0], game.moves(d(0))[0].0)), (3, MoveKind::Fall));
        let left_out = &stage.scenario().pairings[0].warbands[Side::Attacker].not_simulated;
        assert_eq!(left_out, &["Earthshudder: the removal of the building"]);
    }
    tanglefoot_halves_the_moves_of_those_near(spell = "Tanglefoot", Some(8)) {
        let walk = |y| casting(spell, &[], &[post(10.0, 20.0)], a(0)).order(1, d(0), Order::walk(10.0, y));
        assert_all(worked(&walk(22.0)).iter().map(Record::refusals), vec![]);
        assert_all(worked(&walk(22.1)).iter().map(Record::refusals), vec![Illegal::TooFar]);
    }
    summoned_squirrels_get_under_armour(spell = "Summon Squirrels", Some(7)) {
        assert_bolt(spell, 12.0, 7.0, 1, false);
    }
}

#[test]
fn every_spell_is_tested_or_declared_to_have_no_effect() {
    let (root, faults) = (Table::parse(&Bundled.open("spells", "spells", None).unwrap()).unwrap(), &mut Faults::new());
    let spells = &root.table("spell", faults).unwrap().entries;
    assert_eq!(spells.len(), 8 * 6);
    for spell in spells {
        let is_idle = spell.table(faults).unwrap().read("no_battle_effect", faults) == Some(true);
        assert!(is_idle != TESTED.contains(&spell.key.as_str()), "{}", spell.key);
    }
}

#[test]
fn the_lure_of_chaos_parts_its_victim_from_the_caster_even_at_the_tables_edge() {
    for y in [14.0, 47.5] {
        let stage = Stage::field([knowing(post(10.0, y - 4.0), "Lure of Chaos")], [post(10.0, y)]);
        let stage = stage.order(1, a(0), Order::charge(d(0))).order(1, a(0), Order::Cast(d(0)));
        for game in stage.games_where(100, |game| game.befell(d(0), Effect::Enchanted)) {
            assert!(!saw!(game.opening(), Event::Combat(CombatEvent::Strike { .. })), "{game}");
        }
    }
}

#[test]
fn the_lure_of_chaos_has_no_hold_on_a_neutral() {
    let rat = "models.rat.side=neutral models.rat.profile=1,1,0,1,9,9,1,1,4 models.rat.in=centre \
               models.rat.idle=stand models.rat.passive=true";
    let is_touched_by = |spell| {
        let stage = Stage::field([knowing(post(24.0, 17.0), spell)], [post(4.0, 44.0)]).set(rat);
        let rat = stage.scenario().pairings[0].neutrals.first().unwrap();
        let stage = stage.order(1, a(0), Order::Cast(rat));
        (1..=60)
            .map(|game| stage.attempt(game))
            .any(|game| game.befell(rat, Effect::Enchanted) || !hits(&game, rat).is_empty())
    };
    assert_eq!(["Gnawdoom", "Lure of Chaos"].map(is_touched_by), [true, false]);
}

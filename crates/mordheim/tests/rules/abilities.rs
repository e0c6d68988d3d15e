//! The effect of each trait that the referee reads.

use watchsim_mordheim::special::alarm::Alarm;
use watchsim_mordheim::special::experience::Awarded;
use watchsim_mordheim::{Effect, Event, Illegal, MoveKind, Pace, Test, Way};
use watchsim_staging::{
    Actor, Order, Record, Stage, a, aloft, assert_all, assert_chance, assert_mean, at, d, each, man, post, saw,
};
use watchsim_tabletop::{ModelId, Side};
use watchsim_warriors::{CombatEvent, Numbers, Trait};

use crate::casting::{assert_casts, assert_resists, tries};
use crate::spells::{blows, hits};

/// Each test names the traits and the numbers whose effect it shows.
macro_rules! rules {
    ($($test:ident [$($shown:ident)*] [$($number:ident)*] $body:block)*) => {
        const TESTED: &[Trait] = &[$($(Trait::$shown,)*)*];
        const TESTED_NUMBERS: &[&str] = &[$($(stringify!($number),)*)*];
        $(#[test] fn $test() $body)*
    };
}

fn gifted(rules: &str) -> Actor {
    post(10.0, 10.0).hero().rules(rules)
}

fn far_off() -> [Actor; 1] {
    [post(10.0, 46.0)]
}

fn orcs(cast: impl Into<Vec<Actor>>, enemies: impl Into<Vec<Actor>>) -> Stage {
    Stage::field(cast, enemies).header(Side::Attacker, "list = \"orcs\"")
}

fn rolls(game: &Record, wanted: Effect) -> Vec<u8> {
    each!(game, Event::Effect { what, roll: Some(roll), .. } if what == wanted => roll)
}

fn engaged(game: &Record) -> bool {
    saw!(game, Event::Engage { .. })
}

fn struck(game: &Record, by: ModelId, whom: ModelId) -> bool {
    saw!(game, Event::Combat(CombatEvent::Strike { model, target, .. }) if (model, target) == (by, whom))
}

fn charging(charger: Actor, target: Actor) -> Stage {
    Stage::field([charger], [target]).order(1, a(0), Order::charge(d(0)))
}

#[track_caller]
fn assert_engages(charger: Actor, target: Actor, chance: f64) {
    assert_chance(charging(charger, target).games(500).map(|game| engaged(&game)), chance);
}

fn walks(stage: Stage, y: f32) -> impl Iterator<Item = bool> {
    let stage = stage.order(1, a(0), Order::walk(10.0, y));
    (1..=500).map(move |game| stage.attempt(game).refusals().is_empty())
}

/// A side that must take a Rout test on Leadership 7 in each turn from the second, once its other man is shot.
fn wavering(leader: Actor) -> Vec<Record> {
    let stage =
        Stage::field([leader, man(10.0, 20.0).profile("T1")], [man(10.0, 24.0).gear("crossbow").profile("BS6")]);
    let stage = stage.set("attacker.rout.enabled=true").order(1, d(0), Order::shoot(a(1))).turns(3);
    stage.games_where(1500, |game| saw!(game, Event::RoutTest { .. }))
}

fn holds_in(turn: u8, game: &Record) -> Option<bool> {
    each!(game.during(turn, Side::Attacker), Event::RoutTest { passed, .. } => passed).last().copied()
}

/// At the foot of a tower of that height, he tries to climb it.
fn climbing(climber: Actor, height: u8) -> Stage {
    let tower = format!("pieces.tower.kind=tower pieces.tower.x=10 pieces.tower.y=12.65 pieces.tower.height={height}");
    let stage = Stage::field([climber], far_off()).set(&tower).set("pieces.tower.door=north");
    stage.order(1, a(0), Order::go(Pace::Walk, Way::Climb, [aloft(10.0, 11.45)]))
}

#[track_caller]
fn assert_climbs(climber: Actor, height: u8, chance: f64) {
    let stage = climbing(climber, height);
    assert_chance((1..=400).map(|game| !stage.attempt(game).moves(a(0)).is_empty()), chance);
}

fn redeploys(stage: Stage, model: ModelId, x: f32, y: f32) -> bool {
    let game = stage.always(model, Order::Redeploy(at(x, y))).attempt(1);
    saw!(game, Event::Deploy { model: who, at } if who == model && at.at.y == y)
}

const RUIN: &str = "pieces.ruin.kind=ruin pieces.ruin.x=30 pieces.ruin.y=20 pieces.ruin.width=8 pieces.ruin.depth=6";

rules! {
    the_frenzied_must_charge_an_enemy_in_reach [Frenzy] [] {
        assert_eq!(
            [18.9, 19.1].map(|y| engaged(&Stage::field([gifted("Frenzy")], [post(10.0, y)]).play())),
            [true, false]
        );
    }
    the_stupid_who_fail_shamble_or_stand_and_strike_no_blow [Stupidity] [] {
        let games: Vec<_> = charging(gifted("Stupidity"), post(10.0, 16.0)).games_where(900, |_| true);
        assert_chance(games.iter().map(engaged), 21.0 / 36.0);
        let shambles =
            |game: &Record| game.moves(a(0)).iter().any(|(kind, end)| *kind == MoveKind::Compelled && end.at.y == 12.0);
        assert_chance(games.iter().map(shambles), 15.0 / 72.0);
        let stage = Stage::field([gifted("Stupidity")], [post(10.0, 16.0)]).order(1, d(0), Order::charge(a(0)));
        for game in stage.games(40) {
            assert_eq!([struck(&game, a(0), d(0))], game.tests(a(0), Test::Stupidity)[..]);
        }
    }
    a_rat_ogre_takes_no_test_near_a_skaven_hero [Packmaster Large] [] {
        let tests = |x| {
            let stage =
                Stage::field([man(10.0, 10.0).of_type("Rat Ogre"), man(x, 10.0).of_type("Black Skaven")], far_off());
            stage.header(Side::Attacker, "list = \"skaven\"").play().tests(a(0), Test::Stupidity).len()
        };
        assert_eq!([17.2, 17.3].map(tests), [0, 1]);
    }
    a_bear_heeds_its_tamer_and_never_the_leader [Trained BearTamer] [] {
        let values = |x| {
            let cast = [
                man(10.0, 10.0).of_type("Trained Bear"),
                man(x, 10.0).of_type("Bear Tamer"),
                man(10.0, 8.0).of_type("Druzhina Captain"),
            ];
            let stage = Stage::field(cast, far_off()).header(Side::Attacker, "list = \"kislevites\"");
            each!(stage.play(), Event::Test { value, .. } => value)
        };
        assert_eq!([17.0, 18.0].map(values), [vec![], vec![6]]);
    }
    animosity_strikes_one_time_in_six [Animosity Orc] [] {
        let stage =
            orcs([post(10.0, 10.0).of_type("Orc Boy"), post(14.0, 10.0).of_type("Orc Boy")], [post(10.0, 30.0)]);
        let games: Vec<_> = stage.games(3000).collect();
        assert_chance(games.iter().map(|game| game.befell(a(0), Effect::Squabbles)), 4.0 / 36.0);
        assert_chance(
            games.iter().map(|game| game.befell(a(0), Effect::TurnsOnAFriend) && struck(game, a(0), a(1))),
            1.0 / 36.0,
        );
        assert_chance(games.iter().map(|game| game.moves(a(0)).iter().any(|(_, end)| end.at.y > 17.9)), 1.0 / 36.0);
    }
    a_goblin_shoots_at_an_orc_but_dares_not_charge_him [Goblin] [] {
        let stage = orcs(
            [post(10.0, 10.0).of_type("Goblin Warrior").gear("short bow"), post(14.0, 10.0).of_type("Orc Boy")],
            far_off(),
        );
        let games = stage.games_where(400, |game| game.befell(a(0), Effect::TurnsOnAFriend));
        assert_all(
            games.iter().map(|game| saw!(game, Event::Combat(CombatEvent::Shot { target, .. }) if target == a(1))),
            true,
        );
    }
    a_drunkard_is_stupid_on_a_one_and_frenzied_for_the_turn_on_a_six [Drunken] [] {
        let games: Vec<_> = Stage::field([gifted("Drunken").gear("sword")], [post(10.0, 16.0)]).games(600).collect();
        assert_chance(games.iter().map(|game| game.tests(a(0), Test::Stupidity).len() == 1), 1.0 / 6.0);
        assert_chance(
            games.iter().map(|game| blows(&game.opening(), a(0)).len() == 2 && blows(game, a(0)).len() == 3),
            1.0 / 6.0,
        );
    }
    a_drunkard_who_rolls_a_one_takes_no_test_for_fear [] [] {
        let games = charging(gifted("Drunken"), post(10.0, 16.0).rules("Fear"))
            .games_where(200, |game| game.tests(a(0), Test::Stupidity) == [true]);
        assert_all(games.iter().map(|game| (engaged(game), game.tests(a(0), Test::Fear).len())), (true, 0));
    }
    a_promoted_orc_has_no_animosity [] [] {
        let stage = orcs([post(10.0, 10.0).of_type("Orc Boy").hero()], far_off());
        assert!(!stage.games(100).any(|game| saw!(game, Event::Effect { .. })));
    }
    an_intercepted_charger_springs_a_trap_on_his_way [] [] {
        let stage =
            Stage::field([post(10.8, 11.0).rules("Set Traps"), post(14.0, 6.0), post(14.0, 9.0)], [post(12.0, 14.0)])
                .order(1, a(0), Order::UseAbility);
        let game = stage.order(1, d(0), Order::charge(a(1))).order(1, a(2), Order::Intercept).play();
        assert!(saw!(game, Event::Intercept { model, .. } if model == a(2)), "{game}");
        assert!(game.befell(d(0), Effect::SpringsATrap) || game.befell(d(0), Effect::EscapesATrap), "{game}");
    }
    a_squig_moves_two_dice_and_charges_no_further [RandomMovement] [] {
        assert_chance(walks(Stage::field([gifted("Squig Movement")], far_off()), 18.0), 15.0 / 36.0);
        assert_engages(gifted("Squig Movement"), post(10.0, 20.9), 6.0 / 36.0);
    }
    a_squig_with_no_goblin_near_runs_wild_for_good [RunsWild] [minder_range_bonus] {
        let stage = |x, gear| {
            orcs(
                [post(24.0, 20.0).of_type("Cave Squig"), post(x, 20.0).of_type("Goblin Warrior").gear(gear)],
                far_off(),
            )
        };
        let is_wild = |(x, gear)| stage(x, gear).play().befell(a(0), Effect::RunsWild);
        assert_eq!([(30.9, "club"), (31.1, "club"), (36.9, "squig prodder")].map(is_wild), [false, true, false]);
        let games: Vec<_> = stage(31.1, "club").games(300).collect();
        assert_mean(games.iter().flat_map(|game| game.moves(a(0))).map(|(_, end)| f64::from(end.at.y)), 20.0);
        assert!(games.iter().any(|game| struck(game, a(0), a(1))));
    }
    a_ball_and_chain_whirls_at_the_enemy_and_may_end_its_bearer [Whirling] [] {
        let fanatic = || post(10.0, 10.0).gear("ball and chain");
        assert_chance(Stage::field([fanatic()], [post(10.0, 18.9)]).games(400).map(|game| engaged(&game)), 15.0 / 36.0);
        assert_chance(
            Stage::field([fanatic()], far_off()).turns(2).games(400).map(|game| game.outcome.out_of_action.any()),
            1.0 / 6.0,
        );
        let walled = Stage::field([fanatic()], far_off())
            .set("pieces.house.kind=building pieces.house.x=10 pieces.house.y=14 pieces.house.depth=4");
        assert!(walled.play().outcome.out_of_action.contains(a(0)));
    }
    a_netted_model_loses_one_turn [] [] {
        let stage =
            Stage::field([post(10.0, 10.0).hero().gear("net")], [post(10.0, 16.0)]).order(1, a(0), Order::shoot(d(0)));
        let stage = stage.order(1, d(0), Order::walk(10.0, 17.0)).order(2, d(0), Order::walk(10.0, 18.0)).turns(2);
        let games = stage.games_where(60, |game| saw!(game, Event::Combat(CombatEvent::Net { caught: true, .. })));
        assert_all(games.iter().map(|game| game.moves(d(0)).iter().map(|(_, end)| end.at.y).collect()), vec![18.0]);
    }
    a_taunted_enemy_who_fails_a_test_must_come [Taunt] [] {
        let stage = Stage::field([gifted("Taunt")], [post(10.0, 16.0)]).order(1, a(0), Order::UseAbility);
        assert_chance(stage.games(400).map(|game| engaged(&game)), 15.0 / 36.0);
    }
    a_leap_adds_a_die_and_clears_a_man [Leap] [] {
        assert_chance(walks(Stage::field([gifted("Leap")], [post(10.0, 13.0)]), 18.0), 0.5);
    }
    black_hunger_adds_an_attack_and_inches_and_then_bites [BlackHunger] [] {
        let stage = charging(gifted("Black Hunger").gear("sword"), man(10.0, 20.9).profile("S1 T10 W10").gear("sword"));
        let games: Vec<_> = stage.order(1, a(0), Order::UseAbility).games(300).collect();
        assert!(
            games.iter().all(|game| blows(&game.opening(), a(0)).len()
                == if rolls(game, Effect::BlackHunger)[0] >= 2 { 2 } else { 0 })
        );
        assert_mean(
            games.iter().map(|game| hits(game, a(0)).iter().filter(|&&strength| strength == 3).count() as f64),
            2.0,
        );
    }
    a_trap_hits_the_first_to_pass_on_three_or_more [SetsTraps] [] {
        let stage =
            Stage::field([gifted("Set Traps")], [post(12.0, 13.0), post(8.0, 13.0)]).order(1, a(0), Order::UseAbility);
        let games: Vec<_> =
            stage.order(1, d(0), Order::walk(12.0, 9.0)).order(1, d(1), Order::walk(8.0, 9.0)).games(300).collect();
        assert_chance(games.iter().map(|game| hits(game, d(0)) == [4]), 4.0 / 6.0);
        assert_all(games.iter().map(|game| hits(game, d(1))), vec![]);
    }
    an_old_wound_keeps_him_away_one_game_in_six [OldBattleWound] [] {
        let stage =
            Stage::field([gifted("Old Battle Wound"), post(14.0, 10.0)], far_off()).set("attacker.rout.enabled=true");
        let games: Vec<_> = stage.games(400).collect();
        assert_chance(games.iter().map(|game| !saw!(game, Event::Deploy { model, .. } if model == a(0))), 1.0 / 6.0);
        assert!(!games.iter().any(|game| saw!(game, Event::RoutTest { .. })));
    }
    an_infiltrator_starts_out_of_sight_and_over_twelve_inches_off [Infiltration] [] {
        let house =
            "pieces.house.kind=building pieces.house.x=10 pieces.house.y=40 pieces.house.width=6 pieces.house.depth=2";
        let stage = || Stage::field([gifted("Infiltration")], far_off()).set(house);
        assert_eq!(
            [(10.0, 32.0), (10.0, 34.0), (40.0, 40.0)].map(|(x, y)| redeploys(stage(), a(0), x, y)),
            [true, false, false]
        );
    }
    a_tacticians_warband_starts_four_inches_further_in [Tactician] [] {
        let stage = |rule| {
            Stage::field([post(10.0, 4.0).leader().rules(rule), post(14.0, 4.0)], far_off())
                .within_zones()
                .set("attacker.deploy.depth=8")
        };
        let cases = [("Tactician", 11.5), ("Tactician", 11.6), ("Hardened", 11.5)];
        assert_eq!(cases.map(|(rule, y)| redeploys(stage(rule), a(1), 14.0, y)), [true, false, false]);
    }
    a_hunch_puts_three_in_ruins [Hunch] [] {
        let cast = [post(10.0, 4.0).leader().rules("Hunch"), post(12.0, 4.0), post(14.0, 4.0), post(16.0, 4.0)];
        let stage = || Stage::field(cast.clone(), far_off()).within_zones().set(RUIN);
        assert!(!redeploys(stage(), a(1), 20.0, 20.0));
        let all = (0..4)
            .fold(stage(), |stage, slot| stage.always(a(slot), Order::Redeploy(at(27.75 + 1.5 * slot as f32, 20.0))));
        assert_eq!(all.attempt(1).refusals(), [Illegal::OutOfBounds]);
    }

    armour_stops_a_wizard_but_no_priest_or_warrior_wizard [Armoured CastsInArmour Priest] [] {
        let casts = |caster: Actor, spell| saw!(tries(caster.gear("helmet"), spell)[0], Event::Cast { .. });
        assert!(!casts(post(10.0, 10.0), "Gnawdoom") && casts(post(10.0, 10.0), "Summon Squirrels"));
        assert!(casts(post(10.0, 10.0).rules("Warrior Wizard"), "Gnawdoom"));
    }
    sorcery_helps_spells_and_a_holy_tome_prayers [] [casting_bonus prayer_bonus] {
        assert_casts(post(10.0, 10.0).rules("Sorcery"), "Gnawdoom", 156.0);
        assert_casts(post(10.0, 10.0).gear("holy tome"), "Summon Squirrels", 156.0);
        assert_casts(post(10.0, 10.0).gear("holy tome"), "Gnawdoom", 126.0);
    }
    a_scribe_adds_two [Scribe] [] {
        assert_casts(post(10.0, 10.0).rules("Scribe"), "Gnawdoom", 180.0);
    }
    mind_focus_rerolls_the_lower_die [MindFocus] [] {
        // Of the 15 failures the higher die is 1 once, 2 three times, 3 five times, 4 four times and 5 twice.
        assert_casts(post(10.0, 10.0).rules("Mind Focus"), "Gnawdoom", 126.0 + 1.0 + 6.0 + 15.0 + 16.0 + 10.0);
    }
    magical_aptitude_is_a_second_spell_or_an_injury [MagicalAptitude Wizard] [] {
        let games = tries(man(10.0, 10.0).rules("Magical Aptitude"), "Gnawdoom");
        let twice = |game: &Record| each!(game, Event::Cast { .. } => ()).len() == 2;
        assert_chance(games.iter().map(twice), 0.5);
        let injured = |game: &Record| saw!(game, Event::Combat(CombatEvent::Injury { .. }));
        assert!(games.iter().all(|game| twice(game) != injured(game)));
    }
    only_a_daemon_soul_also_saves_against_prayers [] [magic_save spell_dodge dispel] {
        for (rule, against_prayers) in [("Daemon Soul", 0.5), ("Fey", 0.0), ("Protection of Sigmar", 0.0)] {
            assert_resists(rule, "Gnawdoom", 0.5);
            assert_resists(rule, "Summon Squirrels", against_prayers);
        }
    }

    fear_stops_a_charge_unless_he_is_proof_against_it [CausesFear ImmuneToFear RerollsFear FearlessCharge
        ImmuneToPsychology PassesLeadership Relic] [] {
        let fails = 15.0 / 36.0;
        let sure = ["Fear", "Hardened", "'Ere We Go!", "Immune to Psychology", "Crazed", "Relic Bearer"]
            .map(|rule| (rule, 1.0));
        let unsure = [("Scribe", 1.0 - fails), ("Absolute Faith", 1.0 - fails * fails)];
        for (rule, chance) in unsure.into_iter().chain(sure) {
            assert_engages(gifted(rule), post(10.0, 16.0).rules("Fear"), chance);
        }
    }
    a_flame_daunts_animals_and_garlic_vampires [ScaresAnimals Animal Garlic Vampire] [] {
        assert_engages(gifted("Animal"), post(10.0, 16.0).rules("Naked Flame"), 21.0 / 36.0);
        let vampire = charging(man(10.0, 10.0).of_type("Vampire"), post(10.0, 16.0).gear("garlic"));
        assert_chance(
            vampire.header(Side::Attacker, "list = \"undead\"").games(300).map(|game| engaged(&game)),
            26.0 / 36.0,
        );
    }
    a_war_horn_adds_one_to_the_first_rout_test [WarHorn] [] {
        let defenders = [man(2.0, 5.0), man(30.0, 40.0).leader().gear("war horn")];
        let stage = Stage::field([man(2.0, 2.0).deadly()], defenders).set("defender.rout.enabled=true").turns(2);
        let tests = |record: &Record| each!(record, Event::RoutTest { leadership, .. } => leadership);
        let games = stage.order(1, a(0), Order::charge(d(0))).games_where(30, |record| tests(record).len() == 2);
        assert!(games.iter().all(|record| tests(record) == [Some(8), Some(7)]));
    }
    some_never_test_for_being_all_alone [NeverAllAlone] [] {
        let tests = |rule| {
            let stage = Stage::field([post(10.0, 16.0), post(16.0, 10.0)], [gifted(rule)]);
            let stage = stage.order(1, a(0), Order::charge(d(0))).order(1, a(1), Order::charge(d(0)));
            stage.play().tests(d(0), Test::AllAlone).len()
        };
        assert_eq!(["Hardened", "Fearless"].map(tests), [1, 0]);
    }
    a_leader_lends_his_leadership_over_his_range [Leader] [leader_range_bonus] {
        let value = |(rule, x)| {
            let stage =
                Stage::field([gifted("Stupidity"), man(x, 10.0).leader().profile("Ld9").rules(rule)], far_off());
            each!(stage.play(), Event::Test { value, .. } => value)[0]
        };
        assert_eq!([("Hardened", 17.0), ("Hardened", 17.1), ("Battle Tongue", 23.0)].map(value), [9, 7, 9]);
    }
    rout_tests_are_rerolled_always_or_once [RerollsRout RerollsOneRout] [] {
        let with_reroll = 1.0 - (15.0_f64 / 36.0).powi(2);
        assert_chance(wavering(gifted("Bellowing Roar")).iter().filter_map(|game| holds_in(3, game)), with_reroll);
        let games = wavering(gifted("Blood Oath"));
        assert_chance(games.iter().filter_map(|game| holds_in(2, game)), with_reroll);
        assert!(games.iter().all(|game| each!(game, Event::RoutTest { .. } => ()).len() <= 3));
    }
    a_goblin_is_half_a_loss [HalfCasualty] [] {
        let stage =
            Stage::field([post(10.0, 10.0), man(10.0, 20.0).rules("Not Orcs")], [man(10.0, 24.0).gear("crossbow")]);
        let stage = stage.set("attacker.rout.enabled=true").order(1, d(0), Order::shoot(a(1))).turns(2);
        assert_all(stage.games(100).flat_map(|game| each!(game, Event::RoutTest { losses, .. } => losses)), 0.5);
    }
    some_charge_further_and_some_cannot_run [Sprint LongCharge MayNotRun] [] {
        assert_engages(gifted("Sprint"), post(10.0, 22.9), 1.0);
        assert_engages(gifted("Waaagh!"), post(10.0, 20.9), 2.0 / 3.0);
        let running = Stage::field([gifted("May Not Run")], far_off()).order(1, a(0), Order::run(10.0, 16.0));
        assert_eq!(running.attempt(1).refusals(), [Illegal::Pace]);
    }
    woods_do_not_slow_a_woodland_dweller [WoodlandDweller] [] {
        let wood = "pieces.wood.kind=wood pieces.wood.x=10 pieces.wood.y=12 pieces.wood.width=8 pieces.wood.depth=8";
        let goes = |rule| walks(Stage::field([gifted(rule)], far_off()).set(wood), 14.0).next();
        assert_eq!(["Woodland Dwelling", "Hardened"].map(goes), [Some(true), Some(false)]);
    }
    skills_and_gear_help_a_climber [ClimbsFar ClimbsWithoutTest RerollsClimbing BlessedSight] [climbing_bonus] {
        assert_climbs(gifted("Hardened"), 4, 0.5);
        assert_climbs(gifted("Roped"), 4, 0.75);
        assert_climbs(gifted("Blessed Sight"), 4, 0.75);
        assert_climbs(gifted("Climbing Claws"), 4, 4.0 / 6.0);
        assert_climbs(gifted("Wall Runner"), 4, 1.0);
        assert_climbs(gifted("Wall Runner"), 8, 0.0);
        assert_climbs(gifted("Scale Sheer Surfaces"), 8, 1.0);
    }
    an_acrobat_lands_on_one_test [Acrobat] [] {
        let lands = |rule| {
            let stage = Stage::field([post(10.0, 11.45).rules(rule).aloft()], far_off());
            let stage = stage.set("pieces.tower.kind=tower pieces.tower.x=10 pieces.tower.y=12.65 \
                pieces.tower.height=6 pieces.tower.door=north");
            let stage = stage.order(1, a(0), Order::go(Pace::Walk, Way::Jump, [at(10.0, 10.0)]));
            stage.games(400).map(|game| hits(&game, a(0)).is_empty()).collect::<Vec<_>>()
        };
        assert_chance(lands("Hardened"), 0.125);
        assert_chance(lands("Acrobat"), 0.5);
    }
    herbs_restore_wounds_in_recovery [HealingHerbs] [] {
        let stage = Stage::field(
            [man(10.0, 10.0).profile("T1 W9").rules("Herbal Cure")],
            [man(10.0, 16.0).gear("bow").profile("BS6")],
        );
        let game = stage.always(d(0), Order::shoot(a(0))).turns(6).play();
        let had = each!(game, Event::Combat(CombatEvent::WoundsLost { lost, left, .. }) => lost + left);
        assert!(had.len() > 1 && had.iter().all(|&wounds| wounds == 9), "{had:?}");
    }
    keen_eyes_and_a_light_spot_from_further [KeenSight LightSource] [spotting_bonus] {
        let spots = |(rule, y)| {
            let stage =
                Stage::of("river-watch", [post(8.0, y)], [post(8.0, 10.0).rules(rule)]).set("night.lantern_radius=0");
            stage.play().outcome.state::<Alarm>().is_some()
        };
        let cases = [("Hardened", 16.9), ("Excellent Sight", 16.9), ("Light", 17.9), ("Light", 18.1)];
        assert_eq!(cases.map(spots), [false, true, true, false]);
        let bearer = Stage::of("river-watch", [post(8.0, 5.0).rules("Light")], [post(8.0, 40.0)]);
        assert!(bearer.play().outcome.state::<Alarm>().is_some());
    }
    armour_keeps_a_man_out_of_the_river [BodyArmour] [] {
        let swims = |gear| {
            let stage = Stage::of("river-watch", [post(8.0, 23.4).gear(gear)], [post(40.0, 44.0)]);
            stage.order(1, a(0), Order::walk(8.0, 24.1)).attempt(1).refusals().is_empty()
        };
        assert_eq!(["sword", "light armour"].map(swims), [true, false]);
    }
    some_earn_no_experience [NoExperience] [] {
        let earns = |unit| {
            let stage = Stage::field([man(10.0, 10.0).of_type("Vampire"), man(14.0, 10.0).of_type(unit)], far_off());
            saw!(stage.header(Side::Attacker, "list = \"undead\"").play(), Awarded { model, .. } if model == a(1))
        };
        assert_eq!(["Ghoul", "Zombie"].map(earns), [true, false]);
    }
}

/// These only say what a warrior is, for a spell, a hatred or a list to pick him out by, or they are spent in mustering
/// him or in the dice of a fight, which the warriors' own tests cover.
const OFF_THE_TABLE: &str = "undead possessed daemon elf zombie dire_wolf jaeger hound human chaos foe_of_sigmar \
    hired_sword anyone no_gear natural_weapons no_armour no_missiles never_leads heavy_armour unencumbered quickened \
    tipsy rotting no_injury_roll immune_to_poison no_pain hard_head hard_to_kill true_grit thick_skull jump_up \
    resilient combat_master pit_fighter \
    lightning_reflexes master_of_blades ferocious_charge bull_rush bear_hug bloodgreed blackblood spines tentacle \
    sign_of_sigmar foul_odour animal_friend luck lucky_foot lone_save gun_rest extra_arm fighting_tail one_handed \
    lost_arm silent_death \
    any_weapon any_missile save save_bonus missile_save_bonus aura helmet charm dodge step_aside regeneration \
    melee_evasion missile_evasion charge_attacks charge_skill charge_to_hit size_bonus";

#[test]
fn every_trait_and_number_is_tested_here_or_declared_to_do_nothing_on_the_table() {
    let traits = Trait::ALL.iter().filter(|it| !TESTED.contains(it)).map(|it| it.name());
    let numbers = Numbers::KEYS.iter().filter(|it| !TESTED_NUMBERS.contains(it)).map(|&it| it.to_owned());
    let untested: Vec<_> =
        traits.chain(numbers).filter(|name| !OFF_THE_TABLE.split(' ').any(|it| it == name)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

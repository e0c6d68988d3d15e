//! No player can know a die before it is rolled. A player is shown two things: the game, and its own hunches.

use watchsim_mordheim::{Charges, Event, Game, Observer, Player};
use watchsim_tabletop::{Dice, Path, Side, StreamId};
use watchsim_tactics::Lineup;

use crate::each;
use crate::stage::{Order, Record, Stage, a, assert_chance, d, man};

/// At the start of a game, notes all that can be seen of it and what an attacker with set hunches would do.
struct Interview<'l> {
    lineup: &'l Lineup,
    answers: Option<String>,
}

impl Observer for Interview<'_> {
    fn see(&mut self, game: &Game, event: Event) {
        if event != Event::Turn || self.answers.is_some() {
            return;
        }
        let hunches = || Dice::for_game(7, 7).stream(StreamId::default());
        let (mut player, mut charges, mut path) = (self.lineup.player(Side::Attacker), Charges::new(), Path::new());
        player.join(game, Side::Attacker, hunches());
        let plan = player.plan_turn(game, hunches());
        player.declare_charges(game, game.able_to_charge(), &mut charges);
        let (step, shot) = (player.move_model(game, a(1), &mut path), player.shoot(game, a(1)));
        self.answers = Some(format!("{plan:?} {charges:?} {step:?} {path:?} {shot:?} {game:?}"));
    }
}

#[test]
fn the_same_table_and_hunches_give_the_same_orders_whatever_the_dice_to_come() {
    for skill in ["naive", "sound", "expert"] {
        let cast = |y| [man(10.0, y).gear("sword"), man(20.0, y).gear("bow")];
        let stage = Stage::field(cast(10.0), cast(18.5)).turns(6).set(&format!("attacker.tactics.skill={skill}"));
        let lineup = stage.lineup();
        let interview = |game| {
            let mut interview = Interview { lineup, answers: None };
            stage.watch(game, &mut interview);
            interview.answers.unwrap()
        };
        // The first game builds the routes, which are a part of what is noted.
        interview(1);
        let first = interview(1);
        assert!((2..=6).all(|game| interview(game) == first), "{skill}");
    }
}

/// An expert's play-outs take their dice from its hunches, so they can tell it no more than these do.
#[test]
fn a_players_hunches_foretell_no_roll() {
    let guess = |record: &Record| {
        each!(record, Event::Decision { model: None, reason, .. } => reason.parse::<u8>().unwrap())[0]
    };
    let stage = Stage::of("river-watch", [man(5.0, 5.0)], [man(5.0, 20.0)]);
    let stage = stage.set("sneak.enabled=true");
    let sneaking: Vec<Record> = stage.always(a(0), Order::Guess).games(600).collect();
    let rolls = |record: &Record| {
        let mut rolls = each!(record, Event::SneakRoll { roll, .. } | Event::SpotRoll { roll, .. } => roll.face());
        rolls.extend(each!(record, Event::SentryRoll { defender_roll, .. } => defender_roll.face()));
        rolls
    };
    for number in 0..3 {
        assert_chance(sneaking.iter().filter_map(|it| Some(*rolls(it).get(number)? == guess(it))), 1.0 / 6.0);
    }
    let stage = Stage::field([man(5.0, 5.0).gear("bow")], [man(5.0, 15.0)]).always(a(0), Order::Guess);
    let stage = stage.order(1, a(0), Order::shoot(d(0)));
    let shot = |record: &Record| {
        each!(record, Event::Combat(watchsim_warriors::CombatEvent::Shot { roll, .. }) => roll.unwrap().face())[0]
    };
    assert_chance(stage.games(600).map(|record| shot(&record) == guess(&record)), 1.0 / 6.0);
}

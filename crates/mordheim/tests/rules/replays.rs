//! The story of a game says why each thing happens, and names nobody twice over.

use watchsim_mordheim::{Effect, Event, Replay, Test};
use watchsim_staging::{Order, Record, Stage, a, d, each, knowing, man, post};
use watchsim_tabletop::Side;

/// The first game in which the dice fall as wanted, and its story.
fn story(stage: &Stage, wanted: impl Fn(&Record) -> bool) -> (Record, String) {
    let (game, record) = (1..200).map(|game| (game, stage.attempt(game))).find(|(_, it)| wanted(it)).unwrap();
    let mut replay = Replay::default();
    stage.watch(game, &mut replay);
    (record, replay.finish().into_iter().filter_map(|event| event.text).collect::<Vec<_>>().join("\n"))
}

#[test]
fn the_hits_of_the_black_hunger_are_put_down_to_it() {
    let stage = Stage::field([post(10.0, 10.0).rules("Black Hunger")], [post(10.0, 14.0)]);
    let stage = stage.order(1, a(0), Order::charge(d(0))).order(1, a(0), Order::UseAbility);
    let (_, story) = story(&stage, |game| game.befell(a(0), Effect::BlackHunger));
    assert!(story.contains("pays for the Black Hunger"), "{story}");
}

#[test]
fn a_contest_of_wills_gives_both_scores() {
    let stage = Stage::field([knowing(post(10.0, 10.0).with("bonus = '+3 Ld'"), "Lure of Chaos")], [post(10.0, 16.0)]);
    let (record, story) = story(&stage.order(1, a(0), Order::Cast(d(0))), |it| !it.tests(d(0), Test::Will).is_empty());
    let (own, casters) = each!(record, Event::Test { test: Test::Will, value, roll: Some(it), .. } => (value, it))[0];
    // Each is a D6 and Leadership, of 7 and of 10.
    assert!((8..=13).contains(&own) && (11..=16).contains(&casters));
    assert!(story.contains(&format!("scores {own} against the caster's {casters}")), "{story}");
}

#[test]
fn a_caster_who_fails_to_cast_again_is_not_said_to_stay_put_again() {
    let stage = Stage::field([knowing(man(10.0, 10.0).rules("Magical Aptitude"), "Gnawdoom")], [post(10.0, 16.0)]);
    let (_, story) = story(&stage.order(1, a(0), Order::Cast(d(0))), |it| it.tests(a(0), Test::Aptitude) == [false]);
    let after_casting = story.split_once("Gnawdoom").unwrap().1.split("defender").next().unwrap();
    assert!(after_casting.contains("to cast again") && !after_casting.contains("Staying put"), "{story}");
}

#[test]
fn summoned_models_are_numbered() {
    let stage = Stage::field([knowing(post(10.0, 10.0), "Children of the Horned Rat")], [post(10.0, 30.0)]);
    let stage = stage.header(Side::Attacker, "list = 'skaven'");
    let (_, story) = story(&stage, |game| each!(game, Event::Deploy { .. } => ()).len() == 4);
    assert!(story.contains("Summoned Giant Rat 1") && story.contains("Summoned Giant Rat 2"), "{story}");
}

//! The short cuts of the search for a move lose nothing that a player would notice.

use watchsim_mordheim::{Event, MoveKind};
use watchsim_staging::{Order, Stage, a, d, man, post, saw};
use watchsim_tabletop::Side::Attacker;

use crate::players::Improvise;

fn building(name: &str, [x, y, width, depth]: [f32; 4]) -> String {
    let keys = [("x", x), ("y", y), ("width", width), ("depth", depth)];
    keys.iter()
        .fold(format!("pieces.{name}.kind=building "), |all, (key, it)| all + &format!("pieces.{name}.{key}={it} "))
}

#[test]
fn one_who_closes_finds_his_way_out_of_a_yard_that_is_deeper_than_he_looks_ahead() {
    let yard = [("west", [18.0, 18.0, 1.0, 24.0]), ("east", [30.0, 18.0, 1.0, 24.0]), ("end", [24.0, 30.5, 13.0, 1.0])];
    let yard: String = yard.iter().map(|(name, sizes)| building(name, *sizes)).collect();
    let stage = Stage::field([man(24.0, 12.0)], [post(24.0, 46.0)]).set(yard.trim()).turns(25);
    let record = stage.left_to_player(Attacker).play();
    assert!(saw!(record, Event::Move { model, kind: MoveKind::Charge, .. } if model == a(0)), "{record}");
}

#[test]
fn an_enemy_who_is_listed_after_a_whole_vector_of_others_is_seen() {
    let far_off = (0..19).map(|file| post(4.0 + 2.0 * file as f32, 46.0));
    let stage = Stage::field(
        [man(4.0, 4.0).deadly()],
        far_off.chain([man(10.0, 4.0).profile("4 1 0 1 1 1 1 1 7")]).collect::<Vec<_>>(),
    )
    .turns(1);
    let record = stage.left_to_player(Attacker).play();
    let charge = record.moves(a(0)).into_iter().find(|it| it.0 == MoveKind::Charge);
    assert!(charge.is_some_and(|(_, end)| end.at.y < 6.0), "{record}");
}

#[test]
fn a_shooter_who_has_settled_moves_at_once_when_an_enemy_comes_within_a_charge() {
    let brute = man(24.0, 26.0).profile("4 7 0 6 6 3 6 4 10");
    let stage = Stage::field([man(24.0, 12.0).profile("4 1 5 1 3 1 1 1 7").gear("bow")], [brute]).turns(2);
    let record = stage.order(1, d(0), Order::run(24.0, 20.0)).left_to_player(Attacker).play();
    assert!(record.during(1, Attacker).moves(a(0)).iter().all(|it| it.1.at.y == 12.0), "{record}");
    assert!(record.during(2, Attacker).moves(a(0)).iter().any(|it| it.1.at.y < 11.0), "{record}");
}

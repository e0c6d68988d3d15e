//! The short cuts of the search for a move lose nothing that a player would notice.

use watchsim_mordheim::MoveKind;
use watchsim_staging::{Actor, Order, Stage, a, d, man, post};
use watchsim_tabletop::Side::Attacker;

use crate::players::Improvise;

fn building(name: &str, [x, y, width, depth]: [f32; 4]) -> String {
    let keys = [("x", x), ("y", y), ("width", width), ("depth", depth)];
    keys.iter()
        .fold(format!("pieces.{name}.kind=building "), |all, (key, it)| all + &format!("pieces.{name}.{key}={it} "))
}

#[test]
fn one_who_closes_goes_round_a_deep_yard_and_not_into_it() {
    let yard = [("west", [18.0, 28.0, 1.0, 20.0]), ("east", [30.0, 28.0, 1.0, 20.0]), ("end", [24.0, 38.5, 13.0, 1.0])];
    let yard: String = yard.iter().map(|(name, sizes)| building(name, *sizes)).collect();
    let stage = Stage::field([man(24.0, 4.0).deadly()], [post(24.0, 46.0)]).set(yard.trim()).turns(20);
    let moves = stage.left_to_player(Attacker).play().moves(a(0));
    assert!(moves.iter().any(|it| it.0 == MoveKind::Charge), "{moves:?}");
    assert!(!moves.iter().any(|(_, end)| (18.0..30.0).contains(&end.at.x) && (20.0..38.0).contains(&end.at.y)));
}

fn frail_archer() -> Actor {
    man(24.0, 12.0).profile("4 1 5 1 3 1 1 1 7").gear("bow")
}

fn brute(y: f32) -> Actor {
    man(24.0, y).profile("4 7 0 6 6 3 6 4 10")
}

#[test]
fn an_enemy_who_is_listed_after_a_whole_vector_of_others_is_kept_away_from() {
    // The better fighters are listed first.
    let far_off = (0..19).map(|file| man(4.0 + 2.0 * file as f32, 47.0).profile("4 8 0 7 6 3 6 5 10"));
    let stage = Stage::field([frail_archer()], far_off.chain([brute(20.0)]).collect::<Vec<_>>()).turns(1);
    let record = stage.left_to_player(Attacker).play();
    assert!(record.moves(a(0)).iter().any(|it| it.1.at.y < 11.0), "{record}");
}

#[test]
fn a_shooter_who_has_settled_moves_at_once_when_an_enemy_edges_within_a_charge() {
    let stage = Stage::field([frail_archer()], [brute(24.0)]).turns(2);
    let record = stage.order(1, d(0), Order::walk(24.0, 20.5)).left_to_player(Attacker).play();
    assert_eq!(record.during(1, Attacker).moves(a(0)), [], "{record}");
    assert!(record.during(2, Attacker).moves(a(0)).iter().any(|it| it.1.at.y < 11.5), "{record}");
}

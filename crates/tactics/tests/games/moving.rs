//! Walking, running and crawling.

use watchsim_mordheim::Illegal;

use crate::stage::{Order, Stage, a, man};

#[test]
fn a_model_walks_its_movement_and_no_further() {
    let walk = |y| Stage::field([man(10.0, 10.0)], [man(40.0, 40.0)]).order(1, a(0), Order::walk(10.0, y)).attempt(1);
    assert_eq!(walk(14.0).moves(a(0))[0].1.at.y, 14.0);
    assert_eq!(walk(14.1).refusals(), [Illegal::TooFar]);
}

use watchsim_tabletop::{Dice, Loaded, Roll, StreamId, Target, exact_chance, exact_mean};

fn faces(seed: u64, game: u64, id: StreamId) -> [u8; 12] {
    let mut stream = Dice::for_game(seed, game).stream(id);
    std::array::from_fn(|_| stream.d6().face())
}

/// The faces come from a separate implementation of SplitMix64 and PCG32 in Python.
#[test]
fn the_dice_of_a_game_never_change() {
    assert_eq!(faces(1, 1, StreamId::default()), [2, 3, 2, 6, 6, 4, 4, 6, 1, 4, 3, 4]);
    assert_eq!(
        faces(7, 1000, StreamId { turn: 3, slot: 65, purpose: 9, draw: 2 }),
        [4, 4, 3, 4, 4, 5, 4, 5, 5, 1, 1, 6]
    );
}

#[test]
fn neighbouring_seeds_games_and_streams_are_independent() {
    let first = |[seed, game, turn, slot, purpose, draw]: [u16; 6]| {
        usize::from(faces(seed.into(), game.into(), StreamId { turn, slot, purpose, draw })[0]) - 1
    };
    for field in 0..6 {
        let mut counts = [0.0_f64; 36];
        for trial in 0..18_000 {
            let [mut one, mut other] = [[1; 6]; 2];
            (one[field], other[field]) = (2 * trial, 2 * trial + 1);
            counts[6 * first(one) + first(other)] += 1.0;
        }
        let chi_squared: f64 = counts.iter().map(|count| (count - 500.0).powi(2) / 500.0).sum();
        // With 35 degrees of freedom, chance passes 75 about once in 10,000 tries.
        assert!(chi_squared < 75.0, "field {field}: {chi_squared}");
    }
}

#[test]
fn every_roll_gives_the_odds_of_a_roll_with_a_re_roll() {
    let four_up = Target::new(4);
    assert!((exact_chance(|dice| four_up.is_met_by(dice.d6()) || four_up.is_met_by(dice.d6())) - 0.75).abs() < 1e-12);
    assert!((exact_mean(|dice| dice.two_d6().into()) - 7.0).abs() < 1e-12);
}

#[test]
fn a_d3_is_a_d6_halved_and_rounded_up() {
    let mut dice = Loaded::new([1, 2, 3, 4, 5, 6]);
    assert_eq!([(); 6].map(|()| dice.d3()), [1, 1, 2, 2, 3, 3]);
}

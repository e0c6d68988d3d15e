//! Fits the weights of `src/weights.rs` by self-play, and rewrites them there.
//!
//!     cargo run --release -p watchsim-tactics --example fit -- [ROUNDS [START...]]
//!
//! Given any STARTs, it fits only the weights whose names start with one of them.
//!
//! The method is SPSA (Spall 1992). Each side's weights are all moved one step up or down at random, and the same game
//! is played with those steps and with their opposites. A draw counts as a loss for both. A share of the games is
//! against the written plans in `opponents/`, so that the fit is not to its own habits alone.
//!
//! It ends by playing the new weights against the old on the pairings that the fit did not see.

use std::collections::HashMap;
use std::sync::Arc;
use std::{env, fs};

use rayon::prelude::*;
use watchsim_data::Bundled;
use watchsim_mordheim::{Outcome, Scenario, play, rough_luck};
use watchsim_settings::{Memory, Settings};
use watchsim_tabletop::{BySide, Dice, Roll, Side, StreamId, Terrain};
use watchsim_tactics::{Lineup, Weights};

const WARBANDS: [&str; 8] =
    ["reikland", "middenheim", "marienburg", "possessed", "witch-hunters", "sisters", "undead", "skaven"];
/// Each with its share of the games.
const SCENARIOS: [(&str, usize); 15] = [
    ("skirmish", 8),
    ("watchtower", 6),
    ("river-watch", 6),
    ("breakthrough", 4),
    ("river-watch attacker.escape.enabled=false", 1),
    ("river-watch attacker.escape.share=0.1", 2),
    ("breakthrough attacker.breakthrough.models=1", 2),
    ("watchtower attacker.escape.enabled=true attacker.escape.share=0.75", 1),
    ("street-fight", 1),
    ("defend-the-find", 1),
    ("surprise-attack", 1),
    ("occupy", 1),
    ("hidden-treasure", 1),
    ("skirmish attacker.escape.enabled=true attacker.escape.share=0.5", 1),
    ("skirmish defender.escape.enabled=true defender.escape.share=0.75", 1),
];
const PAIRS_IN_A_ROUND: u64 = 3000;
/// How many steps a weight moves in a round for a slope of 1 in the chance of winning: at first, and at last.
const RATES: [f32; 2] = [24.0, 10.0];
const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// One scenario, or one written plan in its scenario, over many pairings.
struct Course {
    name: String,
    lineups: Vec<Lineup>,
    unseen: Vec<Lineup>,
    /// For each side, which weights change its games. None do for one that follows a written plan.
    active: BySide<Vec<bool>>,
}

fn outcome(lineup: &Lineup, weights: [&Weights; 2], dice: Dice) -> Outcome {
    let mut attacker = lineup.player_with(Side::Attacker, dice, weights[0]);
    let mut defender = lineup.player_with(Side::Defender, dice, weights[1]);
    play(&lineup.scenario, dice, BySide([&mut *attacker, &mut *defender]), None)
}

fn moved(weights: &Weights, steps: impl Fn(usize) -> f32) -> Weights {
    let mut moved = weights.clone();
    for (number, (value, row)) in moved.values_mut().zip(Weights::ROWS).enumerate() {
        *value = (*value + steps(number) * row.step).max(row.least);
    }
    moved
}

impl Course {
    fn new(
        line: &str,
        written: Option<(Side, &str)>,
        weights: &Weights,
        terrains: &mut HashMap<String, Arc<Terrain>>,
    ) -> Self {
        let mut sets: Vec<String> = line.split(' ').map(str::to_owned).collect();
        let scenario = sets.remove(0);
        sets.extend(written.map(|(side, _)| format!("{side}.tactics=opponent")));
        let library = Memory::over(Bundled).with("tactics", "opponent", written.map_or("", |it| it.1));
        let settings = Settings::load(Lineup::schema(), library, &scenario).unwrap().with_sets(&sets).unwrap();
        let mut lineup = |settings: &Settings| {
            let mut scenario = Scenario::read(settings).ok()?;
            scenario.terrain = Arc::clone(terrains.entry(line.to_owned()).or_insert(scenario.terrain));
            Lineup::new(scenario, settings).ok()
        };
        // The scenario's own pair is the one that most users look at.
        let (mut lineups, mut unseen): (Vec<_>, _) = ((0..16).filter_map(|_| lineup(&settings)).collect(), Vec::new());
        for (one, other) in (0..64)
            .map(|cell| (cell / 8, cell % 8))
            .filter(|(one, other)| written.is_none() || (one + 2 * other) % 5 == 0)
        {
            let pair = [format!("attacker.warband={}", WARBANDS[one]), format!("defender.warband={}", WARBANDS[other])];
            let is_unseen = written.is_none() && (one + 2 * other) % 4 == 3;
            if is_unseen { &mut unseen } else { &mut lineups }.extend(lineup(&settings.with_sets(&pair).unwrap()));
        }
        let trace = |weights: [&Weights; 2], game: usize| {
            let outcome = outcome(&lineups[game * 7 % lineups.len()], weights, Dice::for_game(1, game as u64));
            (outcome.out_of_action, outcome.turns)
        };
        let plain: Vec<_> = (0..40).map(|game| trace([weights; 2], game)).collect();
        let acts = |side: Side, number: usize| {
            // A weight at its cap acts in one direction only.
            let changes_a_game = |steps: f32| {
                let other = moved(weights, |it| if it == number { steps } else { 0.0 });
                let pair = if side == Side::Attacker { [&other, weights] } else { [weights, &other] };
                (0..plain.len()).any(|game| trace(pair, game) != plain[game])
            };
            let is_asked = env::args().len() < 3
                || env::args().skip(2).any(|start| Weights::ROWS[number].name.starts_with(&start));
            is_asked && written.is_none_or(|it| it.0 != side) && [2.0, -2.0].into_iter().any(changes_a_game)
        };
        let active =
            BySide::from_fn(|side| (0..Weights::ROWS.len()).into_par_iter().map(|it| acts(side, it)).collect());
        Self { name: line.to_owned(), lineups, unseen, active }
    }

    /// Adds one pair of games to each weight's sum of slopes and count.
    fn sample(&self, weights: &Weights, dice: Dice, sums: &mut [(f32, f32)]) {
        let mut lots = dice.stream(StreamId::default());
        let lineup = &self.lineups[lots.below(self.lineups.len() as u32) as usize];
        let signs = Side::BOTH.map(|side| -> Vec<f32> {
            self.active[side]
                .iter()
                .map(|&is_active| {
                    if !is_active {
                        0.0
                    } else if lots.heads() {
                        0.7
                    } else {
                        -0.7
                    }
                })
                .collect()
        });
        let [up, down] = [1.0, -1.0].map(|way| {
            let [attacker, defender] = [0, 1].map(|side| moved(weights, |number| way * signs[side][number]));
            let Outcome { winner, luck, .. } = outcome(lineup, [&attacker, &defender], dice);
            // Its mean is zero, so taking it away leaves the slopes as they are and makes them less noisy.
            let luck = rough_luck(&luck);
            BySide([f32::from(winner == Some(Side::Attacker)) - luck, f32::from(winner == Some(Side::Defender)) + luck])
        });
        for (side, signs) in Side::BOTH.into_iter().zip(&signs) {
            let gain = up[side] - down[side];
            for (sum, sign) in sums.iter_mut().zip(signs).filter(|(_, sign)| **sign != 0.0) {
                *sum = (sum.0 + gain / (2.0 * sign), sum.1 + 1.0);
            }
        }
    }

    /// The points that `new` gains over `old` in each seat, against `old`.
    fn gains(&self, new: &Weights, old: &Weights) -> [f32; 2] {
        const GAMES: usize = 4000;
        let wins = |weights: [&Weights; 2], side: Side| {
            let wins = |&game: &usize| {
                outcome(&self.unseen[game % self.unseen.len()], weights, Dice::for_game(0, game as u64)).winner
                    == Some(side)
            };
            100.0 * (0..GAMES).into_par_iter().filter(wins).count() as f32 / GAMES as f32
        };
        [([new, old], Side::Attacker), ([old, new], Side::Defender)]
            .map(|(pair, side)| wins(pair, side) - wins([old; 2], side))
    }
}

/// Each file is called SCENARIO.SIDE.NAME.toml.
fn opponents() -> Vec<(String, Side, String)> {
    let mut paths: Vec<_> =
        fs::read_dir(format!("{FOLDER}/opponents")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let parts: Vec<&str> = path.file_name().unwrap().to_str().unwrap().split('.').collect();
        let side = if parts[1] == "attacker" { Side::Attacker } else { Side::Defender };
        (parts[0].to_owned(), side, fs::read_to_string(path).unwrap())
    };
    paths.iter().map(read).collect()
}

/// The line of a weight in the table, parted round its value.
fn row_in<'a>(table: &'a str, name: &str) -> (usize, &'a str) {
    let start = table.find(&format!("\n    {name} = ")).expect("each weight has a row") + name.len() + 8;
    (start, table[start..].split(',').next().expect("a row has a value"))
}

fn main() {
    let rounds: u64 = env::args().nth(1).map_or(100, |text| text.parse().expect("ROUNDS is a number"));
    let path = format!("{FOLDER}/src/weights.rs");
    let (table, mut old) = (fs::read_to_string(&path).unwrap(), Weights::FITTED);
    old.values_mut().zip(Weights::ROWS).for_each(|(value, row)| *value = row_in(&table, row.name).1.parse().unwrap());

    let mut terrains = HashMap::new();
    let courses: Vec<Course> = SCENARIOS.iter().map(|(line, _)| Course::new(line, None, &old, &mut terrains)).collect();
    let sparring: Vec<Course> = opponents()
        .iter()
        .map(|(name, side, text)| Course::new(name, Some((*side, text)), &old, &mut terrains))
        .collect();
    let mut schedule: Vec<&Course> = courses
        .iter()
        .zip(SCENARIOS)
        .flat_map(|(course, (_, share))| vec![course; 2 * share])
        .chain(&sparring)
        .collect();
    schedule.retain(|course| Side::BOTH.into_iter().any(|side| course.active[side].contains(&true)));

    let (mut weights, seed) = (old.clone(), table.bytes().map(u64::from).sum::<u64>());
    let mut late: Vec<Weights> = Vec::new();
    for round in 0..rounds {
        let empty = || vec![(0.0, 0.0); Weights::ROWS.len()];
        let chunk = |chunk: u64| {
            let mut sums = empty();
            for pair in (0..100).map(|it| round * PAIRS_IN_A_ROUND + 100 * chunk + it) {
                schedule[pair as usize % schedule.len()].sample(&weights, Dice::for_game(seed, pair), &mut sums);
            }
            sums
        };
        let chunks: Vec<_> = (0..PAIRS_IN_A_ROUND / 100).into_par_iter().map(chunk).collect();
        let rate = RATES[0] + (RATES[1] - RATES[0]) * round as f32 / rounds as f32;
        weights = moved(&weights, |number| {
            let (sum, count) =
                chunks.iter().fold((0.0, 0.0), |all, sums| (all.0 + sums[number].0, all.1 + sums[number].1));
            // A weight that few games try moves less, as its slope is less sure.
            rate * sum / (count * 2.0 * PAIRS_IN_A_ROUND as f32 + 1.0).sqrt()
        });
        late.extend((3 * round >= 2 * rounds).then(|| weights.clone()));
        eprint!("\rRound {} of {rounds}", round + 1);
    }
    // The mean of the last third of the rounds is less noisy than the last of them (Polyak averaging).
    for (count, mut other) in (1..).zip(late) {
        weights.values_mut().zip(other.values_mut()).for_each(|(mean, value)| *mean += (*value - *mean) / count as f32);
    }

    let mut table = fs::read_to_string(&path).unwrap();
    for (value, row) in weights.values_mut().zip(Weights::ROWS) {
        let (start, length) = (row_in(&table, row.name).0, row_in(&table, row.name).1.len());
        table.replace_range(start..start + length, &format!("{value:.*}", if row.step < 0.05 { 4 } else { 2 }));
    }
    fs::write(&path, table).unwrap();
    println!("\nPoints gained over the old weights as attacker and as defender, on pairings that the fit did not see:");
    for course in &courses {
        let [attacker, defender] = course.gains(&weights, &old);
        println!("{attacker:+6.1} {defender:+6.1}  {}", course.name);
    }
}

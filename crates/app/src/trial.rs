//! A few games of a scenario, and what looks wrong in them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Map, Value};
use watchsim_lab::{BySide, Record, Route, Scenario, Side, counted};
use watchsim_settings::Faults;

use crate::{App, Setup};

/// How many games' records are held at once.
const CHUNK: u64 = 4096;

pub struct Trial {
    pub scenario: Scenario,
    pub wins: BySide<u64>,
    /// Those that came about.
    pub endings: Vec<EndingCount>,
    /// The first game's `start` event.
    pub first_table: Map<String, Value>,
    pub routes: Vec<Route>,
    pub warnings: Vec<String>,
}

pub struct EndingCount {
    pub name: String,
    pub games: u64,
    pub first_game: u64,
    cut_off: bool,
}

impl Trial {
    /// Plays on rayon's current threads.
    pub fn play(app: &App, scenario: &str, setup: &Setup, games: u64, seed: u64) -> Result<Self, Faults> {
        let mut loaded = setup.load(app, &[scenario])?;
        let scenario = loaded.scenarios.remove(0);
        let contest = scenario.contest()?;
        let result_schema = contest.result_schema();
        let endings = result_schema.endings.iter();
        let mut endings: Vec<_> = endings
            .map(|ending| EndingCount { name: ending.name.clone(), games: 0, first_game: 0, cut_off: ending.cut_off })
            .collect();
        let (mut wins, mut illegal_orders) = (BySide::default(), 0);
        let mut raised = BTreeMap::<&str, u64>::new();
        let play = |game| {
            let mut record = Record::new(result_schema);
            contest.play(seed, game, &mut record);
            (game, record)
        };
        let chunk =
            |at: u64| (at * CHUNK + 1..games.min((at + 1) * CHUNK) + 1).into_par_iter().map(play).collect::<Vec<_>>();
        for (game, record) in (0..games.div_ceil(CHUNK)).flat_map(chunk).rev() {
            record.winner.into_iter().for_each(|side| wins[side] += 1);
            endings[record.ending].games += 1;
            endings[record.ending].first_game = game;
            illegal_orders += u64::from(record.illegal_orders);
            record.warnings(result_schema).for_each(|clause| *raised.entry(clause).or_default() += 1);
        }
        endings.retain(|ending| ending.games > 0);
        let mut warnings = [&loaded.notes[..], &result_schema.notes].concat();
        warnings.extend(warnings_of_play(games, wins, &endings, illegal_orders));
        warnings.extend(
            raised.iter().map(|(clause, count)| format!("in {count} of {}, {clause}", counted(games as usize, "game"))),
        );
        warnings.extend(result_schema.not_simulated.iter().map(|it| format!("not simulated: {it}")));
        Ok(Self {
            first_table: contest.first_table(seed),
            routes: contest.routes(seed, 1),
            scenario,
            wins,
            endings,
            warnings,
        })
    }
}

fn warnings_of_play(games: u64, wins: BySide<u64>, endings: &[EndingCount], illegal_orders: u64) -> Vec<String> {
    let all = counted(games as usize, "game");
    let hopeless = Side::BOTH
        .into_iter()
        .filter(|&side| wins[side] == 0)
        .map(|side| format!("the {side} won none of {all}; see why with `replay`, or look for a cure with `tune`"));
    let endless = endings
        .iter()
        .filter(|ending| ending.cut_off && ending.games as f64 / games as f64 > watchsim_lab::CUT_OFF_WORTH_A_NOTE);
    let endless = endless.map(|EndingCount { games: count, first_game, .. }| {
        format!(
            "{count} of {all} did not end, and were stopped; see why with `replay --game {first_game}`, or \
             raise `turn_limit`"
        )
    });
    let illegal = (illegal_orders > 0).then(|| {
        format!("the players gave {illegal_orders} illegal orders, which is a fault in watchsim; `replay` shows them")
    });
    hopeless.chain(endless).chain(illegal).collect()
}

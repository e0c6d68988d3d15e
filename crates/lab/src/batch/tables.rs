//! The tables of a batch, from one pairing's tally.

use crate::findings::Findings;
use crate::record::winner_name;
use crate::stats::{self, wilson};
use crate::table::{Datum, Row, Shape};
use crate::tally::{Histogram, PairingTally, Score, WINNERS};
use crate::{Measure, Pairing, ResultSchema, Scale};

const SHARE: [&str; 3] = ["share", "ci_low", "ci_high"];
const WIN_RATE_BY_TURN: [&str; 3] = ["attacker_win_rate", "win_rate_low", "win_rate_high"];

/// Adds one pairing's rows to the findings.
pub(super) struct Tabulator<'a> {
    pub findings: &'a mut Findings,
    /// The cells that begin every row.
    pub start: Row,
    pub tally: &'a PairingTally,
}

impl Tabulator<'_> {
    fn games(&self) -> u64 {
        self.tally.score().games()
    }

    pub(super) fn endings(&mut self, result_schema: &ResultSchema) {
        for (place, winner) in WINNERS.into_iter().enumerate() {
            for (ending, tally) in result_schema.endings.iter().zip(&self.tally.endings) {
                let Some(example) = tally.examples[place] else { continue };
                let games = tally.score.won_by(winner);
                let row = self.start.clone().label("winner", winner_name(winner)).label("ending", &*ending.name);
                let row = row.with("games", games).estimate(SHARE, wilson(games, self.games()));
                let row = row.with("example_game", example).with("wording", ending.wording(winner));
                self.findings.table("endings", "Endings", Shape::Endings).push(row);
            }
        }
    }

    pub(super) fn questions(&mut self, result_schema: &ResultSchema) {
        for (question, answer) in result_schema.questions.iter().zip(&self.tally.answers) {
            let (games, otherwise) = (answer.score.games(), self.tally.score() - answer.score);
            let row = self.start.clone().label("question", &*question.text).with("games", games);
            let row = row.with("share", games as f64 / self.games() as f64);
            let row = row.estimate(WIN_RATE_BY_TURN, answer.score.win_rate());
            let row = row.with("otherwise_win_rate", otherwise.win_rate().map(|rate| rate.value));
            self.findings
                .table("questions", "Questions", Shape::Questions)
                .push(row.with("example_game", answer.example));
        }
    }

    pub(super) fn lengths(&mut self) {
        for (turn, score, row) in self.by_turn(&self.start, &self.tally.turns) {
            let example = self.tally.turn_examples.get(&(turn as u32)).copied();
            let row = with_win_rate(row, score).with("example_game", example);
            self.findings.table("game_lengths", "Game length in turns", Shape::Lengths).push(row);
        }
    }

    pub(super) fn measure(&mut self, measure: &Measure, histogram: &Histogram) {
        let labels = measure.sheet.label_columns.iter().zip(&measure.labels);
        let start = labels.fold(self.start.clone(), |row, (column, label)| row.label(column, &**label));
        let (shape, rows) = match &measure.scale {
            Scale::Turn => (Shape::Turns, self.turns_or_never(&start, histogram)),
            Scale::TurnBySide => {
                (Shape::TurnsBySide, self.by_turn(&start, histogram).into_iter().map(|(_, _, row)| row).collect())
            }
            Scale::Category(names) => (Shape::Categories, self.categories(&start, &measure.name, names, histogram)),
            Scale::Amount => (Shape::Amounts, vec![amount(start, &measure.name, histogram)]),
        };
        let table = self.findings.table(measure.sheet.stem, measure.sheet.title, shape);
        rows.into_iter().for_each(|row| table.push(row));
    }

    /// A row for every turn up to the last that occurred, so that a chart has no gaps.
    fn by_turn(&self, start: &Row, histogram: &Histogram) -> Vec<(i32, Score, Row)> {
        let turns = || histogram.0.keys().copied().chain([1]);
        let mut so_far = 0;
        (turns().min().unwrap_or(1)..=turns().max().unwrap_or(1))
            .map(|turn| {
                let score = histogram.at(turn);
                so_far += score.games();
                (turn, score, self.turn_row(start, turn.into(), score, so_far))
            })
            .collect()
    }

    fn turn_row(&self, start: &Row, turn: Datum, score: Score, so_far: u64) -> Row {
        let share = |games: u64| games as f64 / self.games() as f64;
        let row = start.clone().label("turn", turn).with("games", score.games());
        row.with("share", share(score.games())).with("cumulative_share", share(so_far))
    }

    fn turns_or_never(&self, start: &Row, histogram: &Histogram) -> Vec<Row> {
        let never = self.tally.score() - histogram.total();
        let last = (never, self.turn_row(start, "never".into(), never, self.games()));
        let turns = self.by_turn(start, histogram).into_iter().map(|(_, score, row)| (score, row));
        turns.chain([last]).map(|(score, row)| row.estimate(WIN_RATE_BY_TURN, score.win_rate())).collect()
    }

    fn categories(&self, start: &Row, column: &str, names: &[String], histogram: &Histogram) -> Vec<Row> {
        let row = |(name, value): (&String, i32)| {
            let score = histogram.at(value);
            let row = start.clone().label(column, &**name).with("games", score.games());
            with_win_rate(row.estimate(SHARE, wilson(score.games(), self.games())), score)
        };
        names.iter().zip(0..).map(row).collect()
    }

    pub(super) fn warriors(&mut self, pairing: &Pairing) {
        let games = self.games();
        for (place, (warrior, tally)) in pairing.warriors.iter().zip(&self.tally.warriors).enumerate() {
            let slot = pairing.warriors[..=place].iter().filter(|other| other.side == warrior.side).count();
            let kills = stats::mean(games, tally.kills.into(), tally.kills_squared.into());
            let enemies = pairing.warriors.iter().filter(|other| other.side != warrior.side).count() as f64;
            let kills = kills.map(|kills| kills.within(0.0, enemies.max(kills.value)));
            let row = self.start.clone().label("side", warrior.side.name()).label("slot", slot);
            let row = row.label("warrior", &*warrior.name).with("games", games);
            let row = row.estimate(["mean_kills", "kills_low", "kills_high"], kills);
            let row = row.estimate(["survival_rate", "survival_low", "survival_high"], wilson(tally.survived, games));
            self.findings.table("warriors", "Kills and survival", Shape::Warriors).push(row);
        }
    }

    pub(super) fn layouts(&mut self, pool: u32) -> Option<PoolError> {
        for (&layout, score) in &self.tally.layouts.0 {
            let row = self.start.clone().label("layout", layout + 1).with("games", score.games());
            let row = row.estimate(["attacker_win_rate", "ci_low", "ci_high"], score.win_rate());
            self.findings.table("layouts", "Layouts", Shape::Layouts).push(row);
        }
        let played: Vec<_> = self.tally.layouts.0.values().map(|score| (score.attacker_wins, score.games())).collect();
        let error = stats::layout_spread(&played)
            .map(|spread| PoolError { spread, half_width: stats::Z * spread / f64::from(pool).sqrt() });
        let row = self.start.clone().with("layouts", u64::from(pool.max(1))).with("layouts_played", played.len());
        let row = row.with("spread", error.map(|it| it.spread)).with("pool_error", error.map(|it| it.half_width));
        self.findings.table("layout_spread", "How much layouts differ", Shape::LayoutSpread).push(row);
        error
    }
}

/// What playing on a finite pool of layouts, rather than on all that could be generated, adds to the error.
#[derive(Clone, Copy)]
pub(super) struct PoolError {
    pub spread: f64,
    pub half_width: f64,
}

fn with_win_rate(row: Row, score: Score) -> Row {
    row.with("attacker_win_rate", score.win_rate().map(|rate| rate.value))
}

fn amount(start: Row, name: &str, histogram: &Histogram) -> Row {
    let games = histogram.total().games();
    let above_zero = wilson(histogram.games_where(|value| value > 0), games);
    start
        .with("measure", name)
        .with("games", games)
        .estimate(["mean", "ci_low", "ci_high"], histogram.mean())
        .with("min", histogram.0.keys().next().copied())
        .with("max", histogram.0.keys().next_back().copied())
        .estimate(["share_above_zero", "share_low", "share_high"], above_zero)
}

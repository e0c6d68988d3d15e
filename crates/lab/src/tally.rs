//! Integer counts of games. Tallies of neighbouring ranges merge into exactly the tally of the whole.
//!
//! Checkpoints and shards store them as they serialise, so a new field needs a default and none may be renamed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use watchsim_tabletop::Side;

use crate::luck::{ByOutcome, LuckTally};
use crate::outcome::Outcome;
use crate::record::Record;
use crate::result_schema::ResultSchema;
use crate::stats::{self, Estimate, Share, Z};

/// How much of each game a tally keeps. An experiment may have a hundred thousand cells, so it keeps what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Detail {
    /// Winners, endings and lengths.
    Outcomes,
    /// Those, the measures, and each game's winner in order, for pairing with another cell.
    Paired,
    /// Outcomes, measures, layouts and warriors.
    Full,
}

/// Games counted by who won them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub attacker_wins: u64,
    pub defender_wins: u64,
    pub draws: u64,
}

impl Score {
    pub(crate) fn games(self) -> u64 {
        self.decided() + self.draws
    }

    pub(crate) fn decided(self) -> u64 {
        self.attacker_wins + self.defender_wins
    }

    /// Attacker wins over all games.
    pub(crate) fn win_rate(self) -> Option<Estimate> {
        stats::wilson(self.attacker_wins, self.games())
    }

    /// Attacker wins over decided games.
    pub(crate) fn share(self) -> Option<Share> {
        Share::of(self.attacker_wins as f64, self.decided() as f64)
    }

    pub(crate) fn decided_share(self) -> Option<Estimate> {
        self.share().map(|share| share.within(Z))
    }

    pub(crate) fn won_by(self, winner: Option<Side>) -> u64 {
        match winner {
            Some(Side::Attacker) => self.attacker_wins,
            Some(Side::Defender) => self.defender_wins,
            None => self.draws,
        }
    }

    fn count(&mut self, winner: Option<Side>) {
        match winner {
            Some(Side::Attacker) => self.attacker_wins += 1,
            Some(Side::Defender) => self.defender_wins += 1,
            None => self.draws += 1,
        }
    }
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.attacker_wins += other.attacker_wins;
        self.defender_wins += other.defender_wins;
        self.draws += other.draws;
    }
}

impl std::ops::Sub for Score {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self {
            attacker_wins: self.attacker_wins - part.attacker_wins,
            defender_wins: self.defender_wins - part.defender_wins,
            draws: self.draws - part.draws,
        }
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        let mut total = Self::default();
        scores.for_each(|score| total += score);
        total
    }
}

/// The score of the games in which a measure took each value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Histogram(pub BTreeMap<i32, Score>);

impl Histogram {
    pub(crate) fn at(&self, value: i32) -> Score {
        self.0.get(&value).copied().unwrap_or_default()
    }

    pub(crate) fn total(&self) -> Score {
        self.0.values().copied().sum()
    }

    pub(crate) fn games_where(&self, test: impl Fn(i32) -> bool) -> u64 {
        self.0.iter().filter(|&(&value, _)| test(value)).map(|(_, score)| score.games()).sum()
    }

    pub(crate) fn score_up_to(&self, most: i32) -> Score {
        self.0.range(..=most).map(|(_, &score)| score).sum()
    }

    pub(crate) fn median(&self) -> Option<i32> {
        let games = self.total().games();
        self.0.keys().copied().find(|&value| 2 * self.score_up_to(value).games() >= games)
    }

    pub(crate) fn sum(&self) -> i64 {
        self.0.iter().map(|(&value, score)| i64::from(value) * score.games() as i64).sum()
    }

    pub(crate) fn mean(&self) -> Option<Estimate> {
        let moment =
            |power| self.0.iter().map(move |(&at, score)| i128::from(at).pow(power) * i128::from(score.games()));
        let (games, least, most) = (self.total().games(), *self.0.keys().next()?, *self.0.keys().next_back()?);
        Some(stats::mean(games, moment(1).sum(), moment(2).sum())?.within_seen(games, least, most))
    }

    fn count(&mut self, value: i32, winner: Option<Side>) {
        self.0.entry(value).or_default().count(winner);
    }

    fn merge(&mut self, other: &Self) {
        for (&value, &score) in &other.0 {
            *self.0.entry(value).or_default() += score;
        }
    }
}

/// The games that ended one way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EndingTally {
    pub score: Score,
    /// The first such game for each of [`WINNERS`].
    pub examples: [Option<u64>; 3],
}

/// The games in which a question's condition held.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub score: Score,
    /// The first of them.
    pub example: Option<u64>,
}

pub(crate) const WINNERS: [Option<Side>; 3] = [Some(Side::Attacker), Some(Side::Defender), None];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WarriorTally {
    pub kills: u64,
    pub kills_squared: u64,
    pub survived: u64,
}

/// The games of one pairing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PairingTally {
    pub endings: Vec<EndingTally>,
    pub turns: Histogram,
    /// The first game of each length.
    pub turn_examples: BTreeMap<u32, u64>,
    pub layouts: Histogram,
    pub measures: Vec<Histogram>,
    pub warriors: Vec<WarriorTally>,
    #[serde(default)]
    pub luck: LuckTally,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
}

impl PairingTally {
    pub(crate) fn score(&self) -> Score {
        self.endings.iter().map(|ending| ending.score).sum()
    }

    /// The games that the simulator's turn limit stopped.
    pub(crate) fn cut_off(&self, result_schema: &ResultSchema) -> Score {
        let endings = self.endings.iter().zip(&result_schema.endings);
        endings.filter(|(_, ending)| ending.cut_off).map(|(tally, _)| tally.score).sum()
    }

    pub(crate) fn by_outcome(&self, result_schema: &ResultSchema) -> ByOutcome {
        let (score, stalled) = (self.score(), self.cut_off(result_schema).draws);
        [score.attacker_wins, score.defender_wins, score.draws - stalled, stalled].map(|games| games as f64)
    }

    fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self.endings.iter_mut().zip(&other.endings) {
            ours.score += theirs.score;
            for (example, other) in ours.examples.iter_mut().zip(theirs.examples) {
                *example = example.iter().copied().chain(other).min();
            }
        }
        self.turns.merge(&other.turns);
        for (&turns, &game) in &other.turn_examples {
            self.turn_examples.entry(turns).and_modify(|first| *first = game.min(*first)).or_insert(game);
        }
        for (ours, theirs) in self.answers.iter_mut().zip(&other.answers) {
            ours.score += theirs.score;
            ours.example = ours.example.into_iter().chain(theirs.example).min();
        }
        self.layouts.merge(&other.layouts);
        self.luck.merge(&other.luck);
        // A measure that some of the games lack says nothing about them all.
        self.measures.truncate(other.measures.len());
        for (ours, theirs) in self.measures.iter_mut().zip(&other.measures) {
            ours.merge(theirs);
        }
    }
}

/// A run of one cell's games, counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    detail: Detail,
    pub(crate) pairings: Vec<PairingTally>,
    model_turns: u64,
    /// How many games had an order refused, and the first of them.
    pub(crate) fouled: Option<(u64, u64)>,
    /// With [`Detail::Paired`], the letter of each game's [`Outcome`].
    outcomes: String,
}

impl Tally {
    pub(crate) fn new(result_schema: &ResultSchema, detail: Detail) -> Self {
        let measures = if detail == Detail::Outcomes { 0 } else { result_schema.measures.len() };
        let pairings = result_schema.pairings.iter().map(|pairing| PairingTally {
            endings: vec![EndingTally::default(); result_schema.endings.len()],
            measures: vec![Histogram::default(); measures],
            warriors: vec![WarriorTally::default(); if detail == Detail::Full { pairing.warriors.len() } else { 0 }],
            answers: vec![Answer::default(); result_schema.questions.len()],
            luck: LuckTally::new(result_schema.luck.len(), detail == Detail::Paired),
            ..PairingTally::default()
        });
        Self { detail, pairings: pairings.collect(), model_turns: 0, fouled: None, outcomes: String::new() }
    }

    /// Counts game number `game`, which must come after those already counted.
    pub(crate) fn count(&mut self, game: u64, record: &Record, result_schema: &ResultSchema) {
        let (winner, outcome) = (record.winner, Outcome::of(record, result_schema));
        let pairing = &mut self.pairings[record.pairing];
        let ending = &mut pairing.endings[record.ending];
        let place = winner.map_or(2, |side| side as usize);
        ending.score.count(winner);
        ending.examples[place].get_or_insert(game);
        pairing.luck.count(game, outcome, &record.luck);
        pairing.turns.count(record.turns as i32, winner);
        for (histogram, value) in pairing.measures.iter_mut().zip(&record.measures) {
            if let Some(value) = *value {
                histogram.count(value, winner);
            }
        }
        for (answer, _) in pairing.answers.iter_mut().zip(&result_schema.questions).filter(|it| it.1.holds(record)) {
            answer.score.count(winner);
            answer.example.get_or_insert(game);
        }
        for (tally, &(kills, survived)) in pairing.warriors.iter_mut().zip(&record.warriors) {
            tally.kills += u64::from(kills);
            tally.kills_squared += u64::from(kills).pow(2);
            tally.survived += u64::from(survived);
        }
        match self.detail {
            Detail::Outcomes => {}
            Detail::Paired => self.outcomes.push(char::from(outcome as u8)),
            Detail::Full => {
                pairing.layouts.count(record.layout as i32, winner);
                pairing.turn_examples.entry(record.turns).or_insert(game);
            }
        }
        self.model_turns += record.model_turns;
        if record.illegal_orders > 0 {
            self.fouled.get_or_insert((0, game)).0 += 1;
        }
    }

    /// Adds the same cell's tally of the games that come next.
    pub(crate) fn merge(&mut self, later: &Self) {
        assert_eq!(self.detail, later.detail, "tallies of one cell keep the same detail");
        for (ours, theirs) in self.pairings.iter_mut().zip(&later.pairings) {
            ours.merge(theirs);
            if ours.warriors.len() != theirs.warriors.len() {
                ours.warriors.clear();
            }
            for (ours, theirs) in ours.warriors.iter_mut().zip(&theirs.warriors) {
                ours.kills += theirs.kills;
                ours.kills_squared += theirs.kills_squared;
                ours.survived += theirs.survived;
            }
        }
        self.model_turns += later.model_turns;
        if let Some((games, first)) = later.fouled {
            self.fouled.get_or_insert((0, first)).0 += games;
        }
        self.outcomes.push_str(&later.outcomes);
    }

    /// Whether the two have a place for the same things.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |it: &PairingTally| {
            ([it.endings.len(), it.measures.len(), it.warriors.len(), it.answers.len()], it.luck.shape())
        };
        self.detail == other.detail && self.pairings.iter().map(shape).eq(other.pairings.iter().map(shape))
    }

    /// Whether all that is reported of the two is the same, however their luck was weighed.
    pub(crate) fn counts_as(&self, other: &Self) -> bool {
        let is_alike =
            |(one, other): (&PairingTally, &PairingTally)| one.endings == other.endings && one.turns == other.turns;
        self.model_turns == other.model_turns && self.pairings.iter().zip(&other.pairings).all(is_alike)
    }

    /// The score over all pairings.
    pub(crate) fn score(&self) -> Score {
        self.pairings.iter().map(PairingTally::score).sum()
    }

    /// The luck of all pairings.
    pub(crate) fn luck(&self) -> LuckTally {
        let mut luck = self.pairings[0].luck.clone();
        self.pairings[1..].iter().for_each(|pairing| luck.merge(&pairing.luck));
        luck
    }

    /// The winners of the same games with the forces changing places, in a scenario that favours neither side.
    pub(crate) fn with_sides_swapped(&self) -> Self {
        let outcomes = self.outcomes().map(|outcome| char::from(outcome.with_sides_swapped() as u8)).collect();
        let mut swapped = Self { outcomes, ..self.clone() };
        for pairing in &mut swapped.pairings {
            pairing.luck.swap_sides();
            for EndingTally { score, .. } in &mut pairing.endings {
                std::mem::swap(&mut score.attacker_wins, &mut score.defender_wins);
            }
        }
        swapped
    }

    pub(crate) fn detail(&self) -> Detail {
        self.detail
    }

    pub(crate) fn model_turns(&self) -> u64 {
        self.model_turns
    }

    /// All pairings as one, without their warriors.
    pub(crate) fn pooled(&self) -> PairingTally {
        let mut pooled = PairingTally { warriors: Vec::new(), ..self.pairings[0].clone() };
        self.pairings[1..].iter().for_each(|pairing| pooled.merge(pairing));
        pooled
    }

    /// Each game's outcome in order. Empty unless the detail is [`Detail::Paired`].
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.outcomes.bytes().map(Outcome::from_letter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Measure;
    use crate::result_schema::{Ending, Pairing, Warrior};

    #[test]
    fn stored_parts_merge_into_the_tally_of_the_whole() {
        let warriors = vec![Warrior { side: Side::Attacker, name: "Captain".to_owned() }];
        let mut result_schema = ResultSchema {
            pairings: vec![Pairing { warriors, ..Pairing::default() }; 2],
            endings: vec![Ending::by_rule("rout"), Ending::cut_off("turn_limit")],
            luck: vec!["one", "other"],
            ..ResultSchema::default()
        };
        let measure = result_schema.declare(Measure::turn("alarm_turn", "alarm_turns", "Alarm"));
        for detail in [Detail::Outcomes, Detail::Paired, Detail::Full] {
            let tally_of = |games: std::ops::Range<u32>| {
                let (mut tally, mut record) = (Tally::new(&result_schema, detail), Record::new(&result_schema));
                for game in games {
                    (record.pairing, record.ending) = (game as usize % 2, game as usize % 7 / 5);
                    (record.winner, record.turns, record.layout) = (WINNERS[game as usize % 3], game % 11, game % 5);
                    record.model_turns = game.into();
                    record.luck.0[..2].copy_from_slice(&[game as f32 / 100.0 - 1.0, (game % 3) as f32]);
                    record.set(measure, game as i32 % 13 - 3);
                    record.set_warrior(0, game % 4, game % 9 == 0);
                    tally.count(game.into(), &record, &result_schema);
                }
                tally
            };
            let mut merged = tally_of(1..8);
            merged.merge(&serde_json::from_str(&serde_json::to_string(&tally_of(8..200)).unwrap()).unwrap());
            assert_eq!(merged, tally_of(1..200));
        }
    }
}

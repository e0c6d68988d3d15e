//! How games are won and lost, in three sentences. Each is told only if the game has its measures.

use crate::tally::{Histogram, PairingTally, Score};
use crate::words::listed;
use crate::{Measure, ResultSchema, Scale, Sheet, Side};

/// A cause of fewer casualties than this share is not worth a word.
const MINOR: f64 = 0.05;
/// An early event must come about, and fail to, in this share of the decided games, and in so many.
const RAREST: f64 = 0.05;
const FEWEST_GAMES: u64 = 20;
/// The standard errors by which it must part wins from losses. Many events and turns are tried.
const CLEAR: f64 = 3.5;

type Measured<'a> = [(&'a Measure, &'a Histogram)];

pub(super) fn sentences(result_schema: &ResultSchema, tally: &PairingTally) -> Vec<String> {
    let measured: Vec<_> = result_schema.measures.iter().zip(&tally.measures).collect();
    let games = tally.score().games();
    [killing(&measured, games), where_and_when(&measured, games), early_event(&measured, tally)]
        .into_iter()
        .flatten()
        .collect()
}

/// Each last label of a sheet's measures with its share of their sum, the largest first.
fn shares<'a>(measured: &Measured<'a>, sheet: Sheet) -> Vec<(&'a str, f64)> {
    let mut sums: Vec<(&str, i64)> = Vec::new();
    for (measure, histogram) in measured.iter().filter(|(measure, _)| measure.sheet == sheet) {
        let label = measure.labels.last().map_or("", String::as_str);
        match sums.iter_mut().find(|(known, _)| *known == label) {
            Some((_, sum)) => *sum += histogram.sum(),
            None => sums.push((label, histogram.sum())),
        }
    }
    sums.sort_by_key(|&(_, sum)| -sum);
    let total: i64 = sums.iter().map(|(_, sum)| sum).sum();
    sums.into_iter().filter(|&(_, sum)| sum > 0).map(|(label, sum)| (label, sum as f64 / total as f64)).collect()
}

fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn killing(measured: &Measured, games: u64) -> Option<String> {
    let causes = shares(measured, Sheet::CASUALTY_CAUSES).into_iter().filter(|&(_, share)| share >= MINOR);
    let causes =
        listed(causes.map(|(cause, share)| format!("{} to {}", whole_percent(share), cause.replace('_', " "))));
    let [attacker, defender] = Side::BOTH.map(|side| {
        let own = measured.iter().filter(|(it, _)| it.sheet == Sheet::CASUALTY_CAUSES && it.labels[0] == side.name());
        own.map(|(_, histogram)| histogram.sum()).sum::<i64>() as f64 / games as f64
    });
    (!causes.is_empty())
        .then(|| format!("The attacker loses {attacker:.1} models a game and the defender {defender:.1}: {causes}."))
}

fn where_and_when(measured: &Measured, games: u64) -> Option<String> {
    let &(place, share) = shares(measured, Sheet::CASUALTY_PLACES).first()?;
    let when = |wanted: Measure, what: &str| {
        let (_, turns) = measured.iter().find(|(measure, _)| measure.name == wanted.name)?;
        let median = turns.median().filter(|_| 2 * turns.total().games() >= games);
        Some(median.map_or(format!("no {what}"), |turn| format!("{what} in turn {turn}")))
    };
    let times = [when(Measure::first_blood_turn(), "first blood"), when(Measure::first_melee_turn(), "melee")];
    Some(format!("{} fall {place}; a typical game has {}.", whole_percent(share), listed(times.into_iter().flatten())))
}

/// Of the events in the first half of a typical game, the one that accounts for most of the variance in who wins.
fn early_event(measured: &Measured, tally: &PairingTally) -> Option<String> {
    let all = tally.score();
    let early = (tally.turns.median()? / 2).max(1);
    let mut events: Vec<(String, Score)> = Vec::new();
    for &(measure, histogram) in measured {
        match (&measure.clause, &measure.scale) {
            (None, _) => {}
            (Some(clause), Scale::Category(names)) => {
                events
                    .extend(names.iter().zip(0..).map(|(name, at)| (clause.replace("VALUE", name), histogram.at(at))));
            }
            (Some(clause), _) => {
                events
                    .extend((1..=early).map(|turn| (format!("{clause} by turn {turn}"), histogram.score_up_to(turn))));
            }
        }
    }
    events.first()?;
    let share = |score: Score| score.attacker_wins as f64 / score.decided() as f64;
    let fewest = FEWEST_GAMES.max((RAREST * all.decided() as f64) as u64);
    // This is the square of the two shares' difference in standard errors.
    let strength = |with: Score| {
        let (gap, sizes) = (share(with) - share(all - with), (with.decided() * (all - with).decided()) as f64);
        gap * gap * sizes / (all.decided() as f64 * share(all) * (1.0 - share(all)))
    };
    events.retain(|&(_, with)| with.decided().min((all - with).decided()) >= fewest && strength(with) > CLEAR * CLEAR);
    let best = events.iter().reduce(|best, other| if strength(other.1) > strength(best.1) { other } else { best });
    let Some((event, with)) = best else { return Some("No early event clearly tells wins from losses.".to_owned()) };
    Some(format!(
        "The best early sign: when {event}, the attacker wins {} of decided games, and otherwise {}. That is an \
         association; `explain` finds causes.",
        whole_percent(share(*with)),
        whole_percent(share(all - *with)),
    ))
}

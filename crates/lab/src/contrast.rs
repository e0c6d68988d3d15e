//! Variants set against a baseline on the same games.

use crate::budget::Budget;
use crate::cell::Cell;
use crate::error::Error;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::outcome::Outcome;
use crate::stages::{empty_tallies, originals};
use crate::stats::{ALPHA, Estimate, PairedCounts, WeightedSum, Z, holm};
use crate::table::Row;
use crate::tally::{Detail, Tally};

/// Under [`Budget::Auto`] a difference stops when it is this many times its half-width, or the half-width is the first
/// of these. It never stops wider than the second.
const CLEAR: f64 = 6.0;
const WIDTHS: (f64, f64) = (0.015, 0.04);

/// A difference in the attacker's win rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    pub size: Estimate,
    /// In a [`Contrast`], it allows for the number of variants.
    pub p_value: f64,
}

impl Difference {
    fn raw(baseline: &Tally, variant: &Tally) -> Self {
        let wins = discord(baseline, variant, |outcome| outcome == Outcome::AttackerWon);
        Self { size: wins.difference(), p_value: wins.p_value() }
    }

    fn adjusted(baseline: &Tally, variant: &Tally) -> Self {
        match WeightedSum::difference(variant, baseline, Figure::WinRate) {
            Some(blend) => Self { size: blend.within(Z), p_value: blend.p_value() },
            None => Self::raw(baseline, variant),
        }
    }

    fn is_known(self) -> bool {
        self.size.half_width() <= (self.size.value.abs() / CLEAR).clamp(WIDTHS.0, WIDTHS.1)
    }

    /// Adds the columns for a variant's difference, or for that of the baseline, which has none.
    fn columns(difference: Option<Self>, row: Row, prefix: &str) -> Row {
        let [value, low, high, p_value, significant] =
            ["difference", "difference_low", "difference_high", "p_holm", "significant"]
                .map(|it| [prefix, it].concat());
        row.estimate([&value, &low, &high], difference.map_or(Estimate::around(0.0, 0.0), |it| it.size))
            .with(&p_value, difference.map(|it| it.p_value))
            .with(&significant, difference.is_some_and(|it| it.p_value < ALPHA))
    }
}

/// How one variant differs from the baseline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contrast {
    raw: Difference,
    /// With the luck taken out.
    pub wins: Difference,
    /// In the share of games drawn.
    pub draws: f64,
    pub moves_draws: bool,
    /// Whether every game had the baseline's outcome.
    pub same_winners: bool,
    /// And took as many model-turns in all, as it hardly could if any went another way.
    pub same_games: bool,
}

impl Contrast {
    pub(crate) fn moves_wins(&self) -> bool {
        self.wins.p_value < ALPHA
    }

    /// Adds the columns that say how a variant differs, or those of the baseline, which does not.
    pub(crate) fn columns(contrast: Option<&Self>, row: Row) -> Row {
        let row = Difference::columns(contrast.map(|it| it.raw), row, "");
        let row = row.with("draws_difference", contrast.map_or(0.0, |it| it.draws));
        Difference::columns(contrast.map(|it| it.wins), row, "adjusted_")
            .with("changes_no_game", contrast.map(|it| it.same_games))
    }
}

fn discord(baseline: &Tally, variant: &Tally, happened: fn(Outcome) -> bool) -> PairedCounts {
    baseline.outcomes().map(happened).zip(variant.outcomes().map(happened)).collect()
}

/// Each pair is the baseline and a variant, over the same games.
fn contrasts(pairs: &[(&Tally, &Tally)]) -> Vec<Contrast> {
    let family = |difference: fn(&Tally, &Tally) -> Difference| -> Vec<Difference> {
        let alone: Vec<Difference> = pairs.iter().map(|(baseline, variant)| difference(baseline, variant)).collect();
        let p_values = holm(&alone.iter().map(|it| it.p_value).collect::<Vec<_>>());
        alone.iter().zip(p_values).map(|(&it, p_value)| Difference { p_value, ..it }).collect()
    };
    let (raw, wins) = (family(Difference::raw), family(Difference::adjusted));
    let draws: Vec<PairedCounts> =
        pairs.iter().map(|(one, other)| discord(one, other, |it| !it.is_decided())).collect();
    let draw_p_values = holm(&draws.iter().map(|it| it.p_value()).collect::<Vec<_>>());
    let contrast = |(place, (baseline, variant)): (usize, &(&Tally, &Tally))| {
        let same_winners = baseline.outcomes().eq(variant.outcomes());
        Contrast {
            raw: raw[place],
            wins: wins[place],
            draws: draws[place].change(),
            moves_draws: draw_p_values[place] < ALPHA,
            same_winners,
            same_games: same_winners && baseline.model_turns() == variant.model_turns(),
        }
    };
    pairs.iter().enumerate().map(contrast).collect()
}

impl Lab<'_> {
    /// Plays the cells, of which the first is the baseline. Returns a tally for each, and a contrast for the others.
    /// If play is cut short, the last cells may have neither.
    pub(crate) fn contrast(&self, cells: &[Cell], budget: Budget) -> Result<(Vec<Tally>, Vec<Contrast>), Error> {
        let cells: Vec<&Cell> = cells.iter().collect();
        if budget == Budget::Auto {
            return self.contrast_until_known(&cells);
        }
        let is_met = |tallies: &[Tally]| {
            tallies[1..].iter().all(|variant| {
                let width =
                    |difference: fn(&Tally, &Tally) -> Difference| difference(&tallies[0], variant).size.half_width();
                budget.is_met(|| width(Difference::raw), || width(Difference::adjusted))
            })
        };
        let tallies = self.play_first_together(&cells, budget, self.seed(), is_met)?;
        let contrasts = contrasts(&tallies[1..].iter().map(|variant| (&tallies[0], variant)).collect::<Vec<_>>());
        Ok((tallies, contrasts))
    }

    /// Each variant stops when its own difference is known, and is set against as many of the baseline's games. An
    /// interruption loses the stage that it falls in.
    fn contrast_until_known(&self, cells: &[&Cell]) -> Result<(Vec<Tally>, Vec<Contrast>), Error> {
        let (originals, mut tallies) = (originals(cells, Budget::Auto), empty_tallies(cells, Detail::Paired));
        let mut open: Vec<bool> = originals.iter().enumerate().map(|(place, &original)| original == place).collect();
        let mut baselines: Vec<Tally> = Vec::new();
        while let Some(stop) = Budget::Auto.next_stop(tallies[0].score().games(), || !open[1..].contains(&true)) {
            let stops: Vec<_> = open.iter().map(|&is_open| is_open.then_some(stop)).collect();
            self.expect_rest(Budget::Auto, &tallies, &stops);
            let mut further = tallies.clone();
            match self.play_up_to(cells, &mut further, &stops, self.seed(), None) {
                Err(Error::Interrupted) if !baselines.is_empty() => break,
                played => played?,
            }
            tallies = further;
            for (is_open, variant) in open.iter_mut().zip(&tallies).skip(1) {
                *is_open = *is_open && !Difference::adjusted(&tallies[0], variant).is_known();
            }
            baselines.push(tallies[0].clone());
        }
        let tallies: Vec<Tally> = originals.iter().map(|&original| tallies[original].clone()).collect();
        let paired = |variant: &Tally| baselines.iter().find(|it| it.score().games() == variant.score().games());
        let pairs: Vec<_> = tallies[1..].iter().map(|it| (paired(it).expect("it stopped at a stage"), it)).collect();
        let contrasts = contrasts(&pairs);
        Ok((tallies, contrasts))
    }
}

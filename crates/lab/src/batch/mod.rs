//! A batch: many games of one or more scenarios, reported in full.

mod per_game;
mod story;
mod tables;

use std::io;

use watchsim_settings::Faults;

use self::per_game::PerGame;
use self::tables::Tabulator;
use crate::assumptions::WARNING;
use crate::budget::Budget;
use crate::cell::{Cell, Scenario};
use crate::error::Error;
use crate::findings::{Conclusion, Findings};
use crate::handout::HandoutWriter;
use crate::lab::{Experiment, Lab};
use crate::question::Question;
use crate::record::Record;
use crate::table::{Datum, Row, Shape};
use crate::tally::{Detail, PairingTally, Tally};
use crate::words::{listed, percent, points};
use crate::{samples, warnings};

/// Is handed the header of `games.csv`, and then each of its rows as it is played.
pub type RowSink<'a> = dyn FnMut(&[Datum]) -> io::Result<()> + Send + 'a;

pub struct Batch<'a> {
    cells: Vec<Cell<'a>>,
    budget: Budget,
}

impl<'a> Batch<'a> {
    /// Checks every scenario.
    pub fn new(lab: &Lab, scenarios: &'a [Scenario], budget: Budget) -> Result<Self, Error> {
        Ok(Self { cells: lab.cells(scenarios.iter().map(Scenario::unchanged).collect())?, budget })
    }

    /// Adds the questions of `--ask`, each for those scenarios that have its measures.
    pub fn asking(mut self, lab: &Lab, questions: &[String]) -> Result<Self, Error> {
        let mut faults = Faults::new();
        for text in questions {
            let (mut asked, mut refusals) = (Vec::new(), Faults::new());
            for cell in &mut self.cells {
                if let Some(question) = refusals.keep(Question::parse(text, &cell.result_schema)) {
                    cell.result_schema.questions.push(question);
                    asked.push(&cell.scenario.name);
                }
            }
            if asked.is_empty() || !refusals.is_empty() && !refusals.all_inapplicable() {
                faults.extend(refusals.into_iter().take(1));
            } else if !refusals.is_empty() {
                lab.note(format!("--ask {text} applies only to {}.", listed(asked)));
            }
        }
        Ok(faults.or(self)?)
    }
}

impl Experiment for Batch<'_> {
    fn files(&self) -> Vec<String> {
        let measures =
            self.cells.iter().flat_map(|cell| &cell.result_schema.measures).map(|measure| measure.sheet.stem);
        let stems =
            ["summary", "warnings", "questions", "endings", "game_lengths", "warriors", "layouts", "layout_spread"];
        stems.into_iter().chain(measures).map(|stem| format!("{stem}.csv")).chain([crate::SHEET.to_owned()]).collect()
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        self.run_into(lab, None)
    }

    fn run_into(&self, lab: &Lab, sink: Option<&mut RowSink>) -> Result<Findings, Error> {
        let cells: Vec<&Cell> = self.cells.iter().collect();
        let judged: Vec<_> = self.cells.iter().map(Cell::judged).collect();
        let tallies = match sink {
            None => lab.play_each(&judged, self.budget, Detail::Full, None)?,
            Some(sink) => {
                let per_game = PerGame::new(&cells);
                sink(&per_game.header()).map_err(|cause| Error::Output(cause.into()))?;
                let mut listener = |cell: &Cell, game, record: &Record| sink(&per_game.row(cell, game, record));
                let mut play = |cells| lab.play_each(cells, self.budget, Detail::Full, Some(&mut listener));
                match self.budget {
                    Budget::Games(_) => play(&judged)?,
                    // Stages would interleave the scenarios' rows.
                    _ => judged.chunks(1).map(|cell| Ok(play(cell)?.remove(0))).collect::<Result<_, Error>>()?,
                }
            }
        };
        let mut findings = Findings::default();
        for (cell, tally) in cells.iter().zip(&tallies) {
            for (pairing, tally) in cell.played(tally) {
                report_pairing(&mut findings, cell, pairing, tally);
            }
        }
        let mut findings = lab.finish(findings, cells.iter().copied().zip(&tallies))?;
        for (cell, tally) in cells.iter().zip(&tallies) {
            findings.notes.extend(note_on_missing_measures(cell, tally));
            let contest = lab.contest(cell)?;
            let start = contest.first_table(lab.seed());
            if !lab.is_of_other_engine {
                findings.samples.extend(samples::of(cell, &*contest, lab.seed(), &start, tally));
            }
            if cells.len() == 1 {
                findings.handout =
                    Some(HandoutWriter::unchanged(cell.scenario, contest).handout(start, tally.estimate()));
            }
        }
        Ok(findings)
    }
}

fn note_on_missing_measures(cell: &Cell, tally: &Tally) -> Option<String> {
    let missing = &cell.result_schema.measures[tally.pairings[0].measures.len()..];
    let names = missing.iter().map(|measure| measure.name.as_str()).collect::<Vec<_>>().join(", ");
    let scenario = &cell.scenario.name;
    (!missing.is_empty()).then(|| format!("{scenario}: {WARNING} the stored games did not measure {names}."))
}

fn report_pairing(findings: &mut Findings, cell: &Cell, pairing: usize, tally: &PairingTally) {
    let subject = cell.subject(pairing);
    findings.table("summary", "Who wins", Shape::Summary).push(cell.summarise(Row::default(), pairing, tally));
    let mut tabulator = Tabulator { findings, start: subject.begin(Row::default()), tally };
    tabulator.endings(&cell.result_schema);
    tabulator.questions(&cell.result_schema);
    for (measure, histogram) in cell.result_schema.measures.iter().zip(&tally.measures) {
        tabulator.measure(measure, histogram);
    }
    tabulator.lengths();
    tabulator.warriors(&cell.result_schema.pairings[pairing]);
    let pool_error = tabulator.layouts(cell.result_schema.layouts);

    let score = tally.score();
    let mut sentences = vec![cell.band.explain(tally.estimate())];
    if score.draws * 10 > score.games() && !warnings::is_mostly_drawn(score) {
        let draws = percent(score.draws as f64 / score.games() as f64);
        sentences.push(format!("{draws} of games are drawn, and the verdict leaves them out."));
    }
    sentences.extend(story::sentences(&cell.result_schema, tally));
    let about = |is_detail, text| Conclusion { subject: Some(subject.clone()), text, is_detail };
    findings.conclusions.extend(sentences.into_iter().map(|text| about(false, text)));
    let mut conclude = |text| findings.conclusions.push(about(true, text));
    if pool_error.as_ref().is_some_and(|error| error.spread == 0.0) {
        conclude(format!(
            "What the {} layouts differ by is too small to tell from the dice in this many games.",
            cell.result_schema.layouts
        ));
    } else if let Some(error) = pool_error {
        let unsigned = |difference| points(difference).replace('+', "");
        conclude(format!(
            "The {} layouts differ by about {} points of win rate (one standard deviation). Another pool could move \
             the win rate by {} points either way, which the intervals leave out.",
            cell.result_schema.layouts,
            unsigned(error.spread),
            unsigned(error.half_width),
        ));
    }
}

//! Batches, tallies, statistics and experiments for any game.
//!
//! Internal to watchsim: its API may change in any release.
//!
//! A game joins by implementing [`Game`] and [`Contest`]. A command checks an [`Experiment`] on a [`Scenario`], runs
//! it in a [`Lab`], and gets [`Findings`], from which every report is drawn.

#![warn(unreachable_pub)]

mod assumptions;
mod batch;
mod budget;
mod cell;
mod contrast;
mod error;
mod experiments;
mod figure;
mod findings;
mod game;
mod handout;
mod journal;
mod lab;
mod luck;
mod outcome;
mod overlay;
mod part;
mod question;
mod record;
mod result_schema;
mod runner;
mod samples;
mod stages;
mod stats;
mod summary;
mod swept_knob;
mod table;
mod tally;
mod units;
mod vary;
mod warnings;
mod words;

pub use assumptions::{CUT_OFF_WORTH_A_NOTE, WARNING, to_json};
pub use batch::{Batch, RowSink};
pub use budget::Budget;
pub use cell::{Scenario, schema_of};
pub use error::Error;
pub use experiments::{
    Aim, Compare, Explain, Exploit, Matchups, Sensitivity, Solve, SolveRequest, Sweep, Tune, TuneRequest,
};
pub use findings::{Assumptions, Conclusion, Findings, Performance, Setting, ShownPlan, Subject, Warning};
pub use game::{Change, Contest, Effort, Event, Game, Inventor, Mark, Mixed, Plan, Route};
pub use handout::{Handout, SHEET, Sentence};
pub use journal::{Checkpointer, Journal, Shard};
pub use lab::{Experiment, Lab, Progress};
pub use part::Part;
pub use question::Question;
pub use record::Record;
pub use result_schema::{Ending, MeasureId, Pairing, ResultSchema, Warrior};
pub use samples::{GameTrace, HeatMaps, Layer, MapEvent, Samples};
pub use stats::{Estimate, wilson};
pub use table::{Datum, Shape, Table};
pub use units::{Converter, Units};
pub use watchsim_tabletop::{BySide, Measure, Scale, Sheet, Side, Symptom};
pub use words::{counted, listed_up_to, percent, points, thousands};

//! A scenario, and the checked variations on it that experiments play.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, Weak};

use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, is_under, knobs};

use crate::game::{Change, Contest, Game};
use crate::result_schema::ResultSchema;
use crate::summary::Band;

knobs! {
    struct VerdictKnobs {
        /// The attacker's lowest share of decided games that counts as balanced.
        low: f64 = 0.45 => Knob::harness().unit(Unit::Share),
        /// The attacker's highest share of decided games that counts as balanced.
        high: f64 = 0.55 => Knob::harness().unit(Unit::Share),
    }
}

/// A game's knobs together with the lab's.
pub fn schema_of(game: &dyn Game) -> Schema {
    let mut schema = game.schema();
    VerdictKnobs::declare(&mut schema, "verdict");
    schema
}

/// A scenario with all that the user's options changed.
#[derive(Clone)]
pub struct Scenario {
    /// What reports call it. No two scenarios of one command share a name.
    pub name: String,
    pub game: &'static dyn Game,
    /// Loaded against [`schema_of`] the game.
    pub settings: Settings,
}

impl Scenario {
    pub fn new(game: &'static dyn Game, settings: Settings) -> Self {
        Self { name: settings.name().to_owned(), game, settings }
    }

    /// Whether the key is one of the game's own rules, and not the scenario's.
    pub(crate) fn is_core(&self, key: &str) -> bool {
        self.game.core_tables().iter().any(|table| is_under(key, table))
    }

    /// Checks the scenario and sets it up for play.
    pub fn contest(&self) -> Result<Box<dyn Contest>, Faults> {
        self.prepare(&self.settings)
    }

    fn prepare(&self, settings: &Settings) -> Result<Box<dyn Contest>, Faults> {
        /// Finding the cause of a fault sets the scenario up again several times.
        const MOST_BLAMED: usize = 5;
        let blame = |fault| settings.blame(fault, |other| self.game.prepare(other).is_ok());
        self.game.prepare(settings).map_err(|faults| match faults.len() {
            ..=MOST_BLAMED if !faults.all_inapplicable() => faults.into_iter().map(blame).collect(),
            _ => faults,
        })
    }
}

/// The last few contests that were checked, so that a small run sets each up only once.
#[derive(Default)]
pub(crate) struct Recent(Mutex<VecDeque<Arc<dyn Contest>>>);

impl Recent {
    fn hold(&self, contest: Box<dyn Contest>) -> Weak<dyn Contest> {
        const HELD: usize = 4;
        let mut held = self.0.lock().expect("no thread has panicked");
        held.truncate(HELD - 1);
        held.push_front(contest.into());
        Arc::downgrade(&held[0])
    }
}

/// A scenario with an experiment's changes, known to be playable.
///
/// It does not own its contest: that can be large, and an experiment can have very many cells.
pub(crate) struct Cell<'a> {
    pub scenario: &'a Scenario,
    pub settings: Settings,
    /// With `contents` left empty, to save memory.
    pub result_schema: ResultSchema,
    pub band: Band,
    /// The prepared contest, alive only while [`Recent`] holds it.
    pub contest: Weak<dyn Contest>,
    /// Each key that an option set, and why it can do nothing here, if so.
    options: Vec<(String, Option<String>)>,
}

impl<'a> Cell<'a> {
    pub(crate) fn new(scenario: &'a Scenario, settings: Settings, recent: &Recent) -> Result<Self, Faults> {
        let mut faults = Faults::new();
        let VerdictKnobs { low, high } = VerdictKnobs::read(&settings, "verdict");
        if low >= high {
            let cause = format!("the band from `verdict.low` ({low}) to `verdict.high` ({high}) is empty");
            faults.push(settings.fault("verdict", cause, "make `verdict.low` the smaller"));
        }
        let Some(contest) = faults.keep(scenario.prepare(&settings)) else { return Err(faults) };
        let mut result_schema = ResultSchema { contents: Default::default(), ..contest.result_schema().clone() };
        // A force that meets its namesake would give two rows that nobody could tell apart.
        if let [first, second] = &mut result_schema.pairings[..]
            && first.forces == second.forces
        {
            let forces = first.forces.0.iter_mut().chain(&mut second.forces.0);
            forces.zip([" (1)", " (2)", " (2)", " (1)"]).for_each(|(name, mark)| name.push_str(mark));
        }
        let options = settings.option_keys().map(|key| (key.to_owned(), contest.has_no_use_for(key))).collect();
        faults.or(Self {
            scenario,
            settings,
            result_schema,
            band: Band { low, high },
            contest: recent.hold(contest),
            options,
        })
    }
}

impl Cell<'_> {
    /// The same for cells of one scenario whose knobs in force agree, and so whose games do.
    pub(crate) fn fingerprint(&self) -> String {
        let in_force = self.settings.knobs().into_iter().filter(|knob| knob.in_force);
        in_force.fold(self.scenario.name.clone(), |text, knob| text + &format!("\n{}={}", knob.key, knob.value))
    }
}

/// A fault for each key that options set and no cell with that key has a use for.
pub(crate) fn unused_by_all(cells: &[Cell]) -> Faults {
    let options = || cells.iter().flat_map(|cell| cell.options.iter().map(move |(key, why)| (cell, key, why)));
    let mut settled: HashSet<&String> = options().filter(|(.., why)| why.is_none()).map(|(_, key, _)| key).collect();
    let unused = options().filter_map(|(cell, key, why)| {
        let cause = format!("`{key}` does nothing here, because {}", why.as_ref().filter(|_| settled.insert(key))?);
        Some(cell.settings.fault(key, cause, "choose a force that has a use for it, or remove it"))
    });
    unused.collect()
}

/// `earlier` and then `later`, without those of the first that the second set again.
pub(crate) fn overridden(earlier: &[Change], later: &[Change]) -> Vec<Change> {
    let kept = earlier.iter().filter(|(key, _)| later.iter().all(|(other, _)| other != key));
    kept.chain(later).cloned().collect()
}

/// Changes as `--variant` takes them.
pub(crate) fn spell(changes: &[Change]) -> String {
    changes.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
}

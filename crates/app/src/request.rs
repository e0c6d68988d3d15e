//! A question about scenarios, and the experiment that answers it.

use watchsim_lab::{
    Batch, Budget, Compare, Error, Experiment, Explain, Exploit, Findings, Lab, Matchups, Progress, Scenario,
    Sensitivity, Side, Solve, SolveRequest, Sweep, Tune, TuneRequest,
};
use watchsim_settings::{Fault, Faults};

use crate::{App, Loaded, Setup};

#[derive(Clone, Debug)]
pub struct Request {
    /// Bundled names or files. Only [`Question::Run`] takes more than one.
    pub scenarios: Vec<String>,
    pub setup: Setup,
    pub question: Question,
    pub budget: Budget,
    pub seed: u64,
}

/// Lists and ranges are text, as the commands of the same names take them.
#[derive(Clone, Debug)]
pub enum Question {
    Run { ask: Vec<String> },
    Explain,
    Compare { variants: Vec<String>, readings: bool },
    Sweep { vary: Vec<String>, target: f64 },
    Matchups { forces: String, with_control: bool },
    Sensitivity { vary: Vec<String> },
    Tune(TuneRequest),
    Solve(SolveRequest),
    Exploit { sides: Vec<Side>, vary: Vec<String>, search_games: Option<u64> },
}

/// A request whose scenarios have been read.
pub struct Prepared {
    pub request: Request,
    pub loaded: Loaded,
    /// The scenario against which `matchups` measures the forces' own strength.
    control: Option<Scenario>,
}

impl App {
    /// Plays on rayon's current threads.
    pub fn answer(&self, request: Request, progress: &dyn Progress) -> Result<Findings, Error> {
        let prepared = self.prepare(request)?;
        let lab = Lab::new(prepared.request.seed, progress);
        let findings = prepared.experiment(&lab)?.run(&lab)?;
        Ok(prepared.complete(findings, self.engine_revision))
    }

    pub fn prepare(&self, request: Request) -> Result<Prepared, Faults> {
        let count = request.scenarios.len();
        if count == 0 || count > 1 && !matches!(request.question, Question::Run { .. }) {
            return Err(Fault::unplaced(format!("{count} scenarios are named"), "name one").into());
        }
        let loaded = request.setup.load(self, &request.scenarios)?;
        let control = match request.question {
            Question::Matchups { with_control: true, .. } => Matchups::control_for(&loaded.scenarios[0])?,
            _ => None,
        };
        Ok(Prepared { request, loaded, control })
    }
}

impl Prepared {
    /// Checks all that the question will play, and plays nothing.
    pub fn experiment(&self, lab: &Lab) -> Result<Box<dyn Experiment + '_>, Error> {
        let (scenario, budget) = (&self.loaded.scenarios[0], self.request.budget);
        Ok(match &self.request.question {
            Question::Run { ask } => Box::new(Batch::new(lab, &self.loaded.scenarios, budget)?.asking(lab, ask)?),
            Question::Explain => Box::new(Explain::new(lab, scenario, budget)?),
            Question::Compare { variants, readings } => {
                Box::new(Compare::new(lab, scenario, variants, *readings, budget)?)
            }
            Question::Sweep { vary, target } => Box::new(Sweep::new(lab, scenario, vary, *target, budget)?),
            Question::Matchups { forces, .. } => {
                Box::new(Matchups::new(lab, scenario, self.control.as_ref(), forces, budget)?)
            }
            Question::Sensitivity { vary } => Box::new(Sensitivity::new(lab, scenario, vary, budget)?),
            Question::Tune(request) => Box::new(Tune::new(lab, scenario, request, budget)?),
            Question::Solve(request) => Box::new(Solve::new(lab, scenario, request, budget)?),
            Question::Exploit { sides, vary, search_games } => {
                Box::new(Exploit::new(lab, scenario, sides, vary, *search_games, budget)?)
            }
        })
    }

    /// Adds the notes from loading, and the revision of the engine that played the games.
    pub fn complete(&self, mut findings: Findings, engine_revision: u32) -> Findings {
        findings.notes.splice(0..0, self.loaded.notes.iter().cloned());
        Findings { engine_revision, ..findings }
    }
}

//! From names and options to scenarios with their settings.

use std::path::Path;
use std::sync::Arc;

use watchsim_lab::{Change, Scenario, Side, schema_of};
use watchsim_settings::{Fault, Faults, Place, Schema, Settings, peek_game, same_name, split_assignment, suggest};

use crate::App;

/// Changes to a scenario's own settings. Faults name each by the command line's flag of the same name.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub attacker: Option<String>,
    pub defender: Option<String>,
    /// Two forces with a comma between them, whose roles the scenario assigns.
    pub warbands: Option<String>,
    /// Overlays, in order.
    pub with: Vec<String>,
    /// `KEY=VALUE`, after the overlays.
    pub set: Vec<String>,
}

/// Scenarios, and what the user should know of how the options were applied to them.
pub struct Loaded {
    pub scenarios: Vec<Scenario>,
    pub notes: Vec<String>,
}

impl Setup {
    /// Loads each scenario and applies the options, reporting as many faults at once as can be found.
    pub fn load(&self, app: &App, names: &[impl AsRef<str>]) -> Result<Loaded, Faults> {
        let mut faults = Faults::new();
        let scenarios = names.iter().filter_map(|name| faults.keep(open(app, name.as_ref()))).collect();
        let mut loaded = faults.or(Loaded { scenarios, notes: Vec::new() })?;
        loaded.name_apart(names)?;
        loaded.notes.extend(loaded.scenarios.iter().flat_map(|it| it.settings.warnings()).map(|it| it.to_string()));
        loaded.scenarios.iter_mut().for_each(|scenario| self.fold_in_forces(scenario));

        let mut faults = Faults::new();
        for overlay in &self.with {
            let outcomes = loaded.scenarios.iter().map(|scenario| scenario.settings.with_overlay(overlay)).collect();
            let applied = loaded.where_it_applies(&format!("--with {overlay}"), outcomes, &mut faults);
            for (scenario, settings) in loaded.scenarios.iter_mut().zip(applied) {
                scenario.settings = settings.unwrap_or_else(|| scenario.settings.clone());
            }
        }
        for scenario in &mut loaded.scenarios {
            if let Some(settings) = faults.keep(self.with_forces(scenario)) {
                scenario.settings = settings;
            }
        }
        let split = |set: &String| split_assignment(set).map_err(|fault| fault.or_at(&Place::flag("--set")));
        let sets: Vec<Change> = self.set.iter().filter_map(|set| faults.keep(split(set))).collect();
        loaded.apply_sets(&sets, &mut faults);
        loaded.refuse_idle_overlay_keys(&mut faults);
        faults.or(loaded)
    }

    /// Mordheim's gear and house rules alone, for a duel or a roster.
    pub fn without_scenario(&self, app: &App) -> Result<Settings, Faults> {
        let mut schema = Schema::new();
        watchsim_warriors::declare_rules(&mut schema);
        let defaults = Settings::defaults(schema, Arc::clone(&app.library))?;
        let overlaid = self.with.iter().try_fold(defaults, |settings, overlay| settings.with_overlay(overlay))?;
        let settings = overlaid.with_sets(&self.set)?;
        settings.idle().or(settings)
    }

    /// Lets the options name what the user's own forces define, such as their gear. Faults are left for later steps.
    fn fold_in_forces(&self, scenario: &mut Scenario) {
        let overlay = |settings: Settings, overlay: &String| settings.with_overlay(overlay).unwrap_or(settings);
        let settings = self.with.iter().fold(scenario.settings.clone(), overlay);
        let Ok(settings) = self.with_forces(&Scenario { settings, ..scenario.clone() }) else { return };
        let trial = self.set.iter().fold(settings, |settings, set| settings.with_sets(&[set]).unwrap_or(settings));
        for side in Side::BOTH {
            if let Ok(source) = trial.open(&scenario.game.force_key(side))
                && !source.bundled
                && let Ok(folded) = scenario.settings.with_folded(&source, scenario.game.force_tables())
            {
                scenario.settings = folded;
            }
        }
    }

    fn with_forces(&self, scenario: &Scenario) -> Result<Settings, Faults> {
        let (game, mut settings) = (scenario.game, scenario.settings.clone());
        let mut forces = [("--attacker", self.attacker.as_deref()), ("--defender", self.defender.as_deref())];
        let named = self.warbands.as_ref().map(|list| settings.library().expand(list)).unwrap_or_default();
        if let Some(pair) = &self.warbands {
            let refuse = |cause: String, remedy| Fault::new(Place::flag(&format!("--warbands {pair}")), cause, remedy);
            let [first, second] = &named[..] else {
                return Err(refuse(
                    "this takes two warbands".to_owned(),
                    "write A,B, or play a whole club with `matchups`",
                )
                .into());
            };
            if game.fixed_roles_key().is_none() {
                let cause = format!("`{}` has no rule that assigns the roles", scenario.name);
                return Err(refuse(cause, "use --attacker and --defender").into());
            }
            forces = [("--warbands", Some(&**first)), ("--warbands", Some(&**second))];
        }
        for (side, (flag, force)) in Side::BOTH.into_iter().zip(forces) {
            let Some(force) = force else { continue };
            settings = settings.with_pairs(flag, &[(game.force_key(side), force)])?;
            let fixed = self.warbands.is_none();
            if let Some(key) = game.fixed_roles_key().filter(|key| settings.get::<bool>(key) != fixed) {
                settings = settings.with_pairs(flag, &[(key, fixed)])?;
            }
        }
        Ok(settings)
    }
}

fn open(app: &App, name: &str) -> Result<Scenario, Faults> {
    let named = peek_game(&*app.library, name)?;
    let Some(&game) = app.games.iter().find(|game| game.name() == named) else {
        let remedy = suggest(&named, app.games.iter().map(|game| game.name()));
        return Err(Fault::new(Place::file(name), format!("`game` is `{named}`, which is unknown"), remedy).into());
    };
    Ok(Scenario::new(game, Settings::load(schema_of(game), Arc::clone(&app.library), name)?))
}

impl Loaded {
    /// Drops all but the scenario so named, which may go unnamed if there is no other.
    pub fn keep_one(&mut self, name: Option<&str>) -> Result<(), Fault> {
        let names: Vec<String> = self.scenarios.iter().map(|scenario| scenario.name.clone()).collect();
        let is_named =
            |own: &str, name: &str| same_name(own, name) || Path::new(name).file_stem() == Some(own.as_ref());
        self.scenarios.retain(|scenario| name.is_none_or(|name| is_named(&scenario.name, name)));
        if self.scenarios.len() == 1 {
            return Ok(());
        }
        let cause = format!("the stored run played {}", names.join(" and "));
        Err(Fault::new(Place::flag("--manifest"), cause, format!("name one, as in `replay {}`", names[0])))
    }

    /// Files of one name in different folders go by their paths.
    fn name_apart(&mut self, given: &[impl AsRef<str>]) -> Result<(), Fault> {
        let stems: Vec<String> = self.scenarios.iter().map(|scenario| scenario.name.clone()).collect();
        for (place, given) in given.iter().map(AsRef::as_ref).enumerate() {
            if stems.iter().filter(|&stem| *stem == stems[place]).count() > 1 {
                given.clone_into(&mut self.scenarios[place].name);
            }
            if self.scenarios[..place].iter().any(|earlier| earlier.name == self.scenarios[place].name) {
                return Err(Fault::unplaced(format!("`{given}` is named twice"), "name it once"));
            }
        }
        Ok(())
    }

    /// Sorts out an option's outcome for each scenario. It may be beside the point for some, but not for all.
    fn where_it_applies<T>(
        &mut self,
        option: &str,
        outcomes: Vec<Result<T, Faults>>,
        faults: &mut Faults,
    ) -> Vec<Option<T>> {
        let taking = self.scenarios.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_ok());
        let taking: Vec<&str> = taking.map(|(scenario, _)| scenario.name.as_str()).collect();
        let refusals = || outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
        let mistakes: Faults = refusals().filter(|it| !it.all_inapplicable()).flat_map(|it| it.clone()).collect();
        if !mistakes.is_empty() {
            faults.extend(mistakes);
        } else if taking.is_empty() {
            faults.extend(refusals().flat_map(|refusal| refusal.clone()));
        } else if taking.len() < outcomes.len() {
            self.notes.push(format!("{option} applies only to {}.", taking.join(" and ")));
        }
        outcomes.into_iter().map(Result::ok).collect()
    }

    fn apply_sets(&mut self, sets: &[Change], faults: &mut Faults) {
        // A set may depend on another, earlier or later, that adds its table or puts it in force.
        let with_all = |scenario: &Scenario| {
            let step = |settings: Settings, (key, value): &Change| settings.with_set(key, value).unwrap_or(settings);
            sets.iter().chain(sets).fold(scenario.settings.clone(), step)
        };
        let trials: Vec<Settings> = self.scenarios.iter().map(with_all).collect();
        let mut taken = vec![Vec::new(); trials.len()];
        for set @ (key, value) in sets {
            let check = |trial: &Settings| match trial.with_set(key, value)?.out_of_force(key) {
                Some(idle) => Err(idle.into()),
                None => Ok(set.clone()),
            };
            let option = format!("--set {key}={value}");
            let applied = self.where_it_applies(&option, trials.iter().map(check).collect(), faults);
            taken.iter_mut().zip(applied).for_each(|(taken, set)| taken.extend(set));
        }
        for (scenario, taken) in self.scenarios.iter_mut().zip(taken) {
            if let Some(settings) = faults.keep(scenario.settings.with_pairs("--set", &taken)) {
                scenario.settings = settings;
            }
        }
    }

    /// An overlay's key must do something in at least one scenario that took the overlay.
    fn refuse_idle_overlay_keys(&mut self, faults: &mut Faults) {
        let counts_somewhere = |place: &Place| {
            let mut knobs = self.scenarios.iter().flat_map(|scenario| scenario.settings.knobs());
            knobs.any(|knob| knob.in_force && knob.origin.place == *place)
        };
        for idle in self.scenarios.iter().flat_map(|scenario| scenario.settings.idle()) {
            if self.scenarios.len() > 1 && counts_somewhere(&idle.place) {
                self.notes.push(format!("{}: {}.", idle.place, idle.cause));
            } else {
                faults.push(idle);
            }
        }
    }
}

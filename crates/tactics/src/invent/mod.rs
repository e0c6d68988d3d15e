//! Plans that nobody wrote, for a search to try: made from a scenario's goals and table, and varied a step at a time.

mod ground;
mod openings;
mod variation;

use watchsim_mordheim::{Game, Scenario};
use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::{Side, Stream};

use self::ground::Ground;
use crate::plan::{Mix, Plan, write};

/// A key and its value, as `--set` takes them.
type Change = (String, String);

pub struct Inventor {
    scenario: Scenario,
    side: Side,
    ground: Ground,
}

impl Inventor {
    pub fn new(scenario: Scenario, side: Side) -> Self {
        Self { ground: Ground::of(&Game::before_set_up(&scenario, &scenario.pairings[0]), side), scenario, side }
    }

    fn changes(&self, values: [(&str, String); 3]) -> Vec<Change> {
        values.map(|(key, value)| (format!("{}.tactics.{key}", self.side), value)).into()
    }

    fn playing(&self, plan: &Plan) -> Vec<Change> {
        let lure_to = plan.lure_to.map(write::point).unwrap_or_default();
        self.changes([("groups", plan.written_groups()), ("lure_to", lure_to), ("mix", String::new())])
    }

    fn read(&self, settings: &Settings) -> Result<Vec<Plan>, Faults> {
        Ok(Mix::read(settings, &self.scenario, self.side)?.0)
    }

    /// The plain ways of playing the scenario: each lane, each wait, each feint and each place to stand.
    pub fn openings(&self) -> Vec<Vec<Change>> {
        self.ground.openings().iter().map(|plan| self.playing(plan)).collect()
    }

    /// A plan that differs in a thing or two from the one that `settings` give the side, or from one of their mix.
    pub fn varied(&self, settings: &Settings, dice: &mut Stream) -> Result<Vec<Change>, Faults> {
        let plans = self.read(settings)?;
        Ok(self.playing(&self.ground.varied(variation::any(&plans, dice).clone(), dice)))
    }

    /// The plan that `settings` give the side, with each group, step or place of setting up left out in turn.
    pub fn simpler(&self, settings: &Settings) -> Result<Vec<Vec<Change>>, Faults> {
        let plans = self.read(settings)?;
        let [plan] = &plans[..] else { return Ok(Vec::new()) };
        Ok(plan.simpler().iter().map(|plan| self.playing(plan)).collect())
    }

    pub fn describe(&self, settings: &Settings) -> Result<String, Faults> {
        let (plans, game) = (self.read(settings)?, Game::before_set_up(&self.scenario, &self.scenario.pairings[0]));
        let part = |plan: &Plan| format!("As `{}`: {}", plan.name, plan.in_words(&game));
        Ok(if let [plan] = &plans[..] {
            plan.in_words(&game)
        } else {
            plans.iter().map(part).collect::<Vec<_>>().join(" ")
        })
    }

    /// The changes that have the side draw one of `parts` for each game, and a tactics file that does the same. Each
    /// part is a name, a weight and the settings that play it.
    pub fn mix(&self, parts: &[(String, f64, Settings)], description: &str) -> Result<(Vec<Change>, String), Faults> {
        let mut plans = Vec::new();
        for (name, weight, settings) in parts {
            let own = self.read(settings)?;
            let total: f32 = own.iter().map(|plan| plan.weight).sum();
            plans.extend(own.iter().filter(|plan| plan.weight > 0.0).map(|plan| Plan {
                name: if own.len() == 1 { name.clone() } else { format!("{name}: {}", plan.name) },
                weight: (*weight as f32 * plan.weight / total * 1e4).round() / 1e4,
                ..plan.clone()
            }));
        }
        let mut changes =
            self.changes([("groups", String::new()), ("lure_to", String::new()), ("mix", write::mix(&plans))]);
        changes.insert(0, (format!("{}.tactics", self.side), "standard".to_owned()));
        let game = Game::before_set_up(&self.scenario, &self.scenario.pairings[0]);
        let described: Vec<_> = plans.iter().map(|plan| (plan.clone(), plan.in_words(&game))).collect();
        Ok((changes, write::file(description, &described)))
    }
}

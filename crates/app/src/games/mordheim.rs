//! Mordheim, joined to the lab.

use std::path::Path;

use watchsim_lab::{
    BySide, Change, Contest, Effort, Ending, Event, Game, Inventor, Mark, MeasureId, Mixed, Pairing, Part, Plan,
    Record, ResultSchema, Route, Side, Warrior,
};
use watchsim_mordheim::rules::rout;
use watchsim_mordheim::{self as mordheim, Measures, Replay, RuleType, Scenario};
use watchsim_settings::{Faults, Schema, Settings, is_under, same_name};
use watchsim_tabletop::{Dice, Position, Stream};
use watchsim_tactics::{self as tactics, Lineup};
use watchsim_warriors::CombatEvent;

/// The skirmish game.
pub struct Mordheim {
    /// Special rules beyond the listed ones.
    pub added_rules: &'static [RuleType],
}

impl Game for Mordheim {
    fn name(&self) -> &'static str {
        "mordheim"
    }

    fn schema(&self) -> Schema {
        let mut schema = Lineup::schema();
        self.added_rules.iter().for_each(|rule| (rule.declare)(&mut schema));
        schema
    }

    fn prepare(&self, settings: &Settings) -> Result<Box<dyn Contest>, Faults> {
        // Each warband folds in its own gear as it is loaded.
        let settings = &settings.without_folded();
        let lineup = Lineup::new(Scenario::read_with(settings, self.added_rules)?, settings)?;
        let mut result_schema = self.result_schema(settings, &lineup.scenario);
        let measures = Measures::of(&lineup.scenario);
        let measure_ids = measures.declared().map(|measure| result_schema.declare(measure.clone())).collect();
        Ok(Box::new(Battle { lineup, result_schema, measures, measure_ids }))
    }

    fn force_key(&self, side: Side) -> String {
        format!("{side}.warband")
    }

    fn example_plan(&self) -> &'static str {
        tactics::EXAMPLE_PLAN
    }

    fn fixed_roles_key(&self) -> Option<&'static str> {
        Some("roles.fixed")
    }

    fn layout_seed_key(&self) -> Option<&'static str> {
        Some("terrain.seed")
    }

    fn control_scenario(&self) -> Option<&'static str> {
        Some("skirmish")
    }

    fn parts(&self, settings: &Settings) -> Vec<Part> {
        super::mordheim_parts::parts(settings)
    }

    fn tunable(&self, settings: &Settings) -> Vec<String> {
        settings.get("tunable")
    }

    fn effort(&self, settings: &Settings, key: &str) -> Effort {
        let is_river =
            |table: &str| settings.value(&format!("{table}.kind")).is_some_and(|it| it.to_string() == "river");
        match key.rsplit_once('.') {
            // The set-up zones would stay where they are.
            Some((table, "from_north")) if is_river(table) => Effort::Tied,
            Some((_, "from_north")) => Effort::Words,
            _ if ["pieces", "scenery", "terrain", "table"].iter().any(|table| is_under(key, table)) => Effort::Scenery,
            _ => Effort::Words,
        }
    }

    fn core_tables(&self) -> &'static [&'static str] {
        &["rules", "gear"]
    }

    fn force_tables(&self) -> &'static [&'static str] {
        &["gear"]
    }

    fn plans(&self, settings: &Settings, side: Side) -> Vec<Plan> {
        let table = self.tactics_table(side);
        let plan_key = format!("{table}.plan");
        let plan = |plan: tactics::NamedPlan| {
            let name = if plan == tactics::NamedPlan::Auto { "standard" } else { plan.name() };
            let mut changes = vec![(table.clone(), name.to_owned())];
            // A plan that the user has set would outrank the file's, and make every choice the same.
            if settings.is_set(&plan_key) {
                changes.push((plan_key.clone(), plan.name().to_owned()));
            }
            Plan { name: name.to_owned(), changes }
        };
        // A scenario that cannot be read is refused, with its faults, when its first cell is prepared.
        let choices = Scenario::read_with(settings, self.added_rules)
            .map(|scenario| tactics::NamedPlan::choices(&scenario, side));
        [tactics::NamedPlan::Auto].into_iter().chain(choices.unwrap_or_default()).map(plan).collect()
    }

    fn inventor(&self, settings: &Settings, side: Side) -> Option<Box<dyn Inventor>> {
        let scenario = Scenario::read_with(&settings.without_folded(), self.added_rules).ok()?;
        Some(Box::new(Plans(tactics::Inventor::new(scenario, side))))
    }
}

struct Plans(tactics::Inventor);

impl Inventor for Plans {
    fn openings(&self) -> Vec<Vec<Change>> {
        self.0.openings()
    }

    fn varied(&self, settings: &Settings, dice: &mut Stream) -> Result<Vec<Change>, Faults> {
        self.0.varied(settings, dice)
    }

    fn simpler(&self, settings: &Settings) -> Result<Vec<Vec<Change>>, Faults> {
        self.0.simpler(settings)
    }

    fn describe(&self, settings: &Settings) -> Result<String, Faults> {
        self.0.describe(settings)
    }

    fn mix(&self, parts: &[(String, f64, Settings)], description: &str) -> Result<Mixed, Faults> {
        self.0.mix(parts, description).map(|(changes, file)| Mixed { changes, file })
    }
}

impl Mordheim {
    fn result_schema(&self, settings: &Settings, scenario: &Scenario) -> ResultSchema {
        let ending = |name| match scenario.ending(name) {
            Some((own, is_objective)) => Ending {
                cut_off: own == mordheim::Ending::TURN_LIMIT,
                is_objective,
                won: own.won.to_owned(),
                drawn: own.drawn.to_owned(),
                ..Ending::by_rule(name)
            },
            None => Ending::by_rule(name),
        };
        let tactics = |side| {
            let file: String = settings.field(&self.tactics_table(side), "base");
            Path::new(&file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        let mut result_schema = ResultSchema {
            pairings: scenario.pairings.iter().map(pairing).collect(),
            endings: scenario.endings().into_iter().map(ending).collect(),
            layouts: scenario.terrain.layouts() as u32,
            tactics: BySide::from_fn(tactics),
            notes: scenario.notes.clone(),
            luck: scenario.luck_sums(),
            not_simulated: [&scenario.sequence.not_simulated[..], &scenario.registry.not_simulated].concat(),
            ..ResultSchema::default()
        };
        for side in Side::BOTH {
            let warband = &scenario.pairings[0].warbands[side];
            result_schema.contents.insert(self.force_key(side), warband.to_json());
            add_new(&mut result_schema.notes, warband.warnings.iter().map(ToString::to_string));
            add_new(
                &mut result_schema.not_simulated,
                warband.not_simulated.iter().map(|it| format!("{}: {it}", warband.name)),
            );
        }
        result_schema
    }
}

/// A warband that meets itself is spoken of once.
fn add_new(list: &mut Vec<String>, texts: impl Iterator<Item = String>) {
    for text in texts {
        if !list.contains(&text) {
            list.push(text);
        }
    }
}

/// The warriors are in the order of their numbers in replays.
fn pairing(pairing: &mordheim::Pairing) -> Pairing {
    let warriors = |side: Side| {
        pairing.warbands[side].warriors.iter().map(move |warrior| Warrior { side, name: warrior.name().to_owned() })
    };
    Pairing {
        forces: BySide::from_fn(|side| pairing.warbands[side].name.clone()),
        warriors: Side::BOTH.into_iter().flat_map(warriors).collect(),
    }
}

struct Battle {
    lineup: Lineup,
    result_schema: ResultSchema,
    measures: Measures,
    measure_ids: Vec<MeasureId>,
}

impl Contest for Battle {
    fn result_schema(&self) -> &ResultSchema {
        &self.result_schema
    }

    fn has_no_use_for(&self, key: &str) -> Option<String> {
        let (item, _) = key.strip_prefix("gear.")?.split_once('.')?;
        let scenario = &self.lineup.scenario;
        let mut warriors = scenario.pairings[0].warbands.0.iter().flat_map(|warband| &warband.warriors);
        let mut gifts = scenario.registry.gifts.iter().flat_map(|gifts| &gifts.items);
        let is_used = warriors.any(|warrior| warrior.carries(item))
            || gifts.any(|gift| gift.count > 0 && same_name(gift.name, item));
        (!is_used).then(|| format!("no warrior carries `{item}` or can be given one"))
    }

    fn share_in_models(&self, key: &str) -> Option<String> {
        let (scenario, side) = (&self.lineup.scenario, Side::named(key.strip_suffix(".rout.share")?)?);
        let [pairing] = &scenario.pairings[..] else { return None };
        let game = mordheim::Game::before_set_up(scenario, pairing);
        let (losses, size) = (rout::losses_to_spare(&game, side)?, rout::rout_size(&game, side));
        let is_fixed = scenario.sides[side].rout.counts == rout::Counts::Whole && losses > 1.0;
        is_fixed.then(|| format!("{losses} of its {size} warriors"))
    }

    fn play(&self, seed: u64, game: u64, record: &mut Record) {
        let outcome = self.lineup.play(seed, game, None);
        record.pairing = outcome.pairing;
        record.layout = outcome.layout as u32;
        record.winner = outcome.winner;
        let ending = self.result_schema.endings.iter().position(|ending| ending.name == outcome.ending.name);
        record.ending = ending.expect("a special rule registers its endings");
        record.turns = outcome.turns.0.into();
        record.model_turns = outcome.model_turns.into();
        record.illegal_orders = outcome.illegal_orders;
        record.luck = outcome.luck;
        for (number, model) in self.lineup.scenario.pairings[outcome.pairing].everyone().iter().enumerate() {
            record.set_warrior(number, outcome.kills[model].into(), !outcome.out_of_action.contains(model));
        }
        for (&measure, value) in self.measure_ids.iter().zip(self.measures.read(&outcome)) {
            value.into_iter().for_each(|value| record.set(measure, value));
        }
    }

    fn replay(&self, seed: u64, game: u64, tell: &mut dyn FnMut(Event)) {
        let mut replay = Replay::default();
        self.lineup.play(seed, game, Some(&mut replay));
        replay.finish().into_iter().for_each(|event| tell(Event { fields: event.fields, text: event.text }));
    }

    fn drawn_plan(&self, seed: u64, game: u64, side: Side) -> Option<String> {
        Some(self.lineup.plan_name(side, Dice::for_game(seed, game)).to_owned())
    }

    fn routes(&self, seed: u64, game: u64) -> Vec<Route> {
        let route = |side, route: tactics::Route| {
            let points = route.points.into_iter().map(|(at, step)| (at.to_array().map(f64::from), step));
            Route { side, name: route.name, points: points.collect() }
        };
        let sides = Side::BOTH.into_iter().zip(self.lineup.routes(seed, game).0);
        sides.flat_map(|(side, routes)| routes.into_iter().map(move |it| route(side, it))).collect()
    }

    fn marks(&self, seed: u64, game: u64, tell: &mut dyn FnMut(Mark)) {
        self.lineup.play(seed, game, Some(&mut Marks(tell)));
    }
}

struct Marks<'a>(&'a mut dyn FnMut(Mark));

impl mordheim::Observer for Marks<'_> {
    fn see(&mut self, game: &mordheim::Game, event: mordheim::Event) {
        let place = |position: Position| position.at.to_array().map(f64::from);
        match event {
            mordheim::Event::Start => self.0(Mark::Start(&|| mordheim::start_fields(game))),
            mordheim::Event::Move { model, path, .. } => {
                let Some(side) = model.owner() else { return };
                path.windows(2).for_each(|leg| self.0(Mark::Walk(side, [leg[0], leg[1]].map(place))));
            }
            mordheim::Event::Combat(CombatEvent::OutOfAction { model, .. }) => {
                model.owner().into_iter().for_each(|side| self.0(Mark::Fall(side, place(game.position(model)))));
            }
            _ => {}
        }
    }
}

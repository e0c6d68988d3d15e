//! The building blocks of a designer's own scenario, one to a module. They refer to each other by name, so they are
//! read together and enter the list of special rules as one. The rulebook's objectives are [`presets`] over them.

pub mod actions;
pub mod awards;
mod condition;
pub mod events;
mod exits;
mod limits;
mod models;
mod modifiers;
pub mod objects;
pub mod presets;
mod reader;
mod selector;
pub mod victory;

use watchsim_settings::{Faults, Schema, Settings};
use watchsim_tabletop::{BySide, Inches, ModelId, ModelSet, Position, TerrainPlan};

use self::actions::Action;
use self::awards::AwardTable;
use self::events::ScenarioEvent;
use self::exits::WayOut;
pub use self::limits::{Limit, Reached};
use self::models::Models;
use self::objects::Object;
use self::reader::Reader;
use self::victory::Victory;
use crate::rules::exits::Exits;
use crate::{
    Award, Game, Goals, Illegal, Measures, Moment, Narrator, Pace, RangeOf, Referee, Registry, Scenario, Scene,
    SpecialRule, Status,
};

#[derive(Debug, Default)]
pub struct Blocks {
    ways_out: BySide<Option<WayOut>>,
    models: Vec<Models>,
    objects: Vec<Object>,
    actions: Vec<Action>,
    events: Vec<ScenarioEvent>,
    victories: Vec<Victory>,
    awards: Vec<AwardTable>,
    /// The experience that presets give.
    preset_experience: Vec<Award>,
    flags: Vec<&'static str>,
    /// A piece or slow ground that they refer to, and that is not in the middle of the table.
    off_centre: Option<&'static str>,
    /// Whether there is anything but exits and victory conditions. Most moments concern only the rest.
    is_busy: bool,
    /// Whether no victory condition can be met before somebody has left the table.
    awaits_a_leaver: bool,
}

/// Its lists are sized as a game begins.
#[derive(Clone, Debug, Default)]
pub struct BlockState {
    /// The first Hero of either side to leave by an exit.
    first_out: Option<ModelId>,
    models: models::State,
    objects: objects::State,
    actions: Vec<actions::Progress>,
    events: events::State,
    modifiers: modifiers::State,
    victories: Vec<victory::Standing>,
    awards: Vec<BySide<u32>>,
    /// A bit for each flag that is set.
    flags: u64,
    limits_reached: Vec<(Reached, u32)>,
}

#[inline]
fn state<'g>(game: &'g Game) -> &'g BlockState {
    game.state::<Blocks>()
}

#[inline]
fn state_mut<'r>(referee: &'r mut Referee) -> &'r mut BlockState {
    referee.game.state_mut::<Blocks>()
}

impl SpecialRule for Blocks {
    type State = BlockState;

    fn declare(schema: &mut Schema) {
        presets::declare(schema);
        exits::declare(schema);
        victory::declare(schema);
        objects::declare(schema);
        events::declare(schema);
        actions::declare(schema);
        models::declare(schema);
        awards::declare(schema);
    }

    fn read(settings: &Settings, terrain: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let reader = &mut Reader::new(settings, terrain);
        let mut blocks = Self {
            ways_out: exits::read(reader),
            models: models::read(reader),
            objects: objects::read(reader),
            actions: actions::read(reader),
            events: events::read(reader),
            victories: victory::read(reader),
            awards: awards::read(reader),
            ..Self::default()
        };
        blocks.off_centre = reader.off_centre;
        presets::expand(reader, &mut blocks);
        blocks.flags = reader.finish()?;
        events::link(&mut blocks.events, settings)?;
        blocks.is_busy = blocks.models.len() + blocks.objects.len() + blocks.actions.len() + blocks.events.len() > 0;
        blocks.awaits_a_leaver = blocks.victories.iter().all(Victory::awaits_a_leaver);
        let is_used = blocks.is_busy
            || blocks.victories.len() + blocks.awards.len() > 0
            || blocks.ways_out.0.iter().any(Option::is_some);
        Ok(is_used.then_some(blocks))
    }

    fn new_state(&self) -> BlockState {
        BlockState {
            actions: vec![Default::default(); self.actions.len()],
            events: events::State::new(self.events.len()),
            victories: vec![Default::default(); self.victories.len()],
            ..BlockState::default()
        }
    }

    fn register(&self, registry: &mut Registry) {
        registry.awards.extend(self.preset_experience.iter().cloned());
        models::register(self, registry);
        actions::register(self, registry);
        victory::register(self, registry);
        events::register(self, registry);
        awards::register(self, registry);
        registry.changes_profiles |= self.objects.iter().any(|it| it.burden.changes_profiles());
    }

    fn notes(&self, scenario: &Scenario, notes: &mut Vec<String>) {
        notes.extend(self.off_centre.filter(|_| scenario.sequence.edges_by_lot).map(crate::notes::stays_put));
    }

    fn check(&self, scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
        let mut faults = Faults::new();
        presets::check(scenario, settings, &mut faults);
        for check in [exits::check, models::check, objects::check, actions::check, events::check] {
            check(self, scenario, settings, &mut faults);
        }
        faults = faults.or(Faults::new())?;
        victory::check(self, scenario, settings, &mut faults);
        awards::check(self, scenario, settings, &mut faults);
        faults.or(())
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        if self.is_busy {
            self.act(moment, referee);
        }
        match moment {
            Moment::Left(model) => {
                exits::note_leaver(referee, model);
                victory::judge(self, referee, Moment::VictoryCheck(model.side()));
            }
            Moment::VictoryCheck(_) if self.awaits_a_leaver && referee.game.escaped.is_empty() => {}
            Moment::VictoryCheck(_)
            | Moment::RoutTested
            | Moment::TurnEnd
            | Moment::RoundEnd
            | Moment::WipeOut
            | Moment::TurnLimit => {
                victory::judge(self, referee, moment);
            }
            Moment::Aftermath => {
                victory::take_final_counts(self, referee);
                awards::share_out(self, referee);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        exits::with_status(self, game, status)
            | if self.is_busy { self.with_status(game, status, among) } else { ModelSet::EMPTY }
    }

    #[inline]
    fn speed(&self, game: &Game, model: ModelId, speed: Inches) -> Inches {
        if self.is_busy { self.changed_speed(game, model, speed) } else { speed }
    }

    #[inline]
    fn check_path(&self, game: &Game, model: ModelId, pace: Option<Pace>, path: &[Position]) -> Result<(), Illegal> {
        if self.is_busy && pace == Some(Pace::Run) { objects::check_run(self, game, model, path) } else { Ok(()) }
    }

    fn exits(&self, game: &Game, model: ModelId, exits: &mut Exits) {
        exits::add(self, game, model, exits);
        objects::add_exits(self, game, model, exits);
    }

    #[inline]
    fn range(&self, game: &Game, model: ModelId, of: RangeOf, range: Inches) -> Inches {
        if self.is_busy { modifiers::range(game, model, of, range) } else { range }
    }

    #[inline]
    fn sees(&self, game: &Game, model: ModelId, target: ModelId) -> bool {
        !self.is_busy || modifiers::sight(game, model).is_none_or(|sight| game.gap(model, target).is_within(sight))
    }

    #[inline]
    fn seen(&self, game: &Game, model: ModelId, among: ModelSet) -> ModelSet {
        let sight = self.is_busy.then(|| modifiers::sight(game, model)).flatten();
        sight.map_or(among, |sight| game.crowd.within(game.stand(model), sight, among))
    }

    fn goals(&self, game: &Game, goals: &mut Goals) {
        victory::goals(self, game, goals);
        if self.is_busy {
            events::goals(self, game, goals);
            objects::goals(self, game, goals);
            actions::goals(self, game, goals);
        }
    }

    fn measures(&self, _: &Scenario, measures: &mut Measures) {
        exits::measures(self, measures);
        victory::measures(self, measures);
        objects::measures(self, measures);
        actions::measures(self, measures);
        events::measures(self, measures);
        models::measures(self, measures);
        awards::measures(self, measures);
        limits::measures(self, measures);
    }

    fn describe(&self, game: &Game, scene: &mut Scene) {
        for describe in [exits::describe, objects::describe, actions::describe, victory::describe, events::describe] {
            describe(self, game, scene);
        }
        models::describe(self, game, scene);
    }

    fn introduce(&self, game: &Game, narrator: &mut Narrator) {
        objects::introduce(self, game, narrator);
        actions::introduce(self, game, narrator);
        victory::introduce(self, game, narrator);
    }
}

impl Blocks {
    pub(crate) fn ways_to_win(&self) -> impl Iterator<Item = crate::Ending> {
        self.victories.iter().map(|victory| victory.ending)
    }
}

/// These are kept out of line, so that the core rules stay small for a scenario that has no use for them.
impl Blocks {
    #[inline(never)]
    fn with_status(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        match status {
            Status::MayNotShoot => modifiers::barred(game, status) | actions::workers(game),
            Status::MayNotCharge => {
                modifiers::barred(game, status) | models::unready(game) | models::with_status(self, game, status)
            }
            Status::MayNotMove | Status::MayNotRun | Status::MayNotHide => modifiers::barred(game, status),
            Status::MayRunNearEnemies => objects::able_to_charge(self, game, among),
            Status::NeedsNoSight | Status::LendsLeadership | Status::NotCountedForRout => {
                models::with_status(self, game, status)
            }
            _ => ModelSet::EMPTY,
        }
    }

    #[inline(never)]
    fn changed_speed(&self, game: &Game, model: ModelId, speed: Inches) -> Inches {
        objects::speed(self, game, model, modifiers::speed(game, model, speed))
    }

    /// Those that act at the same moment do so in this order.
    #[inline(never)]
    fn act(&self, moment: Moment, referee: &mut Referee) {
        models::on(self, moment, referee);
        modifiers::on(self, moment, referee);
        if let Moment::Moved { .. } | Moment::AfterOrder { .. } | Moment::TurnEnd = moment {
            // What is found can be picked up at once, and what is done can set off an event at once.
            actions::on(self, moment, referee);
            objects::on(self, moment, referee);
            events::on(self, moment, referee);
        } else {
            objects::on(self, moment, referee);
            events::on(self, moment, referee);
            actions::on(self, moment, referee);
        }
    }
}

//! Work that a model does at a place or at another model: searching, looting, breaking a lock.

use serde_json::{Value, json};
use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{Inches, Measure, ModelId, ModelSet, PieceId, Rect, Roll, Sheet, Side, Vec2, surprise};
use watchsim_warriors::Harm;

use super::condition::{self, chance_of};
use super::events::{self, Cause, Trigger};
use super::reader::{Reader, dice_of};
use super::selector::{self, Selector};
use super::victory::count::What;
use super::{Blocks, objects, state, state_mut, victory};
use crate::names::in_words;
use crate::region::{BasePart, Part, Site, Sites};
use crate::replay::{id, piece_and_place, piece_name, point};
use crate::{
    Game, GoalKind, Goals, Illegal, Measures, Moment, Narrator, Outcome, Phase, Purpose, Referee, Region, Registry,
    RuleEvent, Scenario, Scene, Terms, Turn, Worth, Zone,
};

const LUCK: &str = "searches";

/// How far beyond a model's base another may be to work at it.
const ARMS_REACH: Inches = Inches(1.0);

/// Work that is worth this share of a win is given a stand-in.
const PRESSING: f32 = 0.3;

choice! {
    /// How often an action can succeed.
    pub enum Once {
        /// Once at each piece or shape of its zone, or at each model.
        PerPiece = "per-piece",
        /// Once in a game.
        Yes = "yes",
        /// Again and again.
        No = "no",
    }

    /// What else makes a worker start again. Moving, falling and close combat always do.
    pub enum Interruption {
        Nothing = "nothing",
        Wound = "wound",
        Hit = "hit",
        /// Being shot at, hit or miss.
        Attack = "attack",
    }
}

knobs! {
    pub struct ActionKnobs {
        /// The zone or piece where it is done. With none it is done at the models of `at_model`.
        at: Option<String> = None => Knob::harness()
            .worded("It is done at the {}."),
        /// Whether it is done at those models only once they are out of action, where they fell.
        corpse: bool = false => Knob::harness().only_if("at", &["none"])
            .worded("{It is done where they fell, once they are out of action.|}"),
        /// How many whole turns of his own a model must spend on it. With 0 he does it by ending a move there.
        turns: u8 = 1 => Knob::rule().unit(Unit::Turns).range(0.0, 200.0).explore(0.0, 4.0).step(1.0)
            .worded("It takes {} whole {turn/turns} there."),
        /// Dice that he then rolls, and again each turn until he succeeds.
        roll: Option<DiceExpr> = None => Knob::harness()
            .worded("The model then rolls {}, and needs {.at_least}."),
        /// The least that they may show.
        at_least: i16 = 4 => condition::total().unless("roll", &["none"])
            .phrased("roll", "{plain} or more"),
        /// How much less each unbroken try needs than the last.
        eases: u8 = 0 => Knob::rule().unit(Unit::Pips).range(0.0, 20.0).explore(0.0, 2.0).step(1.0)
            .unless("roll", &["none"]).unless("one_try", &["true"])
            .worded("Each further unbroken try is {plain} easier."),
        /// Whether a failed roll uses the piece up.
        one_try: bool = false => Knob::harness().unless("roll", &["none"])
            .worded("{Each place may be tried once.|}"),
        /// Whether the last piece needs no roll.
        last_is_sure: bool = false => Knob::harness().only_if("one_try", &["true"])
            .worded("{The last place needs no roll.|}"),
        /// How often it can succeed.
        once: Once = Once::PerPiece => Knob::harness()
            .worded("It can succeed {once at each place or model|once in a game|again and again}."),
        /// What else makes him start again.
        broken_by: Interruption = Interruption::Nothing => Knob::harness().unless("turns", &["0"])
            .worded("The model starts again if it moves, falls or is in combat{|, or is wounded|, or is hit|, or is \
                shot at}."),
        /// Whether there must be no enemy in the place.
        unoccupied: bool = false => Knob::harness()
            .worded("{There must be no enemy in the place.|}"),
        /// Hidden objects that success turns up where he stands.
        finds: Option<String> = None => Knob::harness()
            .worded("Success turns up the {} where the model stands."),
    }
}

#[derive(Debug)]
pub(super) struct Action {
    pub name: &'static str,
    pub is_preset: bool,
    pub knobs: ActionKnobs,
    /// Its zone. For work at models it only says how much of a base must be there.
    pub region: Region,
    pub at_model: Option<Selector>,
    pub who: Selector,
    pub finds: Option<usize>,
    pub dice: Purpose,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    /// The sites that are done with.
    spent: Sites,
    workers: Vec<Worker>,
    /// Those who have tried in this turn.
    tried: ModelSet,
    /// One for each success.
    doers: Vec<ModelId>,
    first_turn: Option<Turn>,
}

#[derive(Clone, Copy, Debug)]
struct Worker {
    model: ModelId,
    site: u8,
    turns: u8,
}

pub(super) fn declare(schema: &mut Schema) {
    ActionKnobs::declare(schema, "actions.*");
    selector::declare(schema, "actions.*.who", "Those who may do it");
    selector::declare(schema, "actions.*.at_model", "Those whom it is done to");
    super::reader::only_if(schema, "actions.*.at_model", "../at", &["none"]);
}

pub(super) fn read(reader: &mut Reader) -> Vec<Action> {
    reader.each(|it| &it.actions, read_one)
}

fn read_one(reader: &mut Reader, name: &'static str, table: &str) -> Option<Action> {
    let (mut knobs, key) = (ActionKnobs::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
    let (who, at_model) = (Selector::read(reader, &key("who")), Selector::read(reader, &key("at_model")));
    let finds = knobs.finds.as_ref().and_then(|it| reader.find(|it| &it.objects, &key("finds"), Some(it)));
    let region = match &knobs.at {
        Some(zone) => reader.place(&key("at"), zone)?,
        None if at_model.key.is_some() => {
            Region { base: BasePart::Any, parts: Vec::<Part>::new(), name, outside: false }
        }
        None => return reader.refuse(table, format!("nothing says where `{name}` is done"), "add `at` or `at_model`"),
    };
    knobs.one_try &= knobs.roll.is_some();
    if let Some(dice) = knobs.roll.and_then(|dice| reader.few_dice(&key("roll"), dice))
        && i32::from(knobs.at_least) > dice.max()
        && if knobs.one_try { !knobs.last_is_sure } else { knobs.eases == 0 || knobs.turns == 0 }
    {
        return reader.refuse(&key("at_least"), format!("`{dice}` never shows {}", knobs.at_least), "lower it");
    }
    let at_model = Some(at_model).filter(|_| knobs.at.is_none());
    Some(Action { name, is_preset: false, knobs, region, at_model, who, finds, dice: dice_of(table) })
}

pub(super) fn register(blocks: &Blocks, registry: &mut Registry) {
    registry.luck.extend(blocks.actions.iter().any(|it| it.knobs.roll.is_some()).then_some(LUCK));
}

pub(super) fn check(blocks: &Blocks, scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
    for (number, action) in blocks.actions.iter().enumerate().filter(|(_, it)| !it.is_preset) {
        let (before, key) = (faults.len(), |key: &str| format!("actions.{}.{key}", action.name));
        [&action.who].into_iter().chain(&action.at_model).for_each(|it| it.check(scenario, settings, faults));
        if faults.len() == before && Side::BOTH.into_iter().all(|side| most_for(blocks, scenario, number, side) == 0) {
            faults.push(settings.fault(
                &key("who"),
                format!("nobody can do `{}`", action.name),
                "change `who`, or where it is done",
            ));
        }
        if action.finds.is_some_and(|object| !blocks.objects[object].starts_hidden()) {
            faults.push(settings.fault(
                &key("finds"),
                "those objects are not hidden",
                "give them `starts = \"hidden\"`",
            ));
        }
    }
}

impl Action {
    /// The places where it can still be done.
    fn open_sites<'a>(&'a self, game: &'a Game, progress: &'a Progress) -> impl Iterator<Item = Site> + 'a {
        let bodies = if self.knobs.corpse { game.out_of_action } else { game.on_table() };
        let models = self.at_model.as_ref().map_or(ModelSet::EMPTY, |it| it.select(game, ModelSet::SIDES) & bodies);
        let at_models = models.iter().map(|model| {
            let (rect, radius) = (Rect::around(game.position(model).at, Vec2::ZERO), game.base(model).radius());
            Site {
                zone: Zone::Around { rect, range: ARMS_REACH + Inches(radius) },
                piece: None,
                number: model.index() as u8,
            }
        });
        let is_over = self.knobs.once == Once::Yes && !progress.doers.is_empty();
        self.region.sites(game).chain(at_models).filter(move |site| !is_over && !progress.spent.contains(site.number))
    }

    /// The side's models who may do it, wherever they are.
    fn hands(&self, game: &Game, side: Side) -> ModelSet {
        self.who.select(game, ModelSet::SIDES).of(side) - game.pairing.summoned
    }

    /// Those of `among` who could work at the site now.
    fn able(&self, game: &Game, site: Site, side: Side, among: ModelSet) -> ModelSet {
        let is_itself = |model: ModelId| self.at_model.is_some() && model.index() == usize::from(site.number);
        let is_occupied = || self.region.at_site(game, site, game.enemies_of(side)).iter().any(|it| !is_itself(it));
        let able = self.region.at_site(game, site, among & self.hands(game, side) & game.steady());
        if able.any() && self.knobs.unoccupied && is_occupied() {
            ModelSet::EMPTY
        } else {
            able.filter(|it| !is_itself(it))
        }
    }
}

pub(super) fn doers<'g>(game: &'g Game, action: usize) -> &'g [ModelId] {
    &state(game).actions[action].doers
}

/// Who first did the action at that place in the scenario, and when.
pub fn first_done(outcome: &Outcome, action: usize) -> Option<(Turn, ModelId)> {
    let progress = &outcome.state::<Blocks>().actions[action];
    progress.first_turn.zip(progress.doers.first().copied())
}

pub(super) fn still_to_do(blocks: &Blocks, game: &Game, number: usize) -> usize {
    let (action, open) =
        (&blocks.actions[number], blocks.actions[number].open_sites(game, &state(game).actions[number]));
    if action.knobs.once == Once::Yes { open.count().min(1) } else { open.count() }
}

pub(super) fn most_times(blocks: &Blocks, game: &Game, action: usize) -> usize {
    doers(game, action).len() + still_to_do(blocks, game, action)
}

/// The most times that the side could do it in any game.
pub(super) fn most_for(blocks: &Blocks, scenario: &Scenario, action: usize, side: Side) -> usize {
    let action = &blocks.actions[action];
    let most = |selector: &Selector, side: Option<Side>| {
        let sets = scenario.pairings.iter().map(|pairing| selector.candidates(pairing, ModelSet::SIDES));
        sets.map(|set| side.map_or(set, |side| set.of(side)).len()).max().unwrap_or(0)
    };
    let sites = action.at_model.as_ref().map_or_else(|| action.region.most_sites(scenario), |it| most(it, None));
    match action.knobs.once {
        _ if sites == 0 || most(&action.who, Some(side)) == 0 => 0,
        Once::PerPiece => sites,
        Once::Yes => 1,
        Once::No => sites * usize::from(scenario.sequence.turn_limit),
    }
}

/// Those who are at work, and so do not shoot.
#[inline]
pub(super) fn workers(game: &Game) -> ModelSet {
    state(game).actions.iter().flat_map(|it| &it.workers).map(|worker| worker.model).collect()
}

pub(super) fn on(blocks: &Blocks, moment: Moment, referee: &mut Referee) {
    for (number, action) in blocks.actions.iter().enumerate() {
        let broken_by = action.knobs.broken_by;
        match moment {
            Moment::TurnStart => state_mut(referee).actions[number].tried = ModelSet::EMPTY,
            Moment::Moved { model, kind, .. }
                if action.knobs.turns == 0 && objects::is_in_control(&referee.game, model, kind) =>
            {
                try_on_arrival(blocks, referee, number, model);
            }
            Moment::AfterOrder { model } if action.knobs.turns == 0 => try_on_arrival(blocks, referee, number, model),
            Moment::PhaseEnd(Phase::Recovery) if action.knobs.turns > 0 => set_to_work(action, referee, number),
            Moment::TurnEnd => finish_the_turn(blocks, referee, number),
            Moment::Moved { model, .. } | Moment::Incapacitated(model) => {
                interrupt(action, referee, number, model.into())
            }
            Moment::PhaseStart(Phase::Combat) => interrupt(action, referee, number, referee.game.engaged),
            Moment::ShotAt(model) if broken_by == Interruption::Attack => {
                interrupt(action, referee, number, model.into())
            }
            Moment::Hit { model, harm, .. }
                if broken_by >= if harm == Harm::Wounded { Interruption::Wound } else { Interruption::Hit } =>
            {
                interrupt(action, referee, number, model.into());
            }
            _ => {}
        }
    }
}

fn interrupt(action: &Action, referee: &mut Referee, number: usize, models: ModelSet) {
    while let Some(place) = state(&referee.game).actions[number].workers.iter().position(|it| models.contains(it.model))
    {
        let Worker { model, turns, .. } = state_mut(referee).actions[number].workers.remove(place);
        if turns > 0 {
            referee.announce(Interrupted { action: action.name, model });
        }
    }
}

/// We have a warrior do it in the place that he stops in, and not in those that he runs through.
fn try_on_arrival(blocks: &Blocks, referee: &mut Referee, number: usize, model: ModelId) {
    let (action, game) = (&blocks.actions[number], &referee.game);
    let (Some(side), progress) = (model.owner(), &state(game).actions[number]) else { return };
    let untried = ModelSet::from(model) - progress.tried;
    let site = action.open_sites(game, progress).find(|&site| action.able(game, site, side, untried).any());
    if let Some(site) = site {
        state_mut(referee).actions[number].tried |= model;
        attempt(blocks, referee, number, site, model, 0);
    }
}

/// As a side's turn begins, its player picks a worker for each place where it has one.
fn set_to_work(action: &Action, referee: &mut Referee, number: usize) {
    let (game, side) = (&referee.game, referee.game.active);
    let before = state(game).actions[number].workers.clone();
    let mut busy =
        (workers(game) - before.iter().map(|it| it.model).collect::<ModelSet>()) | game.engaged | game.actions.stood_up;
    busy |= game.actions.done | game.with_status(crate::Status::MayNotMove, game.on_table().of(side));
    let mut chosen = ModelSet::EMPTY;
    for site in action.open_sites(game, &state(game).actions[number]).collect::<Vec<_>>() {
        let able = action.able(&referee.game, site, side, ModelSet::SIDES - busy - chosen);
        let choice = if able.any() { referee.players[side].choose_workers(&referee.game, able, 1) } else { able };
        if (choice - able).any() || choice.len() > 1 {
            referee.refuse(side, None, Illegal::NotOffered);
        } else if let Some(model) = choice.first() {
            chosen |= model;
            let workers = &mut state_mut(referee).actions[number].workers;
            if !workers.iter().any(|it| (it.model, it.site) == (model, site.number)) {
                workers.retain(|it| it.model != model);
                workers.push(Worker { model, site: site.number, turns: 0 });
            }
        }
    }
    interrupt(action, referee, number, ModelSet::SIDES.of(side) - chosen);
}

fn finish_the_turn(blocks: &Blocks, referee: &mut Referee, number: usize) {
    let (action, side) = (&blocks.actions[number], referee.game.active);
    let own: ModelSet = state(&referee.game).actions[number].workers.iter().map(|it| it.model).collect();
    for model in own.of(side) {
        let (game, progress) = (&referee.game, &state(&referee.game).actions[number]);
        let Some(place) = progress.workers.iter().position(|it| it.model == model) else { continue };
        let site = action.open_sites(game, progress).find(|site| site.number == progress.workers[place].site);
        let Some(site) = site.filter(|&site| action.able(game, site, side, model.into()).any()) else {
            interrupt(action, referee, number, model.into());
            continue;
        };
        let turns = progress.workers[place].turns.saturating_add(1);
        state_mut(referee).actions[number].workers[place].turns = turns;
        match turns.checked_sub(action.knobs.turns) {
            Some(failed_tries) => attempt(blocks, referee, number, site, model, failed_tries),
            None => referee.announce(Worked { action: action.name, model, turns }),
        }
    }
}

fn attempt(blocks: &Blocks, referee: &mut Referee, number: usize, site: Site, model: ModelId, failed_tries: u8) {
    let (action, game) = (&blocks.actions[number], &referee.game);
    let knobs = &action.knobs;
    let is_sure =
        knobs.one_try && knobs.last_is_sure && action.open_sites(game, &state(game).actions[number]).count() == 1;
    let needed =
        i32::from(knobs.at_least) - if knobs.one_try { 0 } else { i32::from(knobs.eases) * i32::from(failed_tries) };
    let dice = knobs.roll.filter(|_| !is_sure);
    let roll = dice.map(|dice| referee.dice.for_model(model, action.dice).throw(dice));
    let done = roll.is_none_or(|roll| roll >= needed);
    if let Some(dice) = dice {
        referee.note_rules_luck(LUCK, model.side(), surprise(done, chance_of(dice, needed..=i32::MAX)));
    }
    let (turn, progress) = (referee.game.turn, &mut state_mut(referee).actions[number]);
    if if done { knobs.once != Once::No } else { knobs.one_try } {
        progress.spent.insert(site.number);
    }
    if done || knobs.one_try {
        progress.workers.retain(|worker| worker.site != site.number && !(done && knobs.once == Once::Yes));
    }
    if done {
        progress.doers.push(model);
        progress.first_turn.get_or_insert(turn);
    }
    let token = action.finds.filter(|_| done).and_then(|object| objects::first_hidden(&referee.game, object));
    referee.announce(Tried {
        action: action.name,
        is_search: action.is_preset,
        model,
        piece: site.piece,
        roll,
        done,
        token,
    });
    if done {
        action.finds.into_iter().for_each(|object| objects::turn_up(blocks, referee, object, model));
        let cause = Cause { models: Some(model.into()), site: Some(site) };
        events::set_off(blocks, referee, cause, |trigger| matches!(*trigger, Trigger::Action(it) if it == number));
    }
}

/// What one success at one of so many `places` is worth to the side.
fn worth(blocks: &Blocks, game: &Game, number: usize, side: Side, places: usize) -> Option<Worth> {
    let action = &blocks.actions[number];
    let counts = |what: &What| matches!(*what, What::Actions(it) if it == number);
    let counted = victory::stake_in(blocks, game, side, counts).map(|(_, each)| Worth::Win(each));
    let found = action.finds.and_then(|object| objects::worth_of_finding(blocks, game, object, side));
    let follows =
        events::worth_of(blocks, game, side, |trigger| matches!(*trigger, Trigger::Action(it) if it == number));
    let rewarded = super::awards::is_rewarded(blocks, side, counts).then_some(Worth::Reward);
    let chance = if action.knobs.one_try { 1.0 / places as f32 } else { 1.0 };
    Worth::best([counted, found, follows, rewarded].into_iter().flatten()).map(|worth| worth.times(chance))
}

pub(super) fn goals(blocks: &Blocks, game: &Game, goals: &mut Goals) {
    for (number, (action, progress)) in blocks.actions.iter().zip(&state(game).actions).enumerate() {
        let places = action.open_sites(game, progress).count();
        let worths = Side::BOTH.map(|side| worth(blocks, game, number, side, places).map(|worth| (side, worth)));
        for site in action.open_sites(game, progress) {
            for &(side, worth) in worths.iter().flatten() {
                let (place, models) = (action.region.place(game, site), action.hands(game, side));
                let worker = progress.workers.iter().find(|it| it.site == site.number && it.model.side() == side);
                let is_pressing =
                    matches!(worth, Worth::Win(share) if share >= PRESSING) || matches!(worth, Worth::Release(_));
                if models.is_empty() {
                    continue;
                } else if action.knobs.turns > 0 && (worker.is_some() || is_pressing) {
                    let (working, turns) = worker.map_or((ModelSet::EMPTY, 0), |it| (it.model.into(), it.turns + 1));
                    let terms = Terms::Work { most: 1, working, turns };
                    goals.add(side, GoalKind::Hold { place, models, terms, turns_left: None }, worth);
                } else {
                    goals.add(side, GoalKind::Reach { place, models, needed: 1 }, worth);
                }
            }
        }
    }
}

pub(super) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "actions", title: "Actions", label_columns: &["action", "kind"] };
    for (number, action) in blocks.actions.iter().enumerate() {
        if action.is_preset {
            measures.turn_by_side("chest_turn", "chest_turns", "Turn the chest was found", move |game, side| {
                first_done(game, number).filter(|(_, finder)| finder.side() == side).map(|(turn, _)| turn)
            });
            continue;
        }
        for side in Side::BOTH {
            let measure = Measure::amount(
                &format!("{side}_did_{}", action.name),
                sheet,
                &[action.name, &format!("times by the {side}")],
            );
            measures.add(measure, move |game| {
                Some(game.state::<Blocks>().actions[number].doers.iter().filter(|it| it.side() == side).count() as u32)
            });
        }
        let measure = Measure::amount(&format!("action_turn_{}", action.name), sheet, &[action.name, "first turn"]);
        measures.add(measure, move |game| first_done(game, number).map(|(turn, _)| turn.0.into()));
    }
}

pub(super) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    blocks.actions.iter().for_each(|action| scene.add_region(game, &in_words(action.name), None, &action.region));
}

pub(super) fn introduce(blocks: &Blocks, game: &Game, narrator: &mut Narrator) {
    for action in &blocks.actions {
        let pieces = action.region.sites(game).filter_map(|site| site.piece);
        pieces.for_each(|piece| narrator.list(format!("To {}", in_words(action.name)), piece_and_place(game, piece)));
    }
}

/// `roll` is `None` when none is needed. `token` is the first of the objects that it turns up.
#[derive(Clone, Copy, Debug)]
pub struct Tried {
    pub action: &'static str,
    /// Whether it is the search for the rulebook's chest, which has an event of its own.
    is_search: bool,
    pub model: ModelId,
    pub piece: Option<PieceId>,
    pub roll: Option<i32>,
    pub done: bool,
    token: Option<usize>,
}

impl RuleEvent for Tried {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        let Self { action, roll, done, token, .. } = *self;
        let (model, piece) = (id(game, self.model), self.piece.map(|piece| piece_name(game, piece)));
        if self.is_search {
            let at = done.then(|| point(&game.position(self.model)));
            return (
                "search",
                json!({ "model": model, "piece": piece, "roll": roll, "found": done, "token": token, "at": at }),
            );
        }
        ("action", json!({ "name": action, "model": model, "piece": piece, "roll": roll, "done": done }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let dice = self.roll.map_or(String::new(), |roll| format!(", and rolls {roll}"));
        let result = if self.done { "done" } else { "nothing" };
        narrator.act(game, self.model, format!("tries `{}`{dice}: {result}", in_words(self.action)));
    }
}

/// A turn's work that is not yet enough.
#[derive(Clone, Copy, Debug)]
pub struct Worked {
    pub action: &'static str,
    pub model: ModelId,
    pub turns: u8,
}

impl RuleEvent for Worked {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("action_work", json!({ "name": self.action, "model": id(game, self.model), "turns": self.turns }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.act(game, self.model, format!("has spent {} of his turns on `{}`", self.turns, in_words(self.action)));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Interrupted {
    pub action: &'static str,
    pub model: ModelId,
}

impl RuleEvent for Interrupted {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("action_interrupted", json!({ "name": self.action, "model": id(game, self.model) }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.list(format!("Broken off from `{}`", in_words(self.action)), crate::replay::name(game, self.model));
    }

    fn interrupts_attack(&self) -> bool {
        true
    }
}

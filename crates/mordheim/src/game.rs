//! The state of one game, which is all that a player sees. It holds no dice.

use arrayvec::ArrayVec;
use watchsim_tabletop::{
    Base, ByModel, BySide, Crowd, D6, Edge, Gait, Inches, Layout, ModelId, ModelSet, Mover, Position, Side, Sight,
    Stand, Vec2,
};
use watchsim_warriors::{Body, Fighter, Rank, Stat, Trait, Warrior};

use crate::magic::MagicState;
use crate::rules::effects::AbilityState;
use crate::rules::rout::RoutRecord;
use crate::rules::set_up_limits::Limits;
use crate::sightlines::Sightlines;
use crate::special::States;
use crate::special_rule::dispatch;
use crate::{Ending, Kit, Pairing, Scenario, Signal, SpecialRule, Status, Turn};

/// The most signals that a scenario's rules may register.
const MOST_SIGNALS: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Model {
    pub body: Body,
    pub kit: Kit,
    /// The enemies that it is in combat with.
    pub foes: ModelSet,
    pub kills: u8,
    /// Who put it out of action.
    pub felled_by: Option<ModelId>,
}

/// What models have done in the turn under way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TurnActions {
    pub moved: ModelSet,
    /// Those whose Movement phase is over.
    pub done: ModelSet,
    pub may_not_run: ModelSet,
    pub may_not_shoot: ModelSet,
    pub may_not_hide: ModelSet,
    pub may_not_cast: ModelSet,
    pub have_cast: ModelSet,
    /// Those who must make for the nearest enemy, and those who must set on a friend.
    pub enraged: ModelSet,
    pub quarrelling: ModelSet,
    /// Those whom Stupidity sends straight ahead.
    pub shambling: ModelSet,
    pub stood_up: ModelSet,
    /// The enemies who stop a model near them from running, as they were when charges were declared.
    pub alert: ModelSet,
    /// Neutrals who have acted in this turn, and so fight in it.
    pub also_fighting: ModelSet,
    /// Whether the active side has sounded a war horn.
    pub horn_sounded: bool,
}

#[derive(Clone, Debug)]
pub struct Game<'s> {
    pub(crate) scenario: &'s Scenario,
    pub(crate) pairing: &'s Pairing,
    pub(crate) layout: &'s Layout,
    pub(crate) layout_number: usize,
    /// Whether the lot gave each side the edge opposite to the one that the scenario names.
    pub(crate) turned_about: bool,
    /// The die that settled a side's edge, once it is rolled.
    pub(crate) deployment_roll: BySide<Option<D6>>,
    /// The limits on each side's set-up that give way when there is no room.
    pub(crate) set_up_limits: BySide<Limits>,
    /// A random number from which the zones that differ from game to game pick their pieces.
    pub(crate) lot: u32,
    pub(crate) first: Side,
    pub(crate) turn: Turn,
    pub(crate) active: Side,
    /// The neutrals who are acting, if any are. `active` is then the side whose turn began last.
    pub(crate) acting_neutrals: ModelSet,
    pub(crate) result: Option<(Option<Side>, Ending)>,

    pub(crate) crowd: Crowd,
    pub(crate) sightlines: Sightlines,
    pub(crate) models: ByModel<Model>,
    /// The warrior of each model's kit, which nearly every rule looks at.
    pub(crate) warriors: ByModel<&'s Warrior>,
    pub(crate) actions: TurnActions,
    pub(crate) standing: ModelSet,
    pub(crate) engaged: ModelSet,
    pub(crate) hidden: ModelSet,
    pub(crate) fleeing: ModelSet,
    pub(crate) swimming: ModelSet,
    pub(crate) in_reserve: ModelSet,
    pub(crate) out_of_action: ModelSet,
    /// Those of them who did not live through it, once the game is over.
    pub(crate) dead: ModelSet,
    pub(crate) fled: ModelSet,
    pub(crate) escaped: ModelSet,
    /// Those whom a special rule has taken away. They are not losses.
    pub(crate) removed: ModelSet,
    pub(crate) relics_spent: ModelSet,
    pub(crate) rout: BySide<RoutRecord>,
    pub(crate) magic: MagicState,
    pub(crate) abilities: AbilityState,

    /// The signals given so far, and the turn of each.
    pub(crate) signals: ArrayVec<(Signal, Turn), MOST_SIGNALS>,
    pub(crate) states: States,
}

impl<'s> Game<'s> {
    /// With nobody on the table. Inlined, so that it is built where it is kept and not copied there.
    #[inline(always)]
    pub(crate) fn new(scenario: &'s Scenario, pairing: &'s Pairing, layout_number: usize) -> Self {
        let mut models = ByModel::filled(Model::default());
        let mut warriors = ByModel::filled(pairing.warrior(Kit::default()));
        for model in pairing.everyone() | pairing.summoned | pairing.neutrals {
            let kit = pairing.starting_kit(model);
            warriors[model] = pairing.warrior(kit);
            models[model] = Model { kit, body: Body::fresh(pairing.warrior(kit)), ..Model::default() };
        }
        Self {
            scenario,
            pairing,
            layout: scenario.terrain.layout(layout_number),
            layout_number,
            turned_about: false,
            deployment_roll: BySide::default(),
            set_up_limits: BySide::default(),
            lot: 0,
            first: Side::Attacker,
            turn: Turn(0),
            active: Side::Attacker,
            acting_neutrals: ModelSet::EMPTY,
            result: None,
            crowd: Crowd::default(),
            sightlines: Sightlines::new(),
            models,
            warriors,
            actions: TurnActions::default(),
            standing: ModelSet::EMPTY,
            engaged: ModelSet::EMPTY,
            hidden: ModelSet::EMPTY,
            fleeing: ModelSet::EMPTY,
            swimming: ModelSet::EMPTY,
            in_reserve: ModelSet::EMPTY,
            out_of_action: ModelSet::EMPTY,
            dead: ModelSet::EMPTY,
            fled: ModelSet::EMPTY,
            escaped: ModelSet::EMPTY,
            removed: ModelSet::EMPTY,
            relics_spent: ModelSet::EMPTY,
            rout: BySide::default(),
            magic: MagicState::default(),
            abilities: AbilityState::default(),
            signals: ArrayVec::new(),
            states: scenario.rules.new_states(),
        }
    }

    /// The scenario's first layout with nobody on it, for a player to check its plans against.
    pub fn before_set_up(scenario: &'s Scenario, pairing: &'s Pairing) -> Self {
        Self::new(scenario, pairing, 0)
    }

    #[inline]
    pub fn scenario(&self) -> &'s Scenario {
        self.scenario
    }

    /// The special rule of that type, if the scenario has it.
    #[inline]
    pub fn rule<R: SpecialRule>(&self) -> Option<&'s R> {
        self.scenario.rule()
    }

    /// The state of a special rule. That of a listed rule which the scenario lacks is the default.
    #[inline]
    pub fn state<R: SpecialRule>(&self) -> &R::State {
        self.states.get::<R>().expect("the rule is listed, or the scenario has it")
    }

    #[inline]
    pub fn state_mut<R: SpecialRule>(&mut self) -> &mut R::State {
        self.states.get_mut::<R>().expect("the rule is listed, or the scenario has it")
    }

    /// Those of `among` to whom a special rule gives `status`.
    #[inline(always)]
    pub fn with_status(&self, status: Status, among: ModelSet) -> ModelSet {
        dispatch::with_status(self, status, among)
    }

    #[inline(always)]
    pub(crate) fn without_status(&self, status: Status, among: ModelSet) -> ModelSet {
        among - self.with_status(status, among)
    }

    #[inline(always)]
    pub(crate) fn has_status(&self, model: ModelId, status: Status) -> bool {
        self.with_status(status, model.into()).any()
    }

    /// The turn in which the signal was given, if it has been.
    pub(crate) fn signalled(&self, signal: Signal) -> Option<Turn> {
        self.signals.iter().find(|&&(given, _)| given == signal).map(|&(_, turn)| turn)
    }

    /// `None` for a draw, and until the game is over.
    pub fn winner(&self) -> Option<Side> {
        self.result?.0
    }

    #[inline]
    pub fn pairing(&self) -> &'s Pairing {
        self.pairing
    }

    #[inline]
    pub fn layout(&self) -> &'s Layout {
        self.layout
    }

    /// Counting from 0.
    pub(crate) fn layout_number(&self) -> usize {
        self.layout_number
    }

    #[inline]
    pub fn turn(&self) -> Turn {
        self.turn
    }

    /// Whose turn it is.
    #[inline]
    pub fn active(&self) -> Side {
        self.active
    }

    /// Every model whose turn it is, on the table or not.
    #[inline]
    pub(crate) fn acting(&self) -> ModelSet {
        if self.is_neutral_turn() { self.acting_neutrals } else { ModelSet::SIDES.of(self.active) }
    }

    #[inline]
    pub fn is_neutral_turn(&self) -> bool {
        (self.acting_neutrals & ModelSet::NEUTRALS).any()
    }

    /// Every model that is an enemy of the side, on the table or not: the other side's, and neutrals but for its
    /// friends.
    #[inline]
    pub fn enemies_of(&self, side: Side) -> ModelSet {
        self.pairing.enemies[side]
    }

    /// The same for one model. Neutrals are no enemies of each other.
    #[inline]
    pub fn hostile_to(&self, model: ModelId) -> ModelSet {
        match model.owner() {
            Some(side) => self.enemies_of(side),
            None => self.friend_of(model).map_or(ModelSet::SIDES, |side| ModelSet::SIDES.of(!side)),
        }
    }

    /// The model's own side, or the one that leaves a neutral alone and may guard it.
    pub(crate) fn friend_of(&self, model: ModelId) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| !self.enemies_of(side).contains(model))
    }

    /// Who has the first turn.
    pub fn first(&self) -> Side {
        self.first
    }

    /// The edge of this game's table that the scenario calls `edge`.
    #[inline]
    pub fn facing(&self, edge: Edge) -> Edge {
        if self.turned_about { edge.opposite() } else { edge }
    }

    #[inline]
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    #[inline]
    pub fn on_table(&self) -> ModelSet {
        self.crowd.present()
    }

    /// Those on the table who are neither knocked down nor stunned.
    #[inline]
    pub fn standing(&self) -> ModelSet {
        self.standing
    }

    /// Those who can steady a friend or daunt an enemy: standing, and not fleeing.
    #[inline]
    pub fn steady(&self) -> ModelSet {
        self.standing - self.fleeing
    }

    /// Those in contact with an enemy, standing or not.
    #[inline]
    pub fn engaged(&self) -> ModelSet {
        self.engaged
    }

    #[inline]
    pub fn hidden(&self) -> ModelSet {
        self.hidden
    }

    #[inline]
    pub fn fleeing(&self) -> ModelSet {
        self.fleeing
    }

    #[inline]
    pub fn swimming(&self) -> ModelSet {
        self.swimming
    }

    #[inline]
    pub fn in_reserve(&self) -> ModelSet {
        self.in_reserve
    }

    #[inline]
    pub fn escaped(&self) -> ModelSet {
        self.escaped
    }

    /// Those who are neither on the table nor in reserve, and will not be again.
    #[inline]
    pub fn gone(&self) -> ModelSet {
        self.lost() | self.escaped | self.removed
    }

    /// Those who miss the battle, or have yet to be brought into it by an event.
    pub fn absent(&self) -> ModelSet {
        self.abilities.absent
    }

    /// Those who are out of action or have fled the table.
    #[inline]
    pub fn lost(&self) -> ModelSet {
        (self.out_of_action | self.fled) - self.pairing.summoned
    }

    /// Those who count as having moved this turn.
    #[inline]
    pub fn moved(&self) -> ModelSet {
        self.actions.moved
    }

    #[inline]
    pub fn kit(&self, model: ModelId) -> Kit {
        self.models[model].kit
    }

    #[inline]
    pub fn warrior(&self, model: ModelId) -> &'s Warrior {
        self.warriors[model]
    }

    #[inline]
    pub fn body(&self, model: ModelId) -> &Body {
        &self.models[model].body
    }

    #[inline]
    pub fn fighter(&self, model: ModelId) -> Fighter<'s> {
        Fighter { warrior: self.warrior(model), body: *self.body(model) }
    }

    #[inline]
    pub fn stat(&self, model: ModelId, stat: Stat) -> u8 {
        self.warrior(model).stat(stat, self.body(model))
    }

    /// The enemies that `model` is in combat with, standing or not.
    #[inline]
    pub fn foes(&self, model: ModelId) -> ModelSet {
        self.models[model].foes
    }

    /// Where `model` is, or last was.
    #[inline]
    pub fn stand(&self, model: ModelId) -> Stand {
        self.crowd.stand(model)
    }

    #[inline]
    pub fn position(&self, model: ModelId) -> Position {
        self.stand(model).position
    }

    #[inline]
    pub fn gap(&self, one: ModelId, other: ModelId) -> Inches {
        self.stand(one).gap(self.stand(other))
    }

    /// As far as terrain goes.
    #[inline]
    pub fn sight(&self, viewer: ModelId, target: ModelId) -> Sight {
        self.sightlines.cached(viewer, target, || self.layout.sight(self.stand(viewer), self.stand(target)))
    }

    #[inline]
    pub fn base(&self, model: ModelId) -> Base {
        if self.warrior(model).is(Trait::Large) { Base::Large } else { Base::Small }
    }

    #[inline(always)]
    pub fn gait(&self, model: ModelId) -> Gait {
        let woodwise = self.warrior(model).is(Trait::WoodlandDweller);
        Gait { base: self.base(model), swims: !self.has_status(model, Status::MayNotSwim), woodwise }
    }

    /// `model` as it would move of its own will: through friends and fallen enemies, but not standing ones.
    #[inline(always)]
    pub fn mover(&self, model: ModelId) -> Mover<'_> {
        let mut blockers = self.standing & self.hostile_to(model);
        if self.pairing.specialists.leapers.contains(model) {
            blockers &= self.pairing.large;
        }
        Mover { layout: self.layout, crowd: &self.crowd, model, gait: self.gait(model), blockers }
    }

    /// The same, keeping out of deep water.
    #[inline]
    pub fn dry_mover(&self, model: ModelId) -> Mover<'_> {
        let mover = self.mover(model);
        Mover { gait: self.dry(mover.gait), ..mover }
    }

    /// `gait`, keeping out of deep water if there is any.
    #[inline]
    pub fn dry(&self, gait: Gait) -> Gait {
        if self.scenario.has_water() { gait.dry() } else { gait }
    }

    /// The nearest place on the ground to `at` where `model` can stand dry.
    #[inline]
    pub fn dry_footing(&self, model: ModelId, at: Vec2) -> Position {
        self.layout.footing_near(at, self.dry(self.gait(model)))
    }

    /// Stops `model` from being given any order this turn.
    pub(crate) fn forbid_orders(&mut self, model: ModelId) {
        for set in [&mut self.actions.done, &mut self.actions.may_not_shoot, &mut self.actions.may_not_cast] {
            *set |= model;
        }
    }

    pub(crate) fn nearest_of(&self, model: ModelId, among: ModelSet) -> Option<ModelId> {
        (among - model).max_by(|other| -self.gap(model, other).0)
    }

    /// `model` and, if it is a Henchman, the rest of its group among `models`.
    pub(crate) fn group_of(&self, model: ModelId, models: ModelSet) -> ModelSet {
        let warrior = self.warrior(model);
        models.filter(|other| warrior.rank == Rank::Henchman && self.warrior(other).group == warrior.group) | model
    }

    pub(crate) fn equip(&mut self, model: ModelId, kit: Kit) {
        self.models[model].kit = kit;
        self.warriors[model] = self.pairing.warrior(kit);
    }

    /// Sets a model down, on the table for the first time or not.
    #[inline]
    pub(crate) fn put(&mut self, model: ModelId, position: Position) {
        let stand = Stand { position, base: self.base(model) };
        self.crowd.put(model, stand);
        self.sightlines.forget(model);
        self.note_state(model);
        if self.scenario.has_water() {
            self.swimming -= model;
            if self.layout.is_in_water(stand) {
                self.swimming |= model;
            }
        }
    }

    /// Brings the sets up to date with the model's body.
    #[inline]
    pub(crate) fn note_state(&mut self, model: ModelId) {
        if self.body(model).is_standing() {
            self.standing |= model;
        } else {
            self.standing -= model;
            self.fleeing -= model;
        }
    }

    pub(crate) fn take_off(&mut self, model: ModelId) {
        self.disengage(model);
        self.crowd.remove(model);
        for set in [&mut self.standing, &mut self.hidden, &mut self.fleeing, &mut self.swimming] {
            *set -= model;
        }
    }

    pub(crate) fn join_in_combat(&mut self, one: ModelId, other: ModelId) {
        self.models[one].foes |= other;
        self.models[other].foes |= one;
        self.engaged |= ModelSet::from(one) | other;
    }

    #[inline]
    pub(crate) fn disengage(&mut self, model: ModelId) {
        for foe in self.foes(model) {
            self.models[foe].foes -= model;
            if self.models[foe].foes.is_empty() {
                self.engaged -= foe;
            }
        }
        self.models[model].foes = ModelSet::EMPTY;
        self.engaged -= model;
    }
}

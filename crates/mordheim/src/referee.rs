//! All that a rule needs to change a game: the game, its dice, its players, and whoever is watching.

use watchsim_tabletop::{BySide, Luck, ModelId, Side};

use crate::casualties::Casualties;
use crate::race::Race;
use crate::special_rule::dispatch;
use crate::{DiceStreams, Effect, Ending, Event, Game, Illegal, Moment, Observer, Player, RuleEvent, Signal};

pub struct Referee<'s, 'a> {
    pub game: Game<'s>,
    pub dice: DiceStreams,
    pub players: BySide<&'a mut dyn Player>,
    observer: Option<&'a mut dyn Observer>,
    pub(crate) model_turns: u32,
    pub(crate) illegal_orders: u32,
    pub(crate) luck: Luck,
    pub(crate) casualties: Casualties,
    /// `None` when it must be judged again.
    pub(crate) race: Option<Race>,
}

impl<'s, 'a> Referee<'s, 'a> {
    #[inline(always)]
    pub(crate) fn new(
        game: Game<'s>,
        dice: DiceStreams,
        players: BySide<&'a mut dyn Player>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let (luck, casualties) = Default::default();
        Self { game, dice, players, observer, model_turns: 0, illegal_orders: 0, luck, casualties, race: None }
    }

    /// With no observer, an event costs one branch that is never taken.
    #[inline(always)]
    pub fn tell(&mut self, event: Event) {
        if let Some(observer) = &mut self.observer {
            observer.see(&self.game, event);
        }
    }

    #[inline]
    pub(crate) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// Tells an event of a special rule.
    #[inline(always)]
    pub fn announce(&mut self, event: impl RuleEvent) {
        self.tell(Event::Special(&event));
    }

    /// Tells what an ability or a spell does to `model`.
    pub(crate) fn report(&mut self, model: ModelId, what: Effect, roll: Option<u8>) {
        self.tell(Event::Effect { model, what, roll });
    }

    /// Lets each special rule act.
    #[inline(always)]
    pub(crate) fn notify(&mut self, moment: Moment) {
        dispatch::notify(self, moment);
    }

    /// Gives a signal that the rule has registered, unless it has been given already.
    pub fn signal(&mut self, signal: Signal) {
        if self.game.signalled(signal).is_none() {
            self.game.signals.push((signal, self.game.turn));
        }
    }

    /// What the player of `model` answers; `None` for a neutral, which has none.
    #[inline]
    pub(crate) fn ask<T>(&mut self, model: ModelId, question: impl FnOnce(&mut dyn Player, &Game) -> T) -> Option<T> {
        model.owner().map(|side| question(self.players[side], &self.game))
    }

    /// Counts and tells an illegal order, which is not carried out.
    #[cold]
    pub fn refuse(&mut self, side: Side, model: Option<ModelId>, why: Illegal) {
        self.illegal_orders += 1;
        self.tell(Event::Refused { side, model, why });
    }

    /// Ends the game, unless it has a result already.
    pub fn end(&mut self, winner: Option<Side>, ending: Ending) {
        self.game.result.get_or_insert((winner, ending));
    }

    #[inline]
    pub(crate) fn is_over(&self) -> bool {
        self.game.result.is_some()
    }
}

//! The events of a game, kept for a test to read.

use std::any::Any;
use std::fmt;

use watchsim_mordheim::special::experience::Awarded;
use watchsim_mordheim::{Effect, Ending, Event, Game, Illegal, MoveKind, Observer, Outcome, Test};
use watchsim_tabletop::{ModelId, Position, Side};

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub turn: u8,
    /// Whose turn it was.
    pub side: Side,
    pub event: Event<'static>,
}

#[derive(Clone)]
pub struct Record {
    pub entries: Vec<Entry>,
    pub outcome: Outcome,
}

/// Whether a record has an event that fits the pattern, which may be of an [`Event`] or of a special rule's event.
#[macro_export]
macro_rules! saw {
    ($record:expr, $pattern:pat $(if $guard:expr)?) => {
        !$crate::each!($record, $pattern $(if $guard)? => ()).is_empty()
    };
}

/// A value from each event that fits the pattern.
#[macro_export]
macro_rules! each {
    ($record:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {
        $record
            .all()
            .filter_map(|event| match event {
                $pattern $(if $guard)? => Some($value),
                #[allow(unreachable_patterns)]
                _ => None,
            })
            .collect::<Vec<_>>()
    };
}

/// What an event borrows is leaked, so that tests can match on the referee's own type.
fn kept(event: Event) -> Event<'static> {
    macro_rules! copied {
        ($($variant:ident { $($field:ident),* })*) => {
            match event {
                Event::Move { model, kind, path, cost, allowed, reason } => {
                    Event::Move { model, kind, path: path.to_vec().leak(), cost, allowed, reason }
                }
                Event::SpellRolled { model, spell } => Event::SpellRolled { model, spell: spell.to_owned().leak() },
                Event::SpellEnds { model, spell } => Event::SpellEnds { model, spell: spell.to_owned().leak() },
                Event::Cast { model, spell, target, needed, roll, cast } => {
                    Event::Cast { model, spell: spell.to_owned().leak(), target, needed, roll, cast }
                }
                Event::Combat(event) => Event::Combat(event),
                Event::Special(event) => Event::Special(Box::leak(dyn_clone::clone_box(event))),
                $(Event::$variant { $($field),* } => Event::$variant { $($field),* },)*
            }
        };
    }
    copied! {
        Start {}
        HeldBack { model }
        EdgeRoll { side, roll, edge }
        InitiativeRoll { totals }
        Deploy { model, at }
        Turn {}
        Decision { side, model, reason }
        Refused { side, model, why }
        Arrive { model, at }
        Recover { model, now }
        Test { model, test, value, roll, passed }
        ChargeDeclared { model, target, reason }
        Intercept { model, charger }
        Engage { model, target }
        Hide { model }
        Reveal { model }
        StrayHit { model, by }
        Effect { model, what, roll }
        Fled { model }
        Escape { model }
        RoutTest { side, losses, size, leadership, roll, passed }
        Survival { model, lives }
        End { winner, ending }
    }
}

/// The event of a special rule, if it is of that type.
pub fn special<T: Copy + 'static>(event: Event) -> Option<T> {
    let Event::Special(event) = event else { return None };
    (event as &dyn Any).downcast_ref().copied()
}

struct Recorder(Vec<Entry>);

impl Observer for Recorder {
    fn see(&mut self, game: &Game, event: Event) {
        self.0.push(Entry { turn: game.turn().0, side: game.active(), event: kept(event) });
    }
}

impl Record {
    /// Records the game that `play` plays.
    pub fn of(play: impl FnOnce(&mut dyn Observer) -> Outcome) -> Self {
        let mut recorder = Recorder(Vec::new());
        let outcome = play(&mut recorder);
        Self { entries: recorder.0, outcome }
    }

    pub fn events(&self) -> impl Iterator<Item = Event<'static>> {
        self.entries.iter().map(|entry| entry.event)
    }

    /// The events of one type: [`Event`], or a special rule's own.
    pub fn all<T: Copy + 'static>(&self) -> impl Iterator<Item = T> {
        self.events().filter_map(|event| (&event as &dyn Any).downcast_ref().copied().or_else(|| special(event)))
    }

    /// The experience that a side was given under one award.
    pub fn earned(&self, side: Side, name: &str) -> u32 {
        each!(self, Awarded { model, award, points } if (model.side(), award) == (side, name) => points).iter().sum()
    }

    /// Only the events of one side's turn.
    pub fn during(&self, turn: u8, side: Side) -> Self {
        let entries = self.entries.iter().filter(|entry| (entry.turn, entry.side) == (turn, side));
        Self { entries: entries.copied().collect(), outcome: self.outcome.clone() }
    }

    /// Only the events of the attacker's first turn.
    pub fn opening(&self) -> Self {
        self.during(1, Side::Attacker)
    }

    pub fn befell(&self, who: ModelId, wanted: Effect) -> bool {
        saw!(self, Event::Effect { model, what, .. } if (model, what) == (who, wanted))
    }

    /// Whether each attempt to cast succeeded.
    pub fn castings(&self) -> Vec<bool> {
        each!(self, Event::Cast { cast, .. } => cast)
    }

    pub fn result(&self) -> (Option<Side>, Ending) {
        (self.outcome.winner, self.outcome.ending)
    }

    pub fn refusals(&self) -> Vec<Illegal> {
        each!(self, Event::Refused { why, .. } => why)
    }

    /// The kind and the end of each of the model's moves.
    pub fn moves(&self, mover: ModelId) -> Vec<(MoveKind, Position)> {
        each!(self, Event::Move { model, kind, path, .. } if model == mover => (kind, path[path.len() - 1]))
    }

    /// Whether the model passed each such test that it took.
    pub fn tests(&self, taker: ModelId, wanted: Test) -> Vec<bool> {
        each!(self, Event::Test { model, test, passed, .. } if (model, test) == (taker, wanted) => passed)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.iter().try_for_each(|Entry { turn, side, event }| writeln!(out, "{turn} {side}: {event:?}"))
    }
}

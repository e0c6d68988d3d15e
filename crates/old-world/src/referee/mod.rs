//! The referee, who alone changes the battle and rolls its dice, and who checks every order.

mod aftermath;
mod charges;
mod combat;
mod fire;
mod losses;
mod luck;
mod morale;
mod moves;
mod setup;

use luck::Sum;
use watchsim_tabletop::{BySide, Dice, Lead, Roll, Side, Stream, StreamId, surprise, two_d6_at_most};

use crate::battle::Battle;
use crate::block::Block;
use crate::blow::passes;
use crate::event::{Entry, Event, Gait, Pose, Test, point};
use crate::orders::{Illegal, Player};
use crate::outcome::{Outcome, Vacancy};
use crate::tower::Clause;
use crate::unit::{MAX_UNITS, TurnActions, UnitId, UnitSet};
use crate::victory::{Ending, Points};
pub use luck::LUCK_SUMS;
pub(crate) use setup::deployment_order;

/// What a stream of dice is for. The numbers are part of every stored game.
#[derive(Clone, Copy, Debug)]
enum Purpose {
    RollOff = 0,
    PlayerChoice = 1,
    Leadership = 2,
    Charge = 3,
    Shoot = 4,
    Strike = 5,
    Break = 6,
    Flee = 7,
    Pursue = 8,
}

const PURPOSES: usize = 9;

/// What the referee remembers for the length of a phase.
#[derive(Clone, Copy, Debug, Default)]
struct Phase {
    /// Each unit's models and Unit Strength as it began.
    began_with: [(u8, u16); 2 * MAX_UNITS],
    tested_for_panic: UnitSet,
    has_fled: UnitSet,
    /// Units whose casualties from the present shot are yet to be cleared, and which cannot run until they are.
    unsettled: UnitSet,
    is_combat: bool,
}

pub(crate) struct Referee<'s> {
    pub battle: Battle<'s>,
    pub outcome: Outcome,
    /// Kept only for a replay.
    pub log: Option<Vec<Entry<'s>>>,
    players: BySide<&'s dyn Player>,
    dice: Dice,
    draws: [[u16; PURPOSES]; 2 * MAX_UNITS],
    phase: Phase,
    /// The side that last left the Tower, and why.
    last_garrison: Option<(Side, Vacancy)>,
    /// Who seems to be ahead, and how many points that is in units of.
    lead: Lead,
    swing: f32,
}

impl<'s> Referee<'s> {
    pub(crate) fn new(battle: Battle<'s>, players: BySide<&'s dyn Player>, dice: Dice) -> Self {
        let (draws, phase) = ([[0; PURPOSES]; 2 * MAX_UNITS], Phase::default());
        let (outcome, lead) = (Outcome::undecided(), Lead::default());
        Self {
            battle,
            outcome,
            log: None,
            players,
            dice,
            draws,
            phase,
            last_garrison: None,
            lead,
            swing: f32::INFINITY,
        }
    }

    pub(crate) fn play(&mut self) -> Outcome {
        self.set_up();
        for round in 1..=self.battle.scenario.rounds {
            for side in [self.battle.first, !self.battle.first] {
                self.play_turn(round, side);
            }
        }
        self.count_points()
    }

    pub(crate) fn play_turn(&mut self, round: u8, side: Side) {
        (self.battle.round, self.battle.active) = (round, side);
        self.draws = Default::default();
        for id in self.battle.on_table {
            self.battle.state_mut(id).turn = TurnActions::default();
        }
        self.outcome.model_turns += self.battle.army(side).map(|unit| u32::from(unit.models())).sum::<u32>();
        self.tell(|_| Event::Turn);
        self.weigh_the_lead();
        self.rally();
        self.begin_phase(false);
        self.charges();
        self.keep_fleeing();
        self.remaining_moves();
        self.begin_phase(false);
        self.shooting();
        self.begin_phase(true);
        self.combats();
    }

    pub(crate) fn count_points(&mut self) -> Outcome {
        let points = BySide::from_fn(|side| Points::scored_by(&self.battle, side));
        let margin = self.battle.scenario.victory.margin.into();
        let (winner, ending) = Ending::of(BySide::from_fn(|side| points[side].total()), margin);
        self.note_if(points.0.iter().any(|points| points.tower > 0), Clause::VictoryPoints);
        let [attacker, defender] = points.0;
        self.tell(|_| Event::End { winner: winner.map_or("none", Side::name), ending, attacker, defender });
        for id in self.battle.on_table {
            self.outcome.units[id.side()][id.slot()].survived = true;
        }
        let holder = self.battle.garrison.map(UnitId::side);
        Outcome { winner, ending, points, holder, first_turn: self.battle.first, ..self.outcome.clone() }
    }

    fn begin_phase(&mut self, is_combat: bool) {
        self.phase = Phase { is_combat, ..Phase::default() };
        for unit in self.battle.each(self.battle.on_table) {
            self.phase.began_with[unit.id.index()] = (unit.models(), unit.strength());
        }
    }

    fn dice(&mut self, unit: UnitId, purpose: Purpose) -> Stream {
        let draw = &mut self.draws[unit.index()][purpose as usize];
        *draw += 1;
        let turn = 2 * u16::from(self.battle.round) + self.battle.active as u16;
        self.dice.stream(StreamId { turn, slot: unit.index() as u16, purpose: purpose as u16, draw: *draw })
    }

    fn player(&self, unit: UnitId) -> &'s dyn Player {
        self.players[unit.side()]
    }

    /// The active side's units as the phase stands. One may be gone by the time that its turn comes.
    fn active_units(&self) -> UnitSet {
        self.battle.on_table.of(self.battle.active)
    }

    fn is_on_table(&self, unit: UnitId) -> bool {
        self.battle.on_table.contains(unit)
    }

    #[inline]
    fn tell(&mut self, event: impl FnOnce(&Battle<'s>) -> Event<'s>) {
        if let Some(log) = &mut self.log {
            log.push(Entry { turn: self.battle.round, side: self.battle.active, event: event(&self.battle) });
        }
    }

    fn note_if(&mut self, applies: bool, clause: Clause) {
        self.outcome.clauses[clause as usize] += u16::from(applies);
    }

    fn refuse(&mut self, model: UnitId, cause: Illegal) {
        self.outcome.refused_orders += 1;
        self.tell(|_| Event::Refused { model, cause });
    }

    fn relocate(&mut self, model: UnitId, to: Block, kind: Gait, reason: Option<&'static str>) {
        let from = std::mem::replace(&mut self.battle.state_mut(model).block, to);
        if from != to || reason.is_some() {
            self.tell(|battle| {
                let path = [point(from.centre), point(to.centre)];
                Event::Move { model, kind, path, pose: Pose::of(battle.unit(model)), reason }
            });
        }
    }

    fn test(&mut self, model: UnitId, test: Test) -> bool {
        self.test_against(model, test, self.battle.leadership(self.battle.unit(model)))
    }

    fn test_against(&mut self, model: UnitId, test: Test, leadership: u8) -> bool {
        let roll = self.dice(model, Purpose::Leadership).two_d6();
        let passed = passes(roll, leadership);
        let luck = surprise(passed, two_d6_at_most(leadership.clamp(2, 11).into()));
        self.note_luck(Sum::LeadershipTests, model.side(), 0.3 * self.unit_points(model) * luck);
        self.tell(|_| Event::LeadershipTest { model, test, leadership, roll, passed });
        passed
    }
}

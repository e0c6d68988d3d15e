//! Deployment, Vanguard moves and the first turn.

use arrayvec::ArrayVec;
use watchsim_tabletop::{BySide, Roll, Side, surprise};

use super::{Purpose, Referee, Sum};
use crate::battle::Battle;
use crate::block::{Block, TOUCH};
use crate::event::{Event, Muster, Piece, Pose, TableSize, rounded};
use crate::scenario::Scenario;
use crate::settings::FirstTurn;
use crate::troops::Special;
use crate::unit::{MAX_UNITS, UnitId, UnitRef, UnitSet};

/// A side's drops: its units one at a time, then all its war machines together, then all its lone characters.
pub(crate) fn deployment_order(battle: &Battle, side: Side) -> ArrayVec<UnitSet, MAX_UNITS> {
    let those = |keep: fn(&UnitRef) -> bool| battle.each(battle.scenario.units().of(side)).filter(keep).map(|u| u.id);
    let singly = those(|unit| !unit.is_machine() && !unit.is_lone_character()).map(|id| UnitSet::EMPTY.with(id));
    let together = [those(|unit| unit.is_machine()).collect(), those(|unit| unit.is_lone_character()).collect()];
    singly.chain(together).filter(|units: &UnitSet| !units.is_empty()).collect()
}

impl Referee<'_> {
    pub(crate) fn set_up(&mut self) {
        self.tell(start);
        let opener = self.roll_off(None);
        let drops = BySide::from_fn(|side| deployment_order(&self.battle, side));
        for drop in 0..MAX_UNITS {
            for side in [opener, !opener] {
                self.battle.active = side;
                drops[side].get(drop).copied().unwrap_or_default().for_each(|id| self.deploy(id));
            }
        }
        // A character who joins a unit is still set down last, so he counts as a drop.
        let length = |side| {
            let army = || self.battle.army(side);
            let only_joined = army().any(|u| u.list.character.is_some()) && !army().any(|u| u.is_lone_character());
            drops[side].len() + usize::from(only_joined)
        };
        let finished_first = if length(opener) <= length(!opener) { opener } else { !opener };
        self.battle.first = match self.battle.scenario.first_turn {
            FirstTurn::RollOff => {
                let first = self.roll_off(Some(finished_first));
                self.weigh_the_lead();
                // With +1, a die beats another in 21 ways and loses in 10.
                self.note_luck(Sum::FirstTurn, finished_first, 50.0 * surprise(first == finished_first, 21.0 / 31.0));
                first
            }
            FirstTurn::Attacker => Side::Attacker,
            FirstTurn::Defender => Side::Defender,
        };
        for side in [opener, !opener] {
            self.battle.active = side;
            for id in self.active_units() {
                if self.battle.unit(id).has(Special::Vanguard) {
                    self.manoeuvre(id, false);
                    self.battle.state_mut(id).spent.vanguard = self.battle.unit(id).turn.moved;
                }
            }
        }
    }

    fn roll_off(&mut self, favoured: Option<Side>) -> Side {
        self.battle.active = Side::Attacker;
        let mut dice = self.dice(UnitId::new(Side::Attacker, 0), Purpose::RollOff);
        loop {
            let rolls = BySide::from_fn(|side| dice.d6().face() + u8::from(favoured == Some(side)));
            if let Some(winner) = Side::BOTH.into_iter().find(|&side| rolls[side] > rolls[!side]) {
                return winner;
            }
        }
    }

    /// # Panics
    /// If the player picks a place outside its zone or on another unit: a battle cannot begin without it.
    fn deploy(&mut self, model: UnitId) {
        let mut dice = self.dice(model, Purpose::PlayerChoice);
        let (unit, forward) = (self.battle.unit(model), Scenario::forward(model.side()));
        let front = self.player(model).deploy(&self.battle, unit, &mut dice);
        let block = Block::behind(front, forward, unit.footprint());
        let is_in_zone = (self.battle.tower.centre - front).dot(forward) + TOUCH >= self.battle.scenario.from_centre;
        assert!(is_in_zone && self.battle.has_room(model, &block), "{} was deployed illegally", unit.list.name);
        self.battle.state_mut(model).block = block;
        self.battle.on_table = self.battle.on_table.with(model);
        self.tell(|battle| Event::Deploy { model, pose: Pose::of(battle.unit(model)) });
    }
}

fn start<'s>(battle: &Battle<'s>) -> Event<'s> {
    let muster = |unit: UnitRef<'_, 's>| Muster {
        id: unit.id,
        side: unit.side(),
        name: &unit.list.name,
        hero: unit.is_lone_character(),
        animal: false,
        profile: unit.troops().profile,
        gear: &unit.troops().gear,
        leader: unit.list.character.as_ref().filter(|_| !unit.is_lone_character()).map(|leader| leader.name.as_str()),
        size: unit.models(),
        points: unit.list.points(),
        width: rounded(2.0 * unit.footprint().x),
        depth: rounded(2.0 * unit.footprint().y),
    };
    let ([x, y], width) = (battle.tower.centre.to_array().map(rounded), rounded(2.0 * battle.tower.half.x));
    let [attacker, defender] = battle.scenario.armies.0.each_ref().map(|army| army.name.as_str());
    Event::Start {
        attacker,
        defender,
        table: TableSize { width: rounded(battle.scenario.table.x), depth: rounded(battle.scenario.table.y) },
        terrain: [Piece { name: "tower", kind: "tower", x, y, width, depth: width }],
        models: battle.each(battle.scenario.units()).map(muster).collect(),
    }
}

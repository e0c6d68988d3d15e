//! Reserves: the part of a warband that starts off the table (The Watchtower, "Warbands" and "The Beacon").

use watchsim_settings::{Knob, Unit, choice, knobs};
use watchsim_tabletop::{Edge, ModelId, ModelSet, Position, Side, Vec2};

use crate::referee::Referee;
use crate::{Event, Game, Illegal, Pairing, Turn};

choice! {
    /// How the share held back is counted.
    pub enum Split {
        /// Of all the models together.
        Pooled = "pooled",
        /// Of the heroes, and of the rest, each rounded up.
        ByRank = "by-rank",
    }

    /// What calls a reserve.
    pub enum Summons {
        /// The beacon is lit.
        Beacon = "beacon",
        /// The attackers are spotted.
        Alarm = "alarm",
        /// The game begins.
        Start = "start",
    }
}

knobs! {
    /// A side's reserve.
    pub struct Reserve {
        /// Whether part of the warband starts off the table.
        enabled: bool = false => Knob::rule(),
        /// The share of the warband that is held back, rounded up. The player chooses who.
        share: f32 = 0.5 => Knob::rule().unit(Unit::Share).range(0.0, 1.0).explore(0.1, 0.8).step(0.1),
        /// How that share is counted.
        split: Split = Split::Pooled => Knob::reading(),
        /// What calls the reserve.
        called_by: Summons = Summons::Beacon => Knob::harness(),
        /// How many of its own turns the reserve waits once called.
        delay: u8 = 0 => Knob::rule().unit(Unit::Turns).range(0.0, 200.0).explore(0.0, 4.0).step(1.0),
        /// The table edges that it may move on from.
        edges: Vec<Edge> = Edge::ALL.to_vec() => Knob::rule(),
    }
}

/// `share` of `count`, rounded up, with no regard to how a decimal share is itself rounded.
pub(crate) fn share_of(count: usize, share: f32) -> usize {
    (share * count as f32 - 1e-4).ceil() as usize
}

impl Reserve {
    /// The parts of the warband that are each split, and how many of each are held back.
    pub fn quotas(&self, pairing: &Pairing, side: Side) -> [(ModelSet, usize); 2] {
        let roster = pairing.roster(side);
        let first = if self.split == Split::ByRank { roster & pairing.heroes } else { roster };
        [first, roster - first].map(|part| (part, share_of(part.len(), self.share)))
    }
}

impl Game<'_> {
    /// The turn from which the side's reserve moves on, once it has been called.
    pub fn reserve_due(&self, side: Side) -> Option<Turn> {
        let reserve = self.scenario.sides[side].reserve.as_ref()?;
        let called = match reserve.called_by {
            Summons::Beacon => self.beacon_lit()?,
            Summons::Alarm if self.scenario.has_alarm() => self.spotted?.0,
            Summons::Alarm | Summons::Start => Turn(1),
        };
        Some(Turn(self.reserve_called[side].unwrap_or(called).0.saturating_add(reserve.delay)))
    }

    /// Whether the side has a reserve that is sure to come.
    #[inline]
    pub fn expects_reserve(&self, side: Side) -> bool {
        self.in_reserve.of(side).any() && self.reserve_due(side).is_some()
    }

    fn reserve_edges(&self, side: Side) -> impl Iterator<Item = Edge> {
        self.scenario.sides[side].reserve.iter().flat_map(|reserve| &reserve.edges).map(|&edge| self.facing(edge))
    }

    /// The free place nearest to `wish` where `model` may move on: on the ground, touching an edge open to it.
    pub fn entry_near(&self, model: ModelId, wish: Vec2) -> Option<Position> {
        let mover = self.dry_mover(model);
        let rim = self.layout.table().grown(-mover.gait.base.radius());
        let entries = self.reserve_edges(model.side()).filter_map(|edge| {
            let (nearest, along) = (edge.foot(rim, wish), edge.outward().perp());
            let shifts = (0..440).map(|step: i16| f32::from((step + 1) / 2) * if step % 2 == 0 { 0.55 } else { -0.55 });
            shifts.map(|shift| self.layout.ground(nearest + along * shift)).find(|&place| mover.can_rest(place))
        });
        entries.min_by(|one, other| one.at.distance_squared(wish).total_cmp(&other.at.distance_squared(wish)))
    }

    fn is_entry(&self, model: ModelId, place: Position) -> bool {
        let mover = self.dry_mover(model);
        let touches = |edge: Edge| edge.inset(self.layout.table(), place.at) <= mover.gait.base.radius() + 0.01;
        place == self.layout.ground(place.at) && self.reserve_edges(model.side()).any(touches) && mover.can_rest(place)
    }
}

impl Referee<'_, '_> {
    pub(crate) fn hold_back_reserve(&mut self, side: Side) {
        let Some(reserve) = &self.game.scenario.sides[side].reserve else { return };
        self.game.active = side;
        for (among, count) in reserve.quotas(self.game.pairing, side).into_iter().filter(|&(_, count)| count > 0) {
            let among = among - self.game.quirks.absent;
            let count = count.min(share_of(among.len(), reserve.share));
            let mut held = self.players[side].hold_back(&self.game, among, count);
            if held.len() != count || (held - among).any() {
                self.refuse(side, None, Illegal::NotOffered);
                held = among.iter().take(count).collect();
            }
            self.game.in_reserve |= held;
            held.iter().for_each(|model| self.tell(Event::HeldBack { model }));
        }
    }

    /// Each model enters where its player likes, counts as having moved, and may then charge, run or shoot.
    pub(crate) fn bring_on_reserve(&mut self) {
        let side = self.game.active;
        let (waiting, game) = (self.game.in_reserve.of(side), &mut self.game);
        if !game.expects_reserve(side) {
            return;
        }
        game.reserve_called[side].get_or_insert(game.turn);
        if game.reserve_due(side).is_none_or(|due| game.turn < due) {
            return;
        }
        for model in waiting {
            let mut entry = self.players[side].enter(&self.game, model);
            if entry.is_some_and(|place| !self.game.is_entry(model, place)) {
                self.refuse(side, Some(model), Illegal::OutOfBounds);
                entry = None;
            }
            let Some(at) = entry.or_else(|| self.game.entry_near(model, self.game.layout.table().centre())) else {
                continue;
            };
            self.game.in_reserve -= model;
            self.game.put(model, at);
            self.game.deeds.moved |= model;
            self.tell(Event::Arrive { model, at });
        }
        let arrived = waiting - self.game.in_reserve;
        self.watch(arrived);
        self.seek(arrived);
    }
}

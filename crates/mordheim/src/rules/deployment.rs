//! Setting up: each side's zone, and putting the models in it.

use watchsim_settings::{Fault, Knob, Settings, choice, knobs};
use watchsim_tabletop::{Base, Edge, Inches, Kind, Level, ModelId, ModelSet, Position, Rect, Side, TerrainPlan, Vec2};

use crate::referee::Referee;
use crate::{Event, Game, Illegal};

choice! {
    /// The shape of a deployment zone.
    pub enum ZoneKind {
        /// A strip along a table edge. It stops at a river.
        Edge = "edge",
        /// In and around a piece of terrain.
        Piece = "piece",
    }
}

knobs! {
    /// Where a side sets up.
    pub struct Deploy {
        /// The shape of the zone.
        zone: ZoneKind = ZoneKind::Edge => Knob::harness(),
        /// The table edge that the side sets up along.
        edge: Edge = Edge::South => Knob::harness().only_if("zone", &["edge"]),
        /// How far in from that edge its bases may reach.
        depth: Inches = Inches(8.0) => Knob::rule().range(1.0, 120.0).explore(4.0, 24.0).step(2.0).only_if("zone", &["edge"]),
        /// The piece that the side sets up around.
        piece: String = "tower".to_owned() => Knob::harness().only_if("zone", &["piece"]),
        /// How far from that piece its bases may reach.
        range: Inches = Inches(6.0) => Knob::rule().range(0.0, 120.0).explore(2.0, 12.0).step(1.0).only_if("zone", &["piece"]),
        /// Whether models may start on a platform or upper floor in the zone.
        aloft: bool = true => Knob::reading(),
    }
}

/// A part of the table. A base is in it only if all of the base is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Strip { rect: Rect, edge: Edge },
    Around { rect: Rect, range: Inches },
}

impl Zone {
    #[inline]
    pub fn holds(self, at: Vec2, base: Base) -> bool {
        self.nearest(at, base).distance_squared(at) <= Inches::HAIR.0 * Inches::HAIR.0
    }

    /// The nearest point to `at` where the centre of such a base may be.
    #[inline]
    pub fn nearest(self, at: Vec2, base: Base) -> Vec2 {
        match self {
            Self::Strip { rect, .. } => rect.grown(-base.radius()).nearest(at),
            Self::Around { rect, range } if range.0 < base.radius() => rect.grown(range.0 - base.radius()).nearest(at),
            Self::Around { rect, range } => rect.nearest(at).move_towards(at, range.0 - base.radius()),
        }
    }

    pub fn bounds(self) -> Rect {
        match self {
            Self::Strip { rect, .. } => rect,
            Self::Around { rect, range } => rect.grown(range.0),
        }
    }
}

/// A side's zone as the scenario names it, and as it is if the lot turns the table about.
#[derive(Clone, Debug)]
pub struct Deployment {
    zones: [Zone; 2],
    pub aloft: bool,
}

impl Deploy {
    pub(crate) fn resolve(&self, settings: &Settings, side: Side, terrain: &TerrainPlan) -> Result<Deployment, Fault> {
        let zones = match self.zone {
            ZoneKind::Edge => [self.edge, self.edge.opposite()].map(|edge| self.strip(edge, terrain)),
            ZoneKind::Piece => {
                let rect = terrain.named(settings, &format!("{side}.deploy.piece"), &self.piece)?.piece.rect;
                [Zone::Around { rect, range: self.range }; 2]
            }
        };
        Ok(Deployment { zones, aloft: self.aloft })
    }

    fn strip(&self, edge: Edge, terrain: &TerrainPlan) -> Zone {
        let rivers = terrain.fixtures.iter().filter(|it| it.piece.kind == Kind::River && edge.outward().x == 0.0);
        let banks = rivers.map(|river| edge.inset(terrain.table, edge.foot(river.piece.rect, Vec2::ZERO)));
        Zone::Strip { rect: edge.strip(terrain.table, banks.fold(self.depth.0, f32::min)), edge }
    }

    /// The key that sets the zone's size.
    pub(crate) fn size_key(&self, side: Side) -> String {
        format!("{side}.deploy.{}", if self.zone == ZoneKind::Edge { "depth" } else { "range" })
    }
}

impl Game<'_> {
    #[inline]
    pub fn zone(&self, side: Side) -> Zone {
        self.scenario.sides[side].deployment.zones[usize::from(self.turned_about)]
    }

    /// Whether the zone allows `model` to start at `place`, be there room or not.
    #[inline]
    pub fn is_in_zone(&self, model: ModelId, place: Position) -> bool {
        let base = self.base(model);
        let is_on_its_level = match place.level {
            Level::Ground => {
                place == self.layout.ground(place.at)
                    && !(self.scenario.river.is_some()
                        && self.layout.is_in_water(watchsim_tabletop::Stand { position: place, base }))
            }
            Level::Floor(id) => {
                let piece = self.layout.piece(id);
                self.scenario.sides[model.side()].deployment.aloft && piece.has_floor() && place.z == piece.top()
            }
            Level::Ladder(_) => false,
        };
        is_on_its_level && self.zone(model.side()).holds(place.at, base)
    }

    /// Sets `models` down in rows, largest first, as tightly as they go. Gives the side that did not fit, if one did not.
    pub(crate) fn pack(&mut self, models: ModelSet) -> Result<(), Side> {
        for side in [Side::Defender, Side::Attacker] {
            let bounds = self.zone(side).bounds().clipped_to(self.layout.table());
            let (columns, rows) = ((bounds.size().x * 4.0) as usize + 1, (bounds.size().y * 4.0) as usize + 1);
            for models in [models.of(side) & self.pairing.large, models.of(side) - self.pairing.large] {
                let mut points =
                    (0..columns * rows).map(|it| Vec2::new((it % columns) as f32, (it / columns) as f32) / 4.0);
                for model in models {
                    let mover = self.dry_mover(model);
                    let mut places = points.by_ref().map(|point| self.layout.ground(bounds.min + point));
                    let place =
                        places.find(|&place| self.is_in_zone(model, place) && mover.can_rest(place)).ok_or(side)?;
                    self.put(model, place);
                }
            }
        }
        Ok(())
    }

    fn repack(&mut self, models: ModelSet) -> Result<(), Side> {
        models.iter().for_each(|model| self.take_off(model));
        self.pack(models)
    }
}

impl Referee<'_, '_> {
    pub(crate) fn deploy(&mut self, first: Side) {
        let starters = self.game.pairing.everyone() - self.game.in_reserve - self.game.quirks.absent;
        for side in [first, !first] {
            // One side's failure undoes the other's set-up only if there is no other way to fit them both.
            if self.deploy_side(side, starters.of(side)).is_none() && self.game.repack(starters.of(side)).is_err() {
                self.game
                    .repack(starters)
                    .expect("a scenario is refused unless its zones can be packed on every layout");
                break;
            }
        }
        self.send_out_scouts();
        for side in [first, !first] {
            self.game.active = side;
            starters
                .of(side)
                .iter()
                .for_each(|model| self.tell(Event::Deploy { model, at: self.game.position(model) }));
        }
    }

    fn deploy_side(&mut self, side: Side, mut waiting: ModelSet) -> Option<()> {
        while waiting.any() {
            let (model, place) = self.players[side].deploy(&self.game, waiting)?;
            if !(waiting.has(model) && self.game.is_in_zone(model, place) && self.game.mover(model).can_rest(place)) {
                self.refuse(side, None, Illegal::OutOfBounds);
                return None;
            }
            self.game.put(model, place);
            waiting -= model;
        }
        Some(())
    }
}

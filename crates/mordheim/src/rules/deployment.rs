//! Setting up: each side's zone, and putting the models in it.

use watchsim_settings::{Fault, Knob, Section, Settings, choice, knobs};
use watchsim_tabletop::{
    D6, Edge, Inches, Kind, Level, ModelId, ModelSet, Position, Rect, Roll, Side, Stand, TerrainPlan, Vec2,
};

use crate::rules::set_up_limits::{self, SetUpLimits};
use crate::rules::{packing, scouting};
use crate::{Event, Game, Illegal};
use crate::{Purpose, Referee, Region, Zone};

choice! {
    /// The shape of a deployment zone.
    pub enum ZoneKind {
        /// A strip along a table edge. It stops at a river.
        Edge = "edge",
        /// In and around a piece of terrain.
        Piece = "piece",
        /// A strip along every table edge.
        AnyEdge = "any-edge",
        /// A strip along the edge named on a D6 roll of 1, a flank on 2-3, the other on 4-5, or the opposite on a 6.
        RolledEdge = "rolled-edge",
        /// A quarter of the table.
        Quarter = "quarter",
        /// The whole table, but for a margin.
        Anywhere = "anywhere",
    }

    /// A corner of the table.
    pub enum Corner {
        SouthWest = "south-west",
        SouthEast = "south-east",
        NorthEast = "north-east",
        NorthWest = "north-west",
    }
}

knobs! {
    /// Where a side sets up.
    pub struct Deploy {
        /// The shape of the zone.
        zone: ZoneKind = ZoneKind::Edge => Knob::harness().only_if("in", &["none"])
            .worded("{||Every table edge counts as that side's own.|He rolls a D6 for his edge: 1 is the one named, \
                2-3 and 4-5 are the flanks, and 6 is the opposite.||}"),
        /// One of the scenario's named zones, in place of that.
        r#in: Option<String> = None => Knob::harness()
            .worded("The {side} sets up in the {}."),
        /// The table edge that the side sets up along.
        edge: Edge = Edge::South => Knob::harness().only_if("zone", &["edge", "rolled-edge"])
            .worded("The {side} sets up along the {} edge."),
        /// How far in from that edge its bases may reach.
        depth: Inches = Inches(8.0) => Knob::rule().range(1.0, 120.0).explore(4.0, 24.0).step(2.0)
            .only_if("zone", &["edge", "any-edge", "rolled-edge"])
            .worded("The {side} sets up within {} of his table edge."),
        /// How far its bases must be from the two edges at the ends of that strip.
        inset: Inches = Inches::ZERO => Knob::harness().range(0.0, 59.0).explore(0.0, 12.0).step(2.0)
            .only_if("zone", &["edge", "rolled-edge"])
            .worded("The {side} keeps {} from the edges at either end."),
        /// The piece that the side sets up around.
        piece: String = "tower".to_owned() => Knob::harness().only_if("zone", &["piece"])
            .worded("The {side} sets up around the {}."),
        /// How far from that piece its bases may reach.
        range: Inches = Inches(6.0) => Knob::rule().range(0.0, 120.0).explore(2.0, 12.0).step(1.0)
            .only_if("zone", &["piece"])
            .worded("The {side} sets up within {} of the piece that he holds."),
        /// The corner of the quarter that the side sets up in.
        corner: Corner = Corner::SouthWest => Knob::harness().only_if("zone", &["quarter"])
            .worded("The {side} sets up in the {} quarter."),
        /// How far its bases must be from every table edge.
        margin: Inches = Inches::ZERO => Knob::rule().range(0.0, 59.0).explore(0.0, 16.0).step(2.0)
            .only_if("zone", &["anywhere"])
            .worded("The {side} sets up at least {} from every table edge."),
        /// How far each of its models must be from every other.
        spacing: Inches = Inches::ZERO => Knob::rule().range(0.0, 24.0).explore(0.0, 8.0).step(2.0)
            .worded("The {side}'s models set up at least {} apart."),
        /// Whether models may start on a platform or upper floor in the zone.
        aloft: bool = true => Knob::reading()
            .worded("{|Nobody of that side starts on an upper floor.}"),
    }
}

/// Where a side sets up.
#[derive(Clone, Debug)]
pub struct Deployment {
    /// As the scenario names it, and after each quarter turn clockwise that a lot or a roll may give it.
    zones: [Zone; 4],
    /// All that is known of a zone whose edge is yet to be rolled.
    unrolled: Option<Zone>,
    /// A named zone, of which `zones` are only the outline.
    pub(crate) region: Option<Region>,
    pub(crate) limits: SetUpLimits,
    pub(crate) leaders_region: Option<Region>,
    pub aloft: bool,
    pub spacing: Inches,
}

impl Deployment {
    pub(crate) fn is_rolled(&self) -> bool {
        self.unrolled.is_some()
    }

    /// Whether a model could be set up touching `rect`, on the table as the scenario names it.
    pub(crate) fn reaches(&self, rect: Rect) -> bool {
        self.unrolled.unwrap_or(self.zones[0]).bounds().overlaps(rect.grown(-Inches::HAIR.0))
    }

    /// The one edge that the scenario gives the side, if it does.
    pub(crate) fn home_edge(&self) -> Option<Edge> {
        match self.zones[0] {
            Zone::Strip { edge, .. } if !self.is_rolled() => Some(edge),
            _ => None,
        }
    }
}

impl Deploy {
    pub(crate) fn resolve(&self, settings: &Settings, side: Side, terrain: &TerrainPlan) -> Result<Deployment, Fault> {
        let (table, turns) = (terrain.table, [0, 1, 2, 3]);
        let (rim, within) = (Zone::Rim { table, depth: self.depth }, |rect| Zone::Around { rect, range: Inches::ZERO });
        let (prefix, limits) = (format!("{side}.deploy"), SetUpLimits::read(settings, &format!("{side}.deploy")));
        let named = |key: &str, name: &Option<String>| {
            let key = format!("{prefix}.{key}");
            name.as_ref()
                .map(|name| Region::named(settings, terrain, &key, name)?.for_set_up(settings, &key))
                .transpose()
        };
        let (region, leaders_region) = (named("in", &self.r#in)?, named("leader_in", &limits.leader_in)?);
        let zones = match self.zone {
            _ if region.is_some() => turns.map(|turns| region.as_ref().map_or(rim, |it| it.outline(table, turns == 2))),
            ZoneKind::Edge | ZoneKind::RolledEdge => turns.map(|turns| self.strip(turned(self.edge, turns), terrain)),
            ZoneKind::AnyEdge => [rim; 4],
            ZoneKind::Quarter => turns.map(|turns| {
                within(Rect::spanning(
                    table.centre(),
                    table.corners()[(self.corner as usize + 4 - usize::from(turns)) % 4],
                ))
            }),
            ZoneKind::Anywhere => [within(table.grown(-self.margin.0.min(table.size().min_element() / 2.0))); 4],
            ZoneKind::Piece => {
                let rect = terrain.named(settings, &format!("{side}.deploy.piece"), &self.piece)?.piece.rect;
                [Zone::Around { rect, range: self.range }; 4]
            }
        };
        let unrolled = (self.zone == ZoneKind::RolledEdge && region.is_none()).then_some(rim);
        Ok(Deployment { zones, unrolled, region, limits, leaders_region, aloft: self.aloft, spacing: self.spacing })
    }

    fn strip(&self, edge: Edge, terrain: &TerrainPlan) -> Zone {
        let rivers = terrain.fixtures.iter().filter(|it| it.piece.kind == Kind::River && edge.outward().x == 0.0);
        let banks = rivers.map(|river| edge.inset(terrain.table, edge.foot(river.piece.rect, Vec2::ZERO)));
        Zone::inset_strip(terrain.table, edge, banks.fold(self.depth.0, f32::min), self.inset)
    }

    /// The knob that sets the zone's size.
    pub(crate) fn size_knob(&self) -> &'static str {
        match self.zone {
            _ if self.r#in.is_some() => "in",
            ZoneKind::Edge | ZoneKind::AnyEdge | ZoneKind::RolledEdge => "depth",
            ZoneKind::Piece => "range",
            ZoneKind::Quarter => "zone",
            ZoneKind::Anywhere => "margin",
        }
    }
}

fn quarter_turns(roll: D6) -> u8 {
    [0, 1, 1, 3, 3, 2][usize::from(roll.face() - 1)]
}

fn turned(edge: Edge, quarter_turns: u8) -> Edge {
    (0..quarter_turns).fold(edge, |edge, _| edge.clockwise())
}

/// The rulebook's "Surprise Attack": `first` on a 1, a flank on 2-3, the other on 4-5, and the opposite edge on a 6.
pub(crate) fn rolled_edge(first: Edge, roll: D6) -> Edge {
    turned(first, quarter_turns(roll))
}

#[inline]
pub fn zone(game: &Game, side: Side) -> Zone {
    let deployment = &game.scenario.sides[side].deployment;
    match (deployment.unrolled, game.deployment_roll[side]) {
        (Some(zone), None) => zone,
        (_, roll) => deployment.zones[usize::from(2 * u8::from(game.turned_about) + roll.map_or(0, quarter_turns)) % 4],
    }
}

/// Whether a base at `stand` is as far as the scenario asks from the models that are already set up.
#[inline]
fn keeps_its_distance(game: &Game, model: ModelId, stand: Stand) -> bool {
    let (side, others) = (model.side(), game.on_table() - model);
    let gaps = [(game.scenario.sequence.deployment_gap, !side), (set_up_limits::spacing(game, side), side)];
    gaps.into_iter().all(|(gap, from)| gap == Inches::ZERO || game.crowd.within(stand, gap, others.of(from)).is_empty())
}

/// Whether the zone allows `model` to start at `place`, be there room or not.
#[inline]
pub fn is_in_zone(game: &Game, model: ModelId, place: Position) -> bool {
    let base = game.base(model);
    let is_on_its_level = match place.level {
        Level::Ground => {
            place == game.layout.ground(place.at)
                && !(game.scenario.has_water() && game.layout.is_in_water(Stand { position: place, base }))
        }
        Level::Floor(id) => {
            let piece = game.layout.piece(id);
            game.scenario.sides[model.side()].deployment.aloft && piece.has_floor() && place.z == piece.top()
        }
        Level::Ladder(_) => false,
    };
    is_on_its_level
        && zone(game, model.side()).holds(place.at, base)
        && keeps_its_distance(game, model, Stand { position: place, base })
        && set_up_limits::allow(game, model, Stand { position: place, base })
}

pub(crate) fn deploy(referee: &mut Referee, first: Side) {
    let game = &referee.game;
    let starters = game.pairing.everyone() - game.in_reserve - game.absent() - game.on_table();
    for side in [first, !first] {
        // One side's failure undoes the other's set-up only if there is no other way to fit them both.
        if deploy_side(referee, side, starters.of(side)).is_none()
            && packing::repack(&mut referee.game, starters.of(side)).is_err()
            && set_up_limits::pack_without_them(&mut referee.game, side, starters.of(side)).is_err()
        {
            referee.game.set_up_limits = Default::default();
            packing::repack(&mut referee.game, starters)
                .expect("a scenario is refused unless its zones can be packed on every layout");
            break;
        }
    }
    referee.game.set_up_limits = Default::default();
    scouting::send_out_scouts(referee);
    for side in [first, !first] {
        referee.game.active = side;
        tell_edge_roll(referee, side);
        for model in starters.of(side) {
            let at = referee.game.position(model);
            referee.tell(if referee.game.on_table().contains(model) {
                Event::Deploy { model, at }
            } else {
                Event::HeldBack { model }
            });
        }
    }
}

/// Told with the side's set-up, so that a replay does not show the roll before an enemy who set up in ignorance.
fn tell_edge_roll(referee: &mut Referee, side: Side) {
    if let (Zone::Strip { edge, .. }, Some(roll)) = (zone(&referee.game, side), referee.game.deployment_roll[side]) {
        referee.tell(Event::EdgeRoll { side, roll, edge });
    }
}

fn deploy_side(referee: &mut Referee, side: Side, mut waiting: ModelSet) -> Option<()> {
    // Only now, so that an enemy who sets up first does not know where the side will be.
    if referee.game.scenario.sides[side].deployment.is_rolled() {
        referee.game.deployment_roll[side] = Some(referee.dice.for_side(side, Purpose::ARRIVAL).d6());
    }
    set_up_limits::impose(&mut referee.game, side, waiting);
    while waiting.any() {
        let offered = set_up_limits::next_of(&mut referee.game, side, waiting);
        let choice = referee.players[side].deploy(&referee.game, offered);
        let (model, place) = choice.or_else(|| set_up_limits::find_room(&mut referee.game, offered))?;
        if !(offered.contains(model)
            && is_in_zone(&referee.game, model, place)
            && referee.game.mover(model).can_rest(place))
        {
            referee.refuse(side, None, Illegal::OutOfBounds);
            return None;
        }
        referee.game.put(model, place);
        waiting -= model;
    }
    Some(())
}

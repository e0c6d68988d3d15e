//! The table and the warbands as a game starts: all that is needed to draw it.

use serde_json::{Value, json};
use watchsim_tabletop::{BySide, Door, Edge, Inches, ModelId, Piece, PieceId, Position, Rect, Side, Vec2};

use super::{party, piece_name, point, rounded};
use crate::magic::summoning;
use crate::rules::deployment;
use crate::special::for_each_rule;
use crate::{Game, Region, SpecialRule, Zone, released};

/// The version of the events' format.
const FORMAT: u8 = 1;

/// What the special rules add to the drawing of the table.
#[derive(Default)]
pub struct Scene {
    /// How far a light reaches, if it is dark.
    pub light_radius: Option<Inches>,
    pub escape_edges: BySide<Option<Edge>>,
    flags: Vec<(PieceId, &'static str)>,
    zones: Vec<Value>,
    tokens: Vec<Value>,
}

impl Scene {
    pub(super) fn of(game: &Game) -> Self {
        let mut scene = Self::default();
        for_each_rule!(game.scenario.rules, rule => rule.describe(game, &mut scene));
        scene
    }

    /// Gives the piece the key `flag`, with the value true.
    pub(crate) fn flag_piece(&mut self, piece: PieceId, flag: &'static str) {
        self.flags.push((piece, flag));
    }

    /// Adds each part of `region`. `scorer` is the side that scores there, if only one does.
    pub(crate) fn add_region(&mut self, game: &Game, kind: &str, scorer: Option<Side>, region: &Region) {
        let kind = if region.outside { format!("{kind}, outside") } else { kind.to_owned() };
        let first = self.zones.len();
        region.sites(game).for_each(|site| self.add_zone(&kind, scorer, site.zone));
        self.zones[first..].iter_mut().for_each(|zone| zone["zone"] = region.name.into());
    }

    pub(crate) fn add_zone(&mut self, kind: &str, scorer: Option<Side>, zone: Zone) {
        for (rect, range, _) in outlines(zone) {
            let before = json!({ "side": null, "kind": kind, "scorer": scorer });
            self.zones.push(with_rect(before, rect, json!({ "range": rounded(range) })));
        }
    }

    /// Adds a thing that can be carried, whose `id` is the number added before it. `at` is `None` while it is hidden.
    pub(crate) fn add_token(&mut self, kind: &str, name: &str, at: Option<Position>) {
        self.tokens.push(json!({ "id": self.tokens.len(), "kind": kind, "at": at.as_ref().map(point), "name": name }));
    }
}

pub(super) fn fields(game: &Game) -> Value {
    let (scene, pairing, size) = (Scene::of(game), game.pairing(), game.layout().table().size());
    let warbands = BySide::from_fn(|side| pairing.warbands[side].name.as_str());
    let set_up_zones = Side::BOTH.into_iter().flat_map(|side| zones(game, &scene, side));
    let models = pairing.everyone().iter().chain(summoning::summoned(game) | pairing.neutrals);
    json!({
        "format": FORMAT,
        "attacker": warbands[Side::Attacker],
        "defender": warbands[Side::Defender],
        "layout": game.layout_number() + 1,
        "night": scene.light_radius.is_some(),
        "light_radius": scene.light_radius.map(|radius| rounded(radius.0)),
        "table": { "width": rounded(size.x), "depth": rounded(size.y) },
        "terrain": game.layout().pieces().map(|(id, it)| piece(game, &scene, id, it)).collect::<Value>(),
        "zones": set_up_zones.chain(scene.zones.iter().cloned()).collect::<Value>(),
        "tokens": scene.tokens,
        "models": models.map(|it| model(game, it)).collect::<Value>(),
    })
}

/// `before`, then the rectangle's centre and size, then `after`.
fn with_rect(mut before: Value, rect: Rect, after: Value) -> Value {
    let (centre, size) = (rect.centre(), rect.size());
    for (key, length) in [("x", centre.x), ("y", centre.y), ("width", size.x), ("depth", size.y)] {
        before[key] = json!(rounded(length));
    }
    for (key, value) in after.as_object().into_iter().flatten() {
        before[key] = value.clone();
    }
    before
}

fn flat(at: Vec2) -> [f64; 2] {
    at.to_array().map(rounded)
}

fn piece(game: &Game, scene: &Scene, id: PieceId, piece: &Piece) -> Value {
    let door =
        |(door, at): (Door, Vec2)| json!({ "side": door.side.name(), "width": rounded(door.width), "at": flat(at) });
    let mut details = json!({
        "ground": rounded(piece.ground),
        "height": rounded(piece.height),
        "floor": piece.has_floor().then(|| rounded(piece.top())),
        "capacity": piece.capacity,
        "door": piece.door.zip(piece.threshold()).map(door),
        "ladder": piece.has_floor().then(|| flat(piece.ladder_foot().at)),
    });
    released::PIECE_FLAGS.into_iter().for_each(|flag| details[flag] = false.into());
    scene.flags.iter().filter(|&&(piece, _)| piece == id).for_each(|&(_, flag)| details[flag] = true.into());
    with_rect(json!({ "name": piece_name(game, id), "kind": piece.kind.name() }), piece.rect, details)
}

/// The rectangles that a zone is drawn by, each with a range around it and any table edge that it lies along.
fn outlines(zone: Zone) -> Vec<(Rect, f32, Option<Edge>)> {
    match zone {
        Zone::Strip { rect, edge } => vec![(rect, 0.0, Some(edge))],
        Zone::Around { rect, range } => vec![(rect, range.0, None)],
        Zone::Rim { table, depth } => Edge::ALL.iter().map(|&it| (it.strip(table, depth.0), 0.0, Some(it))).collect(),
    }
}

fn zones(game: &Game, scene: &Scene, side: Side) -> Vec<Value> {
    let parts = match game.scenario.sides[side].deployment.region.as_ref().filter(|it| !it.outside) {
        Some(region) => region.sites(game).map(|site| site.zone).collect(),
        None => vec![deployment::zone(game, side)],
    };
    parts
        .into_iter()
        .flat_map(outlines)
        .map(|(rect, range, edge)| zone(scene, side, rect, range, edge.map(Edge::name)))
        .collect()
}

fn zone(scene: &Scene, side: Side, rect: Rect, range: f32, edge: Option<&str>) -> Value {
    let escape_edge = scene.escape_edges[side].map(Edge::name);
    with_rect(
        json!({ "side": side }),
        rect,
        json!({ "range": rounded(range), "edge": edge, "escape_edge": escape_edge }),
    )
}

fn model(game: &Game, model: ModelId) -> Value {
    let (pairing, warrior) = (game.pairing(), game.warrior(model));
    json!({
        "id": pairing.number_of(model),
        "side": party(model.owner()),
        "name": warrior.name(),
        "type": warrior.labels.unit,
        "hero": warrior.is_hero(),
        "animal": pairing.animals.contains(model),
        "leader": model.owner().and_then(|side| pairing.leader(side)) == Some(model),
        "base": rounded(2.0 * game.base(model).radius()),
        "light": pairing.lanterns.contains(model),
        "profile": warrior.profile,
        "gear": warrior.labels.gear,
        "abilities": warrior.labels.abilities,
    })
}

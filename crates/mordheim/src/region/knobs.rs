//! The knobs of `[zones.NAME]`, and the zones that need no table.

use watchsim_settings::{DiceExpr, Fault, Knob, Schema, Section, Settings, choice, knobs, same_name, suggest};
use watchsim_tabletop::{Edge, Inches, Kind, Rect, Side, TerrainPlan, Vec2, move_cost};

use super::scenery::{self, SceneryKnobs};
use super::{BasePart, MOST_PARTS, Part, Picking, Pieces, Region};
use crate::Zone;
use crate::names::kept;

/// How far in from its edge the zone reaches that is named after it.
const EDGE_DEPTH: Inches = Inches(2.0);
const CENTRE_RANGE: Inches = Inches(1.0);
const BUILT_IN: [&str; 9] =
    ["north", "east", "south", "west", "edges", "centre", "table", "attacker_set_up", "defender_set_up"];

choice! {
    /// What a zone is made of.
    pub enum Shape {
        Rectangle = "rectangle",
        Disc = "disc",
        /// A strip along each of its `edges`.
        Strip = "strip",
        /// One named piece, and the ground around it.
        Piece = "piece",
        /// Every piece of some kinds, and the ground around each.
        Scenery = "scenery",
        /// Other zones together.
        List = "list",
        /// The ground around each of some objects, wherever they lie or are carried.
        Objects = "objects",
    }
}

fn length() -> Knob {
    Knob::rule().range(0.0, 120.0).step(1.0)
}

knobs! {
    /// A named part of the table.
    pub(super) struct ZoneKnobs {
        /// What it is made of.
        shape: Shape = Shape::Rectangle => Knob::harness().creates()
            .worded("It is {a rectangle|a disc|a strip|a piece of scenery|made of pieces of scenery|made of other \
                zones|the ground around objects, wherever they are}."),
        /// Its centre, from the west edge. With none it is in the middle.
        x: Option<Inches> = None => length().only_if("shape", &["rectangle", "disc"])
            .worded("Its centre is {} from the west edge."),
        /// Its centre, from the south edge. With none it is in the middle.
        y: Option<Inches> = None => length().only_if("shape", &["rectangle", "disc"])
            .worded("Its centre is {} from the south edge."),
        /// Its size from west to east.
        width: Inches = Inches(12.0) => length().explore(2.0, 48.0).only_if("shape", &["rectangle"])
            .worded("It is {} from west to east."),
        /// Its size from south to north, or how far a strip reaches in from its edge.
        depth: Inches = Inches(12.0) => length().explore(2.0, 24.0).only_if("shape", &["rectangle", "strip"])
            .worded("It is {} deep."),
        /// A disc's radius, or how far the zone reaches beyond each piece or from each object. With 0 it is the piece
        /// itself.
        range: Inches = Inches::ZERO => length().explore(0.0, 16.0)
            .only_if("shape", &["disc", "piece", "scenery", "objects"])
            .worded("It reaches out {}."),
        /// The table edges that it lies along.
        edges: Vec<Edge> = Edge::ALL.to_vec() => Knob::harness().only_if("shape", &["strip"])
            .worded("It lies along these edges: {}."),
        /// How far short of the edges at its ends each strip stops.
        inset: Option<Inches> = None => length().explore(0.0, 12.0).only_if("shape", &["strip"])
            .worded("It stops {} short of each end."),
        /// The piece.
        piece: String = String::new() => Knob::harness().only_if("shape", &["piece"])
            .worded("That is the {}."),
        /// The objects.
        around: String = String::new() => Knob::harness().only_if("shape", &["objects"])
            .worded("They are the {}."),
        /// The kinds of piece.
        kinds: Vec<Kind> = vec![Kind::Ruin, Kind::Tower] => Knob::harness().only_if("shape", &["scenery"])
            .worded("They are of these kinds: {}."),
        /// How many of those pieces it is made of, rolled for each game. With none, all of them.
        count: Option<DiceExpr> = None => Knob::rule().range(1.0, 32.0).explore(1.0, 7.0).only_if("shape", &["scenery"])
            .worded("Only {} of them count."),
        /// Which they are.
        picked: Picking = Picking::Central => Knob::harness().only_if("shape", &["scenery"]).unless("count", &["none"])
            .worded("Take {those nearest to the centre|them at random}."),
        /// Whether pieces that are partly in a set-up zone are left out.
        beyond_set_up: bool = false => Knob::harness().only_if("shape", &["scenery"])
            .worded("{Leave out those that touch a set-up zone.|}"),
        /// The zones that it joins.
        of: Vec<String> = Vec::new() => Knob::harness().only_if("shape", &["list"])
            .worded("They are: {}."),
        /// Whether it is all the rest of the table instead.
        outside: bool = false => Knob::harness()
            .worded("{The zone is all the rest of the table.|}"),
        /// How much of a base must be in the shape for its model to count as there. In set-up it is always the whole.
        base: BasePart = BasePart::Centre => Knob::harness()
            .worded("A model is in it if {any|the centre|all} of its base is."),
        /// How many inches of a move each inch of it costs. With none it is ordinary ground.
        move_cost: Option<f32> = None => move_cost().only_if("shape", &["rectangle", "strip"])
            .unless("impassable", &["true"])
            .worded("Moving through it costs {} times as much."),
        /// Whether nobody can enter it.
        impassable: bool = false => Knob::harness().only_if("shape", &["rectangle", "strip"])
            .worded("{Nobody can enter it.|}"),
    }
}

impl ZoneKnobs {
    /// What an inch of it costs, if it is not ordinary ground.
    pub(super) fn cost(&self) -> Option<f32> {
        let cost = if self.impassable { Some(f32::INFINITY) } else { self.move_cost };
        cost.filter(|_| matches!(self.shape, Shape::Rectangle | Shape::Strip))
    }
}

pub(crate) fn declare(schema: &mut Schema) {
    ZoneKnobs::declare(schema, "zones.*");
    SceneryKnobs::declare(schema, "scenery.*");
}

impl Region {
    /// The zone that the knob `key` calls `name`: one of `[zones]`, or else a piece, or else one that needs no table.
    pub(crate) fn named(settings: &Settings, terrain: &TerrainPlan, key: &str, name: &str) -> Result<Self, Fault> {
        Reader { settings, terrain, within: Vec::new() }.region(key, name)
    }

    /// All the zones that the knob `key` lists, as one. `None` if it lists none.
    pub(crate) fn listed(
        settings: &Settings,
        terrain: &TerrainPlan,
        key: &str,
        names: &[String],
    ) -> Result<Option<Self>, Fault> {
        match names {
            [] => Ok(None),
            [only] => Self::named(settings, terrain, key, only).map(Some),
            _ => {
                let parts = Reader { settings, terrain, within: Vec::new() }.parts(key, names)?;
                Ok(Some(Self { name: kept(&names.join(" or ")), parts, outside: false, base: BasePart::Centre }))
            }
        }
    }

    /// Refuses a zone that cannot be gone to, as it is all that lies outside some shapes.
    pub(crate) fn into_place(self, settings: &Settings, key: &str) -> Result<Self, Fault> {
        let cause = format!("`{}` has `outside = true`, and so is no place to make for", self.name);
        if self.outside { Err(settings.fault(key, cause, "describe that ground by its own shapes")) } else { Ok(self) }
    }

    /// The same zone, in which all of a base must be.
    pub(crate) fn for_set_up(self, settings: &Settings, key: &str) -> Result<Self, Fault> {
        let is_unknown = |part: &Part| match part {
            Part::Scenery(pieces) => pieces.beyond_set_up || pieces.count.is_some(),
            part => matches!(part, Part::SetUp(_) | Part::Objects { .. }),
        };
        if self.parts.iter().any(is_unknown) {
            let cause =
                format!("`{}` depends on the set-up, on dice or on objects, so no side can set up in it", self.name);
            return Err(settings.fault(key, cause, "name another zone"));
        }
        Ok(Self { base: if self.outside { BasePart::Any } else { BasePart::Whole }, ..self })
    }
}

struct Reader<'a> {
    settings: &'a Settings,
    terrain: &'a TerrainPlan,
    /// The lists that are being read, outermost first.
    within: Vec<String>,
}

impl Reader<'_> {
    fn region(&mut self, key: &str, name: &str) -> Result<Region, Fault> {
        let tables = self.settings.tables("zones");
        if let Some(own) = tables.iter().find(|own| same_name(own, name)) {
            return self.table(key, own);
        }
        let (table, pieces) = (self.terrain.table, &self.terrain.fixtures);
        if let Some(fixture) = pieces.iter().find(|it| same_name(&it.name, name)) {
            let zone = Zone::Around { rect: fixture.piece.rect, range: Inches::ZERO };
            return Ok(Region::of(kept(&fixture.name), Part::Piece { id: fixture.id, zone }, BasePart::Centre));
        }
        let Some(&built_in) = BUILT_IN.iter().find(|it| same_name(it, name)) else {
            let known = tables.iter().chain(pieces.iter().map(|it| &it.name)).map(String::as_str).chain(BUILT_IN);
            return Err(self.settings.fault(key, format!("no zone or piece is named `{name}`"), suggest(name, known)));
        };
        let shape = |zone| Part::Shape { zone, is_terrain: false };
        let strip = |&edge: &Edge| shape(Zone::inset_strip(table, edge, EDGE_DEPTH.0, Inches::ZERO));
        let parts = match built_in {
            "edges" => Edge::ALL.iter().map(strip).collect(),
            "centre" => {
                vec![shape(Zone::Around { rect: Rect::around(table.centre(), Vec2::ZERO), range: CENTRE_RANGE })]
            }
            "table" => vec![shape(Zone::Around { rect: table, range: Inches::ZERO })],
            "attacker_set_up" => vec![Part::SetUp(Side::Attacker)],
            "defender_set_up" => vec![Part::SetUp(Side::Defender)],
            _ => Edge::ALL.iter().filter(|edge| edge.name() == built_in).map(strip).collect(),
        };
        Ok(Region { name: built_in, parts, outside: false, base: BasePart::Centre })
    }

    fn parts(&mut self, key: &str, names: &[String]) -> Result<Vec<Part>, Fault> {
        let mut parts = Vec::new();
        for name in names {
            let region = self.region(key, name)?;
            if region.outside {
                let cause = format!("`{name}` has `outside = true`, so it cannot be one of a list");
                return Err(self.settings.fault(key, cause, "list plain shapes, and put `outside` on the list"));
            }
            if region.objects().is_some() {
                let cause = format!("`{name}` lies around objects, so it cannot be one of a list");
                return Err(self.settings.fault(key, cause, "name it by itself"));
            }
            parts.extend(region.parts);
            if parts.len() > MOST_PARTS {
                return Err(self.settings.fault(
                    key,
                    format!("that is more than the limit of {MOST_PARTS} shapes"),
                    "list fewer",
                ));
            }
        }
        Ok(parts)
    }

    fn table(&mut self, named_at: &str, name: &str) -> Result<Region, Fault> {
        let (settings, table, prefix) = (self.settings, self.terrain.table, format!("zones.{name}"));
        if self.within.iter().any(|outer| outer == name) || self.within.len() > MOST_PARTS {
            let cause = format!("the zone `{name}` lists itself: {} -> {name}", self.within.join(" -> "));
            return Err(settings.fault(named_at, cause, "remove one of those from its list"));
        }
        let (knobs, key) = (ZoneKnobs::read(settings, &prefix), |key: &str| format!("{prefix}.{key}"));
        let is_terrain = knobs.cost().is_some() || scenery::is_scattered_in(settings, name);
        let shape = |zone| Part::Shape { zone, is_terrain };
        let centre = Vec2::new(knobs.x.map_or(table.centre().x, |x| x.0), knobs.y.map_or(table.centre().y, |y| y.0));
        let around = |size, range| shape(Zone::Around { rect: Rect::around(centre, size).clipped_to(table), range });
        let (parts, size_key, is_empty) = match knobs.shape {
            Shape::Rectangle | Shape::Disc if !table.contains(centre) => {
                let cause = format!("the centre of `{name}`, ({}, {}), is off the table", centre.x, centre.y);
                return Err(settings.fault(&key(if centre.x > table.max.x { "x" } else { "y" }), cause, "move it"));
            }
            Shape::Rectangle => {
                let size = Vec2::new(knobs.width.0, knobs.depth.0);
                (
                    vec![around(size, Inches::ZERO)],
                    if size.x == 0.0 { "width" } else { "depth" },
                    size.min_element() == 0.0,
                )
            }
            Shape::Disc => (vec![around(Vec2::ZERO, knobs.range)], "range", knobs.range == Inches::ZERO),
            Shape::Strip => {
                let strip = |&edge: &Edge| {
                    shape(Zone::inset_strip(table, edge, knobs.depth.0, knobs.inset.unwrap_or_default()))
                };
                (
                    knobs.edges.iter().take(MOST_PARTS).map(strip).collect(),
                    "depth",
                    knobs.depth == Inches::ZERO || knobs.edges.is_empty(),
                )
            }
            Shape::Piece => {
                let fixture = self.terrain.named(settings, &key("piece"), &knobs.piece)?;
                let zone = Zone::Around { rect: fixture.piece.rect, range: knobs.range };
                (vec![Part::Piece { id: fixture.id, zone }], "piece", false)
            }
            Shape::Scenery => {
                let ZoneKnobs { range, count, picked: picking, beyond_set_up, ref kinds, .. } = knobs;
                let salt = settings.tables("zones").iter().position(|it| it == name).unwrap_or(0) as u64;
                let is_there = |&kind: &Kind| scenery::may_have(settings, self.terrain, kind);
                let pieces = Pieces { range, count, picking, beyond_set_up, salt, kinds: kinds.clone() };
                (vec![Part::Scenery(pieces)], "kinds", !kinds.iter().any(is_there))
            }
            Shape::Objects => {
                let tables = settings.tables("objects");
                let Some(object) = tables.iter().position(|it| same_name(it, &knobs.around)) else {
                    let cause = format!("no objects are named `{}`", knobs.around);
                    return Err(settings.fault(&key("around"), cause, suggest(&knobs.around, &tables)));
                };
                let most = settings.get::<DiceExpr>(&format!("objects.{}.count", tables[object])).max().max(0) as usize;
                (vec![Part::Objects { object, most, range: knobs.range }], "range", knobs.range == Inches::ZERO)
            }
            Shape::List => {
                self.within.push(name.to_owned());
                let parts = self.parts(&key("of"), &knobs.of)?;
                self.within.pop();
                (parts, "of", knobs.of.is_empty())
            }
        };
        if is_empty {
            let remedy = format!("give it a `{size_key}` that takes in some of the table");
            return Err(settings.fault(&key(size_key), format!("the zone `{name}` is empty"), remedy));
        }
        Ok(Region { name: kept(name), parts, outside: knobs.outside, base: knobs.base })
    }
}

//! Pieces that a scenario places by hand: their knobs, and the checks that they fit.

use glam::Vec2;
use watchsim_settings::{Fault, Faults, Knob, Section, Settings, Unit, knobs, same_name, suggest};

use crate::{DIFFICULT, Door, Edge, Inches, Kind, Piece, PieceId, Rect};

const SIZED: &[&str] = &["tower", "hill", "wall", "wood", "ruin", "building", "area", "marsh"];
const ACROSS: &[&str] = &["tower", "hill", "wall", "wood", "ruin", "building", "area", "marsh", "bridge"];
const DOWN: &[&str] = &["tower", "hill", "wall", "wood", "ruin", "building", "area", "marsh", "river"];
const TALL: &[&str] = &["tower", "hill", "wall", "ruin", "building"];
const UNSET: &[&str] = &["none"];

fn length(knob: Knob, low: f64, high: f64) -> Knob {
    knob.range(low, high).step(1.0)
}

/// The declaration of a knob for the cost of slow ground.
pub fn move_cost() -> Knob {
    Knob::rule().unit(Unit::Times).range(1.0, 20.0).explore(1.0, 4.0).step(1.0)
}

knobs! {
    /// A piece of terrain placed by hand.
    pub struct PieceKnobs {
        /// What the piece is.
        kind: Kind = Kind::Area => Knob::harness().creates()
            .worded("{The {name} has one door, and a ladder inside to a platform|The {name} is raised ground|The \
                {name} is a wall|The {name} is a wood|The {name} is a ruin|The {name} is a shut building|The {name} \
                is deep water, right across the table|The {name} crosses the river|The {name} is open ground|The \
                {name} is slow ground with no cover}."),
        /// Its centre, from the west edge. With none it is placed by its anchor, or in the middle of the table.
        x: Option<Inches> = None => length(Knob::harness(), 0.0, 120.0).only_if("kind", ACROSS)
            .worded("The centre of the {name} is {} from the west edge."),
        /// Its centre, from the south edge. With none it is placed by `from_north`, by its anchor, or in the middle.
        y: Option<Inches> = None => length(Knob::harness(), 0.0, 120.0).only_if("kind", DOWN)
            .worded("The centre of the {name} is {} from the south edge."),
        /// From the north edge to its centre or, for a river, to its north bank.
        from_north: Option<Inches> = None => length(Knob::rule(), 0.0, 120.0).explore(8.0, 26.0).step(2.0)
            .only_if("kind", DOWN).only_if("y", UNSET)
            .worded("The {name} lies {} from the north edge."),
        /// Another piece that this one is placed by, and moves with.
        anchor: Option<String> = None => Knob::harness().only_if("kind", SIZED)
            .worded("The {name} lines up with the {}."),
        /// The clear space between its anchor and it: east if positive, west if negative. With none they line up.
        gap_x: Option<Inches> = None => length(Knob::harness(), -120.0, 120.0).explore(-6.0, 6.0).only_if("kind", SIZED)
            .only_if("x", UNSET)
            .worded("A gap of {} (east if positive, west if negative) parts the {name} from that."),
        /// The clear space between its anchor and it: north if positive, south if negative. With none they line up.
        gap_y: Option<Inches> = None => length(Knob::harness(), -120.0, 120.0).explore(-6.0, 6.0)
            .only_if("kind", SIZED).only_if("y", UNSET).only_if("from_north", UNSET)
            .worded("A gap of {} (north if positive, south if negative) parts the {name} from that."),
        /// Its size from west to east or, for a river, from bank to bank.
        width: Inches = Inches(4.0) => length(Knob::rule(), 0.25, 120.0).explore(2.0, 12.0)
            .worded("The {name} is {} wide."),
        /// Its size from south to north.
        depth: Inches = Inches(4.0) => length(Knob::harness(), 0.25, 120.0).explore(2.0, 12.0).only_if("kind", SIZED)
            .worded("The {name} is {} from south to north."),
        /// Its height, or that of its floor. With none: tower 4", hill 1", wall 0.75", ruin or building 3".
        height: Option<Inches> = None => length(Knob::reading(), 0.25, 24.0).explore(1.0, 3.0).only_if("kind", TALL)
            .worded("The {name} is {} high."),
        /// How many models fit on its platform or upper floor. With none: 4 on a tower; a ruin has no floor.
        capacity: Option<u8> = None => Knob::reading().unit(Unit::Models).range(1.0, 64.0).explore(2.0, 6.0).step(1.0)
            .only_if("kind", &["tower", "ruin"])
            .worded("The floor of the {name} holds {} {model/models}."),
        /// The wall that has the door.
        door: Edge = Edge::North => Knob::reading().only_if("kind", &["tower"])
            .worded("The door of the {name} faces {}."),
        /// The width of the door. A large base needs 1.5".
        door_width: Inches = Inches(1.5) => length(Knob::reading(), 1.0, 12.0).explore(1.0, 3.0).step(0.5)
            .only_if("kind", &["tower"]),
        /// How many inches of a move each inch of it costs.
        move_cost: f32 = DIFFICULT => move_cost().only_if("kind", &["marsh"])
            .worded("Moving through the {name} costs {} times as much."),
        /// No random scenery is placed this close to it.
        clearance: Inches = Inches::ZERO => length(Knob::harness(), 0.0, 120.0).explore(0.0, 16.0).step(2.0)
            .worded("Keep other scenery {} from the {name}."),
    }
}

/// A piece placed by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    pub name: String,
    pub id: PieceId,
    pub piece: Piece,
    pub clearance: Inches,
}

/// Works out where each of `pieces.*` stands.
pub(crate) fn place(settings: &Settings, table: Rect, faults: &mut Faults) -> Vec<Fixture> {
    let names = settings.tables("pieces");
    let knobs: Vec<PieceKnobs> =
        names.iter().map(|name| PieceKnobs::read(settings, &format!("pieces.{name}"))).collect();
    let placer = Placer { settings, table, names: &names, knobs: &knobs };
    let mut fixtures: Vec<Fixture> = Vec::new();
    for (number, name) in names.iter().enumerate().take(crate::MAX_PIECES) {
        match placer.piece(number).and_then(|piece| placer.check(number, piece, &fixtures)) {
            Ok(piece) => {
                let (id, clearance) = (PieceId(number as u8), knobs[number].clearance);
                fixtures.push(Fixture { name: name.clone(), id, piece, clearance });
            }
            Err(fault) => faults.push(fault),
        }
    }
    if names.len() > crate::MAX_PIECES {
        let cause = format!("there are {} pieces, and the limit is {}", names.len(), crate::MAX_PIECES);
        faults.push(placer.fault(crate::MAX_PIECES, "kind", cause, "remove some"));
    }
    fixtures
}

struct Placer<'a> {
    settings: &'a Settings,
    table: Rect,
    names: &'a [String],
    knobs: &'a [PieceKnobs],
}

impl Placer<'_> {
    fn fault(&self, number: usize, key: &str, cause: String, remedy: &str) -> Fault {
        self.settings.fault(&format!("pieces.{}.{key}", self.names[number]), cause, remedy)
    }

    /// The key that a designer would most likely look at to move the piece.
    fn place_key(&self, number: usize, rect: Rect) -> &'static str {
        let knobs = &self.knobs[number];
        let is_off_sideways = rect.min.x < self.table.min.x || rect.max.x > self.table.max.x;
        let sideways = [("x", knobs.x), ("gap_x", knobs.gap_x)];
        let lengthways = [("y", knobs.y), ("from_north", knobs.from_north), ("gap_y", knobs.gap_y)];
        let keys = sideways.iter().filter(|_| is_off_sideways).chain(&lengthways).chain(&sideways);
        keys.filter(|(_, value)| value.is_some()).map(|&(key, _)| key).next().unwrap_or("width")
    }

    fn piece(&self, number: usize) -> Result<Piece, Fault> {
        let knobs = &self.knobs[number];
        let (usual_height, usual_capacity) = match knobs.kind {
            Kind::Tower => (4.0, 4),
            Kind::Hill => (1.0, 0),
            Kind::Wall => (0.75, 0),
            Kind::Ruin | Kind::Building => (3.0, 0),
            Kind::Wood => (crate::scenery::TREETOPS, 0),
            Kind::River | Kind::Bridge | Kind::Area | Kind::Marsh => (0.0, 0),
        };
        let height = knobs.height.filter(|_| TALL.contains(&knobs.kind.name())).map_or(usual_height, |height| height.0);
        Ok(Piece {
            capacity: knobs
                .capacity
                .filter(|_| matches!(knobs.kind, Kind::Tower | Kind::Ruin))
                .unwrap_or(usual_capacity),
            door: (knobs.kind == Kind::Tower).then_some(Door { side: knobs.door, width: knobs.door_width.0 }),
            move_cost: if knobs.kind == Kind::Marsh { knobs.move_cost } else { DIFFICULT },
            ..Piece::plain(knobs.kind, self.rect(number, 0)?, height)
        })
    }

    fn rect(&self, number: usize, depth: usize) -> Result<Rect, Fault> {
        let knobs = &self.knobs[number];
        let (middle, north) = (self.table.centre(), self.table.max.y);
        match knobs.kind {
            Kind::River => {
                let from_north = knobs.from_north.map(|bank| north - bank.0 - knobs.width.0 / 2.0);
                let y = knobs.y.map(|y| y.0).or(from_north).unwrap_or(middle.y);
                Ok(Rect::around(Vec2::new(middle.x, y), Vec2::new(self.table.size().x, knobs.width.0)))
            }
            Kind::Bridge => {
                let no_river =
                    || self.fault(number, "kind", "a bridge has no river".into(), "add a piece of kind `river`");
                let river =
                    self.rect(self.knobs.iter().position(|it| it.kind == Kind::River).ok_or_else(no_river)?, depth)?;
                let centre = Vec2::new(knobs.x.map_or(middle.x, |x| x.0), river.centre().y);
                Ok(Rect::around(centre, Vec2::new(knobs.width.0, river.size().y)))
            }
            _ => {
                let size = Vec2::new(knobs.width.0, knobs.depth.0);
                let anchor = self.anchor(number, depth)?;
                let apart = (anchor.size() + size) / 2.0;
                let shift = |gap: Option<Inches>, apart: f32| gap.map_or(0.0, |gap| gap.0 + apart.copysign(gap.0));
                let beside = anchor.centre() + Vec2::new(shift(knobs.gap_x, apart.x), shift(knobs.gap_y, apart.y));
                let y = knobs.y.map(|y| y.0).or(knobs.from_north.map(|inset| north - inset.0));
                Ok(Rect::around(Vec2::new(knobs.x.map_or(beside.x, |x| x.0), y.unwrap_or(beside.y)), size))
            }
        }
    }

    /// With no anchor, gaps count from the table's centre.
    fn anchor(&self, number: usize, depth: usize) -> Result<Rect, Fault> {
        let Some(name) = &self.knobs[number].anchor else { return Ok(Rect::around(self.table.centre(), Vec2::ZERO)) };
        if depth > self.names.len() {
            return Err(self.fault(number, "anchor", "these pieces' anchors go round in a ring".into(), "remove one"));
        }
        match self.names.iter().position(|other| same_name(other, name)) {
            Some(anchor) => self.rect(anchor, depth + 1),
            None => {
                Err(self.fault(number, "anchor", format!("no piece is named `{name}`"), &suggest(name, self.names)))
            }
        }
    }

    fn check(&self, number: usize, piece: Piece, placed: &[Fixture]) -> Result<Piece, Fault> {
        let (name, Rect { min, max }) = (&self.names[number], piece.rect);
        let refuse = |key, cause: String, remedy| Err(self.fault(number, key, cause, remedy));
        // A hill may run off the table, as the hill under a tower near the edge must.
        let must_be_on =
            if piece.kind == Kind::Hill { Rect::around(piece.rect.centre(), Vec2::ZERO) } else { piece.rect };
        if must_be_on.clipped_to(self.table) != must_be_on {
            let (width, depth) = self.table.size().into();
            let cause = format!(
                "`{name}` runs from ({}, {}) to ({}, {}), which is off the {width}\" by {depth}\" table",
                min.x, min.y, max.x, max.y
            );
            return refuse(self.place_key(number, piece.rect), cause, "move it, or enlarge the table");
        }
        if piece.kind == Kind::River && placed.iter().any(|other| other.piece.kind == Kind::River) {
            return refuse("kind", "there is already a river".into(), "keep one");
        }
        if let Some(other) = placed.iter().find(|other| clash(&piece, &other.piece)) {
            let cause = format!("`{name}` overlaps `{}`", other.name);
            return refuse(self.place_key(number, piece.rect), cause, "move or shrink one of them");
        }
        let size = piece.rect.size();
        if piece.kind == Kind::Bridge && size.x < 1.0 {
            return refuse("width", format!("no base fits on `{name}`"), "make it at least 1\" wide");
        }
        if piece.has_floor() && (size.min_element() < 3.0 || piece.height < 2.0) {
            let key = [("width", size.x), ("depth", size.y)].iter().find(|it| it.1 < 3.0).map_or("height", |it| it.0);
            return refuse(
                key,
                format!("`{name}` is too small for a ladder and a floor"),
                "make it 3\" across and 2\" high",
            );
        }
        let bases = (size.x.floor() * size.y.floor()) as usize;
        if usize::from(piece.capacity) > bases {
            return refuse("capacity", format!("only {bases} bases fit on `{name}`"), "lower it, or enlarge the piece");
        }
        let wall = piece.door.map(|door| (door.width, size.dot(door.side.outward().perp()).abs()));
        if wall.is_some_and(|(door, wall)| door > wall - 0.5) {
            return refuse("door_width", format!("the door of `{name}` is wider than its wall allows"), "narrow it");
        }
        Ok(piece)
    }
}

/// Whether two pieces claim the same ground in a way that the rules could not resolve.
fn clash(one: &Piece, other: &Piece) -> bool {
    one.rect.grown(-Inches::HAIR.0).overlaps(other.rect)
        && match (one.kind, other.kind) {
            (Kind::Area, _) | (_, Kind::Area) | (Kind::River, Kind::Bridge) | (Kind::Bridge, Kind::River) => false,
            (Kind::Hill, kind) | (kind, Kind::Hill) => matches!(kind, Kind::River | Kind::Bridge),
            (Kind::Wall, kind) | (kind, Kind::Wall) => matches!(kind, Kind::Tower | Kind::River | Kind::Bridge),
            _ => true,
        }
}

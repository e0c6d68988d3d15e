//! The scenery that players would place "by agreement", scattered at random within a scenario's limits.

use glam::Vec2;
use watchsim_settings::{DiceExpr, Knob, Unit, knobs};

use crate::{Dice, Fixture, Kind, Piece, Rect, Roll, Stream, StreamId, TerrainPlan};

fn if_scattered(knob: Knob) -> Knob {
    knob.unless("density", &["0"])
}

fn weight() -> Knob {
    if_scattered(Knob::reading()).unit(Unit::Count).range(0.0, 100.0).explore(0.0, 6.0).step(1.0)
}

knobs! {
    /// The pool of random layouts.
    pub struct Scenery {
        /// Picks the pool. It is part of the scenario, so `--seed` does not change it.
        seed: u32 = 1 => if_scattered(Knob::harness()),
        /// How many layouts the pool has. Each game draws one.
        layouts: u16 = 256 => if_scattered(Knob::harness()).unit(Unit::Count).range(1.0, 4096.0),
        /// Random pieces to each square foot that is not kept clear. With 0, only the pieces placed by hand stand.
        density: f32 = 1.0 => Knob::reading().range(0.0, 3.0).explore(0.0, 2.0).step(0.25)
            .worded("Scatter about {} more {piece/pieces} of scenery to each square foot, in the proportions of \
                {.woods} woods to {.ruins} ruins, {.hills} hills, {.walls} low walls and {.buildings} shut \
                buildings."),
        /// How often a random piece is a wood, against the other kinds' numbers.
        woods: u8 = 3 => weight(),
        /// How often it is a ruin.
        ruins: u8 = 3 => weight(),
        /// How often it is a hill 1" high.
        hills: u8 = 1 => weight(),
        /// How often it is a low wall.
        walls: u8 = 3 => weight(),
        /// How often it is a small shut building.
        buildings: u8 = 2 => weight(),
        /// The share of random ruins that have an upper floor, 3" up a ladder.
        floors: f32 = 0.0 => if_scattered(Knob::reading()).unit(Unit::Share).explore(0.0, 1.0).step(0.25)
            .unless("ruins", &["0"])
            .worded("{} of the ruins have an upper floor."),
    }
}

pub(crate) const TREETOPS: f32 = 4.0;

/// The least space between pieces, and between a building and the table's edge: a large base always gets through.
const LANE: f32 = 2.0;

const TRIES_PER_PIECE: usize = 60;
const TRIES_PER_GROUP: usize = 30;

/// Random pieces of one kind, in a part of the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    pub kind: Kind,
    /// How many there are besides the usual scenery. With `None` it only confines the usual pieces of the kind.
    pub count: Option<DiceExpr>,
    /// Each piece lies wholly in one of these.
    pub within: Vec<Rect>,
    pub move_cost: f32,
}

impl Scenery {
    fn weights(&self) -> [(Kind, u32); 5] {
        let kinds = [Kind::Wood, Kind::Ruin, Kind::Hill, Kind::Wall, Kind::Building];
        let weights = [self.woods, self.ruins, self.hills, self.walls, self.buildings];
        std::array::from_fn(|number| (kinds[number], u32::from(weights[number])))
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.weights().iter().any(|&(its, weight)| its == kind && weight > 0)
    }

    pub(crate) fn total_weight(&self) -> u32 {
        self.weights().iter().map(|&(_, weight)| weight).sum()
    }

    /// How many random pieces a layout gets, if there is room for them all.
    pub(crate) fn count(&self, table: Rect, fixtures: &[Fixture]) -> usize {
        let (width, depth) = (table.size().x as usize, table.size().y as usize);
        let squares =
            (0..width * depth).map(|square| Vec2::new((square % width) as f32, (square / width) as f32) + 0.5);
        let free = squares.filter(|&at| fixtures.iter().all(|it| it.piece.rect.distance(at) > it.clearance.0)).count();
        (self.density * free as f32 / 144.0).round() as usize
    }

    fn dice(&self, layout: usize, draw: u16) -> Stream {
        Dice::for_game(self.seed.into(), layout as u64).stream(StreamId {
            purpose: u16::MAX,
            draw,
            ..StreamId::default()
        })
    }

    /// The pieces of one layout that the scenario asks for by name or by number, or else the group that finds no room.
    pub(crate) fn required(&self, plan: &TerrainPlan, layout: usize) -> Result<Vec<Piece>, usize> {
        let mut pieces: Vec<Piece> = plan.fixtures.iter().map(|fixture| fixture.piece).collect();
        for (number, group) in plan.groups.iter().enumerate() {
            let mut dice = self.dice(layout, 1 + number as u16);
            let (before, count) = (pieces.len(), group.count.map_or(0, |count| dice.throw(count)));
            let mut fits = || {
                pieces.truncate(before);
                (0..count).all(|_| {
                    let shape = Piece { move_cost: group.move_cost, ..self.shape(group.kind, &mut dice) };
                    place(plan, shape, Some(group), &mut pieces, &mut dice)
                })
            };
            if !(0..TRIES_PER_GROUP).any(|_| fits()) {
                return Err(number);
            }
        }
        Ok(pieces)
    }

    /// All the pieces of one layout, those placed by hand first.
    pub(crate) fn scatter(&self, plan: &TerrainPlan, count: usize, layout: usize) -> Vec<Piece> {
        let mut pieces = self.required(plan, layout).expect("a group that may find no room is refused");
        let mut dice = self.dice(layout, 0);
        for _ in 0..count {
            let shape = self.shape(self.kind(&mut dice), &mut dice);
            let group = plan.groups.iter().find(|group| group.kind == shape.kind && group.count.is_none());
            place(plan, shape, group, &mut pieces, &mut dice);
        }
        pieces
    }

    fn kind(&self, dice: &mut impl Roll) -> Kind {
        let mut ticket = dice.below(self.total_weight());
        let mut kinds = self.weights().into_iter().filter(|&(_, weight)| {
            let wins = ticket < weight;
            ticket = ticket.wrapping_sub(weight);
            wins
        });
        kinds.next().map_or(Kind::Wood, |(kind, _)| kind)
    }

    /// A random piece, not yet placed.
    fn shape(&self, kind: Kind, dice: &mut impl Roll) -> Piece {
        let ((least, most), height) = match kind {
            Kind::Wood => ((4.0, 7.0), TREETOPS),
            Kind::Ruin => ((4.0, 6.0), 3.0),
            Kind::Hill => ((5.0, 8.0), 1.0),
            Kind::Marsh => ((5.0, 8.0), 0.0),
            Kind::Wall => ((3.0, 7.0), 0.75),
            _ => ((2.5, 4.5), 3.0),
        };
        let mut size = to_quarter_inch(Vec2::new(dice.between(least, most), dice.between(least, most)));
        if kind == Kind::Wall {
            size[dice.below(2) as usize] = crate::piece::WALL_THICKNESS;
        }
        let has_floor = (dice.between(0.0, 1.0) < self.floors) && kind == Kind::Ruin;
        Piece { capacity: if has_floor { 4 } else { 0 }, ..Piece::plain(kind, Rect::around(Vec2::ZERO, size), height) }
    }
}

/// Adds `shape` to `pieces` at a random place, and gives whether one was found.
fn place(
    plan: &TerrainPlan,
    shape: Piece,
    group: Option<&Scatter>,
    pieces: &mut Vec<Piece>,
    dice: &mut Stream,
) -> bool {
    let (size, margin) = (shape.rect.size(), if shape.kind == Kind::Building { LANE } else { 0.5 });
    let on_table = plan.table.grown_by(-size / 2.0 - margin);
    let mut tries = (0..TRIES_PER_PIECE).filter_map(|_| {
        let part = group.map(|group| group.within[dice.below(group.within.len() as u32) as usize]);
        let centres = part.map_or(on_table, |part| part.grown_by(-size / 2.0).clipped_to(on_table));
        let centre = Vec2::new(dice.between(centres.min.x, centres.max.x), dice.between(centres.min.y, centres.max.y));
        let is_big_enough = part.is_none_or(|part| part.size().cmpge(size).all());
        is_big_enough.then(|| Rect::around(to_quarter_inch(centre), size))
    });
    let is_clear = |rect: &Rect| {
        pieces.iter().all(|other| other.rect.gap(*rect) >= LANE)
            && plan.fixtures.iter().all(|it| it.piece.rect.gap(*rect) >= it.clearance.0)
    };
    tries.find(is_clear).map(|rect| pieces.push(Piece { rect, ..shape })).is_some()
}

fn to_quarter_inch(measure: Vec2) -> Vec2 {
    (measure * 4.0).round() / 4.0
}

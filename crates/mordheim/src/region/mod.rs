//! A scenario's named zones. Each is a [`Region`]: any number of simple shapes, or all that lies outside them.

mod knobs;
mod scenery;

use watchsim_settings::{DiceExpr, choice};
use watchsim_tabletop::{
    Base, Dice, Edge, Inches, Kind, MAX_PIECES, ModelId, ModelSet, Piece, PieceId, Rect, Roll, Side, StreamId, Vec2,
};

pub(crate) use self::knobs::declare;
pub(crate) use self::scenery::shape_terrain;
use crate::rules::deployment;
use crate::rules::exits::Exits;
use crate::special::blocks::objects;
use crate::{Game, Place, Scenario, Zone};

/// The most shapes, pieces and kinds of scenery that a zone may list.
const MOST_PARTS: usize = 32;

/// How many random points are tried, to find one in a zone.
const TRIES: usize = 40;

choice! {
    /// How much of a base must be in a zone for its model to count.
    pub enum BasePart { Any = "any", Centre = "centre", Whole = "whole" }

    /// Which pieces a zone is made of, if not of all.
    pub enum Picking {
        /// Those nearest to the table's centre.
        Central = "central",
        Random = "random",
    }
}

#[derive(Clone, Debug)]
pub struct Region {
    pub name: &'static str,
    pub(crate) parts: Vec<Part>,
    pub outside: bool,
    pub(crate) base: BasePart,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// One that is terrain stays where it is when the sides draw lots for their edges. Any other turns with them.
    Shape {
        zone: Zone,
        is_terrain: bool,
    },
    Piece {
        id: PieceId,
        zone: Zone,
    },
    Scenery(Pieces),
    /// Where the side sets up.
    SetUp(Side),
    /// The ground around each of the objects at that place in the scenario, of which there are at `most` so many.
    Objects {
        object: usize,
        most: usize,
        range: Inches,
    },
}

/// The ground in and around the pieces of some kinds, which differ from layout to layout.
#[derive(Clone, Debug)]
pub(crate) struct Pieces {
    pub kinds: Vec<Kind>,
    pub range: Inches,
    pub count: Option<DiceExpr>,
    pub picking: Picking,
    /// Whether those that are partly in a set-up zone are left out.
    pub beyond_set_up: bool,
    /// Tells this zone's picks from another's.
    pub salt: u64,
}

/// One simple part of a region, on one game's table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub zone: Zone,
    pub piece: Option<PieceId>,
    /// No other site of the region has it.
    pub number: u8,
}

/// A set of a region's sites.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sites([u64; 4]);

impl Sites {
    pub(crate) fn contains(self, number: u8) -> bool {
        self.0[usize::from(number / 64)] >> (number % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, number: u8) {
        self.0[usize::from(number / 64)] |= 1 << (number % 64);
    }
}

impl Pieces {
    pub(crate) fn of(kinds: &[Kind]) -> Self {
        Self {
            kinds: kinds.to_vec(),
            range: Inches::ZERO,
            count: None,
            picking: Picking::Central,
            beyond_set_up: false,
            salt: 0,
        }
    }

    fn sites<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = Site> + 'a {
        let is_in_set_up = |rect: Rect| {
            Side::BOTH
                .into_iter()
                .any(|side| deployment::zone(game, side).bounds().overlaps(rect.grown(-Inches::HAIR.0)))
        };
        let is_one = move |(_, piece): &(PieceId, &Piece)| {
            self.kinds.contains(&piece.kind) && !(self.beyond_set_up && is_in_set_up(piece.rect))
        };
        let dice =
            |draw: u16| Dice::for_game(game.lot.into(), self.salt).stream(StreamId { draw, ..StreamId::default() });
        let rank = move |(id, piece): (PieceId, &Piece)| match self.picking {
            Picking::Central => {
                (piece.rect.centre().distance_squared(game.layout.table().centre()).to_bits(), id.index())
            }
            Picking::Random => (dice(1 + id.index() as u16).below(u32::MAX), id.index()),
        };
        let last = self.count.map(|count| {
            let next =
                |last, _| game.layout.pieces().filter(is_one).map(rank).filter(|&it| Some(it) > last).min().or(last);
            (0..dice(0).throw(count)).fold(None, next)
        });
        let picked =
            game.layout.pieces().filter(is_one).filter(move |&it| last.is_none_or(|last| Some(rank(it)) <= last));
        picked.map(|(id, piece)| Site::of_piece(id, Zone::Around { rect: piece.rect, range: self.range }))
    }
}

impl Site {
    fn of_piece(id: PieceId, zone: Zone) -> Self {
        Self { zone, piece: Some(id), number: id.index() as u8 }
    }
}

impl Region {
    pub(crate) fn of(name: &'static str, part: Part, base: BasePart) -> Self {
        Self { name, parts: vec![part], outside: false, base }
    }

    /// The strip along one edge, which any part of a base may touch.
    pub(crate) fn along(table: Rect, edge: Edge, depth: Inches) -> Self {
        let zone = Zone::Strip { rect: edge.strip(table, depth.0), edge };
        Self::of(edge.name(), Part::Shape { zone, is_terrain: false }, BasePart::Any)
    }

    pub(crate) fn sites<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = Site> + 'a {
        let fixed = self.parts.iter().enumerate().flat_map(move |(place, part)| {
            let numbered = |zone| Some(Site { zone, piece: None, number: (MAX_PIECES + place) as u8 });
            let (one, many) = match *part {
                Part::Shape { zone, is_terrain } if is_terrain || !game.turned_about => (numbered(zone), None),
                Part::Shape { zone, .. } => (numbered(zone.turned_about(game.layout.table())), None),
                Part::Piece { id, zone } => (Some(Site::of_piece(id, zone)), None),
                Part::SetUp(side) => (numbered(deployment::zone(game, side)), None),
                Part::Scenery(ref pieces) => (None, Some(pieces.sites(game))),
                Part::Objects { .. } => (None, None),
            };
            one.into_iter().chain(many.into_iter().flatten())
        });
        let moving = self.objects().into_iter().flat_map(|(object, range)| {
            objects::whereabouts(game, object).map(move |(number, at)| {
                let zone = Zone::Around { rect: Rect::around(at, Vec2::ZERO), range };
                Site { zone, piece: None, number: number as u8 }
            })
        });
        fixed.chain(moving)
    }

    /// The objects that it lies around, and how far. Such a region has no other part.
    fn objects(&self) -> Option<(usize, Inches)> {
        if let [Part::Objects { object, range, .. }] = self.parts[..] { Some((object, range)) } else { None }
    }

    pub(crate) fn lies_around(&self, object: usize) -> bool {
        self.objects().is_some_and(|it| it.0 == object)
    }

    /// The zone that holds all of such a base just when it counts as in `site`.
    pub(crate) fn reach(&self, site: Site, base: Base) -> Zone {
        site.zone.grown(match self.base {
            BasePart::Any => 2.0 * base.radius(),
            BasePart::Centre => base.radius(),
            BasePart::Whole => 0.0,
        })
    }

    /// The site in which a base at `at` counts. It is measured from above, so an upper floor counts with the ground.
    pub(crate) fn site_at(&self, game: &Game, at: Vec2, base: Base) -> Option<Site> {
        self.sites(game).find(|&site| self.reach(site, base).holds(at, base))
    }

    pub(crate) fn holds(&self, game: &Game, at: Vec2, base: Base) -> bool {
        self.site_at(game, at, base).is_some() != self.outside
    }

    /// Those of `among` who are in one site.
    pub(crate) fn at_site(&self, game: &Game, site: Site, among: ModelSet) -> ModelSet {
        let is_there =
            |model: ModelId| self.reach(site, game.base(model)).holds(game.position(model).at, game.base(model));
        (among & game.on_table()).filter(is_there)
    }

    /// Those of `among` who are in the region.
    pub(crate) fn among(&self, game: &Game, among: ModelSet) -> ModelSet {
        let inside = self.sites(game).fold(ModelSet::EMPTY, |all, site| all | self.at_site(game, site, among - all));
        if self.outside { (among & game.on_table()) - inside } else { inside }
    }

    /// The site, as a player is told to get to it.
    pub(crate) fn place(&self, game: &Game, site: Site) -> Place {
        let table = game.layout.table();
        match self.reach(site, Base::Small) {
            Zone::Strip { rect, edge } if site.zone.exit(table, edge) == Some(crate::Exit::whole(edge)) => {
                let depth = edge.inset(table, edge.opposite().foot(rect, rect.centre()));
                Place::Near(edge, Inches(depth - 2.0 * Base::Small.radius()))
            }
            // A little inside, so that rounding does not leave his centre out.
            zone => Place::In(if self.base == BasePart::Centre { zone.grown(-0.05) } else { zone }),
        }
    }

    /// Adds the stretches of the table's edges that are in the region.
    pub(crate) fn add_exits(&self, game: &Game, exits: &mut Exits) {
        for site in self.sites(game) {
            for exit in Edge::ALL.iter().filter_map(|&edge| site.zone.exit(game.layout.table(), edge)) {
                if !exits.contains(&exit) {
                    _ = exits.try_push(exit);
                }
            }
        }
    }

    /// One of its sites, each as likely as another. For a region that is all outside them, the whole table.
    pub(crate) fn random_site(&self, game: &Game, dice: &mut impl Roll) -> Option<Site> {
        if self.outside {
            let zone = Zone::Around { rect: game.layout.table(), range: Inches::ZERO };
            return Some(Site { zone, piece: None, number: u8::MAX });
        }
        let count = self.sites(game).count() as u32;
        self.sites(game).nth(if count > 1 { dice.below(count) as usize } else { 0 })
    }

    /// A random point of `site` that is in the region.
    pub(crate) fn random_point(&self, game: &Game, site: Site, dice: &mut impl Roll) -> Option<Vec2> {
        let Rect { min, max } = site.zone.bounds().clipped_to(game.layout.table().grown(-Base::Small.radius()));
        let mut points = (0..TRIES).map(|_| Vec2::new(dice.between(min.x, max.x), dice.between(min.y, max.y)));
        points.find(|&at| {
            site.zone.grown(Base::Small.radius()).holds(at, Base::Small) && self.holds(game, at, Base::Small)
        })
    }

    /// The most sites that it has in any game.
    pub(crate) fn most_sites(&self, scenario: &Scenario) -> usize {
        let on_layout = |layout: usize| {
            let of_part = |part: &Part| {
                let pieces = match part {
                    Part::Scenery(pieces) => pieces,
                    Part::Objects { most, .. } => return *most,
                    _ => return 1,
                };
                let there =
                    scenario.terrain.layout(layout).pieces().filter(|(_, it)| pieces.kinds.contains(&it.kind)).count();
                there.min(pieces.count.map_or(usize::MAX, |count| count.max().max(0) as usize))
            };
            self.parts.iter().map(of_part).sum()
        };
        (0..scenario.terrain.layouts()).map(on_layout).max().unwrap_or(0)
    }

    /// Whether the parts of it that stay put when the sides swap edges lie, on the whole, to one side of the centre.
    pub(crate) fn is_fixed_off_centre(&self, table: Rect) -> bool {
        let offsets = self.parts.iter().map(|part| match *part {
            Part::Shape { zone, is_terrain: true } | Part::Piece { zone, .. } => {
                zone.bounds().centre() - table.centre()
            }
            _ => Vec2::ZERO,
        });
        offsets.sum::<Vec2>().length() > 1.0
    }

    /// One simple zone that holds all of the region in every game.
    pub(crate) fn outline(&self, table: Rect, is_turned_about: bool) -> Zone {
        let zone = |part: &Part| match *part {
            Part::Shape { zone, is_terrain: false } if is_turned_about => Some(zone.turned_about(table)),
            Part::Shape { zone, .. } | Part::Piece { zone, .. } => Some(zone),
            Part::Scenery(_) | Part::SetUp(_) | Part::Objects { .. } => None,
        };
        let rect = match self.parts.iter().map(zone).collect::<Option<Vec<Zone>>>().filter(|_| !self.outside).as_deref()
        {
            Some(&[only]) => return only,
            Some(zones) => (zones.iter().map(|it| it.bounds()))
                .reduce(|all, one| Rect { min: all.min.min(one.min), max: all.max.max(one.max) })
                .unwrap_or(table),
            None => table,
        };
        Zone::Around { rect: rect.clipped_to(table), range: Inches::ZERO }
    }
}

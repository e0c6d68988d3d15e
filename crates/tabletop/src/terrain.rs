//! A scenario's terrain: what was asked for, and the pool of layouts built from it on demand.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use watchsim_settings::{Cached, Fault, Faults, Schema, Section, Settings, same_name, suggest};

use crate::placing::{PieceKnobs, place};
use crate::scenery::Scenery;
use crate::{Fixture, Inches, Kind, Layout, MAX_PIECES, Piece, PieceId, Rect, Scatter, Table, Water};

/// Equal plans give equal layouts, so their pools can be shared.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainPlan {
    pub table: Rect,
    pub fixtures: Vec<Fixture>,
    pub groups: Vec<Scatter>,
    scenery: Scenery,
    scattered: usize,
    /// As open ground, unless the game says otherwise.
    pub water: Water,
}

impl TerrainPlan {
    /// Declares `table.*`, `terrain.*` and `pieces.*`.
    pub fn declare(schema: &mut Schema) {
        Table::declare(schema, "table");
        Scenery::declare(schema, "terrain");
        PieceKnobs::declare(schema, "pieces.*");
    }

    pub fn read(settings: &Settings) -> Result<Self, Faults> {
        let table = Table::read(settings, "table").rect();
        let mut faults = Faults::new();
        let fixtures = place(settings, table, &mut faults);
        let scenery = Scenery::read(settings, "terrain");
        let scattered = scenery.count(table, &fixtures);
        if scattered > 0 && scenery.total_weight() == 0 {
            let remedy =
                "give one of `terrain.woods`, `ruins`, `hills`, `walls` or `buildings` a number, or set it to 0";
            faults.push(settings.fault("terrain.density", "scenery is asked for, but of no kind", remedy));
        }
        if scattered > 0 && scattered + fixtures.len() > MAX_PIECES {
            let cause = format!("that makes {} pieces, and the limit is {MAX_PIECES}", scattered + fixtures.len());
            faults.push(settings.fault("terrain.density", cause, "lower it"));
        }
        faults.or(Self { table, fixtures, groups: Vec::new(), scenery, scattered, water: Water::default() })
    }

    /// Whether the scenario places a piece of that kind.
    pub fn has(&self, kind: Kind) -> bool {
        self.fixtures.iter().any(|fixture| fixture.piece.kind == kind)
    }

    /// Whether the usual random scenery may have a piece of that kind.
    pub fn scatters(&self, kind: Kind) -> bool {
        self.scattered > 0 && self.scenery.has(kind)
    }

    /// Adds flat ground of which an inch costs `move_cost`.
    pub fn add_slow_ground(&mut self, name: &str, rect: Rect, move_cost: f32) {
        let (piece, id) = (Piece { move_cost, ..Piece::plain(Kind::Marsh, rect, 0.0) }, self.fixtures.len() as u8);
        self.fixtures.push(Fixture { name: name.to_owned(), id: PieceId(id), piece, clearance: Inches::ZERO });
    }

    pub fn most_pieces(&self) -> usize {
        let counted = self.groups.iter().filter_map(|group| group.count).map(|count| count.max().max(0) as usize);
        self.fixtures.len() + self.scattered + counted.sum::<usize>()
    }

    fn layouts(&self) -> usize {
        let is_random = self.scattered > 0 || self.groups.iter().any(|group| group.count.is_some());
        if is_random { self.scenery.layouts.into() } else { 1 }
    }

    /// The first of `groups` that finds no room in some layout.
    pub fn crowded_group(&self) -> Option<usize> {
        let layouts = if self.groups.is_empty() { 0 } else { self.layouts() };
        (0..layouts).find_map(|layout| self.scenery.required(self, layout).err())
    }

    /// The piece that the knob `key` calls `name`.
    pub fn named(&self, settings: &Settings, key: &str, name: &str) -> Result<&Fixture, Fault> {
        self.fixtures.iter().find(|fixture| same_name(&fixture.name, name)).ok_or_else(|| {
            let names = self.fixtures.iter().map(|fixture| &fixture.name);
            settings.fault(key, format!("no piece is named `{name}`"), suggest(name, names))
        })
    }
}

#[derive(Debug)]
pub struct Terrain {
    plan: TerrainPlan,
    layouts: Vec<OnceLock<Box<Layout>>>,
}

impl Cached for Terrain {
    const CAPACITY: usize = 12;
}

impl Terrain {
    /// The layouts of `plan`, which all variations on `settings` with the same plan share.
    pub fn shared(plan: TerrainPlan, settings: &Settings) -> Arc<Self> {
        let Ok(terrain) = settings.cached(&[], &format!("{plan:?}"), || Ok::<_, Infallible>(Self::new(plan)));
        terrain
    }

    pub fn new(plan: TerrainPlan) -> Self {
        Self { layouts: (0..plan.layouts()).map(|_| OnceLock::new()).collect(), plan }
    }

    pub fn plan(&self) -> &TerrainPlan {
        &self.plan
    }

    pub fn layouts(&self) -> usize {
        self.layouts.len()
    }

    /// The layout with that number, counting from 0.
    #[inline]
    pub fn layout(&self, number: usize) -> &Layout {
        self.layouts[number].get_or_init(|| {
            let plan = &self.plan;
            Box::new(Layout::new(plan.table, plan.scenery.scatter(plan, plan.scattered, number), plan.water))
        })
    }
}
